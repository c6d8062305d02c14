package waxmark

// #include "waxmark.h"
import "C"

import (
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

// values are what the core's operations take and give, and what a statement binds. A name's first value counts.
// core/receiver/README.md lists the names.
type values []field

type field struct{ name, value string }

func (v values) find(name string) (string, bool) {
	for _, field := range v {
		if field.name == name {
			return field.value, true
		}
	}
	return "", false
}

func (v values) get(name string) string {
	value, _ := v.find(name)
	return value
}

func (v values) has(name string) bool {
	_, found := v.find(name)
	return found
}

func (v values) number(name string) int64 {
	number, _ := strconv.ParseInt(v.get(name), 10, 64)
	return number
}

func (v values) prefixed(prefix string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, field := range v {
			if name, found := strings.CutPrefix(field.name, prefix); found && !yield(name, field.value) {
				return
			}
		}
	}
}

// with returns a copy in which this value counts.
func (v values) with(name, value string) values { return join(values{{name, value}}, v) }

// only returns one value under another name, or nothing if it is absent.
func (v values) only(name, newName string) values {
	if value, found := v.find(name); found {
		return values{{newName, value}}
	}
	return nil
}

func join(parts ...values) values { return slices.Concat(parts...) }

func flag(name string, isSet bool) field {
	if isSet {
		return field{name, "1"}
	}
	return field{name, "0"}
}

func seconds(name string, duration time.Duration) field {
	return field{name, strconv.FormatFloat(duration.Seconds(), 'f', -1, 64)}
}

func now() values { return values{{"now", strconv.FormatInt(time.Now().UnixMilli(), 10)}} }

func headerValues(headers http.Header) (all values) {
	for name, texts := range headers {
		for _, text := range texts {
			all = append(all, field{"header:" + name, text})
		}
	}
	return all
}

// decide runs one of the core's operations that needs no verifier.
func decide(operation string, input ...values) (values, error) {
	return operate(operation, nil, input...)
}

func (v *Verifier) decide(operation string, input ...values) (output values, err error) {
	err = v.handle.use(func(native *C.waxmark_verifier) error {
		output, err = operate(operation, native, input...)
		return err
	})
	return output, err
}

func operate(operation string, verifier *C.waxmark_verifier, input ...values) (values, error) {
	lent := lendHeaders(nil, everyHeader)
	defer lent.release()
	for _, part := range input {
		for _, field := range part {
			lent.add(field.name, field.value)
		}
	}
	var output *C.waxmark_fields
	err := call(func(result *C.waxmark_result) C.waxmark_status {
		return C.waxmark_receiver_call(borrowText(operation), verifier, nil, lent.first(), lent.count(), &output, result)
	})
	return takeFields(output), err
}

// takeFields copies and frees the library's fields.
func takeFields(native *C.waxmark_fields) (fields values) {
	defer C.waxmark_fields_free(native)
	for _, item := range unsafe.Slice(C.waxmark_fields_items(native), C.waxmark_fields_count(native)) {
		fields = append(fields, field{copyText(item.name), copyText(item.value)})
	}
	return fields
}
