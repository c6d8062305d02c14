rule_files: [../../monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - name: a healthy endpoint with a few forgeries
    interval: 1m
    input_series:
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="ok"}
        values: 0+10x120
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="signature_mismatch"}
        values: 0+1x120
      - series: waxmark_clock_skew_seconds_bucket{job="shop", scheme="stripe", le="60"}
        values: 0+10x120
      - series: waxmark_clock_skew_seconds_count{job="shop", scheme="stripe"}
        values: 0+10x120
    promql_expr_test:
      - eval_time: 30m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples: []
      - eval_time: 2h
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples: []

  - name: a wrong secret is deployed
    interval: 1m
    input_series:
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="ok"}
        values: 0+10x30 300x30
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="signature_mismatch"}
        values: _x30 10+10x30
    promql_expr_test:
      - eval_time: 29m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples: []
      - eval_time: 45m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples:
          - {labels: '{alertname="WaxmarkFailureSpike"}', value: 1}

  - name: one delivery on an expired secret
    interval: 1m
    input_series:
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="ok"}
        values: 0+10x90
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="secret_expired"}
        values: _x30 1x60
    promql_expr_test:
      - eval_time: 29m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples: []
      - eval_time: 32m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples:
          - {labels: '{alertname="WaxmarkExpiredSecretInUse"}', value: 1}
      - eval_time: 80m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples: []

  - name: a clock drifts, with Python's spelling of the bucket
    interval: 1m
    input_series:
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="ok"}
        values: 0+10x90
      - series: waxmark_clock_skew_seconds_bucket{job="shop", scheme="stripe", le="60.0"}
        values: 0+10x30 300x60
      - series: waxmark_clock_skew_seconds_count{job="shop", scheme="stripe"}
        values: 0+10x90
    promql_expr_test:
      - eval_time: 30m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples: []
      - eval_time: 60m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples:
          - {labels: '{alertname="WaxmarkClockSkew"}', value: 1}

  - name: a clock drifts, with Node's
    interval: 1m
    input_series:
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="ok"}
        values: 0+10x90
      - series: waxmark_clock_skew_seconds_bucket{job="shop", scheme="stripe", le="60"}
        values: 0x90
      - series: waxmark_clock_skew_seconds_count{job="shop", scheme="stripe"}
        values: 0+10x90
    promql_expr_test:
      - eval_time: 30m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples:
          - {labels: '{alertname="WaxmarkClockSkew"}', value: 1}

  - name: deliveries stop
    interval: 1m
    input_series:
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="ok"}
        values: 0+10x30 300x100
    promql_expr_test:
      - eval_time: 80m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples: []
      - eval_time: 100m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples:
          - {labels: '{alertname="WaxmarkEndpointSilent"}', value: 1}

  - name: deliveries stop after a restart, so that the series is gone
    interval: 1m
    input_series:
      - series: waxmark_verifications_total{job="shop", scheme="stripe", result="ok"}
        values: 0+10x30 stale
    promql_expr_test:
      - eval_time: 100m
        expr: count by (alertname) (ALERTS{alertstate="firing", scheme="stripe"})
        exp_samples:
          - {labels: '{alertname="WaxmarkEndpointSilent"}', value: 1}
