//! What is said when a command does nothing.

use super::Game;
use super::parser::words::{MYSELF, THIS_PLACE};
use super::parser::{Diagnosis, Question};
use crate::game::{self, Action, Refusal};
use crate::text::{brief, capitalized, fold};
use crate::world::command::{Command, Noun, Verb};
use crate::world::replies::Reply;
use crate::world::suggest::Suggester;
use crate::world::{Kind, ObjectId, Place};

impl Game<'_> {
    pub(super) fn refuse_with(&mut self, reply: Reply, values: &[&str]) {
        self.has_failed = true;
        self.reply(reply, values);
    }

    pub(super) fn refuse_about(&mut self, reply: Reply, thing: Option<ObjectId>) {
        self.refuse_with(reply, &[&thing.map(|it| self.definite(it)).unwrap_or_default()]);
    }

    /// The rules have refused the action.
    pub(super) fn explain(&mut self, action: Option<Action>, refusal: Refusal) {
        let (reply, thing) = match (refusal, action) {
            (Refusal::NotHeld, Some(Action::Put(thing, holder)))
                if self.state.place(thing) == Place::Inside(holder) =>
            {
                (Reply::AlreadyThat, None)
            }
            (Refusal::Fixed, Some(Action::Take(it))) if self.world[it].is(Kind::Person) => {
                (Reply::Unwelcome, Some(it))
            }
            // The description speaks of honey, though there is none to be had.
            (Refusal::NotHere, Some(Action::Take(it))) if self.is_only_mentioned(it) => {
                (Reply::Fixed, None)
            }
            (Refusal::NotHere, _) => (Reply::NotHere, None),
            (Refusal::NotHeld, _) => (Reply::NotHeld, None),
            // To hold it is all that was wanted.
            (Refusal::AlreadyHeld, _) => return self.reply(Reply::AlreadyHeld, &[]),
            (Refusal::TooDark, _) => (Reply::TooDark, None),
            (Refusal::Fixed, _) => (Reply::Fixed, None),
            (Refusal::HandsFull, _) => (Reply::HandsFull, None),
            (Refusal::Closed(holder), _) => (Reply::Closed, Some(holder)),
            (Refusal::DoesNotFit, _) => (Reply::Put, None),
            (Refusal::BrokenLine, _) => (Reply::BrokenWay, None),
            (Refusal::EndlessForcedMoves, _) => (Reply::Endless, None),
            (Refusal::TooManyForcedMoves, _) => (Reply::TooManyMoves, None),
        };
        self.refuse_about(reply, thing);
    }

    fn is_only_mentioned(&self, object: ObjectId) -> bool {
        let scene = self.scene();
        self.world.is_story() && scene.name_words(object).iter().all(|word| scene.shows(word))
    }

    /// No line and no verb of ours took the command.
    pub(super) fn refuse(&mut self, command: &Command) {
        if self.world.is_story() {
            return self.say_why(&command.words, self.scene().diagnose(&command.words));
        }
        self.refuse_with(Reply::NoWay, &[]);
        if !self.world.vocabulary.knows(&command.words[0]) {
            self.suggest(&command.words[0], &self.offered_words());
        }
    }

    fn say_why(&mut self, words: &[String], diagnosis: Diagnosis) {
        let (unknown, likely) = match diagnosis {
            Diagnosis::LacksNoun => return self.ask(Question::What(words.into())),
            Diagnosis::Reply(reply, thing) => return self.refuse_about(reply, thing),
            Diagnosis::ReplyOfExtra(reply, name, true) => {
                return self.refuse_with(reply, &[&brief(&capitalized(&name))]);
            }
            Diagnosis::ReplyOfExtra(reply, noun, false) => {
                return self.refuse_with(reply, &[&self.worded(Reply::The, &[&brief(&noun)])]);
            }
            Diagnosis::LacksPerson => {
                self.context.question = Some(Question::What([words, &["TO".into()]].concat()));
                return self.reply(Reply::ToWhom, &[]);
            }
            Diagnosis::UnknownVerb => {
                let families =
                    self.world.story.families.iter().map(|family| family.verbs[0].join(" "));
                (words[0].clone(), self.offered_words().into_iter().chain(families).collect())
            }
            Diagnosis::UnknownNoun(word) => {
                (word, self.names_of(game::in_sight(self.world, &self.state)))
            }
        };
        self.refuse_with(Reply::UnknownWord, &[&brief(&unknown.to_lowercase())]);
        self.suggest(&unknown, &likely);
        self.context.unknown = Some(unknown);
    }

    /// Says so if a word is unknown, or names what is out of sight; and otherwise gives the `reply`.
    fn refuse_nouns(&mut self, words: &[String], reply: Reply) {
        match self.scene().fault_in_nouns(words) {
            Some(fault) => self.say_why(words, fault),
            None => self.refuse_with(reply, &[]),
        }
    }

    pub(super) fn refuse_to_handle(&mut self, command: &Command, verb: &Verb, noun: &Noun) {
        let takes = matches!(verb, Verb::Take(_));
        if noun.words.is_empty() {
            return self.ask(Question::What(vec![if takes { "TAKE" } else { "DROP" }.into()]));
        }
        if self.world.is_story() {
            let sketch = self.scene().sketch(&command.words);
            let names_a_place = sketch.things.iter().any(|it| it.relation.is_some());
            return match takes {
                // `TAKE OFF HAT` is no TAKE.
                true if !sketch.is("TAKE") => self.refuse(command),
                true => self.refuse_nouns(
                    &noun.words,
                    if names_a_place { Reply::NotInThere } else { Reply::Fixed },
                ),
                false if names_a_place => self.refuse_nouns(&noun.words, Reply::Put),
                false if noun.words.iter().all(|it| self.scene().is_known(it)) => {
                    self.refuse_with(Reply::NotHeld, &[])
                }
                false => self.refuse_nouns(&noun.words, Reply::NotHeld),
            };
        }
        self.refuse_with(if takes { Reply::NotHere } else { Reply::NotHeld }, &[]);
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
            [] => self.ask(Question::What(command.words.clone())),
            [word] if MYSELF.has(word) => self.reply(Reply::Me, &[]),
            [word] if THIS_PLACE.has(word) => self.look(),
            words => match self.scene().fault_in_nouns(words) {
                Some(fault) => self.say_why(words, fault),
                None => self.reply(Reply::Unimportant, &[]),
            },
        }
    }

    pub(super) fn suggest(&mut self, typed: &str, offered: &[String]) {
        let likely = Suggester::new(offered.iter().map(String::as_str).collect()).closest(typed);
        if let Some(likely) = likely.filter(|likely| fold(likely) != fold(typed)) {
            self.reply(Reply::DidYouMean, &[likely]);
        }
    }
}
