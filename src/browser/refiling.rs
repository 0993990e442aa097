//! The studio's changes to a story's further files and pictures. Its entries and its texts follow.

use itertools::Itertools;
use serde::Deserialize;

use super::covers::Picture;
use super::edition::{Edition, File};
use crate::diagnostic::{Role, Span};
use crate::filing::is_hidden;
use crate::syntax::ast::Value;
use crate::syntax::further_files;
use crate::text::{brief, fold};
use crate::world::files::{path_within, reading_order};
use crate::world::{World, pictures};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum Refiling {
    Add { name: String, role: Role },
    Picture { name: String, bytes: Vec<u8> },
    Rename { name: String, to: String },
    Remove { name: String },
}

/// The path for a new file, which an entry or a text can hold as it is.
fn free_path(edition: &Edition, name: &str) -> Result<String, String> {
    let is_plain = |path: &String| {
        path.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c))
            && !path.split('/').any(is_hidden)
    };
    let path = path_within(name.trim()).filter(is_plain).ok_or_else(|| {
        format!(
            "`{}` is no name for a file: use letters, digits and hyphens, as in `act-2.txt`.",
            brief(name)
        )
    })?;
    let pictures = edition.pictures.iter().chain(&edition.cover).map(|it| &it.name);
    let mut names = edition.files.iter().map(|it| &it.name).chain(pictures);
    if names.any(|it| fold(it) == fold(&path)) {
        Err(format!("There is a file `{path}` already."))
    } else {
        Ok(path)
    }
}

fn text_path(edition: &Edition, name: &str) -> Result<String, String> {
    let name = name.trim();
    free_path(edition, &if name.ends_with(".txt") { name.into() } else { format!("{name}.txt") })
}

/// Where the story names this file or this picture.
fn mentions(world: &World, path: &str) -> Vec<Span> {
    let files = further_files(&world.ast).map(|it| it.1);
    let spans = files.chain(world.named_pictures().into_iter().map(|it| it.1));
    spans.filter(|&it| path_within(world.slice(it)).as_deref() == Some(path)).sorted().collect()
}

fn edit(edition: &mut Edition, world: &World, edits: &[(Span, &str)]) {
    for (file, source) in edition.files.iter_mut().zip(&world.sources.files) {
        file.text = source.edited(edits.iter().copied());
    }
}

/// The row of the first file that holds `offset`, with its ending.
fn row_at(world: &World, offset: u32) -> Span {
    let file = &world.sources.files[0];
    let (row, _) = file.position(offset);
    Span { end: file.span_of(file.line(row + 1)).start, ..file.span_of(file.line(row)) }
}

fn add_entry(edition: &mut Edition, world: &World, entry: &str) {
    let first = &world.sources.files[0];
    let heading = || {
        crate::text::lines(&first.text)
            .find(|it| it.1.trim_start().starts_with('['))
            .map_or(0, |it| it.0 as u32)
    };
    let above = row_at(world, world.ast.entries().last().map_or_else(heading, |it| it.span.end));
    let gap = if first.slice(above).ends_with('\n') { "" } else { "\n" };
    edit(edition, world, &[(Span::at(above.end), &format!("{gap}{entry}\n"))]);
}

pub(super) fn refiled(mut edition: Edition, change: Refiling) -> Result<Edition, String> {
    let world = edition.world();
    if !world.is_story() {
        return Err("Only a story has further files: open the rooms file with `[story]`.".into());
    }
    match change {
        Refiling::Add { name, role } => {
            let name = text_path(&edition, &name)?;
            let key = if role == Role::Rooms { "rooms:  " } else { "objects:" };
            add_entry(&mut edition, &world, &format!("{key} {name}"));
            let is_earlier =
                |file: &File| file.role.is_some_and(|it| reading_order(it) <= reading_order(role));
            let at = edition.files.partition_point(is_earlier);
            edition.files.insert(at, File::new(&name, Some(role), String::new()));
        }
        Refiling::Picture { name, bytes } => {
            if !world.ast.entries().iter().any(|it| matches!(it.value, Value::Markup(_))) {
                add_entry(&mut edition, &world, "text:    markdown");
            }
            let is_it = |path: &String| path.rsplit('/').next() == Some(&name);
            let wanted = edition
                .world()
                .named_pictures()
                .into_iter()
                .filter_map(|it| path_within(&it.0))
                .find(is_it);
            let name = wanted.map_or_else(|| free_path(&edition, &name.replace(' ', "-")), Ok)?;
            let picture = pictures::Picture::new(&name, bytes)
                .map_err(|why| format!("The picture {} {why}.", brief(&name)))?;
            edition.pictures.retain(|it| it.name != name);
            edition.pictures.push(Picture::new(&name, &picture.bytes));
        }
        Refiling::Rename { name, to } => {
            let is_text = edition.files.iter().any(|it| it.name == name);
            let to = if is_text { text_path(&edition, &to) } else { free_path(&edition, &to) }?;
            edit(
                &mut edition,
                &world,
                &mentions(&world, &name).into_iter().map(|it| (it, &*to)).collect_vec(),
            );
            let pictures = edition.pictures.iter_mut().map(|it| &mut it.name);
            let names = edition.files.iter_mut().map(|it| &mut it.name).chain(pictures);
            names.filter(|it| **it == name).for_each(|it| it.clone_from(&to));
        }
        Refiling::Remove { name } => {
            if edition.files.iter().any(|it| it.name == name) {
                let entries =
                    mentions(&world, &name).into_iter().map(|it| (row_at(&world, it.start), ""));
                edit(&mut edition, &world, &entries.collect_vec());
            }
            edition.files.retain(|it| it.name != name);
            edition.pictures.retain(|it| it.name != name);
        }
    }
    Ok(edition)
}
