//! The core as a page calls it: a request in JSON, and its answer. `web/src/protocol.ts` has their types.

mod edition;
mod player;
mod studio;
mod uploads;

pub(crate) use edition::{Edition, embedded, publish};
pub use player::Player;
pub use studio::Studio;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// The error is a sentence for the user.
type Answer = Result<Value, String>;

/// `{"ok": …}` or `{"error": "…"}`.
fn serve<Request: DeserializeOwned>(
    request: &[u8],
    answer: impl FnOnce(Request) -> Answer,
) -> String {
    let request = serde_json::from_slice(request).map_err(|error| error.to_string());
    match request.and_then(answer) {
        Ok(answer) => json!({ "ok": answer }).to_string(),
        Err(why) => json!({ "error": why }).to_string(),
    }
}
