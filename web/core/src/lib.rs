//! The WebAssembly module. A page asks for room, writes a request there, and reads the answer
//! from the same buffer.

use std::cell::RefCell;

use advc::browser::Player;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static PLAYER: RefCell<Player> = RefCell::default();
}

/// Makes the buffer `length` bytes long, and returns where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its answer, and returns the length of that.
fn exchange(serve: impl FnOnce(&[u8]) -> String) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = serve(buffer).into_bytes();
        buffer.len()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn player() -> usize {
    PLAYER.with_borrow_mut(|player| exchange(|request| player.serve(request)))
}

#[cfg(feature = "studio")]
#[unsafe(no_mangle)]
pub extern "C" fn studio() -> usize {
    thread_local!(static STUDIO: RefCell<advc::browser::Studio> = RefCell::default());
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        /// The page only reads the bytes, before it returns.
        safe fn progress(start: *const u8, length: usize);
    }
    let so_far = |json: &str| progress(json.as_ptr(), json.len());
    STUDIO.with_borrow_mut(|studio| exchange(|request| studio.serve(request, &so_far)))
}
