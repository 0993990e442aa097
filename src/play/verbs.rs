//! Carries out a command that is understood.

use itertools::Itertools;

use super::{Game, Mode};
use crate::game::{self, Action, Event};
use crate::text::{self, fold, printable};
use crate::world::ObjectId;
use crate::world::command::{Command, Noun, Verb};
use crate::world::replies::Reply;
use crate::world::vocabulary::{DIRECTIONS, VERBS};

const ADDED: [&str; 12] = [
    "EXAMINE", "GET", "AGAIN", "EXITS", "BACK", "GO TO", "UNDO", "RESTART", "SAVE", "RESTORE",
    "HINT", "RPSLS",
];
const ADDED_IN_STORIES: [&str; 2] = ["WAIT", "SCORE"];

impl Game<'_> {
    pub(super) fn carry_out(&mut self, command: &Command) {
        let from = self.state.room();
        self.trace_command(command);
        match (game::interpret(self.world, &self.state, command), &command.verb) {
            (Some(action), _) => {
                if let (true, Action::Fire(line)) = (self.act(action), action) {
                    self.learn(command, line, from);
                }
            }
            (None, Some(verb)) => self.verb(command, verb),
            (None, None) => self.refuse(command),
        }
    }

    /// The verbs that are no action of the rules.
    pub(super) fn verb(&mut self, command: &Command, verb: &Verb) {
        match verb {
            Verb::Take(noun) | Verb::Drop(noun) => self.refuse_to_handle(command, verb, noun),
            Verb::LookAt(noun) if self.seen_object(noun).is_none() => self.look(),
            Verb::Examine(noun) | Verb::LookAt(noun) => match self.seen_object(noun) {
                Some(object) => self.examine(object),
                None => self.refuse_to_examine(command, noun),
            },
            Verb::Look => self.look(),
            Verb::Inventory => {
                self.tell(vec![Event::Listed(game::inventory(self.world, &self.state))])
            }
            &Verb::Put(thing, holder) => _ = self.act(Action::Put(thing, holder)),
            Verb::Wait => _ = self.act(Action::Wait),
            Verb::Score if self.score().is_none() => self.reply(Reply::NoScore, &[]),
            Verb::Score => self.say_score(Reply::Score),
            Verb::Again => self.reply(Reply::NothingToRepeat, &[]),
            Verb::Exits => self.exits(),
            Verb::Back => self.back(),
            Verb::GoTo(room) => self.go_to(room),
            Verb::Undo => self.undo(),
            Verb::Restart => self.restart(),
            Verb::Save(name) => self.save(name),
            Verb::Restore(name) => self.restore(name),
            Verb::Hint => self.hint(),
            Verb::Help => self.show_help(),
            Verb::Rpsls(throw) => self.rpsls(throw),
            Verb::Quit => {
                self.mode = Mode::AskingToQuit;
                if self.world.story.replies.is_replaced(Reply::Quit) {
                    self.reply(Reply::Quit, &[]);
                }
            }
        }
    }

    fn seen_object(&self, noun: &Noun) -> Option<ObjectId> {
        noun.object.filter(|object| game::in_sight(self.world, &self.state).contains(object))
    }

    fn show_help(&mut self) {
        let own = self.help.as_deref().map(|help| text::lines(help.trim_end()));
        for (_, line) in own.into_iter().flatten() {
            self.page.keep_line(line);
        }
        self.reply(Reply::Help, &[]);
        if self.world.is_story() && !self.world.story.replies.is_replaced(Reply::Help) {
            self.page.note("WAIT (Z) lets a turn pass, and SCORE tells the score.");
            self.page
                .note("WAIT 5 lets five pass. REWIND leaves a lost game for its last good moment.");
            self.page.note("TOPICS lists what you could ask somebody about.");
            self.page.note("After MERCY ON, you are told when a move has lost the game.");
            self.page.note(
                "ABOUT and VERSION tell of the story, and VERBOSE describes rooms each time.",
            );
            self.page
                .note("SCRIPT keeps a transcript. A line that starts with * is a comment in it.");
        }
    }

    /// The first words that may be shown to the player. The author's own stay hidden until used.
    pub(super) fn offered_words(&self) -> Vec<String> {
        let in_stories = ADDED_IN_STORIES.into_iter().filter(|_| self.world.is_story());
        let ours =
            DIRECTIONS.iter().map(|&(long, _)| long).chain(VERBS).chain(ADDED).chain(in_stories);
        let used = self.memory.words.iter().map(|word| printable(word));
        ours.map(String::from).chain(used).unique().collect()
    }

    /// Scenery is left out, since it may be a secret.
    pub(super) fn names_of(&self, objects: Vec<ObjectId>) -> Vec<String> {
        let listed = objects.into_iter().filter(|&object| !self.world[object].is_scenery);
        listed.map(|object| printable(&fold(&self.label(object)))).collect()
    }
}
