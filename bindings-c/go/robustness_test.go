package waxmark_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"waxmark"
)

// Signed with Python's hmac, under the secret "new".
var (
	body    = []byte(`{"event_id": "evt_1"}`)
	headers = http.Header{"X-Webhook-Signature": {"t=1700000000,v1=f4c71142330511be73235c4a47ae77f0c7c79e05e7393be79695bba20fad0d94"}}
	then    = &waxmark.Request{Now: time.Unix(1700000000, 0)}
	secrets = []waxmark.Secret{waxmark.NewSecret("new")}
)

func newVerifier(t *testing.T) *waxmark.Verifier {
	verifier, err := waxmark.NewVerifier("timestamped", secrets)
	if err != nil {
		t.Fatal(err)
	}
	return verifier
}

func TestCloseWhileOthersVerifyAndRotate(t *testing.T) {
	verifier := newVerifier(t)
	kept, _ := verifier.Verify(body, headers, then)
	var group sync.WaitGroup
	for range 8 {
		group.Add(1)
		go func() {
			defer group.Done()
			for verifier.ReplaceSecrets(secrets) == nil {
				verified, err := verifier.Verify(body, headers, then)
				if !errors.Is(err, waxmark.ErrClosed) && (err != nil || verified.EventKey() != kept.EventKey()) {
					t.Error(verified, err)
				}
			}
		}()
	}
	time.Sleep(100 * time.Millisecond)
	verifier.Close()
	group.Wait()
	verifier.Close()
	if _, err := verifier.Verify(body, headers, then); !errors.Is(err, waxmark.ErrClosed) {
		t.Error(err)
	}
}

func TestADeliveryOutlivesItsVerifier(t *testing.T) {
	verifier := newVerifier(t)
	verified, _ := verifier.Verify(body, headers, then)
	verifier.Close()
	runtime.GC()
	if verified.EventID() != "evt_1" {
		t.Error(verified.EventID())
	}
}

func TestADeliveryKeepsWhatWasVerified(t *testing.T) {
	signer, _ := waxmark.NewSigner("github", secrets)
	verifier, _ := waxmark.NewVerifier("github", secrets)
	sent, _ := signer.Sign(body, nil, nil)
	sent.Set("X-GitHub-Event", "push")
	first, _ := verifier.Verify(body, sent, nil)
	sent.Set("X-GitHub-Event", "fork")
	second, _ := verifier.Verify(body, sent, nil)
	if first.EventType() != "push" || second.EventType() != "fork" {
		t.Error(first.EventType(), second.EventType())
	}
}

func TestAClosedOrZeroSignerIsAnError(t *testing.T) {
	closed, _ := waxmark.NewSigner("timestamped", secrets)
	closed.Close()
	for _, signer := range []*waxmark.Signer{closed, {}} {
		if _, err := signer.Sign(body, nil, nil); !errors.Is(err, waxmark.ErrClosed) {
			t.Error(err)
		}
	}
}

func TestNoSecretIsPrinted(t *testing.T) {
	list := []waxmark.Secret{waxmark.NewSecret("whsec_hidden").WithID("shown")}
	token := waxmark.VerifyToken("hidden")
	verifier, _ := waxmark.NewVerifier("meta", list, token)
	signer, _ := waxmark.NewSigner("meta", list)
	var printed bytes.Buffer
	for _, value := range []any{list, struct{ inner waxmark.Secret }{list[0]}, token, verifier, signer} {
		fmt.Fprintf(&printed, "%v %+v %#v", value, value, value)
		_ = json.NewEncoder(&printed).Encode(value)
		slog.New(slog.NewJSONHandler(&printed, nil)).Info("", "value", value)
	}
	if text := printed.String(); strings.Contains(text, "hidden") || !strings.Contains(text, "shown") {
		t.Error(text)
	}
}
