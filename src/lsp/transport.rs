//! Messages on stdin and stdout.
//!
//! The reader of `lsp-server` ends at the first message that is not strict JSON, and hands over one
//! at a time, so that nobody can tell whether more are waiting.

use std::io::{self, BufRead, Read, Write};

use crossbeam_channel::Receiver;
use lsp_server::{ErrorCode, Message};
use serde::Deserialize;
use serde_json::{Value, json};

/// Every message that can be read, until the editor hangs up.
pub(super) fn listen() -> Receiver<Message> {
    let (sender, messages) = crossbeam_channel::unbounded();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(body) = read_frame(&mut input) {
            let text = without_lone_surrogates(&String::from_utf8_lossy(&body));
            match read_message(&text).map(|message| sender.send(message)) {
                Ok(Ok(())) => {}
                Ok(Err(_)) => break,
                Err(refusal) => send_json(&refusal),
            }
        }
    });
    messages
}

/// The error is the response that JSON-RPC prescribes.
fn read_message(text: &str) -> Result<Message, Value> {
    let refusal = |id: &Value, code: ErrorCode, why: serde_json::Error| {
        let id = Some(id).filter(|id| id.is_string() || id.is_number());
        let error = json!({ "code": code as i32, "message": why.to_string() });
        json!({ "jsonrpc": "2.0", "id": id, "error": error })
    };
    let json: Value = serde_json::from_str(text)
        .map_err(|why| refusal(&Value::Null, ErrorCode::ParseError, why))?;
    Message::deserialize(&json).map_err(|why| refusal(&json["id"], ErrorCode::InvalidRequest, why))
}

/// A `Message` cannot have the id `null`.
fn send_json(json: &Value) {
    let (body, mut output) = (json.to_string(), io::stdout().lock());
    _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len());
    _ = output.flush();
}

/// An editor that has gone away closes our input too, and that ends the server.
pub(super) fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

fn read_frame(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    for header in input.by_ref().lines() {
        match header.ok()?.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok();
            }
            None if length.is_some() => break,
            _ => {}
        }
    }
    let mut body = Vec::new();
    input.take(length?).read_to_end(&mut body).ok()?;
    Some(body)
}

/// Half an emoji is text to an editor. Its stand-in is one UTF-16 unit too, so positions hold.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut out, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        out += &rest[..at];
        rest = &rest[at..];
        let (length, is_lone) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (rest.ceil_char_boundary(2), false),
        };
        out += if is_lone { "\\ufffd" } else { &rest[..length] };
        rest = &rest[length..];
    }
    out + rest
}
