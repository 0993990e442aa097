//! What the word of the language under the cursor means.

use super::highlight::{Style, highlight};
use super::names;
use crate::diagnostic::{Role, SourceFile, Span};
use crate::syntax::ast::Form;
use crate::text;
use crate::world::{Name, World};

const GLOSSARY: &str = include_str!("glossary.txt");
/// The longer first.
const SIGNS: [&str; 17] =
    ["+=", "-=", "!=", "<=", ">=", "..", "/", "!", "@", "+", "-", "=", "<", ">", ":", "|", "*"];

pub(crate) struct Meaning {
    pub(crate) span: Span,
    pub(crate) text: String,
    /// None for a word of the language.
    pub(crate) name: Option<Name>,
}

/// A name comes first, unless the cursor has only touched its end.
pub(crate) fn meaning_at(world: &World, offset: u32) -> Option<Meaning> {
    let named = names::at(world, offset);
    let word = word_at(world, offset).filter(|_| named.is_none_or(|it| it.1.end == offset));
    match (word, named) {
        (Some((span, text)), _) => Some(Meaning { span, text: text.into(), name: None }),
        (_, Some((name, span))) => {
            Some(Meaning { span, text: names::describe(world, name), name: Some(name) })
        }
        _ => None,
    }
}

fn look_up(term: &str) -> Option<&'static str> {
    let mut entries = GLOSSARY.lines().filter_map(|row| row.split_once(' '));
    entries.find(|entry| entry.0.eq_ignore_ascii_case(term)).map(|entry| entry.1.trim_start())
}

fn word_at(world: &World, offset: u32) -> Option<(Span, &'static str)> {
    let file = world.sources.file_at(offset);
    let holds = |span: &Span| span.start <= offset && offset < span.end;
    let styled = highlight(world, file).into_iter().find(|it| holds(&it.0));
    let as_term = |span: Span, term: &str| Some((span, look_up(term)?));
    let token = token_at(file, offset);
    let as_written = || token.and_then(|span| as_term(span, file.slice(span)));
    let keys = world.ast.entries().iter().map(|entry| entry.key);
    let rows = world.ast.objects.iter().flat_map(|it| &it.rows).map(|row| row.key);
    if let Some(key) = keys.chain(rows).find(holds) {
        return as_term(key, &format!("{}:", text::words(file.slice(key)).next()?));
    }
    let line = world.ast.lines().find(|line| holds(&line.span));
    match styled {
        Some((span, Style::Comment)) => as_term(span, "(comment)"),
        Some((span, Style::Command))
            if line.is_some_and(|it| matches!(it.form, Form::Scenery { .. })) =>
        {
            as_term(span, "(scenery)")
        }
        Some((span, Style::Keyword)) if line.is_some_and(|it| matches!(it.form, Form::Clue)) => {
            as_term(span, "(clue)")
        }
        Some((span, Style::Separator)) => as_term(span, "(separator)"),
        Some((span, Style::Title)) => as_term(span, "(name)"),
        Some((span, Style::Text)) => match braces_at(file, span, offset) {
            Some(braces) => as_term(braces, "(braces)"),
            None => line.and_then(|_| as_term(span, "(text)")),
        },
        Some((span, Style::Command)) if file.role == Role::Synonyms => as_term(span, "(synonym)"),
        Some((span, Style::Command)) => line.and_then(|_| {
            let is_ours = |it: &(Span, _)| ["|", "*", "ABOUT"].contains(&file.slice(it.0));
            as_written().filter(is_ours).or_else(|| as_term(span, "(command)"))
        }),
        Some((span, Style::Keyword)) if file.slice(span).starts_with('[') => {
            as_term(span, text::words(file.slice(span)).next()?)
        }
        Some((_, Style::Keyword)) => as_written(),
        Some(_) => None,
        None if line.is_some_and(|it| it.is_ditto() && it.span.start == offset) => {
            as_term(token?, "(ditto)")
        }
        None if line.is_some() => as_written(),
        None => {
            let is_entry = world.ast.entries().iter().any(|entry| holds(&entry.span));
            as_written().filter(|it| is_entry && file.slice(it.0) != ":")
        }
    }
}

/// The word or the sign that the character at `offset` is part of.
fn token_at(file: &SourceFile, offset: u32) -> Option<Span> {
    let (text, at) = (&*file.text, file.text.floor_char_boundary(file.local(offset)));
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    if text[at..].starts_with(is_letter) {
        let start = text[..at].trim_end_matches(is_letter).len();
        let end = text.len() - text[at..].trim_start_matches(is_letter).len();
        return Some(file.span_of(&text[start..end]));
    }
    let around = |sign: &str| {
        let mut places = (0..sign.len()).filter_map(|back| at.checked_sub(back));
        places.find_map(|start| text.get(start..start + sign.len()).filter(|it| *it == sign))
    };
    SIGNS.into_iter().find_map(around).map(|sign| file.span_of(sign))
}

fn braces_at(file: &SourceFile, row: Span, offset: u32) -> Option<Span> {
    let (text, at) = (file.slice(row), (offset - row.start) as usize);
    let start = text.match_indices('{').map(|it| it.0).rfind(|&start| start <= at)?;
    let end = start + text[start..].find('}')?;
    (at <= end).then(|| file.span_of(&text[start..=end]))
}

#[cfg(test)]
mod tests {
    use super::meaning_at;
    use crate::World;

    #[test]
    fn each_word_of_the_language_has_a_meaning() {
        let rooms = "[story]\ncounter: FUEL 0..3\nlight: /BOX@NEAR\n\nHall\nThe hall\nBare.\n-----\n\
            UP | FLY *: WIN/!LIT/FUEL>=1 +LIT FUEL-=1 \"At {FUEL}.\"\n: \"No.\" # so\nEACH_TURN: -LIT\n";
        let objects = "BOX\na box\nNOWHERE\nis: container, openable\n";
        let world = World::parse("w", rooms, objects, "");
        let cases = [
            ("[story]", "a story"),
            ("counter", "its range"),
            ("..", "lowest"),
            ("@NEAR", "At:"),
            ("NEAR", "lying here"),
            ("The hall", "room's name"),
            ("-----", "Ends the description"),
            ("UP", "player types"),
            ("| FLY", "Or:"),
            ("*:", "further words"),
            ("WIN", "is won"),
            ("/!LIT", "A need"),
            ("!LIT", "Not:"),
            ("LIT/", "a flag"),
            ("/FUEL", "A need"),
            ("=1 +", "at least"),
            ("+LIT", "sets a flag"),
            ("-=1", "takes from"),
            ("At {", "is said"),
            ("{FUEL", "shows a counter"),
            (": \"No", "line above"),
            ("# so", "comment"),
            ("EACH_TURN", "every turn"),
            ("NOWHERE", "Out of play"),
            ("is:", "kinds"),
            ("openable", "opened and closed"),
        ];
        for (word, part) in cases {
            let mut files = world.sources.files.iter();
            let at = files.find_map(|it| Some(it.whole().start + it.text.find(word)? as u32));
            let meaning = meaning_at(&world, at.unwrap()).map(|it| it.text).unwrap_or_default();
            assert!(meaning.contains(part), "{word}: {meaning}");
        }
        assert!(meaning_at(&world, rooms.find("are.").unwrap() as u32).is_none());
    }
}
