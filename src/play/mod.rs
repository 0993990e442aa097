//! One game in progress: takes typed lines, and answers in text. It knows no terminal and no file.

mod advice;
mod asides;
mod commands;
mod debug;
mod experience;
mod hints;
mod history;
mod implied;
pub(crate) mod layout;
mod mercy;
mod narration;
mod parser;
mod refusals;
mod round;
pub(crate) mod runs;
mod saves;
mod script;
mod sources;
mod taps;
mod things;
mod travel;
mod variety;
mod verbs;
mod waiting;

use std::cell::OnceCell;
use std::collections::BTreeMap;

pub(crate) use advice::Advice;
pub(crate) use asides::comment_in;
pub(crate) use debug::{Debugger, Inspection, debug_verb};
use history::Step;
pub(crate) use narration::{Page, Passage, Tone};
pub(crate) use round::{Match, Rounds};
pub(crate) use saves::SaveStore;
pub(crate) use sources::Source;
pub(crate) use taps::Taps;
pub(crate) use variety::varied;

use crate::check::Options;
use crate::error::Error;
use crate::game::rpsls::Opponent;
use crate::game::save::{Memory, Routes};
use crate::game::{self, Action, Change, Event, Refusal, State, Turn};
use crate::text;
use crate::world::command::{self, Spellings};
use crate::world::replies::Reply;
use crate::world::{Ending, RoomId, World};

pub(crate) const COMMAND_PROMPT: &str = "> ";
const QUIT_PROMPT: &str = "Are you sure you want to quit (yes/no)? ";

/// Every prompt that a transcript can hold.
pub(crate) const PROMPTS: [&str; 4] =
    [COMMAND_PROMPT, QUIT_PROMPT, round::CHOICE_PROMPT, round::AGAIN_PROMPT];

/// A typed line as a transcript shows it. One past the limit stays past it.
pub(crate) fn echo(line: &str) -> String {
    text::clip(line.trim_start_matches('\u{feff}'), command::LIMIT)
}

/// Anything that asks for lines and answers them.
pub(crate) trait Dialogue {
    /// None once it is over.
    fn prompt(&self) -> Option<&'static str>;
    fn answer(&mut self, line: &str);
    /// What has been said since the last call.
    fn passages(&mut self) -> Vec<Passage>;
    /// The words that tab completion may offer.
    fn offered(&self) -> Vec<String>;
}

enum Mode {
    Commands,
    AskingToQuit,
    Rounds(Rounds),
    Over,
}

/// A game in progress.
///
/// Show what [`read`](Self::read) returns, and pass each line that the player types to
/// [`enter`](Self::enter), for as long as there is a [`prompt`](Self::prompt). `SAVE` keeps
/// games in memory.
pub struct Game<'w> {
    world: &'w World,
    state: State,
    opponent: Opponent,
    memory: Memory,
    options: Options,
    mode: Mode,
    page: Page,
    history: Vec<Step>,
    /// What undoes the command that is being carried out.
    undo: Vec<Change>,
    /// The actions that lead from a new game to this moment, and those that led to each save.
    trail: Vec<Action>,
    saved_trails: BTreeMap<String, Vec<Action>>,
    /// The trail that it has left, if it is a RESTART or a RESTORE.
    left_trail: Option<Vec<Action>>,
    /// The room where the player stood before this one.
    came_from: Option<RoomId>,
    /// The room that was last shown.
    described: Option<RoomId>,
    last_command: Option<String>,
    context: parser::Context,
    /// The command that HINT just named.
    hinted: Option<String>,
    lexicon: parser::Lexicon<'w>,
    /// The command that is being carried out has been refused.
    has_failed: bool,
    /// "Taken." and "Time passes." go without saying.
    is_terse: bool,
    /// A line has spoken that the player had not heard before.
    is_news: bool,
    experience: experience::Experience,
    /// For the taps of a page.
    repertoire: OnceCell<taps::Repertoire>,
    /// The UNDOs that lead to the latest moment from which a win is known, once that has been searched for.
    way_back: Option<usize>,
    showings: variety::Showings,
    mercy: mercy::Mercy,
    is_verbose: bool,
    pub(crate) script: script::Script,
    /// Only for an author.
    pub(crate) debugger: Option<Debugger>,
    spellings: Spellings<'w>,
    adviser: hints::Adviser<'w>,
    pub(crate) saves: Box<dyn SaveStore>,
    /// What the last line was told.
    pub(crate) advice: Advice,
    /// While lines are typed again: what the next was told before, which is not searched for anew.
    pub(crate) earlier_advice: Option<Advice>,
    /// The world's own `help.txt`.
    pub(crate) help: Option<String>,
    /// What happened since the last line was entered.
    pub(crate) events: Vec<Event>,
}

impl<'w> Game<'w> {
    /// Starts a game. In a world with errors, a broken line is a refused move.
    ///
    /// Fails if the world has no room, if its opening moves never end, or if the goal is no room.
    pub fn new(world: &'w World, options: &Options) -> Result<Self, Error> {
        Self::with_debugger(world, options, None)
    }

    pub(crate) fn with_debugger(
        world: &'w World,
        options: &Options,
        debugger: Option<Debugger>,
    ) -> Result<Self, Error> {
        let (state, opening) = Self::opening(world)?;
        let mut game = Self {
            world,
            state,
            opponent: Opponent::new(options.seed),
            memory: Memory::default(),
            options: options.clone(),
            mode: Mode::Commands,
            page: Page::of(world),
            history: Vec::new(),
            undo: Vec::new(),
            trail: Vec::new(),
            saved_trails: BTreeMap::new(),
            left_trail: None,
            came_from: None,
            described: None,
            last_command: None,
            context: parser::Context::default(),
            hinted: None,
            lexicon: parser::Lexicon::new(world),
            has_failed: false,
            is_terse: false,
            is_news: false,
            experience: Default::default(),
            way_back: None,
            repertoire: OnceCell::new(),
            showings: Default::default(),
            mercy: Default::default(),
            is_verbose: false,
            script: script::Script::new(options),
            debugger,
            spellings: Spellings::new(world),
            adviser: hints::Adviser::new(world, options.goal_in(world)?, options.budget),
            saves: Box::new(BTreeMap::new()),
            advice: Advice::default(),
            earlier_advice: None,
            help: None,
            events: Vec::new(),
        };
        game.mercy.is_on = world.story.mercy;
        game.introduce();
        game.tell(opening.events);
        game.remember_sources();
        Ok(game)
    }

    pub(crate) fn opening(world: &World) -> Result<(State, Turn), Error> {
        let start = world.start.ok_or_else(|| Error("this world has no room".into()))?;
        let mut state = State::new(world, start);
        let turn = game::begin(world, &mut state).map_err(|refusal| {
            let why = match refusal {
                Refusal::BrokenLine => "lead to no room",
                Refusal::TooManyForcedMoves => "pass the limit of a million",
                _ => "never end",
            };
            Error(format!("the game cannot start: its first FORCED moves {why}"))
        })?;
        Ok((state, turn))
    }

    /// The text that the game has produced since the last call.
    pub fn read(&mut self) -> String {
        self.take_passages().into_iter().map(|passage| passage.plain() + "\n").collect()
    }

    /// What to show before the player types. None once the player has left.
    pub fn prompt(&self) -> Option<&'static str> {
        match &self.mode {
            Mode::Commands => Some(COMMAND_PROMPT),
            Mode::AskingToQuit if self.world.story.replies.is_replaced(Reply::Quit) => {
                Some(COMMAND_PROMPT)
            }
            Mode::AskingToQuit => Some(QUIT_PROMPT),
            Mode::Rounds(rounds) => rounds.prompt(),
            Mode::Over => None,
        }
    }

    /// Answers the prompt.
    pub fn enter(&mut self, line: &str) {
        self.events.clear();
        (self.hinted, self.page.source, self.advice) = (None, None, Advice::default());
        if line.len() <= command::LIMIT && self.debug(line) {
            return;
        }
        self.note_typed(line);
        self.answer_prompt(line);
        self.remember_sources();
    }

    fn answer_prompt(&mut self, line: &str) {
        if line.len() > command::LIMIT {
            return self.reply(Reply::TooLong, &[]);
        }
        if self.prompt().is_some() && self.note_comment(line) {
            return;
        }
        match self.mode {
            Mode::Commands if self.is_restart_afresh(line) => self.restart_afresh(line),
            Mode::Commands => self.commands(line),
            Mode::AskingToQuit => {
                let answer = text::fold(text::trim(line));
                let is_yes = matches!(&*answer, "Y" | "YES")
                    || self.world.vocabulary.meaning(&answer) == Some("YES");
                self.mode = if is_yes { Mode::Over } else { Mode::Commands };
            }
            Mode::Rounds(_) if self.leaves_the_match(line) => self.mode = Mode::Commands,
            Mode::Rounds(_) => self.as_one_step("RPSLS", |game| game.answer_round(line)),
            Mode::Over => {}
        }
    }

    /// How the game ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.state.ending()
    }

    /// Lets a player who has left come back.
    pub(crate) fn reopen(&mut self) {
        if matches!(self.mode, Mode::Over) {
            self.mode = Mode::Commands;
        }
    }

    /// From each room, where each command has led the player.
    pub(crate) fn routes(&self) -> &Routes {
        &self.memory.routes
    }

    pub(crate) fn trail(&self) -> &[Action] {
        &self.trail
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    /// Applies the rules, and tells what happened. Returns whether the action was carried out.
    fn act(&mut self, action: Action) -> bool {
        let (before, traced) =
            (self.state.room(), self.debugger.is_some().then(|| self.state.clone()));
        match game::apply(self.world, &mut self.state, action) {
            Ok(turn) => {
                self.undo.extend(turn.undo);
                self.trail.push(action);
                self.note_for_hints(action);
                self.came_from =
                    Some(before).filter(|&it| it != self.state.room()).or(self.came_from);
                traced.into_iter().for_each(|state| self.trace_turn(state, &turn.events));
                self.tell(turn.events);
                true
            }
            Err(refusal) => {
                self.explain(Some(action), refusal);
                false
            }
        }
    }
}

impl Dialogue for Game<'_> {
    fn prompt(&self) -> Option<&'static str> {
        Game::prompt(self)
    }

    fn answer(&mut self, line: &str) {
        self.enter(line);
    }

    fn passages(&mut self) -> Vec<Passage> {
        self.take_passages()
    }

    fn offered(&self) -> Vec<String> {
        match &self.mode {
            Mode::Commands => {
                [self.offered_words(), self.names_of(game::in_sight(self.world, &self.state))]
                    .concat()
            }
            Mode::Rounds(rounds) => rounds.offered(),
            Mode::AskingToQuit | Mode::Over => vec!["yes".into(), "no".into()],
        }
    }
}
