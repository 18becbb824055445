//! The compiler as a WebAssembly module. `web/src/worker.ts` is its only caller.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
#[derive(Default)]
pub struct Playground(yieldc::Playground);

#[wasm_bindgen]
impl Playground {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Playground::default()
    }

    /// Takes a request in JSON, and the bytes that go with it.
    pub fn answer(&mut self, request: &str, bytes: &[u8]) -> Reply {
        let (json, bytes) = self.0.answer(request, bytes);
        Reply { json, bytes }
    }
}

#[wasm_bindgen]
pub struct Reply {
    #[wasm_bindgen(readonly, getter_with_clone)]
    pub json: String,
    bytes: Vec<u8>,
}

#[wasm_bindgen]
impl Reply {
    /// Frees the reply. A getter would copy the bytes once more, and they may be a large archive.
    #[wasm_bindgen(js_name = intoBytes)]
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
