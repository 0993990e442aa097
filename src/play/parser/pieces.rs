//! Cuts a typed line into commands.

use std::collections::VecDeque;

use super::Scene;
use super::words::is_particle;
use crate::text::{self, fold};
use crate::world::command::{Command, Verb};
use crate::world::vocabulary::{direction, is_article};
use crate::world::{Kind, Trigger, World};

const STOPS: [char; 2] = ['.', ','];

#[derive(Default)]
pub(in crate::play) struct Piece {
    words: Vec<String>,
    /// So it may be one more noun of the command before it.
    follows_comma: bool,
}

impl Scene<'_> {
    pub(in crate::play) fn pieces(&self, line: &str) -> VecDeque<Piece> {
        let whole =
            Piece { words: text::words(line).map(String::from).collect(), follows_comma: false };
        let is_phrase =
            self.world.vocabulary.verbatim(&text::folded_words(line).join(" ")).is_some();
        let names_object = || Command::read(self.world, line)?.noun()?.object;
        if is_phrase
            || self.names_a_room_to_go_to(line)
            || (line.contains(STOPS) && names_object().is_some())
        {
            return VecDeque::from([whole]);
        }
        split(self.world, line).into_iter().filter(|piece| !piece.words.is_empty()).collect()
    }

    /// The next command, with the rest of `TAKE CUP, JUG` joined to it.
    pub(in crate::play) fn next_command(&self, pieces: &mut VecDeque<Piece>) -> Option<String> {
        let mut words = pieces.pop_front()?.words;
        if pieces.front().is_some_and(|it| it.follows_comma) && self.is_addressed(&words) {
            // All that follows is said, and none of it is done.
            words = [vec!["tell".into()], words, vec!["to".into()]].concat();
            while let Some(order) = pieces.pop_front_if(|it| it.follows_comma) {
                words.extend(order.words);
            }
        } else if let Some(at) = self.second_command(&words) {
            pieces.push_front(Piece { words: words.split_off(at + 1), follows_comma: false });
            words.pop();
        }
        let mut typed = words.join(" ");
        let verb = Command::read(self.world, &typed).and_then(|command| command.verb);
        let takes_list =
            matches!(verb, Some(Verb::Take(noun) | Verb::Drop(noun)) if !noun.words.is_empty());
        while let Some(piece) =
            pieces.pop_front_if(|piece| takes_list && self.continues_list(piece))
        {
            let joint = if fold(&piece.words[0]) == "AND" { " " } else { " and " };
            typed.extend([joint, &piece.words.join(" ")]);
        }
        Some(typed)
    }

    /// As in `GROOM, DOWN`, which is speech, and moves nobody.
    fn is_addressed(&self, words: &[String]) -> bool {
        let (typed, world) = (words.join(" "), self.world);
        let Some(command) = Command::read(world, &typed).filter(|_| world.is_story()) else {
            return false;
        };
        let words = words.iter().map(|it| fold(it).into()).filter(|it: &String| !is_article(it));
        let words: Vec<String> = words.collect();
        // A name may be a verb too, as PAT and COOK are.
        let is_a_person = self.things_called(&words).iter().any(|&it| world[it].is(Kind::Person))
            || self.people().contains(&words);
        let is_a_noun =
            self.sketch(&command.words).families.is_empty() && self.could_be_noun(&words);
        let is_ours = command.verb.is_some() || direction(&command.words[0]).is_some();
        (is_a_person && !is_ours && !self.has_phrase(&command))
            || (is_a_noun && !self.is_command(&command) && self.context.question.is_none())
    }

    /// Where the AND stands in `TAKE APPLE AND GO UP`.
    fn second_command(&self, words: &[String]) -> Option<usize> {
        let world = self.world;
        let is_whole = || {
            let command = Command::read(world, &words.join(" "));
            command.is_some_and(|it| match (self.trigger_for(&it), &it.verb) {
                (Some(Trigger::Phrase(_)), _) => true,
                (_, Some(Verb::Save(_) | Verb::Restore(_))) => true,
                (_, Some(Verb::GoTo(room))) => !self.rooms_called(room).is_empty(),
                _ => it.noun().is_some_and(|noun| noun.object.is_some()),
            })
        };
        let opens_command = |rest: &[String]| {
            let rest = &rest[..rest.len().min(8)];
            let Some(command) = Command::read(world, &rest.join(" ")) else { return false };
            let is_verb = command.verb.is_some()
                || direction(&command.words[0]).is_some()
                || self.has_phrase(&command)
                || !self.sketch(&command.words).families.is_empty();
            let thing = self.thing_at(&text::folded_words(&rest.join(" ")), 0);
            is_verb
                && thing.is_none_or(|it| {
                    rest.get(it.run.end).is_some_and(|next| !is_particle(&fold(next)))
                })
        };
        let mut joints =
            (1..words.len().min(32)).filter(|&at| world.is_story() && fold(&words[at]) == "AND");
        joints.find(|&at| opens_command(&words[at + 1..])).filter(|_| !is_whole())
    }

    fn continues_list(&self, piece: &Piece) -> bool {
        let typed = piece.words.join(" ");
        let mut words = text::folded_words(&typed);
        words.retain(|word| !is_article(word) && word != "AND");
        let is_command = Command::read(self.world, &typed).is_some_and(|it| self.is_command(&it));
        piece.follows_comma && !is_command && self.could_be_noun(&words)
    }
}

/// At `.`, `,` and a story's THEN, but never inside a word of the world or the name of a saved game.
fn split(world: &World, line: &str) -> Vec<Piece> {
    let knows = |word: &str| world.vocabulary.knows(&fold(word));
    let mut pieces = vec![Piece::default()];
    for token in text::words(line) {
        let last = pieces.len() - 1;
        let verb = pieces[last].words.first().map(|verb| fold(verb));
        let is_name = matches!(verb.as_deref(), Some("SAVE" | "RESTORE"));
        if world.is_story() && fold(token) == "THEN" && !knows(token) {
            pieces[last].words.pop_if(|word| fold(word) == "AND");
            pieces.push(Piece::default());
            continue;
        }
        let stem = token.trim_end_matches(STOPS);
        let parts = if !token.contains(STOPS)
            || knows(token)
            || (is_name && stem.is_empty() && token.len() > 1)
        {
            vec![token]
        } else if is_name || knows(stem) {
            if stem == token { vec![stem] } else { vec![stem, ""] }
        } else {
            token.split(STOPS).collect()
        };
        for (at, part) in parts.into_iter().enumerate() {
            if at > 0 {
                pieces.push(Piece { words: Vec::new(), follows_comma: !token.contains('.') });
            }
            if let Some(piece) = pieces.last_mut().filter(|_| !part.is_empty()) {
                piece.words.push(part.into());
            }
        }
    }
    pieces
}
