//! What the editor can do and what its user has set, and what we offer in return.

use serde_json::{Value, json};

use super::tokens;

#[derive(Clone, Debug, Default)]
pub(super) struct Client {
    pub(super) shows_related: bool,
    pub(super) takes_versioned_edits: bool,
    pub(super) nests_symbols: bool,
    takes_action_literals: bool,
    prepares_renames: bool,
    /// The room that wins, in worlds that have it.
    pub(super) goal: Option<String>,
}

impl Client {
    /// From the parameters of `initialize`.
    pub(super) fn new(params: &Value) -> Self {
        let has = |path: &str| {
            params["capabilities"].pointer(path).is_some_and(|it| !it.is_null() && it != false)
        };
        Self {
            shows_related: has("/textDocument/publishDiagnostics/relatedInformation"),
            takes_versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_action_literals: has("/textDocument/codeAction/codeActionLiteralSupport"),
            prepares_renames: has("/textDocument/rename/prepareSupport"),
            goal: goal_in(&params["initializationOptions"]),
        }
    }

    pub(super) fn offer(&self) -> Value {
        let if_able = |is_able, options, plain| if is_able { options } else { json!(plain) };
        json!({
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider":
                if_able(self.prepares_renames, json!({ "prepareProvider": true }), true),
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": ["/", "!", "+", "-", "@"] },
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider":
                if_able(self.takes_action_literals, json!({ "codeActionKinds": ["quickfix"] }), false),
            "semanticTokensProvider": {
                "legend": { "tokenTypes": tokens::TYPES.map(|it| it.1), "tokenModifiers": [] },
                "full": true,
            },
        })
    }
}

/// `{"goal": "77"}`, bare or under `advc`, with or without the quotes.
pub(super) fn goal_in(settings: &Value) -> Option<String> {
    match settings.get("advc").unwrap_or(settings).get("goal")? {
        Value::Number(id) => Some(id.to_string()),
        goal => goal.as_str().filter(|goal| !goal.is_empty()).map(String::from),
    }
}
