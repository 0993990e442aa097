//! The answer to each request.

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::{Position, Range, TextEdit};
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Client;
use super::project::Project;
use super::tokens;
use super::workspace::Workspace;
use crate::diagnostic::{Diagnostic, Role, Span};
use crate::editor::fixes::{self, QuickFix};
use crate::editor::{completion, glossary, names, rename};
use crate::text::{self, brief};
use crate::world::{Name, RoomId};

/// What the requests that we serve have to say, between them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    text_document: Identifier,
    #[serde(default)]
    position: Position,
    #[serde(default)]
    range: Range,
    #[serde(default)]
    new_name: String,
    #[serde(default)]
    context: Value,
}

#[derive(Deserialize)]
struct Identifier {
    uri: String,
}

struct Question<'a> {
    client: &'a Client,
    project: &'a Project,
    file: usize,
    params: Params,
}

/// None is "nothing here"; an error is shown to the author.
type Answer = Option<Result<Value, String>>;

pub(super) fn answer(workspace: &Workspace, request: Request) -> Response {
    let refuse = |code: ErrorCode, why| Response::new_err(request.id.clone(), code as i32, why);
    let handler: fn(&Question) -> Answer = match request.method.strip_prefix("textDocument/") {
        Some("definition") => definition,
        Some("references") => references,
        Some("hover") => hover,
        Some("prepareRename") => |it| Some(Ok(json!(it.project.range(it.name()?.1)))),
        Some("rename") => rename,
        Some("completion") => completion,
        Some("documentSymbol") => outline,
        Some("formatting") => formatting,
        Some("codeAction") => quick_fixes,
        Some("semanticTokens/full") => {
            |it| Some(Ok(json!({ "data": tokens::encoded(it.project, it.file) })))
        }
        _ => {
            return refuse(
                ErrorCode::MethodNotFound,
                format!("`{}` is not served", request.method),
            );
        }
    };
    let params = match Params::deserialize(&request.params) {
        Ok(params) => params,
        Err(error) => return refuse(ErrorCode::InvalidParams, error.to_string()),
    };
    let found = workspace.project_of(&params.text_document.uri);
    let question =
        found.map(|(project, file)| Question { client: &workspace.client, project, file, params });
    match question.as_ref().and_then(handler).transpose() {
        Ok(result) => Response::new_ok(request.id, result),
        Err(why) => refuse(ErrorCode::RequestFailed, why),
    }
}

impl Question<'_> {
    fn cursor(&self) -> u32 {
        self.project.offset(self.file, self.params.position)
    }

    fn name(&self) -> Option<(Name, Span)> {
        names::at(&self.project.world, self.cursor())
    }
}

fn definition(question: &Question) -> Answer {
    let project = question.project;
    Some(Ok(project.location(project.world.declaration(question.name()?.0))))
}

fn references(question: &Question) -> Answer {
    let (project, (name, _)) = (question.project, question.name()?);
    let mut uses = names::uses(&project.world, name);
    if question.params.context["includeDeclaration"] == false {
        uses.retain(|&span| span != project.world.declaration(name));
    }
    Some(Ok(uses.into_iter().map(|span| project.location(span)).collect()))
}

fn hover(question: &Question) -> Answer {
    let project = question.project;
    let meaning = glossary::meaning_at(&project.world, question.cursor())?;
    let contents = json!({ "kind": "plaintext", "value": meaning.text });
    Some(Ok(json!({ "contents": contents, "range": project.range(meaning.span) })))
}

fn rename(question: &Question) -> Answer {
    let (project, new) = (question.project, text::trim(&question.params.new_name));
    let uses = rename::rename(&project.world, question.name()?.0, new);
    let edits = uses.map(|uses| uses.into_iter().map(|span| (span, new.into())));
    Some(edits.map(|edits| project.edit(edits, question.client)))
}

fn completion(question: &Question) -> Answer {
    let (project, file) = (question.project, question.project.file(question.file));
    let (span, offers) = completion::complete(&project.world, file, question.cursor())?;
    let range = project.range(span);
    let item = |(label, detail): (String, String)| {
        let edit = TextEdit::new(range, label.clone());
        json!({ "label": label, "detail": detail, "textEdit": edit })
    };
    Some(Ok(offers.into_iter().map(item).collect()))
}

fn outline(question: &Question) -> Answer {
    let (project, world) = (question.project, &question.project.world);
    let symbol = |name: Span, detail: &str, whole: Span| {
        // The protocol forbids a blank name.
        (!name.is_empty()).then(|| {
            let kind = lsp_types::SymbolKind::OBJECT;
            let mut symbol = json!({ "name": world.sources.quote(name), "kind": kind });
            if question.client.nests_symbols {
                symbol["detail"] = json!(brief(detail));
                symbol["range"] = json!(project.range(whole));
                symbol["selectionRange"] = json!(project.range(name));
            } else {
                symbol["location"] = project.location(whole);
            }
            symbol
        })
    };
    let is_here = |span: Span| project.file(question.file).whole().touches(span.start);
    let rooms = world.ast.rooms.iter().enumerate().filter(|it| is_here(it.1.id)).filter_map(
        |(index, room)| {
            let is_row = project.file(0).role == Role::Table;
            let whole = if is_row { room.id.to(room.description) } else { room.span() };
            symbol(room.id, world.room_name(RoomId::new(index)).unwrap_or_default(), whole)
        },
    );
    let objects = world
        .ast
        .objects
        .iter()
        .filter(|it| is_here(it.name))
        .filter_map(|it| symbol(it.name, world.slice(it.description), it.span()));
    match project.file(question.file).role {
        Role::Rooms | Role::Table => Some(Ok(rooms.collect())),
        Role::Objects => Some(Ok(objects.collect())),
        Role::Synonyms => None,
    }
}

fn formatting(question: &Question) -> Answer {
    let (project, file) = (question.project, question.project.file(question.file));
    let text = crate::format::format(&project.world, file).ok()?;
    let edit = (text != file.text).then(|| TextEdit::new(project.range(file.whole()), text));
    Some(Ok(json!(Vec::from_iter(edit))))
}

fn quick_fixes(question: &Question) -> Answer {
    let (project, Range { start, end }) = (question.project, question.params.range);
    let is_near = |found: &&Diagnostic| {
        let range = project.range(found.span());
        range.start.line <= end.line && start.line <= range.end.line
    };
    let action = |found: &Diagnostic, QuickFix { title, span, text, .. }| {
        let diagnostics = [project.describe(found, question.client)];
        let edit = project.edit([(span, text)], question.client);
        json!({ "title": title, "kind": "quickfix", "diagnostics": diagnostics, "edit": edit })
    };
    let actions = project.shown_in(question.file).filter(is_near).flat_map(|found| {
        fixes::quick_fixes(&project.world, found).into_iter().map(|fix| action(found, fix))
    });
    Some(Ok(actions.collect()))
}
