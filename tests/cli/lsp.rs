//! What a well-behaved client library cannot send. The rest is in `tests/editor`.

use serde_json::{Value, json};

use crate::harness::{Folder, rooms};

fn request(id: u32, method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string()
}

fn note(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string()
}

fn open(uri: &str, text: &str) -> String {
    note(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": uri, "version": 1, "text": text } }),
    )
}

fn ask(id: u32, method: &str, uri: &str) -> String {
    request(id, &format!("textDocument/{method}"), json!({ "textDocument": { "uri": uri } }))
}

/// Everything that a client without capabilities hears, and the exit status.
fn converse(folder: &Folder, messages: &[String]) -> (Vec<Value>, i32) {
    let all = [
        &[request(0, "initialize", json!({ "capabilities": {} }))],
        messages,
        &[note("exit", Value::Null)],
    ];
    let framed = all
        .concat()
        .iter()
        .map(|it| format!("Content-Length: {}\r\n\r\n{it}", it.len()))
        .collect::<String>();
    let output = folder.run_with("lsp", framed);
    let bodies = output
        .stdout
        .split("Content-Length: ")
        .skip(1)
        .map(|it| it.split_once("\r\n\r\n").unwrap().1);
    (bodies.map(|body| serde_json::from_str(body).unwrap()).collect(), output.status)
}

fn result(heard: &[Value], id: u32) -> &Value {
    &heard.iter().find(|message| message["id"] == id).unwrap()["result"]
}

#[test]
fn exit_fails_unless_shutdown_came_first() {
    assert_eq!(converse(&Folder::new(), &[]).1, 1);
    assert_eq!(converse(&Folder::new(), &[request(1, "shutdown", Value::Null)]).1, 0);
}

#[cfg(unix)]
#[test]
fn raw_brackets_lone_surrogates_and_diff_views_do_no_harm() {
    let folder = Folder::new().with("a [1]/rooms.txt", "");
    let path = folder.path("a [1]/rooms.txt").display().to_string().replace(' ', "%20");
    let (uri, old_revision) = (format!("file://{path}"), format!("git:{path}?ref=HEAD"));
    let messages = [
        open(&uri, &rooms(&["Now: HALF   0"])).replace("HALF", "\\ud83d\\\\ud83d\\ud83d\\ude00"),
        open(&old_revision, &rooms(&["Then: UP 0"])),
        "{ not json".into(),
        ask(1, "formatting", &uri),
        ask(2, "formatting", &old_revision),
        ask(3, "documentSymbol", &uri),
    ];
    let (heard, _) = converse(&folder, &messages);
    assert_eq!(result(&heard, 1)[0]["newText"], rooms(&["Now: \u{fffd}\\ud83d😀  0"]));
    assert!(result(&heard, 2).is_null());
    // Flat symbols, no code actions and no `prepareRename`, since it claimed none of those.
    assert_eq!(result(&heard, 3)[0]["location"]["uri"], uri);
    let offered = &result(&heard, 0)["capabilities"];
    assert_eq!(
        (&offered["renameProvider"], &offered["codeActionProvider"]),
        (&json!(true), &json!(false))
    );
}

#[test]
fn findings_name_their_version_to_any_client() {
    let folder = Folder::new();
    let uri = format!("file://{}", folder.path("rooms.txt").display());
    let opening = [open(&uri, "1\nHall\nBare.\n-----\nUP 9\n"), ask(1, "documentSymbol", &uri)];
    let (heard, _) = converse(&folder, &opening);
    assert!(heard.iter().any(|message| message["params"]["version"] == 1), "{heard:?}");
}

#[test]
fn a_message_that_cannot_be_read_gets_the_protocols_error() {
    let (heard, _) = converse(&Folder::new(), &["{oops".into(), r#"{"method": 7}"#.into()]);
    let errors = heard.iter().filter(|it| it["error"].is_object() && it["id"].is_null());
    assert_eq!(errors.map(|it| &it["error"]["code"]).collect::<Vec<_>>(), [-32700, -32600]);
}
