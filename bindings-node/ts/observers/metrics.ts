// The metrics, which are the same in every language. No label comes from a request.

import type { Observer } from "../observer.js";

export type Labels = Record<string, string>;

export interface Metric {
  name: string;
  help: string;
  labelNames: string[];
}

export interface Instruments {
  /** `metric.name` lacks the `_total` that Prometheus gives a counter. */
  counter(metric: Metric): (labels: Labels) => void;
  histogram(metric: Metric, buckets: number[]): (labels: Labels, value: number) => void;
}

const SKEW_BUCKETS = [1, 5, 15, 30, 60, 120, 300, 900, 3600];

export function metricsObserver({ counter, histogram }: Instruments): Observer {
  const metric = (name: string, help: string, ...labelNames: string[]) => ({ name, help, labelNames });
  const verifications = counter(
    metric("waxmark_verifications", "Verifications by result", "scheme", "result"),
  );
  const matches = counter(metric("waxmark_secret_matches", "Signatures by secret", "scheme", "secret_id"));
  const outcomes = counter(
    metric("waxmark_receiver_outcomes", "Requests by outcome", "namespace", "outcome"),
  );
  const skews = histogram(
    metric("waxmark_clock_skew_seconds", "Distance from an authentic timestamp to now", "scheme"),
    SKEW_BUCKETS,
  );
  return (event) => {
    if (event.kind === "outcome") return outcomes({ namespace: event.namespace, outcome: event.code });
    const { scheme, code, secretId, skew } = event;
    verifications({ scheme, result: code });
    if (secretId !== null) matches({ scheme, secret_id: secretId });
    if (skew !== null) skews({ scheme }, Math.abs(skew));
  };
}
