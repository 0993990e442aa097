//! The further files that a story names with `rooms:` and `objects:`.

use itertools::Itertools;

use super::World;
use crate::diagnostic::{Diagnostic, Example, Lint, Role, Severity, SourceFile, Sources, Span};
use crate::syntax;
use crate::text::brief;

pub(crate) static BAD_FILE: Lint = Lint {
    code: "bad-file",
    severity: Severity::Error,
    about: "`rooms:` and `objects:` each name one further file, once. It lies in the story's folder \
        or below it, and so does whatever a link leads to. A story may name 1,000.",
    bad: Example::rooms("[story]\nrooms: ../cellar.txt\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    good: Example::rooms("[story]\n\n1\nHall\nA bare hall.\n-----\nOUT 0\n"),
    garbles: true,
    ..Lint::PLAIN
};

const MOST_FILES: usize = 1000;

/// The path as it leads down from the story's folder, with `/` between its parts. None if it
/// leads anywhere else: a stranger's story must not bring other files of this machine into a page.
pub(crate) fn path_within(written: &str) -> Option<String> {
    let parts = written.split(['/', '\\']).filter(|&part| part != ".").collect_vec();
    let is_plain = |part: &&str| !matches!(*part, "" | "..") && !part.contains([':', '\n', '\0']);
    (!parts.is_empty() && parts.iter().all(is_plain)).then(|| parts.join("/"))
}

/// The paths of the files that a rooms file names, each once.
pub(crate) fn named_by(rooms: &SourceFile) -> Vec<(Role, String)> {
    let block = syntax::story_block(rooms);
    let named = syntax::further_files(&block).take(MOST_FILES);
    let paths = named.filter_map(|(role, name)| Some((role, path_within(rooms.slice(name))?)));
    paths.unique_by(|it| it.1.clone()).collect()
}

/// Puts a world's files in the order in which they are read. Of each sort, the first comes first.
pub(crate) fn reading_order(role: Role) -> impl Ord {
    (role == Role::Synonyms, role == Role::Objects)
}

impl Sources {
    /// The name of a file as it leads down from the story's folder.
    pub(crate) fn path_of(&self, file: &SourceFile) -> String {
        let first = &self.files[0].name;
        let folder = &first[..first.rfind(['/', '\\']).map_or(0, |at| at + 1)];
        file.name.strip_prefix(folder).unwrap_or(&file.name).replace('\\', "/")
    }
}

/// Whether every file that is named has been read.
pub(super) fn report(world: &mut World) -> bool {
    let sources = &world.sources;
    let read = sources.files.iter().map(|file| (file.role, sources.path_of(file))).collect_vec();
    let (mut found, mut named) = (Vec::new(), Vec::<(String, Span)>::new());
    for (count, (role, span)) in syntax::further_files(&world.ast).enumerate().take(MOST_FILES + 1)
    {
        let bad = |why: &str| {
            Diagnostic::new(&BAD_FILE, span, format!("`{}` {why}", brief(sources.slice(span))))
        };
        let Some(path) = path_within(sources.slice(span)) else {
            let help = "move it into the folder or below it, and give its path from there";
            found.push(bad("is no file within the story's folder").help(help));
            continue;
        };
        if count == MOST_FILES {
            found.push(bad("is past the limit of 1,000 files").help("join some of them"));
        } else if let Some(earlier) = named.iter().find(|it| it.0 == path) {
            let twice = bad("is named twice").related(earlier.1, "first named here");
            found.push(twice.help("remove one of them"));
        } else if read[1..].contains(&(role, path.clone())) {
            named.push((path, span));
        } else if read.iter().any(|it| it.1 == path) {
            found.push(bad("is read already").help("remove this entry"));
        } else {
            let help = "make it, or correct the name; a link to a file elsewhere is not followed";
            found.push(bad("is not in the story's folder").help(help));
        }
    }
    let is_whole = found.is_empty();
    // Only the studio can hold a file that nothing names.
    for (above, (file, (role, path))) in read.iter().zip(sources.files.iter().zip(&read).skip(1)) {
        if is_whole && above.0 == *role && !named.iter().any(|it| it.0 == *path) {
            let (start, key) = (
                Span::at(file.whole().start),
                if *role == Role::Rooms { "rooms" } else { "objects" },
            );
            let unnamed = Diagnostic::new(&BAD_FILE, start, "the story does not name this file");
            found
                .push(unnamed.help(format!("add `{key}: {}` to the `[story]` block", brief(path))));
        }
    }
    world.diagnostics.extend(found);
    is_whole
}
