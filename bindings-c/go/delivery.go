package waxmark

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// deliver runs a delivery's events, in the order that core/receiver/README.md gives.
func (r *Receiver) deliver(ctx context.Context, verified *Verified) (*Reply, error) {
	// A sender that hangs up cancels nothing.
	store := r.client(context.WithoutCancel(ctx))
	var jobs []*job
	for _, event := range verified.split(r.split) {
		jobs = append(jobs, r.plan(store, event))
	}
	if len(jobs) > 0 {
		r.runJobs(store, jobs)
	}
	return r.answer(jobs)
}

// plan finds the event's handler and record, or else gives the job its result.
func (r *Receiver) plan(store storeClient, event *Verified) *job {
	details := event.read()
	if details.has("unsplit") {
		store.report.error("batch_not_split", details, nil)
	}
	planned := &job{receiver: r, store: store, event: event, handler: r.handlers.find(details)}
	if planned.handler == nil && details.has("event_type") {
		planned.result.outcome = Ignored
		return planned
	}
	var customID string
	var keyErr, recordErr error
	if r.key != nil {
		keyErr = recovering(func() (err error) { customID, err = r.key(event); return err })
	}
	planned.record, recordErr = decide("record", values{{"custom_id", customID}}, details, r.settings)
	planned.keep = planned.record.get("keep")

	if err := cmp.Or(keyErr, recordErr); err != nil {
		planned.result = attemptResult{outcome: HandlerFailed, err: err}
		// The sender's retry may get another key, so both it and the entry would run.
		if r.settings.has("retries") {
			planned.keep = "never"
		}
	} else if planned.handler == nil {
		planned.result = attemptResult{outcome: HandlerFailed, err: errMissingType}
	}
	return planned
}

var errMissingType error = missingTypeError{errors.New(`the event has no type, and no handler is mapped to "*"`)}

func (r *Receiver) runJobs(store storeClient, jobs []*job) {
	delivery := jobs[0].event.read()
	isDone, outage := store.isDeliveryDone(delivery)
	if !isDone && outage == nil {
		// These come first, so that a worker that is killed loses no event of the batch.
		for _, job := range jobs {
			if job.keep == "before" && !job.addToInbox(nil) {
				break
			}
		}
	}
	areAllDone := true
	for _, job := range jobs {
		switch {
		case isDone:
			job.settle(attemptResult{outcome: Duplicate})
		case outage != nil:
			// A batch waits for only one timeout.
			job.settle(attemptResult{outcome: StoreUnavailable, err: outage})
		default:
			job.runOrKeep()
		}
		if job.result.outcome == StoreUnavailable {
			outage = job.result.err
		}
		areAllDone = areAllDone && job.result.isDone()
	}
	if areAllDone && !isDone {
		store.recordDelivery(store.deliveryKey(delivery), delivery)
	}
	isSweepDue := func(job *job) bool { return job.result.outcome == Processed && job.record.has("sweep") }
	if outage == nil && slices.ContainsFunc(jobs, isSweepDue) {
		r.Inbox.sweep(store)
	}
}

// answer returns the delivery's reply, and the first error of a handler.
func (r *Receiver) answer(jobs []*job) (*Reply, error) {
	outcomes := values{{"outcome", string(Ignored)}}
	var firstErr error
	for _, job := range jobs {
		outcomes = append(outcomes, field{"outcome", string(job.result.outcome)})
		if firstErr == nil && job.result.outcome == HandlerFailed && job.reply == nil {
			firstErr = job.result.err
		}
	}
	chosen, err := r.gate.verifier.decide("reply", outcomes, r.settings)
	if err != nil {
		return setupMistake(r.gate.report, err), firstErr
	}
	for _, job := range jobs {
		// A handler's own 4xx must not stop the sender from retrying another event's failure.
		if job.reply != nil && firstErr == nil && string(job.result.outcome) == chosen.get("outcome") {
			return job.reply, nil
		}
	}
	return newReply(chosen), firstErr
}
