// Null, empty and impossible arguments give a status or an empty answer, never a crash.
#include "check.h"

static const waxmark_slice NONE = {NULL, 0}, DANGLING = {NULL, 5}, NEGATIVE = {"x", (size_t)-1};

static void null_handles_are_ignored(void) {
    waxmark_context_set_now(NULL, 1);
    waxmark_context_set_url(NULL, NONE);
    waxmark_context_set_method(NULL, NONE);
    waxmark_context_set_id(NULL, NONE);
    waxmark_context_set_query(NULL, NONE);
    waxmark_context_set_certificate(NULL, NONE);
    waxmark_context_set_event_type(NULL, NONE);
    waxmark_options_set_verify_token(NULL, NONE);
    waxmark_options_set_tolerance(NULL, 1);
    waxmark_options_set_max_body_size(NULL, 1);
    waxmark_options_set_header(NULL, NONE);
    waxmark_options_set_observer(NULL, NULL, NULL);
    waxmark_options_set_require_ids(NULL, true);
    waxmark_secrets_add(NULL, NONE, NONE, NULL);
    CHECK(waxmark_verifier_precheck(NULL, NULL, 0, 0, NULL) == WAXMARK_INVALID_ARGUMENT);
    waxmark_context_free(NULL);
    waxmark_fields_free(NULL);
    waxmark_findings_free(NULL);
    waxmark_reply_free(NULL);
    waxmark_options_free(NULL);
    waxmark_packed_scheme_free(NULL);
    waxmark_result_free(NULL);
    waxmark_secrets_free(NULL);
    waxmark_signature_free(NULL);
    waxmark_signer_free(NULL);
    waxmark_verifier_free(NULL);

    CHECK(!waxmark_findings_count(NULL) && !waxmark_findings_code(NULL, 0));
    CHECK(!waxmark_findings_message(NULL, 0) && !waxmark_findings_proven(NULL, 0));
    CHECK(!waxmark_signature_headers(NULL) && !waxmark_signature_count(NULL));
    CHECK(!waxmark_signature_body(NULL).data && !waxmark_signature_query(NULL).data);
    CHECK(!waxmark_signature_method(NULL).data && !waxmark_verifier_default_retention(NULL));
    CHECK(!waxmark_fields_items(NULL) && !waxmark_fields_count(NULL));
    CHECK(!waxmark_reply_status(NULL) && !waxmark_reply_body(NULL).data);
    CHECK(!waxmark_reply_headers(NULL) && !waxmark_reply_header_count(NULL));
    CHECK(!waxmark_signer_scheme(NULL).data && !waxmark_verifier_scheme(NULL).data);
    CHECK(!waxmark_verifier_tolerance(NULL) && !waxmark_verifier_max_body_size(NULL));
    CHECK(!waxmark_verifier_signs_timestamp(NULL) && !waxmark_verifier_signs_url(NULL));
    CHECK(!waxmark_verifier_reads_header(NULL, NONE));
    CHECK(waxmark_result_status(NULL) == WAXMARK_INVALID_ARGUMENT && !*waxmark_result_message(NULL));
}

static void describes_no_delivery(const waxmark_result *result) {
    CHECK(!waxmark_result_secret_id(result).data && !waxmark_result_event_id(result).data);
    CHECK(!waxmark_result_event_key(result) && !waxmark_result_timestamp_signed(result));
    CHECK(!waxmark_result_event_id_from(result, NONE).data && !waxmark_result_event_key_from(result, NONE));
    CHECK(!waxmark_result_event_type_from(result, NONE).data && !waxmark_result_body_signed(result));
    CHECK(!waxmark_result_signed_fields_from(result, NONE) &&
          !waxmark_result_has_safe_key_from(result, NONE));
    CHECK(!waxmark_result_verified(result) && !waxmark_result_certificate_url(result).data);
    CHECK(!waxmark_result_timestamp(result, NULL) && !waxmark_result_skew(result, NULL));
}

static void null_handles_fail_a_call(waxmark_result *result) {
    waxmark_secrets *secrets = secrets_of("new", NULL);
    waxmark_slice scheme = waxmark_text("github");
    waxmark_verifier *verifier = (waxmark_verifier *)secrets;
    waxmark_signer *signer = (waxmark_signer *)secrets;
    waxmark_findings *findings = (waxmark_findings *)secrets;
    waxmark_signature *signature = (waxmark_signature *)secrets;
    waxmark_reply *replies[4];
    waxmark_fields *fields = (waxmark_fields *)secrets;
    for (size_t i = 0; i < 4; i++) replies[i] = (waxmark_reply *)secrets;
    waxmark_status statuses[] = {
        waxmark_verifier_verify_detached(NULL, NONE, NULL, 0, NULL, result),
        waxmark_verifier_receive(NULL, NONE, NULL, 0, NULL, &replies[0], result),
        waxmark_verifier_handshake(NULL, NONE, NULL, 0, NULL, &replies[1], result),
        waxmark_verifier_reply(NULL, NONE, &replies[2], result),
        waxmark_verifier_rejection_reply(NULL, NONE, NONE, &replies[3], result),
        waxmark_verifier_certificate_url(NULL, NULL, 0, result),
        waxmark_signer_sign_delivery(NULL, NONE, NULL, 0, NULL, &signature, result),
        waxmark_check_certificate(DANGLING, result),
        waxmark_parse_form(DANGLING, &fields, result),
        waxmark_packed_verify(NULL, NULL, 0, NULL, 0, NULL, true, result).status,
        waxmark_packed_events(waxmark_packed_scheme_new(NULL), NONE, NONE, NULL, true, &fields, result),
        waxmark_verifier_new(scheme, NULL, NULL, &verifier, result),
        waxmark_verifier_new(scheme, secrets, NULL, NULL, result),
        waxmark_verifier_verify(NULL, NONE, NULL, 0, NULL, result),
        waxmark_verifier_diagnose(NULL, NONE, NULL, 0, NULL, &findings, result),
        waxmark_verifier_replace_secrets(NULL, secrets, result),
        waxmark_signer_new(scheme, NULL, NULL, &signer, result),
        waxmark_signer_new(scheme, secrets, NULL, NULL, result),
        waxmark_signer_sign(NULL, NONE, NULL, 0, NULL, &signature, result),
        waxmark_signer_replace_secrets(NULL, secrets, result),
        waxmark_generate_secret(NULL, result),
        waxmark_event_key(NONE, NULL, result),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) {
        CHECK(statuses[i] == WAXMARK_INVALID_ARGUMENT);
    }
    CHECK(!verifier && !signer && !findings && !signature && !fields);
    CHECK(!replies[0] && !replies[1] && !replies[2] && !replies[3]);
    waxmark_secrets_free(secrets);
}

static void null_with_size_zero_is_empty(waxmark_result *result) {
    waxmark_verifier *verifier = verifier_of("github", "new", NULL);
    waxmark_header headers[] = {{NONE, NONE}, {waxmark_text("X-Hub-Signature-256"), NONE}};
    CHECK(waxmark_verifier_verify(verifier, NONE, NULL, 0, NULL, result) == WAXMARK_MISSING_SIGNATURE);
    CHECK(waxmark_verifier_verify(verifier, NONE, headers, 2, NULL, result) == WAXMARK_MISSING_SIGNATURE);
    headers[1].value =
        waxmark_text("sha256=f4892a2bddbed7327564afabed642a4d7b45dd56ed53f77545b092c0636fd63f");
    CHECK(waxmark_verifier_verify(verifier, NONE, headers, 2, NULL, result) == WAXMARK_OK);

    waxmark_secrets *unset = secrets_of(NULL, NULL);
    CHECK(waxmark_verifier_replace_secrets(verifier, unset, result) == WAXMARK_CONFIG_ERROR);
    CHECK(strstr(waxmark_result_message(result), "unset or empty"));
    describes_no_delivery(result);
    waxmark_secrets_free(unset);
    waxmark_verifier_free(verifier);
}

static void impossible_slices_are_refused(waxmark_slice bad, waxmark_result *result) {
    waxmark_verifier *verifier = verifier_of("github", "new", NULL);
    waxmark_header headers[] = {{bad, NONE}, {NONE, bad}};
    CHECK(waxmark_verifier_verify(verifier, bad, NULL, 0, NULL, result) == WAXMARK_INVALID_ARGUMENT);
    CHECK(strncmp(waxmark_result_message(result), "body ", 5) == 0);
    CHECK(waxmark_verifier_verify(verifier, NONE, headers, 1, NULL, result) == WAXMARK_INVALID_ARGUMENT);
    CHECK(waxmark_verifier_verify(verifier, NONE, headers + 1, 1, NULL, result) == WAXMARK_INVALID_ARGUMENT);
    CHECK(waxmark_verifier_verify(verifier, NONE, bad.data ? headers : NULL, bad.size, NULL, result) ==
          WAXMARK_INVALID_ARGUMENT);
    CHECK(waxmark_verifier_receive(verifier, NONE, NULL, 0, NULL, NULL, result) == WAXMARK_INVALID_ARGUMENT);
    CHECK(!waxmark_verifier_reads_header(verifier, bad));
    waxmark_verifier_free(verifier);
}

static void packed_headers_that_are_cut_short_are_left_out(waxmark_result *result) {
    static const char packed[] = "\x13\0\0\0\0\0\0\0X-Webhook-Signature\x50\0\0\0\0\0\0\0" SIGNATURE;
    waxmark_verifier *verifier = verifier_of("timestamped", "new", NULL);
    waxmark_context *context = context_at(NOW + 5);
    waxmark_verdict verdict;
    for (size_t size = 0; size < sizeof packed; size++) {
        verdict = waxmark_packed_verify(verifier, BODY, strlen(BODY), packed, size, context, false, result);
        CHECK(verdict.status == (size == sizeof packed - 1 ? WAXMARK_OK : WAXMARK_MISSING_SIGNATURE));
    }
    CHECK(is(verdict.secret_id, "new") && verdict.timestamp == NOW && verdict.skew == 5);
    verdict = waxmark_packed_verify(verifier, NULL, 0, NULL, 5, context, false, result);
    CHECK(verdict.status == WAXMARK_INVALID_ARGUMENT && !verdict.secret_id.data);
    waxmark_context_free(context);
    waxmark_verifier_free(verifier);
}

static void a_setters_mistake_fails_the_call(waxmark_slice bad, waxmark_status status) {
    waxmark_verifier *verifier = verifier_of("timestamped", "new", NULL), *other;
    waxmark_secrets *secrets = secrets_of("new", NULL);
    waxmark_options *options = waxmark_options_new();
    waxmark_context *context = context_at(NOW);

    waxmark_options_set_header(options, bad);
    waxmark_options_set_tolerance(options, 60);
    CHECK(waxmark_verifier_new(waxmark_text("github"), secrets, options, &other, NULL) == status);
    CHECK(waxmark_verifier_new(bad, secrets, NULL, &other, NULL) == status);
    waxmark_context_set_url(context, bad);
    CHECK(deliver(verifier, BODY, context, NULL) == status);
    waxmark_secrets_add(secrets, waxmark_text("old"), bad, NULL);
    CHECK(waxmark_verifier_replace_secrets(verifier, secrets, NULL) == status);

    waxmark_context_free(context);
    waxmark_options_free(options);
    waxmark_secrets_free(secrets);
    waxmark_verifier_free(verifier);
}

int main(void) {
    waxmark_result *result = waxmark_result_new();
    null_handles_are_ignored();
    describes_no_delivery(NULL);
    describes_no_delivery(result);
    null_handles_fail_a_call(NULL);
    null_handles_fail_a_call(result);
    null_with_size_zero_is_empty(result);
    packed_headers_that_are_cut_short_are_left_out(result);
    impossible_slices_are_refused(DANGLING, result);
    impossible_slices_are_refused(NEGATIVE, result);
    a_setters_mistake_fails_the_call(DANGLING, WAXMARK_INVALID_ARGUMENT);
    a_setters_mistake_fails_the_call(waxmark_text("\xff"), WAXMARK_CONFIG_ERROR);
    waxmark_result_free(result);
    return 0;
}
