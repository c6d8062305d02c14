package waxmark

import (
	"cmp"
	"context"
	"database/sql"
	"time"
)

// Once runs work in a transaction that also records the event, unless the event is already recorded.
// Give each endpoint or tenant a namespace of its own. Whatever the error, respond with the outcome.
//
// It refuses a batch: call it for each of the delivery's Events, or for its Whole. It keeps nothing in the
// inbox. A sender that hangs up does not roll the transaction back.
func (s *Store) Once(ctx context.Context, namespace string, verified *Verified, work func(*sql.Tx) error) (Outcome, error) {
	if verified == nil {
		return HandlerFailed, &ConfigError{"Once needs a verified delivery"}
	}
	settings, err := s.settings(verified.verifier, namespace, 0, values{flag("inbox", false), flag("has_fetcher", true)})
	if err != nil {
		return HandlerFailed, err
	}
	events := verified.Events()
	if verified.isDelivery && (len(events) != 1 || events[0].read().has("is_batch")) {
		return HandlerFailed, &ConfigError{batchNeedsSplittingMessage}
	}
	event := events[0].read()
	record, err := decide("record", event, settings)
	if err != nil {
		return HandlerFailed, err
	}

	client := storeClient{s, context.WithoutCancel(ctx), reporter{settings: settings}}
	if isDone, err := client.isDeliveryDone(event); err != nil {
		return StoreUnavailable, err
	} else if isDone {
		return Duplicate, nil
	}
	result := client.once(attempt{event: event, record: record, work: work})
	if result.isDone() && event.has("is_only") {
		client.recordDelivery(client.deliveryKey(event), event)
	}
	if result.outcome == Processed && record.has("sweep") {
		if _, err := client.execute("sweep", nil); err != nil {
			client.report.error("sweep_failed", nil, err)
		}
	}
	return result.outcome, result.err
}

// settings has the core check what a Receiver or Once was given.
func (s *Store) settings(verifier *Verifier, namespace string, lease time.Duration, more values) (values, error) {
	if verifier == nil || s == nil || s.DB == nil || s.Dialect == nil {
		return nil, &ConfigError{"a Verifier is required, and a Store with a DB and a Dialect"}
	}
	return verifier.decide("settings", more, values{
		{"namespace", namespace},
		{"dialect", s.Dialect.name},
		seconds("lease", cmp.Or(lease, defaultLeaseSeconds*time.Second)),
		seconds("store_timeout", s.timeout()),
		flag("transactional", true),
		flag("store_has_inbox", true),
	})
}
