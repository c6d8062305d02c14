package waxmark

/*
#cgo noescape waxmark_packed_verify
#cgo nocallback waxmark_packed_verify
#include "waxmark.h"
*/
import "C"

import (
	"encoding/binary"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"sync"
)

// An accepted request is what is kept of a verification. Its events are found from that when they are asked for.
type accepted struct {
	headers  []byte
	request  *Request
	secretID string

	timestamp, skew               int64
	hasTimestamp, timestampSigned bool
}

// A workspace is what one verification writes to.
type workspace struct {
	result  *C.waxmark_result
	headers []byte
}

var workspaces = sync.Pool{New: func() any {
	space := &workspace{result: C.waxmark_result_new()}
	runtime.AddCleanup(space, func(result *C.waxmark_result) { C.waxmark_result_free(result) }, space.result)
	return space
}}

// judge makes one call into C. It gives a delivery, the reply to a handshake, or an error.
func (v *Verifier) judge(body []byte, headers http.Header, request *Request, mayBeHandshake bool) (*Verified, *Reply, error) {
	space := workspaces.Get().(*workspace)
	defer workspaces.Put(space)
	space.headers = appendHeaders(space.headers[:0], headers, v.headers)
	context := newContext(request)
	defer freeContext(context)

	var verdict C.waxmark_verdict
	err := v.handle.use(func(native *C.waxmark_verifier) error {
		bytes, packed := borrowBytes(body), borrowBytes(space.headers)
		verdict = C.waxmark_packed_verify(
			native, bytes.data, bytes.size, packed.data, packed.size, context, C.bool(mayBeHandshake), space.result)
		return nil
	})
	switch {
	case err != nil:
		return nil, nil, err
	case verdict.status == C.WAXMARK_HANDSHAKE:
		return nil, takeReply(verdict.reply), nil
	case verdict.status != C.WAXMARK_OK:
		return nil, nil, failure(verdict.status, space.result)
	}
	if request != nil {
		unchanged := *request
		request = &unchanged
	}
	return &Verified{verifier: v, body: body, headers: headers, isDelivery: true, accepted: accepted{
		headers: slices.Clone(space.headers), request: request, secretID: copyText(verdict.secret_id),
		timestamp: int64(verdict.timestamp), skew: int64(verdict.skew),
		hasTimestamp: bool(verdict.has_timestamp), timestampSigned: bool(verdict.timestamp_signed),
	}}, nil, nil
}

// Copying the few headers that are wanted costs less than pinning them.
func appendHeaders(packed []byte, headers http.Header, wanted nameLengths) []byte {
	for name, values := range headers {
		if wanted.includes(name) {
			for _, value := range values {
				packed = appendText(appendText(packed, name), value)
			}
		}
	}
	return packed
}

func appendText(packed []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint64(packed, uint64(len(text))), text...)
}

// match returns what the verification found, which all the delivery's events share.
func (a *accepted) match() values {
	match := values{{"secret_id", a.secretID}}
	if a.hasTimestamp {
		match = append(match, field{"timestamp", strconv.FormatInt(a.timestamp, 10)}, field{"skew", strconv.FormatInt(a.skew, 10)})
	}
	if a.timestampSigned {
		match = append(match, flag("timestamp_signed", true))
	}
	return match
}

// events returns what the core says of the delivery as a whole, and of each of its events.
func (a *accepted) events(scheme *handle[*C.waxmark_scheme], body []byte, split bool) (delivery values, events []values) {
	context := newContext(a.request)
	defer freeContext(context)
	var output *C.waxmark_fields
	err := scheme.use(func(native *C.waxmark_scheme) error {
		return call(func(result *C.waxmark_result) C.waxmark_status {
			return C.waxmark_packed_events(native, borrowBytes(body), borrowBytes(a.headers), context, C.bool(split), &output, result)
		})
	})
	if err != nil {
		// Only a bug in Waxmark can cause this, and no caller should act on half an event.
		panic(err)
	}
	for _, item := range takeFields(output) {
		switch {
		case item.name == "event_key":
			events = append(events, values{item})
		case events == nil:
			delivery = append(delivery, item)
		default:
			events[len(events)-1] = append(events[len(events)-1], item)
		}
	}
	return join(delivery, a.match()), events
}
