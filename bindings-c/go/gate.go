package waxmark

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"net/http"
	"strings"
)

// A gate takes a request as far as its verdict, for a Receiver and for the middleware. Its admit methods
// return an authentic delivery, or else the reply to send.
type gate struct {
	verifier *Verifier
	url      string
	fetcher  fetcher
	report   reporter
	diagnose bool
	// onRejection, if set, replaces the log.
	onRejection func(*VerificationError)
}

func (g gate) admitHTTP(request *http.Request) (*Verified, *Reply) {
	// A diagnosis needs the body, so then only one that is too large is left unread.
	if !g.diagnose || request.ContentLength > g.verifier.maxBodySize {
		if err := g.verifier.Precheck(request.Header, request.ContentLength); err != nil {
			return nil, g.refuse(err, nil)
		}
	}
	// One byte past the limit is enough for the verifier to refuse the body.
	body, err := io.ReadAll(io.LimitReader(request.Body, min(g.verifier.maxBodySize, math.MaxInt64-1)+1))
	if err != nil {
		return nil, refuseUnverified(g.report, "incomplete_body")
	}
	if int64(len(body)) < min(request.ContentLength, g.verifier.maxBodySize) {
		const message = "the request's body was read before Waxmark could verify it: put Waxmark first"
		return nil, setupMistake(g.report, &ConfigError{message})
	}
	return g.admit(request.Context(), body, request.Header, Request{Method: request.Method, Query: request.URL.RawQuery})
}

func (g gate) admit(ctx context.Context, body []byte, headers http.Header, known Request) (*Verified, *Reply) {
	known.URL = cmp.Or(known.URL, g.url)
	var certificateURL string
	if g.verifier.needsCertificate && known.Certificate == "" {
		var err error
		if certificateURL, err = g.verifier.CertificateURLFrom(body, headers); err != nil {
			return nil, g.refuse(err, nil)
		}
		if known.Certificate, err = g.fetcher.certificate(ctx, certificateURL); err != nil {
			return nil, g.fetchFailed(err)
		}
	}
	verified, handshake, err := g.verifier.judge(body, headers, &known, true)
	if err != nil {
		return nil, g.refuse(err, func() string { return g.findings(body, headers, &known) })
	}
	if handshake != nil {
		g.report.outcome(Handshake, nil, nil)
		return nil, handshake
	}
	if g.report.observer != nil {
		g.report.observe(Observation{Kind: "verification", Code: "ok", SecretID: verified.SecretID(), Skew: verified.Skew()})
	}
	if certificateURL != "" {
		_, _ = g.fetcher.ask("certificate_proved", certificateURL, values{{"text", known.Certificate}})
	}
	if g.verifier.needsCertificate && verified.ConfirmURL() != "" {
		return nil, g.confirmSubscription(ctx, verified)
	}
	return verified, nil
}

func (g gate) confirmSubscription(ctx context.Context, verified *Verified) *Reply {
	if _, err := g.fetcher.get(ctx, verified.ConfirmURL()); err != nil {
		return g.fetchFailed(err)
	}
	g.report.outcome(Handshake, nil, nil)
	return g.reply(values{{"outcome", string(Handshake)}})
}

func (g gate) fetchFailed(cause error) *Reply {
	g.report.ifAllowed("certificate_unavailable", func(ending string) {
		g.report.log(slog.LevelError, messages["certificate_unavailable"]+ending, nil, cause)
	})
	g.report.outcome(StoreUnavailable, nil, cause)
	return g.reply(values{{"outcome", string(StoreUnavailable)}})
}

func (g gate) refuse(err error, diagnose func() string) *Reply {
	var rejection *VerificationError
	if !errors.As(err, &rejection) {
		return setupMistake(g.report, err)
	}
	if g.onRejection != nil {
		g.onRejection(rejection)
	} else {
		g.report.rejected(string(rejection.Code), rejection, diagnose)
	}
	g.report.observe(rejection.observation())
	g.report.outcome(Rejected, nil, rejection)
	return g.reply(values{{"code", string(rejection.Code)}, {"message", rejection.Message}})
}

func (g gate) findings(body []byte, headers http.Header, known *Request) string {
	if !g.diagnose {
		return ""
	}
	findings, _ := g.verifier.Diagnose(body, headers, known)
	var texts []string
	for _, finding := range findings {
		texts = append(texts, finding.Code+": "+finding.Message)
	}
	return strings.Join(texts, " ")
}

func (g gate) reply(about values) *Reply {
	reply, err := g.verifier.decide("reply", about, g.report.settings)
	if err != nil {
		return setupMistake(g.report, err)
	}
	return newReply(reply)
}

// refuseUnverified answers a request that never reached a verifier.
func refuseUnverified(report reporter, code string) *Reply {
	report.rejected(code, nil, nil)
	report.outcome(Rejected, nil, nil)
	reply, _ := decide("reply", values{{"code", code}})
	return newReply(reply)
}

func setupMistake(report reporter, cause error) *Reply {
	report.ifAllowed("setup_mistake", func(ending string) {
		report.log(slog.LevelError, messages["setup_mistake"]+ending, nil, cause)
	})
	report.outcome(HandlerFailed, nil, cause)
	reply, _ := decide("reply")
	return newReply(reply)
}
