//! The compiler as a WebAssembly module with no imports. `web/src/worker.ts` is its only caller.
//!
//! One buffer carries both ways. It holds JSON, and after that the bytes that go with it.

use std::cell::RefCell;

use yieldc::Playground;

thread_local! {
    static PLAYGROUND: RefCell<Playground> = RefCell::default();
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes the buffer this long, for the caller to fill with a request.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) {
    BUFFER.set(vec![0; length]);
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_start() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Puts the reply in place of the request. It takes and gives the length of the JSON.
#[unsafe(no_mangle)]
pub extern "C" fn answer(json_length: usize) -> usize {
    let request = BUFFER.take();
    let (json, bytes) = request.split_at(json_length);
    let (json, bytes) = PLAYGROUND.with_borrow_mut(|playground| playground.answer(json, bytes));
    BUFFER.set([json.as_bytes(), &bytes].concat());
    json.len()
}
