//! A row of scenery is a line for EXAMINE and READ, and lends its names to the lines around it.

use itertools::Itertools;

use super::Resolver;
use crate::diagnostic::Span;
use crate::syntax::ast::{self, Form};
use crate::text;
use crate::world::vocabulary::is_article;
use crate::world::{Owner, RoomId, Trigger};

const VERBS: [&str; 2] = ["EXAMINE", "READ"];
/// A phrase is given in no more wordings than this.
const MOST_WORDINGS: usize = 64;

type Name = Vec<String>;

/// Whether the words start with the name, in either number.
fn starts_with(words: &[String], name: &Name) -> bool {
    let is_plural_of =
        |long: &str, short: &str| matches!(long.strip_prefix(short), Some("" | "S" | "ES"));
    let is_alike =
        |(word, part): (&String, &String)| is_plural_of(word, part) || is_plural_of(part, word);
    words.len() >= name.len() && words.iter().zip(name).all(is_alike)
}

impl Resolver<'_> {
    fn names_in(&self, list: Span) -> Vec<Name> {
        let words = |name: Span| {
            let mut words = text::folded_words(self.sources.slice(name));
            if words.len() > 1 && is_article(&words[0]) {
                words.remove(0);
            }
            words
        };
        self.sources.items(list).map(words).filter(|name| !name.is_empty()).collect()
    }

    /// Makes the scenery of this room, of its regions and of room `*` known to the lines that come next.
    pub(in crate::world) fn meet_scenery(&mut self, room: Option<RoomId>) {
        let (world, ast) = (&*self.world, self.ast);
        let Some(room) = room.filter(|_| world.is_story()) else { return self.scenery.clear() };
        let of_regions = world.regions_around(room).iter().filter_map(|&it| world[it].block);
        let blocks = [room].into_iter().chain(of_regions).chain(world.everywhere).unique();
        let lines =
            blocks.flat_map(|it| world.blocks_of(it)).flat_map(|it| &ast.rooms[it.index()].lines);
        let names = |line: &ast::Line| match line.form {
            Form::Scenery { names } => Some(self.names_in(names)),
            _ => None,
        };
        self.scenery = lines.filter_map(names).collect();
    }

    /// The order in which a block's lines are tried. Scenery gives way to a line below it that looks at it.
    pub(super) fn order_of(&self, lines: &[ast::Line]) -> Vec<usize> {
        let order = (0..lines.len()).filter(|&at| !matches!(lines[at].form, Form::Clue));
        if self.scenery.is_empty() {
            return order.collect();
        }
        let looked_at = |line: &ast::Line| {
            let phrases = line.command().map_or("", |it| self.sources.slice(it)).split('|');
            let words = phrases.map(|it| {
                text::folded_words(it).into_iter().filter(|it| !is_article(it)).collect_vec()
            });
            let noun = |words: Vec<String>| match &words.iter().map(String::as_str).collect_vec()[..]
            {
                ["EXAMINE" | "X" | "READ", ..] => Some(words[1..].to_vec()),
                ["LOOK", "AT", ..] => Some(words[2..].to_vec()),
                _ => None,
            };
            words.filter_map(noun).collect_vec()
        };
        let nouns = lines
            .iter()
            .enumerate()
            .flat_map(|(at, line)| looked_at(line).into_iter().map(move |it| (at, it)));
        let nouns = nouns.collect_vec();
        let place = |&at: &usize| {
            let Form::Scenery { names } = lines[at].form else { return (at, false) };
            let names = self.names_in(names);
            let last =
                nouns.iter().rfind(|(_, noun)| names.iter().any(|name| starts_with(noun, name)));
            (last.map_or(at, |it| it.0.max(at)), true)
        };
        order.sorted_by_cached_key(place).collect()
    }

    /// The triggers of a row of scenery.
    pub(super) fn looks_at(
        &mut self,
        owner: Owner,
        list: Span,
    ) -> Option<(Trigger, Box<[Trigger]>)> {
        let names = self.names_in(list);
        let (message, help) = match owner {
            Owner::Object(_) => (
                "an object has no scenery",
                "move this row to a room, or write `EXAMINE NAME: \"…\"`",
            ),
            _ if names.is_empty() || names.iter().flatten().any(|word| word == "*") => (
                "this scenery has no proper name",
                "list its names, with commas: `[stones, parapet]`",
            ),
            Owner::Room(_) => {
                let phrases = VERBS
                    .iter()
                    .cartesian_product(&names)
                    .map(|(verb, name)| format!("{verb} {}", name.join(" ")));
                let triggers = phrases
                    .filter_map(|it| self.world.vocabulary.story_trigger(&it))
                    .unique()
                    .collect_vec();
                return Some((triggers[0], triggers[1..].into()));
            }
        };
        self.misplaced(list, message, help);
        None
    }

    /// The phrase with each other name for the scenery that it speaks of.
    pub(super) fn by_other_names(&self, phrase: &str) -> Vec<String> {
        if self.scenery.is_empty() {
            return Vec::new();
        }
        let (words, mut parts, mut at) = (text::folded_words(phrase), Vec::new(), 0);
        while at < words.len() {
            let names =
                self.scenery.iter().flat_map(|piece| piece.iter().map(move |name| (piece, name)));
            let fitting = names.filter(|(_, name)| at > 0 && starts_with(&words[at..], name));
            match fitting.min_by_key(|(_, name)| std::cmp::Reverse(name.len())) {
                Some((piece, name)) => {
                    parts.push(piece.iter().map(|it| it.join(" ")).collect());
                    at += name.len();
                }
                None => {
                    parts.push(vec![words[at].clone()]);
                    at += 1;
                }
            }
        }
        parts
            .into_iter()
            .multi_cartesian_product()
            .take(MOST_WORDINGS)
            .map(|it| it.join(" "))
            .collect()
    }
}
