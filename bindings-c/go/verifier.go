package waxmark

// #include "waxmark.h"
import "C"

import (
	"fmt"
	"net/http"
	"sync/atomic"
)

// A Verifier checks deliveries under one scheme. It is safe for concurrent use.
type Verifier struct {
	handle           *handle[*C.waxmark_verifier]
	scheme           string
	headers          nameLengths
	maxBodySize      int64
	needsCertificate bool
	// nativeScheme is never closed, so that a delivery outlives Close.
	nativeScheme *handle[*C.waxmark_scheme]
	// serial tells this verifier from every other in the process.
	serial uint64
}

var verifierCount atomic.Uint64

// NewVerifier takes a built-in scheme's name or a description in JSON, and the secrets, newest first.
func NewVerifier(scheme string, secrets []Secret, options ...Option) (*Verifier, error) {
	list := newSecretList(secrets)
	defer C.waxmark_secrets_free(list)
	settings := newOptions(options)
	defer C.waxmark_options_free(settings)

	var native *C.waxmark_verifier
	err := call(func(result *C.waxmark_result) C.waxmark_status {
		return C.waxmark_verifier_new(borrowText(scheme), list, settings, &native, result)
	})
	if err != nil {
		return nil, err
	}
	verifier := &Verifier{
		scheme:           copyText(C.waxmark_verifier_scheme(native)),
		headers:          nameLengths(C.waxmark_verifier_header_lengths(native)),
		maxBodySize:      int64(C.waxmark_verifier_max_body_size(native)),
		serial:           verifierCount.Add(1),
		needsCertificate: bool(C.waxmark_verifier_needs_certificate(native)),
	}
	verifier.handle = newHandle(native, func(native *C.waxmark_verifier) { C.waxmark_verifier_free(native) })
	verifier.nativeScheme = newHandle(C.waxmark_packed_scheme_new(native), func(native *C.waxmark_scheme) {
		C.waxmark_packed_scheme_free(native)
	})
	return verifier, nil
}

// Verify returns an authentic, fresh delivery, or a *VerificationError. The request may be nil.
// Do not change the body or the headers while you use the result.
func (v *Verifier) Verify(body []byte, headers http.Header, request *Request) (*Verified, error) {
	verified, _, err := v.judge(body, headers, request, false)
	return verified, err
}

// A Finding is one likely cause of a rejection. It is Proven only where a signature backs it.
type Finding struct {
	Code    string
	Message string
	Proven  bool
}

// Diagnose explains why Verify rejects a request. It is for logs, never for the reply.
func (v *Verifier) Diagnose(body []byte, headers http.Header, request *Request) ([]Finding, error) {
	lent := lendHeaders(headers, everyHeader)
	defer lent.release()
	context := newContext(request)
	defer freeContext(context)

	var found *C.waxmark_findings
	err := v.call(func(native *C.waxmark_verifier, result *C.waxmark_result) C.waxmark_status {
		return C.waxmark_verifier_diagnose(native, borrowBytes(body), lent.first(), lent.count(), context, &found, result)
	})
	defer C.waxmark_findings_free(found)

	var findings []Finding
	for index := range C.waxmark_findings_count(found) {
		findings = append(findings, Finding{
			Code:    C.GoString(C.waxmark_findings_code(found, index)),
			Message: C.GoString(C.waxmark_findings_message(found, index)),
			Proven:  bool(C.waxmark_findings_proven(found, index)),
		})
	}
	return findings, err
}

// CertificateURL is CertificateURLFrom for a scheme that names its certificate in a header.
func (v *Verifier) CertificateURL(headers http.Header) (string, error) {
	return v.CertificateURLFrom(nil, headers)
}

// CertificateURLFrom returns where the request's certificate or keys are, if that is one of the sender's own URLs.
func (v *Verifier) CertificateURLFrom(body []byte, headers http.Header) (url string, err error) {
	lent := lendHeaders(headers, v.headers)
	defer lent.release()
	err = v.call(func(native *C.waxmark_verifier, result *C.waxmark_result) C.waxmark_status {
		status := C.waxmark_verifier_certificate_url_from(native, borrowBytes(body), lent.first(), lent.count(), result)
		url = copyText(C.waxmark_result_certificate_url(result))
		return status
	})
	return url, err
}

// CheckCertificate says whether fetched text is a certificate, before you cache it.
func CheckCertificate(pem string) error {
	return call(func(result *C.waxmark_result) C.waxmark_status {
		return C.waxmark_check_certificate(borrowText(pem), result)
	})
}

// Precheck refuses a request that has no signature header or declares too large a body, so that a server
// need not read that body. A negative size is unknown. A request that passes is still to be verified.
func (v *Verifier) Precheck(headers http.Header, bodySize int64) error {
	lent := lendHeaders(headers, v.headers)
	defer lent.release()
	return v.call(func(native *C.waxmark_verifier, result *C.waxmark_result) C.waxmark_status {
		return C.waxmark_verifier_precheck(native, lent.first(), lent.count(), C.size_t(max(bodySize, 0)), result)
	})
}

// ReplaceSecrets replaces every secret at once, while other goroutines verify. After an error the old ones stay.
func (v *Verifier) ReplaceSecrets(secrets []Secret) error {
	list := newSecretList(secrets)
	defer C.waxmark_secrets_free(list)
	return v.call(func(native *C.waxmark_verifier, result *C.waxmark_result) C.waxmark_status {
		return C.waxmark_verifier_replace_secrets(native, list, result)
	})
}

// Scheme returns the scheme's name.
func (v *Verifier) Scheme() string { return v.scheme }

// NeedsCertificate says whether each Request must have the text at CertificateURLFrom.
func (v *Verifier) NeedsCertificate() bool { return v.needsCertificate }

func (v *Verifier) String() string { return fmt.Sprintf("Verifier(%q)", v.scheme) }

// Close wipes the keys at once. Without it, that happens when the Verifier is collected.
func (v *Verifier) Close() error {
	v.handle.close()
	return nil
}

func (v *Verifier) call(function func(*C.waxmark_verifier, *C.waxmark_result) C.waxmark_status) error {
	return v.handle.use(func(native *C.waxmark_verifier) error {
		return call(func(result *C.waxmark_result) C.waxmark_status { return function(native, result) })
	})
}
