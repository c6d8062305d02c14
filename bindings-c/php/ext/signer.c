// Waxmark\Signer.
#include "extension.h"

static void free_signer(void *signer) {
    waxmark_signer_free(signer);
}

ZEND_METHOD(Waxmark_Signer, __construct) {
    HashTable *description;
    zend_string *name, *header = NULL;
    zval *given_secrets;
    ZEND_PARSE_PARAMETERS_START(2, 3)
        Z_PARAM_ARRAY_HT_OR_STR(description, name);
        Z_PARAM_ZVAL(given_secrets);
        Z_PARAM_OPTIONAL
        Z_PARAM_STR_OR_NULL(header);
    ZEND_PARSE_PARAMETERS_END();

    zend_object *self = Z_OBJ_P(ZEND_THIS);
    zend_string *scheme = scheme_text(description, name);
    if (!scheme) return;
    waxmark_secrets *secrets = make_secrets(given_secrets);
    if (secrets && is_unconstructed(self)) {
        waxmark_signer *signer;
        waxmark_result *result = waxmark_result_new();
        waxmark_options *options = waxmark_options_new();
        waxmark_options_set_header(options, slice_of(header));
        if (succeeded(waxmark_signer_new(slice_of(scheme), secrets, options, &signer, result), result)) {
            fill_properties(self, (zval[]){text_value(waxmark_signer_scheme(signer))});
            native_of(self)->handle = signer;
            native_of(self)->free_handle = free_signer;
        }
        waxmark_options_free(options);
        waxmark_result_free(result);
    }
    waxmark_secrets_free(secrets);
    zend_string_release(scheme);
}

static void map_headers(zval *map, const waxmark_signature *signature) {
    array_init(map);
    for (size_t i = 0; i < waxmark_signature_count(signature); i++) {
        waxmark_header header = waxmark_signature_headers(signature)[i];
        add_assoc_stringl_ex(map, header.name.data, header.name.size, header.value.data, header.value.size);
    }
}

ZEND_METHOD(Waxmark_Signer, sign) {
    zval *body, *now = NULL, *given_headers = NULL;
    zend_string *id = NULL, *url = NULL, *method = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 6)
        Z_PARAM_ZVAL(body);
        Z_PARAM_OPTIONAL
        Z_PARAM_ZVAL_OR_NULL(now);
        Z_PARAM_STR_OR_NULL(id);
        Z_PARAM_STR_OR_NULL(url);
        Z_PARAM_STR_OR_NULL(method);
        Z_PARAM_ITERABLE(given_headers);
    ZEND_PARSE_PARAMETERS_END();

    waxmark_context *context;
    header_list headers;
    waxmark_signer *signer = handle_of(ZEND_THIS);
    if (!signer || !check_body(body) || !make_context(now, url, method, id, &context)) return;

    if (collect_headers(&headers, given_headers, NULL, ALL_HEADERS)) {
        waxmark_signature *signature;
        waxmark_result *result = waxmark_result_new();
        waxmark_status status = waxmark_signer_sign(signer, slice_of(Z_STR_P(body)), headers.items,
                                                    headers.count, context, &signature, result);
        if (succeeded(status, result)) map_headers(return_value, signature);
        waxmark_signature_free(signature);
        waxmark_result_free(result);
    }
    free_headers(&headers);
    waxmark_context_free(context);
}

ZEND_METHOD(Waxmark_Signer, replaceSecrets) {
    waxmark_signer *signer = handle_of(ZEND_THIS);
    waxmark_secrets *secrets = signer ? parse_secrets(execute_data) : NULL;
    if (!secrets) return;

    waxmark_result *result = waxmark_result_new();
    succeeded(waxmark_signer_replace_secrets(signer, secrets, result), result);
    waxmark_result_free(result);
    waxmark_secrets_free(secrets);
}
