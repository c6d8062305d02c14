// Waxmark: webhook signature verification.
//
// The contract, for every function:
// - Input is borrowed for the call. A null pointer with size zero is empty. Any other pointer must be
//   null or valid, and a null one where something is needed gives WAXMARK_INVALID_ARGUMENT.
// - A function that can fail returns a status, with zero for success. Its last argument is null, or a
//   waxmark_result that receives the details. A failure leaves null in a handle's `out`.
// - A setter returns nothing. Its mistake fails the call that uses the handle.
// - Each handle has its own free function, which accepts null. Accessors accept null too.
// - Threads may share a handle. A waxmark_result is an output, so only one call at a time may write it,
//   and nothing may read it meanwhile.
// - Returned text belongs to the handle that it came from, and lasts until that is written or freed.
// - No panic reaches the caller. As elsewhere in Rust, running out of memory ends the process.

#ifndef WAXMARK_H
#define WAXMARK_H

// Written by cbindgen from bindings-c/src. To change it, run: make c-header

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define WAXMARK_MUST_USE __attribute__((warn_unused_result))
#else
#define WAXMARK_MUST_USE
#endif

// The ABI that this header describes. It changes only when a program would have to be rebuilt.
#define WAXMARK_ABI_VERSION 1

// The size of a buffer for a generated secret or an event key, with its terminator.
#define WAXMARK_TEXT_SIZE 65

// The details of the last call that was given it. Reuse one, and verifying allocates nothing.
typedef struct waxmark_result waxmark_result;

// What a call knows besides the body and the headers. A null context is a POST at this moment.
typedef struct waxmark_context waxmark_context;

// Names and their values, in order.
typedef struct waxmark_fields waxmark_fields;

// The likely causes of a rejection. Past the last one, the accessors give null or false.
typedef struct waxmark_findings waxmark_findings;

// The options of a verifier. A signer uses only the header's name.
typedef struct waxmark_options waxmark_options;

// An HTTP response in the form that the sender needs.
typedef struct waxmark_reply waxmark_reply;

// A verifier's scheme. It holds no key, so it may outlive the verifier.
typedef struct waxmark_scheme waxmark_scheme;

// A list of secrets, newest first. It holds copies, which are wiped when it is freed.
typedef struct waxmark_secrets waxmark_secrets;

// The headers that authenticate one delivery and, from waxmark_signer_sign_delivery, the rest of it.
typedef struct waxmark_signature waxmark_signature;

// Signs deliveries under one scheme. Build it once and share it between threads.
typedef struct waxmark_signer waxmark_signer;

// Checks deliveries under one scheme. Build it once and share it between threads.
typedef struct waxmark_verifier waxmark_verifier;

// Zero for success, 1 to 99 for a rejected request, and 100 or more for a call with no verdict.
typedef int32_t waxmark_status;

// Bytes that need no terminator. A null pointer with size zero is empty, or absent where it may be.
typedef struct waxmark_slice {
    const char *data;
    size_t size;
} waxmark_slice;

// One header. Its name may be in any case, or in CGI form. Repeat a name to give several values.
typedef struct waxmark_header {
    struct waxmark_slice name;
    struct waxmark_slice value;
} waxmark_header;

// Room for a generated secret or an event key.
typedef struct waxmark_buffer {
    char text[WAXMARK_TEXT_SIZE];
} waxmark_buffer;

// Gets each verification's result, on the verifying thread. It must return: no exception, no longjmp.
typedef void (*waxmark_observer)(void *data,
                                 const struct waxmark_verifier *verifier,
                                 const struct waxmark_result *result);

// What waxmark_packed_verify found. The secret's id belongs to the result, and the reply to the caller.
typedef struct waxmark_verdict {
    waxmark_status status;
    bool has_timestamp;
    bool timestamp_signed;
    int64_t timestamp;
    int64_t skew;
    struct waxmark_slice secret_id;
    struct waxmark_reply *reply;
} waxmark_verdict;

// The call succeeded, or the delivery is authentic and fresh.
#define WAXMARK_OK 0

// The body is over the size limit.
#define WAXMARK_BODY_TOO_LARGE 1

// A header that the scheme reads is over 8 KiB, or holds over 32 signatures.
#define WAXMARK_HEADER_TOO_LARGE 2

// The signature header is absent or blank.
#define WAXMARK_MISSING_SIGNATURE 3

// The signature header holds no well-formed signature of the full length.
#define WAXMARK_MALFORMED_SIGNATURE 4

// The scheme has a timestamp and the request has none.
#define WAXMARK_MISSING_TIMESTAMP 5

// The timestamp is not one time in the form that the scheme uses.
#define WAXMARK_MALFORMED_TIMESTAMP 6

// Another signed header is absent.
#define WAXMARK_MISSING_HEADER 7

// No configured secret gives any of the signatures.
#define WAXMARK_SIGNATURE_MISMATCH 8

// Only an expired secret gives the signature.
#define WAXMARK_SECRET_EXPIRED 9

// The delivery is authentic, but older than the window allows.
#define WAXMARK_TIMESTAMP_TOO_OLD 10

// The delivery is authentic, but dated further ahead than the window allows.
#define WAXMARK_TIMESTAMP_IN_FUTURE 11

// The fields that the scheme signs cannot be read from the body.
#define WAXMARK_MALFORMED_BODY 12

// The request's certificate is not at one of the sender's own URLs.
#define WAXMARK_UNTRUSTED_CERTIFICATE_URL 13

// The time is outside the certificate's dates.
#define WAXMARK_CERTIFICATE_EXPIRED 14

// A handshake's token is not the verifier's.
#define WAXMARK_VERIFY_TOKEN_MISMATCH 15

// The delivery is authentic, but meant for another of the sender's customers.
#define WAXMARK_UNEXPECTED_RECIPIENT 16

// The scheme, a secret, an option or the context is wrong.
#define WAXMARK_CONFIG_ERROR 100

// A pointer that must point somewhere is null, or a length is impossible.
#define WAXMARK_INVALID_ARGUMENT 101

// A bug in Waxmark. Treat the request as rejected.
#define WAXMARK_INTERNAL_ERROR 102

// The result holds no verdict. No call returns this: only waxmark_result_status does.
#define WAXMARK_NO_VERDICT 103

// The request is a handshake, not a delivery: send the reply that waxmark_verifier_receive made.
#define WAXMARK_HANDSHAKE 104

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes a verifier. `scheme` is a built-in name or a description in JSON. `options` may be null.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_new(struct waxmark_slice scheme,
                                    const struct waxmark_secrets *secrets,
                                    const struct waxmark_options *options,
                                    struct waxmark_verifier **out,
                                    struct waxmark_result *result);

// Checks that a request's certificate is at one of the sender's own URLs. After WAXMARK_OK, read the URL
// with waxmark_result_certificate_url. A refusal is observed.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_certificate_url(const struct waxmark_verifier *verifier,
                                                const struct waxmark_header *headers,
                                                size_t header_count,
                                                struct waxmark_result *result);

// Like waxmark_verifier_certificate_url, for any scheme: some name their key in the body.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_certificate_url_from(const struct waxmark_verifier *verifier,
                                                     struct waxmark_slice body,
                                                     const struct waxmark_header *headers,
                                                     size_t header_count,
                                                     struct waxmark_result *result);

// The URL that waxmark_verifier_certificate_url found, or absent. Fetch it without following a redirect.
struct waxmark_slice waxmark_result_certificate_url(const struct waxmark_result *result);

// Checks that fetched text is a certificate, before it is cached. If not, it gives WAXMARK_CONFIG_ERROR.
WAXMARK_MUST_USE
waxmark_status waxmark_check_certificate(struct waxmark_slice pem,
                                         struct waxmark_result *result);

// Makes the default context.
WAXMARK_MUST_USE struct waxmark_context *waxmark_context_new(void);

// Sets the time in Unix seconds, in place of the system clock.
void waxmark_context_set_now(const struct waxmark_context *context, int64_t now);

// Sets the public URL, as the sender has it, for a scheme that signs it.
void waxmark_context_set_url(const struct waxmark_context *context, struct waxmark_slice url);

// Sets the method, for a scheme that signs it.
void waxmark_context_set_method(const struct waxmark_context *context, struct waxmark_slice method);

// Sets the request's raw query string, with or without its "?". Handshakes and some signatures read it.
void waxmark_context_set_query(const struct waxmark_context *context, struct waxmark_slice query);

// Sets the sender's certificate, in PEM, for a scheme that needs one.
void waxmark_context_set_certificate(const struct waxmark_context *context, struct waxmark_slice pem);

// Sets the value that a signer gives the scheme's type header, if it has one.
void waxmark_context_set_event_type(const struct waxmark_context *context, struct waxmark_slice event_type);

// Sets the value that a signer gives the scheme's id header. Keep it the same on every retry.
void waxmark_context_set_id(const struct waxmark_context *context, struct waxmark_slice id);

// Frees the context.
void waxmark_context_free(struct waxmark_context *context);

// Finds an accepted delivery's signed event id, or is absent. The verifier, the body and the headers'
// values must be as they were when it was verified.
struct waxmark_slice waxmark_result_event_id(const struct waxmark_result *result);

// Computes the 64 hex digits to de-duplicate an accepted delivery by, or is null. It borrows what
// waxmark_result_event_id does.
const char *waxmark_result_event_key(const struct waxmark_result *result);

// Like waxmark_result_event_id, for a body that may have moved. `body` must hold the bytes that were
// verified. The id is absent if its size differs.
struct waxmark_slice waxmark_result_event_id_from(const struct waxmark_result *result,
                                                  struct waxmark_slice body);

// Like waxmark_result_event_key, for a body that may have moved. `body` must hold the bytes that were
// verified. The key is null if its size differs.
const char *waxmark_result_event_key_from(const struct waxmark_result *result, struct waxmark_slice body);

// Finds an accepted delivery's event type, or is absent. It takes the body as waxmark_result_event_id_from
// does. Not every scheme signs the type: see waxmark_verifier_signs_event_type.
struct waxmark_slice waxmark_result_event_type_from(const struct waxmark_result *result,
                                                    struct waxmark_slice body);

// The fields that an accepted delivery's signature covers, where it does not cover the body. They belong
// to the result. It takes the body as waxmark_result_event_id_from does, and is null if its size differs.
const struct waxmark_fields *waxmark_result_signed_fields_from(const struct waxmark_result *result,
                                                               struct waxmark_slice body);

// Whether an accepted delivery's signature covers its whole body. If not, trust only the signed fields.
// It borrows the verifier and the headers as waxmark_result_event_id does.
bool waxmark_result_body_signed(const struct waxmark_result *result);

// Whether an accepted delivery's key belongs to its event alone. If not, do not de-duplicate it. It takes
// the body as waxmark_result_event_id_from does.
bool waxmark_result_has_safe_key_from(const struct waxmark_result *result, struct waxmark_slice body);

// The fields, as an array, or null if there are none. All but a body or a header's value is UTF-8.
const struct waxmark_header *waxmark_fields_items(const struct waxmark_fields *fields);

// How many fields there are.
size_t waxmark_fields_count(const struct waxmark_fields *fields);

// Frees the fields that waxmark_parse_form or waxmark_receiver_call made.
void waxmark_fields_free(struct waxmark_fields *fields);

// How many findings there are.
size_t waxmark_findings_count(const struct waxmark_findings *findings);

// A finding's cause, such as "body_reserialized".
const char *waxmark_findings_code(const struct waxmark_findings *findings, size_t index);

// What happened, and the fix.
const char *waxmark_findings_message(const struct waxmark_findings *findings, size_t index);

// Whether a signature backs the finding.
bool waxmark_findings_proven(const struct waxmark_findings *findings, size_t index);

// Frees the findings.
void waxmark_findings_free(struct waxmark_findings *findings);

// Verifies a delivery as waxmark_verifier_verify_detached does, or answers a handshake. For a handshake it
// returns WAXMARK_HANDSHAKE, and `reply` gets what to send. Otherwise `reply` gets null. The observer sees
// a signed handshake as WAXMARK_OK, and does not see an unsigned one.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_receive(const struct waxmark_verifier *verifier,
                                        struct waxmark_slice body,
                                        const struct waxmark_header *headers,
                                        size_t header_count,
                                        const struct waxmark_context *context,
                                        struct waxmark_reply **reply,
                                        struct waxmark_result *result);

// Puts the reply to a handshake in `out`, or null for any other request, which is then to be verified.
// WAXMARK_OK says only that the call ran. The observer is not called.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_handshake(const struct waxmark_verifier *verifier,
                                          struct waxmark_slice body,
                                          const struct waxmark_header *headers,
                                          size_t header_count,
                                          const struct waxmark_context *context,
                                          struct waxmark_reply **out,
                                          struct waxmark_result *result);

// The ABI of the library that is loaded.
uint32_t waxmark_abi_version(void);

// The release of the library that is loaded, such as "1.2.3".
const char *waxmark_version(void);

// A built-in scheme's name, with the aliases last. It is absent past the last one.
struct waxmark_slice waxmark_scheme_name(size_t index);

// Makes a new secret: "whsec_" and 32 random bytes in base64.
WAXMARK_MUST_USE
waxmark_status waxmark_generate_secret(struct waxmark_buffer *out,
                                       struct waxmark_result *result);

// Computes the key of the event with this id, as waxmark_result_event_key gives it.
WAXMARK_MUST_USE
waxmark_status waxmark_event_key(struct waxmark_slice id,
                                 struct waxmark_buffer *out,
                                 struct waxmark_result *result);

// Decodes a body of the type application/x-www-form-urlencoded. It verifies nothing.
WAXMARK_MUST_USE
waxmark_status waxmark_parse_form(struct waxmark_slice body,
                                  struct waxmark_fields **out,
                                  struct waxmark_result *result);

// Makes the default options.
WAXMARK_MUST_USE struct waxmark_options *waxmark_options_new(void);

// Sets the window, in seconds. The default is 300, unless the scheme has its own.
void waxmark_options_set_tolerance(const struct waxmark_options *options, int64_t seconds);

// Sets the size of the largest body that is verified. The default is 32 MiB, unless the scheme has its own.
void waxmark_options_set_max_body_size(const struct waxmark_options *options, int64_t bytes);

// Replaces the name of the signature header.
void waxmark_options_set_header(const struct waxmark_options *options, struct waxmark_slice name);

// Sets the token that the sender's handshake must show, for a scheme that takes one.
void waxmark_options_set_verify_token(const struct waxmark_options *options, struct waxmark_slice token);

// Allows one value for a signed field that says whose event it is. Repeat a name to allow several.
void waxmark_options_add_expected(const struct waxmark_options *options,
                                  struct waxmark_slice name,
                                  struct waxmark_slice value);

// Sets the observer, and the `data` that it is called with. Several secrets then need ids.
void waxmark_options_set_observer(const struct waxmark_options *options,
                                  waxmark_observer observer,
                                  void *data);

// Requires ids where there are several secrets. It is for bindings that call their own observers.
void waxmark_options_set_require_ids(const struct waxmark_options *options, bool required);

// Frees the options. A verifier or signer that was given them has its own copy.
void waxmark_options_free(struct waxmark_options *options);

// Verifies a delivery, or answers a handshake if `may_be_handshake`. `headers` holds names and values in turn,
// each after its size in eight bytes, the lowest first. It needs a result, which keeps nothing of the event, and it
// calls no observer. The packed functions are for Waxmark's own bindings, and may change between releases.
WAXMARK_MUST_USE
struct waxmark_verdict waxmark_packed_verify(const struct waxmark_verifier *verifier,
                                             const char *body,
                                             size_t body_size,
                                             const char *headers,
                                             size_t headers_size,
                                             const struct waxmark_context *context,
                                             bool may_be_handshake,
                                             struct waxmark_result *result);

// Runs the receivers' `events` operation on a request that waxmark_packed_verify accepted. It verifies nothing.
WAXMARK_MUST_USE
waxmark_status waxmark_packed_events(const struct waxmark_scheme *scheme,
                                     struct waxmark_slice body,
                                     struct waxmark_slice headers,
                                     const struct waxmark_context *context,
                                     bool split,
                                     struct waxmark_fields **out,
                                     struct waxmark_result *result);

// Copies a verifier's scheme, for waxmark_packed_events.
WAXMARK_MUST_USE struct waxmark_scheme *waxmark_packed_scheme_new(const struct waxmark_verifier *verifier);

// Frees the scheme.
void waxmark_packed_scheme_free(struct waxmark_scheme *scheme);

// Runs one of the operations that Waxmark's own receivers are built on, which core/receiver/README.md lists.
// They may change between releases. `verifier` and `delivery` may be null where the operation needs neither.
// `delivery` holds an accepted delivery, whose body is the value named "body". It must not also be `result`.
WAXMARK_MUST_USE
waxmark_status waxmark_receiver_call(struct waxmark_slice operation,
                                     const struct waxmark_verifier *verifier,
                                     const struct waxmark_result *delivery,
                                     const struct waxmark_header *values,
                                     size_t value_count,
                                     struct waxmark_fields **out,
                                     struct waxmark_result *result);

// Makes the reply for an outcome, given by name: "processed", "duplicate", "in_progress", "ignored",
// "deferred", "rejected", "store_unavailable" or "handler_failed".
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_reply(const struct waxmark_verifier *verifier,
                                      struct waxmark_slice outcome,
                                      struct waxmark_reply **out,
                                      struct waxmark_result *result);

// Makes the reply to a rejected request, from what waxmark_status_name and waxmark_result_message gave.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_rejection_reply(const struct waxmark_verifier *verifier,
                                                struct waxmark_slice code,
                                                struct waxmark_slice message,
                                                struct waxmark_reply **out,
                                                struct waxmark_result *result);

// The HTTP status.
uint16_t waxmark_reply_status(const struct waxmark_reply *reply);

// The body, which may be empty.
struct waxmark_slice waxmark_reply_body(const struct waxmark_reply *reply);

// The headers, as an array.
const struct waxmark_header *waxmark_reply_headers(const struct waxmark_reply *reply);

// How many headers there are.
size_t waxmark_reply_header_count(const struct waxmark_reply *reply);

// Frees the reply.
void waxmark_reply_free(struct waxmark_reply *reply);

// Makes a result that describes no call yet. Its status is WAXMARK_NO_VERDICT.
WAXMARK_MUST_USE struct waxmark_result *waxmark_result_new(void);

// Whether the last call that was given the result accepted a delivery.
WAXMARK_MUST_USE bool waxmark_result_verified(const struct waxmark_result *result);

// The last call's verdict or failure. A call that gives no verdict never turns it into WAXMARK_OK, but
// leaves WAXMARK_NO_VERDICT. The exceptions are making a verifier or a signer, and signing.
WAXMARK_MUST_USE waxmark_status waxmark_result_status(const struct waxmark_result *result);

// What went wrong, or "" after a success. It holds no secret and no text from the request.
const char *waxmark_result_message(const struct waxmark_result *result);

// The id of the secret that matched, even if it had expired or the window was missed. Else absent.
struct waxmark_slice waxmark_result_secret_id(const struct waxmark_result *result);

// Writes an accepted delivery's Unix time to `out`. Returns false if there is none.
bool waxmark_result_timestamp(const struct waxmark_result *result, int64_t *out);

// Whether an accepted delivery's signature covers its time. If not, only de-duplication stops a replay.
bool waxmark_result_timestamp_signed(const struct waxmark_result *result);

// Writes the seconds from the timestamp to now, for an accepted delivery or a window error: positive
// when it is old. Returns false if there are none.
bool waxmark_result_skew(const struct waxmark_result *result, int64_t *out);

// Frees the result.
void waxmark_result_free(struct waxmark_result *result);

// Whether verifying reads the header with this name. A binding converts the values of these alone.
bool waxmark_verifier_reads_header(const struct waxmark_verifier *verifier, struct waxmark_slice name);

// The scheme's name. An alias has the name of the scheme that it stands for.
struct waxmark_slice waxmark_verifier_scheme(const struct waxmark_verifier *verifier);

// Whether the scheme's signature covers a timestamp.
bool waxmark_verifier_signs_timestamp(const struct waxmark_verifier *verifier);

// Whether the scheme's signature covers the URL, which every call's context must then give.
bool waxmark_verifier_signs_url(const struct waxmark_verifier *verifier);

// Whether the scheme's signature always covers the whole body.
bool waxmark_verifier_signs_body(const struct waxmark_verifier *verifier);

// Whether the scheme's deliveries have an event type.
bool waxmark_verifier_has_event_type(const struct waxmark_verifier *verifier);

// Whether the scheme's signature covers the event type.
bool waxmark_verifier_signs_event_type(const struct waxmark_verifier *verifier);

// Whether the sender tests an endpoint with a handshake.
bool waxmark_verifier_has_handshake(const struct waxmark_verifier *verifier);

// Whether that handshake shows a token.
bool waxmark_verifier_takes_verify_token(const struct waxmark_verifier *verifier);

// Whether the sender retries a failed delivery.
bool waxmark_verifier_retries(const struct waxmark_verifier *verifier);

// Whether the sender signs with a private key.
bool waxmark_verifier_uses_public_key(const struct waxmark_verifier *verifier);

// Whether every call's context must give the sender's certificate.
bool waxmark_verifier_needs_certificate(const struct waxmark_verifier *verifier);

// The seconds for which to keep an event's key, or zero to keep it forever.
uint64_t waxmark_verifier_default_retention(const struct waxmark_verifier *verifier);

// Has bit `n % 64` set if verifying reads a header whose name is `n` bytes long. It lets a binding pass over
// most headers where a call for each one would cost too much.
uint64_t waxmark_verifier_header_lengths(const struct waxmark_verifier *verifier);

// Makes an empty list.
WAXMARK_MUST_USE struct waxmark_secrets *waxmark_secrets_new(void);

// Adds a secret, as the provider shows it. An absent `id` is its position. `expires_at` points to the
// Unix time from which it has expired, or is null.
void waxmark_secrets_add(const struct waxmark_secrets *secrets,
                         struct waxmark_slice value,
                         struct waxmark_slice id,
                         const int64_t *expires_at);

// Wipes and frees the list. A verifier or signer that was given it has its own copy.
void waxmark_secrets_free(struct waxmark_secrets *secrets);

// The headers to send, as an array.
const struct waxmark_header *waxmark_signature_headers(const struct waxmark_signature *signature);

// How many headers there are.
size_t waxmark_signature_count(const struct waxmark_signature *signature);

// The body to send, which may hold the signature. It is absent after waxmark_signer_sign.
struct waxmark_slice waxmark_signature_body(const struct waxmark_signature *signature);

// The query to send in place of the URL's, with no "?". It is absent after waxmark_signer_sign.
struct waxmark_slice waxmark_signature_query(const struct waxmark_signature *signature);

// The method to send. It is absent after waxmark_signer_sign.
struct waxmark_slice waxmark_signature_method(const struct waxmark_signature *signature);

// Frees the signature.
void waxmark_signature_free(struct waxmark_signature *signature);

// Makes a signer. `scheme` is a built-in name or a description in JSON. `options` may be null.
WAXMARK_MUST_USE
waxmark_status waxmark_signer_new(struct waxmark_slice scheme,
                                  const struct waxmark_secrets *secrets,
                                  const struct waxmark_options *options,
                                  struct waxmark_signer **out,
                                  struct waxmark_result *result);

// Signs a body. `headers` gives a custom scheme's other signed headers, which the caller sends itself.
WAXMARK_MUST_USE
waxmark_status waxmark_signer_sign(const struct waxmark_signer *signer,
                                   struct waxmark_slice body,
                                   const struct waxmark_header *headers,
                                   size_t header_count,
                                   const struct waxmark_context *context,
                                   struct waxmark_signature **out,
                                   struct waxmark_result *result);

// Like waxmark_signer_sign, but it gives the whole request, so it works where the signature goes in the body.
WAXMARK_MUST_USE
waxmark_status waxmark_signer_sign_delivery(const struct waxmark_signer *signer,
                                            struct waxmark_slice body,
                                            const struct waxmark_header *headers,
                                            size_t header_count,
                                            const struct waxmark_context *context,
                                            struct waxmark_signature **out,
                                            struct waxmark_result *result);

// Replaces every secret at once, while other threads sign. After a failure the old ones stay in use.
WAXMARK_MUST_USE
waxmark_status waxmark_signer_replace_secrets(const struct waxmark_signer *signer,
                                              const struct waxmark_secrets *secrets,
                                              struct waxmark_result *result);

// The scheme's name.
struct waxmark_slice waxmark_signer_scheme(const struct waxmark_signer *signer);

// Wipes the keys and frees the signer.
void waxmark_signer_free(struct waxmark_signer *signer);

// The status as every language spells it, such as "signature_mismatch", or "unknown".
const char *waxmark_status_name(waxmark_status status);

// Decides whether a delivery is authentic and fresh. Only WAXMARK_OK means that it is.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_verify(const struct waxmark_verifier *verifier,
                                       struct waxmark_slice body,
                                       const struct waxmark_header *headers,
                                       size_t header_count,
                                       const struct waxmark_context *context,
                                       struct waxmark_result *result);

// Like waxmark_verifier_verify, but the result keeps no pointer to the verifier, the headers or the body.
// It is for garbage-collected languages. Read the event with the accessors that take the body again.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_verify_detached(const struct waxmark_verifier *verifier,
                                                struct waxmark_slice body,
                                                const struct waxmark_header *headers,
                                                size_t header_count,
                                                const struct waxmark_context *context,
                                                struct waxmark_result *result);

// Refuses a request that has no signature header or declares too large a body, so that a server need not
// read that body. Pass 0 for an unknown size. After WAXMARK_OK, the request is still to be verified.
// A refusal is observed.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_precheck(const struct waxmark_verifier *verifier,
                                         const struct waxmark_header *headers,
                                         size_t header_count,
                                         size_t body_size,
                                         struct waxmark_result *result);

// Explains a rejection, for logs and never for the reply. Pass every header. A valid delivery has no
// findings, but WAXMARK_OK says only that the diagnosis ran.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_diagnose(const struct waxmark_verifier *verifier,
                                         struct waxmark_slice body,
                                         const struct waxmark_header *headers,
                                         size_t header_count,
                                         const struct waxmark_context *context,
                                         struct waxmark_findings **out,
                                         struct waxmark_result *result);

// Replaces every secret at once, while other threads verify. After a failure the old ones stay in use.
WAXMARK_MUST_USE
waxmark_status waxmark_verifier_replace_secrets(const struct waxmark_verifier *verifier,
                                                const struct waxmark_secrets *secrets,
                                                struct waxmark_result *result);

// The window in seconds.
uint64_t waxmark_verifier_tolerance(const struct waxmark_verifier *verifier);

// The size of the largest body that is verified.
size_t waxmark_verifier_max_body_size(const struct waxmark_verifier *verifier);

// Wipes the keys and frees the verifier.
void waxmark_verifier_free(struct waxmark_verifier *verifier);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WAXMARK_H */

#ifndef WAXMARK_H_INLINE
#define WAXMARK_H_INLINE

// Borrows `size` bytes.
static inline waxmark_slice waxmark_bytes(const void *data, size_t size) {
    waxmark_slice slice = {(const char *)data, size};
    return slice;
}

// Borrows a C string. A null pointer, as getenv gives for an unset variable, is absent.
static inline waxmark_slice waxmark_text(const char *text) {
    return waxmark_bytes(text, text ? strlen(text) : 0);
}

#endif  // WAXMARK_H_INLINE
