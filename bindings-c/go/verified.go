package waxmark

// #include "waxmark.h"
import "C"

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Verified is an authentic delivery, or one of its events. It is safe for concurrent use.
type Verified struct {
	verifier *Verifier
	body     []byte
	headers  http.Header
	// A delivery's details are found from what was accepted, when the first one is asked for.
	isDelivery bool
	accepted   accepted
	once       sync.Once
	details    values
	// Only the event that a handler is given has these.
	transaction *sql.Tx
	reply       *Reply
}

// Body returns the bytes that were verified. For one event of a batch, it is the batch with only that event.
func (v *Verified) Body() []byte { return v.body }

// SecretID names the secret that matched.
func (v *Verified) SecretID() string { return v.read().get("secret_id") }

// Timestamp returns the delivery's time, or the zero time if the scheme has none.
func (v *Verified) Timestamp() time.Time {
	if !v.read().has("timestamp") {
		return time.Time{}
	}
	return time.Unix(v.read().number("timestamp"), 0)
}

// TimestampSigned says whether the signature covers that time. If not, only de-duplication stops a replay.
func (v *Verified) TimestampSigned() bool { return v.read().has("timestamp_signed") }

// Skew returns how old the timestamp was.
func (v *Verified) Skew() time.Duration { return time.Duration(v.read().number("skew")) * time.Second }

// EventID returns the scheme's signed event id, or "".
func (v *Verified) EventID() string { return v.read().get("event_id") }

// EventType returns the event's type, or "". Not every scheme signs it.
func (v *Verified) EventType() string { return v.read().get("event_type") }

// DeliveryID returns the id under which the sender shows the delivery, or "".
func (v *Verified) DeliveryID() string { return v.read().get("delivery_id") }

// EventKey returns the key to de-duplicate by.
func (v *Verified) EventKey() string { return v.read().get("event_key") }

// HasSafeKey says whether the key belongs to this event alone. If not, do not de-duplicate it.
func (v *Verified) HasSafeKey() bool { return v.read().has("has_safe_key") }

// BodySigned says whether the signature covers the whole body. If not, trust only SignedFields.
func (v *Verified) BodySigned() bool { return v.read().has("body_signed") }

// SignedFields returns what the signature covers, where it does not cover the body.
func (v *Verified) SignedFields() map[string]string { return maps.Collect(v.read().prefixed("field:")) }

// ConfirmURL returns the URL that confirms a subscription, or "". A Receiver and Middleware fetch it themselves.
func (v *Verified) ConfirmURL() string { return v.read().get("confirm_url") }

// Header returns one of the request's headers, or "". From the inbox, one that was not kept is an error.
func (v *Verified) Header(name string) (string, error) {
	found, err := decide("header", values{{"name", name}}, v.read(), headerValues(v.headers))
	return found.get("value"), err
}

// JSON decodes the body into target. It is an error if the signature does not cover the body.
func (v *Verified) JSON(target any) error {
	if !v.read().has("covers_json") {
		return errUnsignedBody
	}
	return v.UnsignedJSON(target)
}

// UnsignedJSON decodes the body into target, even where anyone could have changed it.
func (v *Verified) UnsignedJSON(target any) error { return json.Unmarshal(v.body, target) }

// Form decodes a body that is a form. It is an error if the signature does not cover it.
func (v *Verified) Form() (url.Values, error) {
	if !v.read().has("covers_form") {
		return nil, errUnsignedBody
	}
	var fields *C.waxmark_fields
	err := call(func(result *C.waxmark_result) C.waxmark_status {
		return C.waxmark_parse_form(borrowBytes(v.body), &fields, result)
	})
	form := url.Values{}
	for _, field := range takeFields(fields) {
		form.Add(field.name, field.value)
	}
	return form, err
}

// Event decodes the event itself into target: one item of a batch, a token's claims, or else the body.
func (v *Verified) Event(target any) error {
	events := v.Events()
	if len(events) != 1 {
		return &ConfigError{"this delivery holds several events: call Event on each of its Events"}
	}
	if !events[0].read().has("covers_event") {
		return errUnsignedBody
	}
	if text, found := events[0].read().find("event"); found {
		return json.Unmarshal([]byte(text), target)
	}
	return events[0].UnsignedJSON(target)
}

// Events returns each event of a batch, or the delivery's one event.
func (v *Verified) Events() []*Verified { return v.split(true) }

// Whole returns the delivery as one event, so that Once handles a batch in one transaction.
func (v *Verified) Whole() *Verified { return v.split(false)[0] }

// Transaction returns the transaction that records the event, inside a Receiver's handler. Otherwise it is nil.
func (v *Verified) Transaction() *sql.Tx { return v.transaction }

// WithTransaction returns the event with a transaction, so that a test can call a handler directly.
func (v *Verified) WithTransaction(transaction *sql.Tx) *Verified {
	return &Verified{
		verifier: v.verifier, body: v.body, headers: v.headers, isDelivery: v.isDelivery, accepted: v.accepted,
		details: v.read(), transaction: transaction,
	}
}

// ReplyWith has a Receiver send this reply once the handler's work has committed. A status of 300 or more
// fails the event.
func (v *Verified) ReplyWith(reply *Reply) { v.reply = reply }

func (v *Verified) String() string { return fmt.Sprintf("Verified(%q)", v.verifier.scheme) }

var errUnsignedBody = &ConfigError{
	strings.NewReplacer("{signed_fields}", "SignedFields", "{unsigned_json}", "UnsignedJSON").Replace(unsignedBodyMessage),
}

func (v *Verified) read() values {
	v.once.Do(func() {
		if v.details == nil {
			v.details = v.Whole().details
		}
	})
	return v.details
}

func (v *Verified) split(isWanted bool) []*Verified {
	if !v.isDelivery {
		return []*Verified{v}
	}
	delivery, each := v.accepted.events(v.verifier.nativeScheme, v.body, isWanted)
	events := make([]*Verified, len(each))
	for index, details := range each {
		events[index] = newEvent(v.verifier, join(details, delivery), v.body, v.headers)
	}
	return events
}

// newEvent takes the body from the details, if they have one.
func newEvent(verifier *Verifier, details values, body []byte, headers http.Header) *Verified {
	if own, found := details.find("body"); found {
		body = []byte(own)
	}
	return &Verified{verifier: verifier, body: body, headers: headers, details: details}
}

// entry returns the values that add the event to the inbox.
func (v *Verified) entry(settings, record values) (values, error) {
	return decide("entry", record, v.read(), values{{"body", viewBytes(v.body)}}, headerValues(v.headers), settings)
}
