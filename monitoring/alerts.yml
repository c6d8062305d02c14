# A counter appears with its first event, and increase() cannot see that step. So each rule that must
# notice a rare event also counts series that are new.
groups:
  - name: waxmark
    rules:
      - record: waxmark:verifications:recent
        expr: |
          sum by (job, scheme, result) (
            (waxmark_verifications_total unless waxmark_verifications_total offset 15m)
            or increase(waxmark_verifications_total[15m])
          )

      - alert: WaxmarkFailureSpike
        expr: |
          sum by (job, scheme) (waxmark:verifications:recent{result!="ok"}) >= 5
          and
          sum by (job, scheme) (waxmark:verifications:recent{result!="ok"})
            > 0.2 * sum by (job, scheme) (waxmark:verifications:recent)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over a fifth of webhooks are rejected. After a deploy, suspect the secret or a body parser.

      - alert: WaxmarkExpiredSecretInUse
        expr: sum by (job, scheme) (waxmark:verifications:recent{result="secret_expired"}) > 0
        labels: {severity: critical}
        annotations:
          summary: A sender still signs with an expired secret. Finish the rotation, or move the expiry.

      - alert: WaxmarkClockSkew
        expr: |
          sum by (job, scheme) (increase(waxmark_clock_skew_seconds_bucket{le=~"60(\\.0)?"}[15m]))
            < 0.5 * sum by (job, scheme) (increase(waxmark_clock_skew_seconds_count[15m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Most authentic webhooks are over a minute from this clock. Check NTP at both ends.

      - alert: WaxmarkEndpointSilent
        expr: |
          max by (job, scheme) (max_over_time(waxmark_verifications_total{result="ok"}[1d])) > 0
          unless
          sum by (job, scheme) (waxmark:verifications:recent{result="ok"}) > 0
        for: 45m
        labels: {severity: warning}
        annotations:
          summary: No webhook was accepted for an hour. Check the sender's delivery log, and the route.
