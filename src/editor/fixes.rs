//! Quick fixes.

use crate::diagnostic::{Diagnostic, Fix, Role, Span};
use crate::text::brief;
use crate::world::World;

pub(crate) struct QuickFix {
    pub(crate) title: String,
    pub(crate) span: Span,
    pub(crate) text: String,
    /// The part of the text that the author is to write over.
    pub(crate) placeholder: Option<&'static str>,
}

pub(crate) fn quick_fixes(world: &World, found: &Diagnostic) -> Vec<QuickFix> {
    let offer = |fix: &Fix| match fix {
        Fix::Replace(text) => Some(QuickFix {
            title: format!("Change to `{}`", brief(text)),
            span: found.span(),
            text: text.clone(),
            placeholder: None,
        }),
        Fix::CreateRoom => new_room(world, world.slice(found.span())),
    };
    found.fixes.iter().filter_map(offer).collect()
}

fn new_room(world: &World, id: &str) -> Option<QuickFix> {
    const DESCRIPTION: &str = "Describe this room.";
    let file = world.sources.files.first().filter(|file| file.role == Role::Rooms)?;
    let gap = if file.text.ends_with(['\n', '\r']) { "\n" } else { "\n\n" };
    Some(QuickFix {
        title: format!("Create room `{}`", brief(id)),
        span: Span::at(file.whole().end),
        placeholder: Some(DESCRIPTION),
        text: format!("{gap}{id}\n{id}\n{DESCRIPTION}\n-----\n").replace('\n', file.newline()),
    })
}
