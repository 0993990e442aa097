//! The language server: a thin front end to the parser, the lints and the prover.

mod client;
mod project;
mod requests;
mod tokens;
mod transport;
mod workspace;

use std::time::Duration;

use client::Client;
use crossbeam_channel::Receiver;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::json;
use transport::send;
use workspace::Workspace;

/// Not every editor says when a file that it has not opened changes, so we look for ourselves.
const DISK_INTERVAL: Duration = Duration::from_secs(1);

/// Serves one editor until it says to exit, or hangs up. Returns whether it had said to shut down.
pub(crate) fn serve() -> bool {
    let messages = transport::listen();
    greet(&messages).is_some_and(|client| work(&messages, client))
}

fn refuse(request: Request, code: ErrorCode, why: &str) {
    send(Response::new_err(request.id, code as i32, why.into()));
}

fn greet(messages: &Receiver<Message>) -> Option<Client> {
    loop {
        match messages.recv().ok()? {
            Message::Request(request) if request.method == "initialize" => {
                let client = Client::new(&request.params);
                let server = json!({ "name": "advc", "version": env!("CARGO_PKG_VERSION") });
                let result = json!({ "capabilities": client.offer(), "serverInfo": server });
                send(Response::new_ok(request.id, result));
                return Some(client);
            }
            Message::Request(early) => {
                refuse(early, ErrorCode::ServerNotInitialized, "expected `initialize`");
            }
            Message::Notification(note) if note.method == "exit" => return None,
            _ => {}
        }
    }
}

fn work(messages: &Receiver<Message>, client: Client) -> bool {
    let (sender, proofs) = crossbeam_channel::unbounded();
    let (mut workspace, mut is_shut_down) = (Workspace::new(client, sender), false);
    loop {
        // Keystrokes that are already waiting are checked together.
        if messages.is_empty() && !is_shut_down {
            workspace.refresh();
        }
        let message = crossbeam_channel::select_biased! {
            recv(messages) -> message => message,
            recv(proofs) -> proof => {
                proof.into_iter().for_each(|proof| workspace.accept(proof));
                continue;
            }
            default(DISK_INTERVAL) => {
                workspace.glance_at_disk();
                continue;
            }
        };
        match message {
            Ok(Message::Request(late)) if is_shut_down => {
                refuse(late, ErrorCode::InvalidRequest, "shut down");
            }
            Ok(Message::Request(request)) if request.method == "shutdown" => {
                is_shut_down = true;
                send(Response::new_ok(request.id, ()));
            }
            Ok(Message::Request(request)) => {
                // An edit computed from an old reading of a file would damage it.
                workspace.distrust();
                workspace.refresh();
                send(requests::answer(&workspace, request));
            }
            Ok(Message::Notification(note)) if note.method != "exit" => {
                take_note(&mut workspace, &note);
            }
            Ok(Message::Response(_)) => {}
            Ok(Message::Notification(_)) | Err(_) => return is_shut_down,
        }
    }
}

/// A notification has no answer, so one that cannot be read is passed over.
fn take_note(workspace: &mut Workspace, note: &Notification) -> Option<()> {
    let document = &note.params["textDocument"];
    let (uri, version) = (document["uri"].as_str(), document["version"].as_i64());
    match &*note.method {
        "textDocument/didOpen" => workspace.edit(uri?, version, document["text"].as_str()?),
        "textDocument/didChange" => {
            let change = note.params["contentChanges"].as_array()?.last()?;
            workspace.edit(uri?, version, change["text"].as_str()?);
        }
        "textDocument/didClose" => workspace.close(uri?),
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => workspace.distrust(),
        "workspace/didChangeConfiguration" => {
            let settings = &note.params["settings"];
            settings.get("advc").unwrap_or(settings).get("goal")?;
            workspace.set_goal(client::goal_in(settings));
        }
        _ => {}
    }
    Some(())
}
