package waxmark

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// An attempt is one try at one event.
type attempt struct {
	event  values
	record values
	work   func(*sql.Tx) error
	// afterEntry, if set, enters the inbox in the same transaction.
	afterEntry values
}

type attemptResult struct {
	outcome Outcome
	err     error
	// hasRun says that the work was started.
	hasRun bool
}

func (r attemptResult) isDone() bool { return r.outcome == Processed || r.outcome == Duplicate }

// once runs the work and records the event in one transaction: begin, claim, the work, confirm, commit.
func (c storeClient) once(a attempt) attemptResult {
	deadline := time.Now().Add(c.timeout())
	release, err := c.reserve(deadline)
	if err != nil {
		return attemptResult{outcome: StoreUnavailable, err: err}
	}
	defer release()

	tables, state := recordsTable, ""
	if a.afterEntry != nil {
		tables = bothTables
	}
	session, err := c.begin(deadline, tables, func(session *session) (err error) {
		state, err = a.claim(session)
		return err
	})
	if err != nil {
		return attemptResult{outcome: StoreUnavailable, err: err}
	}
	defer session.end()
	switch {
	case state == doneState:
		return attemptResult{outcome: Duplicate}
	case state != a.record.get("claim"):
		return attemptResult{outcome: InProgress}
	case !session.clock.Stop():
		return attemptResult{outcome: StoreUnavailable, err: context.DeadlineExceeded}
	}

	workErr := a.work(session.transaction)
	session.clock.Reset(c.timeout())
	outcome, err := c.finish(a, session, workErr)
	return attemptResult{outcome, err, true}
}

// claim returns the record's state. If that is the attempt's own claim, the session is ready for the work.
func (a attempt) claim(session *session) (string, error) {
	changed, err := session.execute("claim", a.record)
	state := a.record.get("claim")
	if err == nil && (changed == 0 || !session.dialect.claimCountIsExact) {
		state, err = session.readState(a.record)
	}
	if err != nil || state != a.record.get("claim") {
		return state, err
	}
	statements := []string{"before_handler", "guard"}
	if a.afterEntry != nil {
		// This follows the claim, since SQLite does not wait to turn a reader into a writer.
		statements = append(statements, "probe_inbox")
	}
	for _, name := range statements {
		if _, err := session.execute(name, nil); err != nil {
			return "", err
		}
	}
	return state, nil
}

func (c storeClient) finish(a attempt, session *session, workErr error) (Outcome, error) {
	if _, err := session.execute("unguard", nil); err != nil {
		// The claim outlives the transaction only if the work committed it.
		if state, _ := session.readState(a.record); state == a.record.get("claim") {
			return c.finishAfterEarlyCommit(a, session, workErr)
		}
		if workErr == nil && session.ctx.Err() != nil {
			return StoreUnavailable, err
		}
		if workErr == nil {
			workErr = errTransactionLost
		}
	}
	if workErr != nil {
		return HandlerFailed, workErr
	}
	if outcome, err := a.confirm(session); err != nil {
		return outcome, err
	}
	// A commit that fails may still have landed. The retry will find out.
	if err := session.commit(); err != nil {
		return StoreUnavailable, err
	}
	return Processed, nil
}

var errTransactionLost error = transactionLostError{errors.New(transactionLostMessage)}

func (a attempt) confirm(session *session) (Outcome, error) {
	if a.afterEntry != nil {
		if _, err := session.execute("inbox_add_after", a.afterEntry); err != nil {
			return StoreUnavailable, err
		}
	}
	statement := "confirm"
	if !a.record.has("is_recorded") {
		statement = "release"
	}
	changed, err := session.execute(statement, a.record)
	if err != nil {
		return StoreUnavailable, err
	}
	if changed != 1 {
		return HandlerFailed, errTransactionLost
	}
	return Processed, nil
}

// finishAfterEarlyCommit records work that succeeded, so that only a failure repeats what it committed.
func (c storeClient) finishAfterEarlyCommit(a attempt, session *session, workErr error) (Outcome, error) {
	c.report.fault("early_commit", a.event, nil)
	session.isTainted = true
	outcome, err := HandlerFailed, workErr
	if err == nil {
		outcome, err = a.confirm(session)
	}
	if err == nil {
		// No transaction may be open any more, so the claim's fate tells whether this worked.
		_, _ = session.executeText("COMMIT")
	}
	session.end()
	released, releaseErr := c.execute("release", a.record)
	if err == nil && (released != 0 || releaseErr != nil) {
		return StoreUnavailable, errors.Join(errTransactionLost, releaseErr)
	}
	return outcome, err
}

// isDeliveryDone says whether all of the event's delivery was handled before, perhaps by an earlier release.
func (c storeClient) isDeliveryDone(event values) (bool, error) {
	key := c.deliveryKey(event)
	if key == "" {
		return false, nil
	}
	state, err := c.state(values{{"key", key}})
	return state == doneState, err
}

// deliveryKey returns the key of the delivery's own record, or "" if it has none.
func (c storeClient) deliveryKey(event values) string {
	if !event.has("delivery_event_key") {
		return ""
	}
	record, _ := decide("key", event.only("delivery_event_key", "event_key"), c.report.settings)
	return record.get("key")
}

// recordDelivery only logs a failure, since each event has a record of its own.
func (c storeClient) recordDelivery(key string, event values) {
	if key == "" {
		return
	}
	record, err := decide("record", values{{"key", key}, flag("is_stable", true)}, c.report.settings)
	if err == nil {
		err = c.once(attempt{event: event, record: record, work: func(*sql.Tx) error { return nil }}).err
	}
	if err != nil {
		c.report.error("store_unavailable", event, err)
	}
}
