//! The language server: a thin front end to the parser, the lints and the prover.

mod project;
mod requests;
mod workspace;

use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use lsp_types::notification::{self as told, Notification as _};
use serde_json::json;
use workspace::Workspace;

use crate::error::Error;

/// Serves one editor until it says to exit, or closes the connection.
pub(crate) fn serve() -> Result<(), Error> {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": ["/", "!", "+", "-"] },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    });
    match connection.initialize(capabilities) {
        Ok(_) => listen(&connection),
        Err(gone) if gone.channel_is_disconnected() => {}
        Err(error) => return Err(Error(error.to_string())),
    }
    // The writing thread ends only when its sender is gone.
    drop(connection);
    threads.join().or_else(|error| match error.kind() {
        std::io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(Error(error.to_string())),
    })
}

fn listen(connection: &Connection) {
    let (sender, proofs) = crossbeam_channel::unbounded();
    let mut workspace = Workspace::new(connection.sender.clone(), sender);
    let mut is_shut_down = false;
    loop {
        // Keystrokes that are already waiting are checked together.
        if connection.receiver.is_empty() {
            workspace.refresh();
        }
        let message = crossbeam_channel::select! {
            recv(connection.receiver) -> message => message,
            recv(proofs) -> proof => {
                proof.into_iter().for_each(|proof| workspace.accept(proof));
                continue;
            }
        };
        let response = match message {
            Ok(Message::Request(request)) if is_shut_down => {
                Response::new_err(request.id, ErrorCode::InvalidRequest as i32, "shut down".into())
            }
            Ok(Message::Request(request)) if request.method == "shutdown" => {
                is_shut_down = true;
                Response::new_ok(request.id, ())
            }
            Ok(Message::Request(request)) => {
                workspace.refresh();
                requests::answer(&workspace, request)
            }
            Ok(Message::Notification(note)) if note.method != told::Exit::METHOD => {
                // A notification has no answer, so one that cannot be read is passed over.
                _ = take_note(&mut workspace, note);
                continue;
            }
            Ok(Message::Response(_)) => continue,
            Ok(Message::Notification(_)) | Err(_) => return,
        };
        if connection.sender.send(response.into()).is_err() {
            return;
        }
    }
}

fn take_note(workspace: &mut Workspace, note: Notification) -> serde_json::Result<()> {
    use serde_json::from_value as read;
    match &*note.method {
        told::DidOpenTextDocument::METHOD => {
            let document = read::<lsp_types::DidOpenTextDocumentParams>(note.params)?.text_document;
            workspace.edit(&document.uri, Some((document.version, document.text)));
        }
        told::DidChangeTextDocument::METHOD => {
            let mut params = read::<lsp_types::DidChangeTextDocumentParams>(note.params)?;
            if let Some(change) = params.content_changes.pop() {
                let document = params.text_document;
                workspace.edit(&document.uri, Some((document.version, change.text)));
            }
        }
        told::DidCloseTextDocument::METHOD => {
            let params = read::<lsp_types::DidCloseTextDocumentParams>(note.params)?;
            workspace.edit(&params.text_document.uri, None);
        }
        told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {
            workspace.touch_all()
        }
        _ => {}
    }
    Ok(())
}
