//! What is said when a command does nothing.

use super::Game;
use super::parser::{is_particle, words_in};
use crate::game::{self, Refusal};
use crate::text::{brief, fold, without_accents};
use crate::world::Place;
use crate::world::command::{Command, Noun, Verb};
use crate::world::replies::Reply;
use crate::world::suggest::Suggester;
use crate::world::vocabulary::direction;

/// The verbs that players try in any game: their answer, and whether they want a noun.
const USUAL_VERBS: [(&str, Reply, bool); 22] = [
    ("OPEN", Reply::Open, true),
    ("CLOSE SHUT", Reply::Close, true),
    ("LOCK UNLOCK", Reply::Lock, true),
    ("PUSH PULL PRESS MOVE TURN LIFT SHAKE", Reply::Push, true),
    ("EAT TASTE LICK", Reply::Eat, true),
    ("DRINK SIP", Reply::Drink, true),
    ("READ", Reply::Read, true),
    ("WEAR REMOVE", Reply::Wear, true),
    ("LIGHT BURN EXTINGUISH", Reply::Light, true),
    ("SEARCH LOOK", Reply::Search, false),
    ("TOUCH FEEL RUB PAT STROKE", Reply::Touch, true),
    ("ATTACK HIT KICK KILL BREAK SMASH CUT FIGHT", Reply::Attack, true),
    ("CLIMB", Reply::Climb, true),
    ("GIVE SHOW OFFER FEED", Reply::Give, true),
    ("PUT INSERT HANG TIE", Reply::Put, true),
    ("USE", Reply::Use, true),
    ("TALK ASK TELL SAY SPEAK HELLO HI SHOUT CALL KNOCK", Reply::Talk, false),
    ("LISTEN HEAR", Reply::Listen, false),
    ("SMELL SNIFF", Reply::Smell, false),
    ("JUMP", Reply::Jump, false),
    ("SLEEP REST", Reply::Sleep, false),
    (
        "THROW FILL POUR EMPTY WAVE DIG SWIM SING DANCE PRAY THINK SIT STAND KISS BUY SWITCH",
        Reply::NoEffect,
        false,
    ),
];

const MOVING: [&str; 7] = ["GO", "WALK", "RUN", "ENTER", "EXIT", "LEAVE", "CROSS"];
const MYSELF: [&str; 3] = ["ME", "MYSELF", "SELF"];

fn usual_verb(word: &str) -> Option<(Reply, bool)> {
    let group = USUAL_VERBS.iter().find(|(verbs, ..)| verbs.split(' ').any(|verb| verb == word));
    group.map(|&(_, reply, wants_noun)| (reply, wants_noun))
}

fn reply_for(refusal: Refusal) -> Reply {
    match refusal {
        Refusal::NotHere => Reply::NotHere,
        Refusal::NotHeld => Reply::NotHeld,
        Refusal::AlreadyHeld => Reply::AlreadyHeld,
        Refusal::TooDark => Reply::TooDark,
        Refusal::Fixed => Reply::Fixed,
        Refusal::HandsFull => Reply::HandsFull,
        Refusal::Closed(_) => Reply::Closed,
        Refusal::DoesNotFit => Reply::Put,
        Refusal::BrokenLine => Reply::BrokenWay,
        Refusal::EndlessForcedMoves => Reply::Endless,
        Refusal::TooManyForcedMoves => Reply::TooManyMoves,
    }
}

impl Game<'_> {
    pub(super) fn explain(&mut self, refusal: Refusal) {
        let thing =
            if let Refusal::Closed(it) = refusal { self.definite(it) } else { String::new() };
        self.reply(reply_for(refusal), &[&thing]);
    }

    /// No line and no verb of ours took the command.
    pub(super) fn refuse(&mut self, command: &Command) {
        let (vocabulary, verb, rest) =
            (&self.world.vocabulary, &*command.words[0], &command.words[1..]);
        if !self.world.is_story() {
            self.reply(Reply::NoWay, &[]);
            if !vocabulary.knows(verb) {
                self.suggest(verb, &self.offered_words());
            }
            return;
        }
        let usual = usual_verb(verb);
        if direction(verb).is_some() || MOVING.contains(&verb) {
            return self.reply(Reply::NoWay, &[]);
        }
        if usual.is_none() && !self.is_known(verb) && !self.is_of_a_family(verb) {
            self.context.unknown = Some(verb.into());
            self.reply(Reply::UnknownWord, &[&brief(&verb.to_lowercase())]);
            let usual =
                USUAL_VERBS.iter().flat_map(|(verbs, ..)| verbs.split(' ').map(String::from));
            return self.suggest(verb, &[self.offered_words(), usual.collect()].concat());
        }
        let wants_noun = usual.map_or_else(|| vocabulary.takes_a_noun(verb), |usual| usual.1);
        if rest.iter().all(|word| is_particle(word)) && wants_noun {
            return self.ask_what(&command.words);
        }
        if self.refuse_nouns(rest) {
            return;
        }
        if self.is_near(&command.words) {
            return self.reply(Reply::Near, &[]);
        }
        let is_noun = !self.things_called(&command.words).is_empty();
        self.reply(
            usual.map_or(if is_noun { Reply::NoVerb } else { Reply::NoEffect }, |it| it.0),
            &[],
        );
    }

    pub(super) fn refuse_to_handle(&mut self, verb: &Verb, noun: &Noun) {
        let takes = matches!(verb, Verb::Take(_));
        if noun.words.is_empty() {
            self.context.ask_what(&[if takes { "TAKE" } else { "DROP" }.into()]);
            return self.reply(if takes { Reply::TakeWhat } else { Reply::DropWhat }, &[]);
        }
        if self.world.is_story() && (takes || !self.are_known(&noun.words)) {
            if !self.refuse_nouns(&noun.words) {
                self.reply(Reply::Fixed, &[]);
            }
            return;
        }
        self.reply(if takes { Reply::NotHere } else { Reply::NotHeld }, &[]);
        let source = if takes { Place::In(self.state.room()) } else { Place::Held };
        self.suggest(&noun.words.join(" "), &self.names_of(self.state.objects_at(source)));
    }

    pub(super) fn refuse_to_examine(&mut self, command: &Command, noun: &Noun) {
        match &noun.words[..] {
            _ if !self.world.is_story() => {
                self.reply(Reply::NothingSpecial, &[]);
                self.suggest(
                    &noun.words.join(" "),
                    &self.names_of(game::in_sight(self.world, &self.state)),
                );
            }
            [] => self.ask_what(&command.words),
            [word] if MYSELF.contains(&&**word) => self.reply(Reply::Me, &[]),
            [word] if word == "ROOM" || word == "HERE" => self.look(),
            words if self.refuse_nouns(words) => {}
            _ => self.reply(Reply::Unimportant, &[]),
        }
    }

    fn ask_what(&mut self, words: &[String]) {
        self.context.ask_what(words);
        let said = words.join(" ").to_lowercase();
        let capital = said.chars().take(1).flat_map(char::to_uppercase).chain(said.chars().skip(1));
        self.reply(Reply::What, &[&brief(&capital.collect::<String>())]);
    }

    /// Says so if a word is unknown, or names what is out of sight. Returns whether it did.
    fn refuse_nouns(&mut self, words: &[String]) -> bool {
        let (world, in_sight) = (self.world, game::in_sight(self.world, &self.state));
        let words = if words.len() > 1 && matches!(&*words[0], "ALL" | "BOTH") {
            &words[1..]
        } else {
            words
        };
        if let Some(unknown) = words.iter().find(|word| !self.is_known(word)) {
            self.context.unknown = Some(unknown.clone());
            self.reply(Reply::UnknownWord, &[&brief(&unknown.to_lowercase())]);
            self.suggest(unknown, &self.names_of(in_sight));
            return true;
        }
        let scene = self.scene();
        let is_absent = |word: &String| {
            let is_plain =
                is_particle(word) || MYSELF.contains(&&**word) || direction(word).is_some();
            let is_of_a_line_here = || {
                let own = world.own_lines(self.state.room());
                own.filter_map(|line| world.syntax(line).command())
                    .any(|it| words_in(world.slice(it)).contains(word))
            };
            !is_plain && !scene.contains(&without_accents(word)) && !is_of_a_line_here()
        };
        let named = words
            .split(|word| is_particle(word))
            .filter_map(|run| world.vocabulary.object(&run.join(" ")));
        let is_out_of_sight =
            { named }.any(|it| !in_sight.contains(&it)) || words.iter().any(is_absent);
        if is_out_of_sight {
            let is_dark = game::is_dark(world, &self.state);
            self.reply(if is_dark { Reply::TooDark } else { Reply::NotHere }, &[]);
        }
        is_out_of_sight
    }

    fn is_of_a_family(&self, verb: &str) -> bool {
        let mut verbs = self.world.story.families.iter().flat_map(|family| &family.verbs);
        verbs.any(|words| words[0] == verb)
    }

    fn are_known(&self, words: &[String]) -> bool {
        words.iter().all(|word| self.is_known(word))
    }

    fn is_known(&self, word: &str) -> bool {
        let world = self.world;
        let bare = without_accents(word);
        let is_ours = is_particle(word) || MYSELF.contains(&word) || direction(word).is_some();
        let is_described =
            || world.object_ids().any(|it| words_in(&world.object_description(it)).contains(&bare));
        let is_verb = || self.offered_words().iter().any(|offered| offered == word);
        is_ours
            || world.vocabulary.knows(word)
            || self.scene().contains(&bare)
            || is_described()
            || is_verb()
    }

    pub(super) fn suggest(&mut self, typed: &str, offered: &[String]) {
        let likely = Suggester::new(offered.iter().map(String::as_str).collect()).closest(typed);
        if let Some(likely) = likely.filter(|likely| fold(likely) != fold(typed)) {
            self.reply(Reply::DidYouMean, &[likely]);
        }
    }
}
