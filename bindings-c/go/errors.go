package waxmark

// #include "waxmark.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// ErrClosed is returned by a Verifier or Signer that has been closed.
var ErrClosed = errors.New("waxmark: used after Close")

// A Code says why a request was rejected.
type Code string

// A VerificationError means that the request is not an authentic, fresh delivery.
type VerificationError struct {
	Code    Code
	Message string
	// SecretID names the secret that matched, where it had expired or the window was missed.
	SecretID string
	// Skew is the seconds from the timestamp to now, for a window error. Otherwise it is zero.
	Skew int64
}

func (e *VerificationError) Error() string { return e.Message }

func (e *VerificationError) observation() Observation {
	skew := time.Duration(e.Skew) * time.Second
	return Observation{Kind: "verification", Code: string(e.Code), SecretID: e.SecretID, Skew: skew, Err: e}
}

// A ConfigError is a mistake in the scheme, a secret or an option. What a sender posts never causes one.
type ConfigError struct {
	Message string
}

func (e *ConfigError) Error() string { return e.Message }

// An inbox entry names its error by type, so Waxmark's own have one each.
type (
	missingTypeError     struct{ error }
	transactionLostError struct{ error }
)

// A panicError is the panic of one of the user's functions, with its stack.
type panicError struct{ error }

// recovering turns a panic into an error, so that the event is still kept and answered.
func recovering(function func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicError{fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
		}
	}()
	return function()
}

// call gives a function of the library a result to write, and returns its failure.
func call(function func(*C.waxmark_result) C.waxmark_status) error {
	result := C.waxmark_result_new()
	defer C.waxmark_result_free(result)
	return failure(function(result), result)
}

func failure(status C.waxmark_status, result *C.waxmark_result) error {
	if status == C.WAXMARK_OK {
		return nil
	}
	message := C.GoString(C.waxmark_result_message(result))
	if status == C.WAXMARK_CONFIG_ERROR {
		return &ConfigError{message}
	}
	if status > C.WAXMARK_CONFIG_ERROR {
		return errors.New(message)
	}
	var skew C.int64_t
	C.waxmark_result_skew(result, &skew)
	return &VerificationError{
		Code:     Code(C.GoString(C.waxmark_status_name(status))),
		Message:  message,
		SecretID: copyText(C.waxmark_result_secret_id(result)),
		Skew:     int64(skew),
	}
}
