//! The core as a page calls it: a request in JSON, and its answer. A test writes their types to
//! `web/src/protocol.generated.ts`.

mod covers;
mod downloads;
mod draft;
mod edition;
mod player;
mod refiling;
mod release;
mod scene;
mod studio;
mod uploads;

pub(crate) use downloads::Download;
pub(crate) use edition::{Edition, embedded, filled, publish};
pub use player::Player;
pub(crate) use release::release;
pub use studio::Studio;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Both a request and its answer are tagged with their kind. The error is a sentence for the user.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply<Answer> {
    Ok(Answer),
    Error(String),
}

fn serve<Request: DeserializeOwned, Answer: Serialize>(
    request: &[u8],
    answer: impl FnOnce(Request) -> Result<Answer, String>,
) -> String {
    let request = serde_json::from_slice(request).map_err(|error| error.to_string());
    to_json(&request.and_then(answer).map_or_else(Reply::Error, Reply::Ok))
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings and numbers always serialize")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use ts_rs::{Config, TS, TypeVisitor};

    use super::{player, studio};

    #[derive(Default)]
    struct Declarations(BTreeMap<String, String>);

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            let config = Config::default();
            if T::output_path().is_some()
                && self.0.insert(T::ident(&config), T::decl(&config)).is_none()
            {
                T::visit_dependencies(self);
            }
        }
    }

    #[test]
    fn the_pages_have_the_types_of_the_protocol() {
        let mut all = Declarations::default();
        all.visit::<player::PlayerRequest>();
        all.visit::<player::PlayerAnswer>();
        all.visit::<studio::StudioRequest>();
        all.visit::<studio::StudioAnswer>();
        let mut text = "// Written from src/browser by `ADVC_BLESS=1 cargo test --lib protocol`.\n"
            .to_string();
        all.0.values().for_each(|declaration| text += &format!("\nexport {declaration}\n"));
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/protocol.generated.ts");
        if std::env::var_os("ADVC_BLESS").is_some() {
            std::fs::write(path, &text).unwrap();
        }
        let written = std::fs::read_to_string(path).unwrap().replace('\r', "");
        assert!(written == text, "run this test again with ADVC_BLESS=1");
    }
}
