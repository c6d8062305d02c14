//! The WASM engine. Secrets arrive as owned bytes, because wasm-bindgen frees a borrowed array unwiped.

#![expect(missing_docs, reason = "bindings-node/ts/engine/contract.ts documents the calls")]

mod body;

use body::Bytes;
use wasm_bindgen::prelude::*;
use waxmark::ConfigError;
use waxmark_js_bridge as bridge;
use zeroize::Zeroizing;

/// It is smaller and faster than the default allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Throws the message as a bare string, which the TypeScript turns into its `ConfigError`.
fn thrown(error: ConfigError) -> JsValue {
    error.message().into()
}

#[wasm_bindgen]
pub struct Verifier(bridge::Verifier);

#[wasm_bindgen]
impl Verifier {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: Vec<u8>) -> Result<Self, JsValue> {
        bridge::Verifier::new(&Zeroizing::new(settings)).map(Self).map_err(thrown)
    }

    pub fn verify(&self, body: &Bytes, request: &[u8], now: f64) -> Result<i32, JsValue> {
        body.lend(|body| self.0.verify(body, request, now)).map_err(thrown)
    }

    #[wasm_bindgen(js_name = checkBodySize)]
    pub fn check_body_size(&self, size: f64) -> i32 {
        self.0.check_body_size(size)
    }

    #[wasm_bindgen(js_name = takeRefusal)]
    pub fn take_refusal(&self) -> String {
        self.0.take_refusal()
    }

    pub fn diagnose(&self, body: &Bytes, request: &[u8], now: f64) -> Result<Vec<String>, JsValue> {
        body.lend(|body| self.0.diagnose(body, request, now)).map_err(thrown)
    }

    #[wasm_bindgen(js_name = eventId)]
    pub fn event_id(&self, body: &Bytes, headers: &[u8]) -> Option<String> {
        body.lend(|body| self.0.event_id(body, headers))
    }

    #[wasm_bindgen(js_name = eventKey)]
    pub fn event_key(&self, body: &Bytes, headers: &[u8]) -> String {
        body.lend(|body| self.0.event_key(body, headers))
    }

    #[wasm_bindgen(js_name = replaceSecrets)]
    pub fn replace_secrets(&self, secrets: Vec<u8>) -> Result<(), JsValue> {
        self.0.replace_secrets(&Zeroizing::new(secrets)).map_err(thrown)
    }

    pub fn limits(&self) -> Vec<String> {
        self.0.limits()
    }

    pub fn describe(&self) -> Vec<String> {
        self.0.describe()
    }
}

#[wasm_bindgen]
pub struct Signer(bridge::Signer);

#[wasm_bindgen]
impl Signer {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: Vec<u8>) -> Result<Self, JsValue> {
        bridge::Signer::new(&Zeroizing::new(settings)).map(Self).map_err(thrown)
    }

    pub fn sign(&self, body: &Bytes, request: &[u8], now: f64) -> Result<Vec<String>, JsValue> {
        body.lend(|body| self.0.sign(body, request, now)).map_err(thrown)
    }

    #[wasm_bindgen(js_name = replaceSecrets)]
    pub fn replace_secrets(&self, secrets: Vec<u8>) -> Result<(), JsValue> {
        self.0.replace_secrets(&Zeroizing::new(secrets)).map_err(thrown)
    }
}

#[wasm_bindgen]
pub fn about() -> Vec<String> {
    bridge::about()
}

#[wasm_bindgen(js_name = eventKey)]
pub fn event_key(id: &str) -> String {
    waxmark::event_key(id)
}

#[wasm_bindgen(js_name = generateSecret)]
pub fn generate_secret() -> Result<String, JsValue> {
    waxmark::generate_secret().map_err(thrown)
}
