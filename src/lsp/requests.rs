//! The answer to each request.

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::{Position, Range, TextDocumentIdentifier, TextEdit};
use serde::Deserialize;
use serde_json::{Value, json};

use super::project::Project;
use super::workspace::Workspace;
use crate::diagnostic::{Diagnostic, Fix, Role, Span};
use crate::editor::{completion, names, rename};
use crate::text::{self, brief};
use crate::world::{Name, RoomId};

/// What the requests that we serve have to say, between them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    text_document: TextDocumentIdentifier,
    #[serde(default)]
    position: Position,
    #[serde(default)]
    range: Range,
    #[serde(default)]
    new_name: String,
    #[serde(default)]
    context: Value,
}

struct Question<'a> {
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
    match found.and_then(|(project, file)| handler(&Question { project, file, params })).transpose()
    {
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
    Some(Ok(json!(project.location(project.world.declaration(question.name()?.0)))))
}

fn references(question: &Question) -> Answer {
    let (project, (name, _)) = (question.project, question.name()?);
    let mut uses = names::uses(&project.world, name);
    if question.params.context["includeDeclaration"] == false {
        uses.retain(|&span| span != project.world.declaration(name));
    }
    Some(Ok(uses.into_iter().map(|span| json!(project.location(span))).collect()))
}

fn hover(question: &Question) -> Answer {
    let (project, (name, span)) = (question.project, question.name()?);
    let contents = json!({ "kind": "plaintext", "value": names::describe(&project.world, name) });
    Some(Ok(json!({ "contents": contents, "range": project.range(span) })))
}

fn rename(question: &Question) -> Answer {
    let (project, new) = (question.project, text::trim(&question.params.new_name));
    let uses = rename::rename(&project.world, question.name()?.0, new);
    Some(uses.map(|uses| json!(project.edit(uses.into_iter().map(|span| (span, new.into()))))))
}

fn completion(question: &Question) -> Answer {
    let (project, file) = (question.project, question.project.file(question.file));
    let (span, offers) = completion::complete(&project.world, file, question.cursor())?;
    let range = project.range(span);
    let item = |(label, detail): (String, String)| json!({ "label": label, "detail": detail, "textEdit": { "range": range, "newText": label } });
    Some(Ok(offers.into_iter().map(item).collect()))
}

fn outline(question: &Question) -> Answer {
    let (project, world) = (question.project, &question.project.world);
    let symbol = |name: Span, detail: &str, whole: Span| {
        // The protocol forbids a blank name.
        (!name.is_empty()).then(|| {
            json!({
                "name": world.sources.quote(name),
                "detail": brief(detail),
                "kind": lsp_types::SymbolKind::OBJECT,
                "range": project.range(whole),
                "selectionRange": project.range(name),
            })
        })
    };
    let rooms = world.ast.rooms.iter().enumerate().filter_map(|(index, room)| {
        let is_row = project.file(0).role == Role::Table;
        let whole = if is_row { room.id.to(room.description) } else { room.span() };
        symbol(room.id, world.room_name(RoomId::new(index)).unwrap_or_default(), whole)
    });
    let objects = world
        .ast
        .objects
        .iter()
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
    let action = |found: &Diagnostic, fix: &Fix| {
        let (title, edit) = match fix {
            Fix::Replace(text) => {
                (format!("Change to `{}`", brief(text)), (found.span(), text.clone()))
            }
            Fix::CreateRoom => new_room(project, project.world.slice(found.span()))?,
        };
        let (diagnostics, edit) = ([project.describe(found)], project.edit([edit]));
        Some(
            json!({ "title": title, "kind": "quickfix", "diagnostics": diagnostics, "edit": edit }),
        )
    };
    let near = project.shown_in(question.file).filter(is_near);
    Some(Ok(near
        .flat_map(|found| found.fixes.iter().filter_map(|fix| action(found, fix)))
        .collect()))
}

fn new_room(project: &Project, id: &str) -> Option<(String, (Span, String))> {
    let file = Some(project.file(0)).filter(|file| file.role == Role::Rooms)?;
    let gap = if file.text.ends_with(['\n', '\r']) { "\n" } else { "\n\n" };
    let block =
        format!("{gap}{id}\n{id}\nDescribe this room.\n-----\n").replace('\n', file.newline());
    Some((format!("Create room `{}`", brief(id)), (Span::at(file.whole().end), block)))
}
