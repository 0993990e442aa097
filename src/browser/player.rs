//! One game, for the published page and for the studio.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Edition;
use super::scene::{Preview, Scene};
use crate::diagnostic::Span;
use crate::error::Error;
use crate::map;
use crate::play::{self, Advice, Debugger, Dialogue, Game, SaveStore, Source, Tone, layout};
use crate::world::World;
use crate::world::pictures::Picture;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

type Saves = BTreeMap<String, String>;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum PlayerRequest {
    /// Starts a game, and takes the steps of the journal.
    Start {
        edition: Edition,
        journal: Vec<Step>,
        /// The author is playing.
        #[serde(default)]
        debug: bool,
    },
    Script(()),
    Step(Step),
    Map(()),
    /// What to type to get to the room that has this number on the map.
    Way(usize),
    /// Whether the game of this save is proved lost. It takes the place of the game that was started.
    Lost(String),
    /// Of the text of a save.
    Preview(String),
    /// Whether the game stands where this save does.
    Compare(String),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum PlayerAnswer {
    Start {
        turns: Vec<Turn>,
        scene: Scene,
    },
    Step {
        outcome: Outcome,
        scene: Scene,
    },
    /// The transcript. None if the author has changed the game by hand.
    Script(Option<String>),
    /// None if it is too large.
    Map(Option<String>),
    Way(Option<String>),
    Lost(bool),
    Preview(Option<Preview>),
    Compare(bool),
}

/// What is needed to repeat something that the player did.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum Step {
    Type {
        line: String,
        saves: Saves,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        advice: Option<Advice>,
    },
    Load {
        name: String,
        text: String,
    },
}

/// The page keeps the saves. It lends them for one command, and is told what became of them.
#[derive(Default)]
struct Loan {
    saves: Saves,
    read: Saves,
    written: Saves,
}

impl SaveStore for Rc<RefCell<Loan>> {
    fn read(&self, name: &str) -> Result<Option<String>, Error> {
        let loan = &mut *self.borrow_mut();
        let text = loan.saves.get(name).cloned();
        loan.read.extend(text.clone().map(|text| (name.into(), text)));
        Ok(loan.written.get(name).cloned().or(text))
    }

    fn write(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.borrow_mut().written.insert(name.into(), text.into());
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        let loan = self.borrow();
        loan.saves.keys().merge(loan.written.keys()).dedup().cloned().collect()
    }
}

self_cell::self_cell!(
    struct Session {
        owner: World,
        #[not_covariant]
        dependent: Game,
    }
);

/// Answers the requests of a page that plays.
#[derive(Default)]
pub struct Player(Option<Session>);

impl Player {
    /// From JSON to JSON.
    pub fn serve(&mut self, request: &[u8]) -> String {
        super::serve(request, |request| self.answer(request))
    }

    fn answer(&mut self, request: PlayerRequest) -> Result<PlayerAnswer, String> {
        use {PlayerAnswer as Answer, PlayerRequest as Request};
        if let Request::Start { edition, debug, .. } = &request {
            let session = Session::try_new(edition.world_with_plays(), |it| {
                Game::with_debugger(it, &edition.options(), debug.then(Debugger::default))
            });
            self.0 = Some(session.map_err(|error| error.0)?);
        }
        let session = self.0.as_mut().ok_or("no game has been started")?;
        Ok(session.with_dependent_mut(|world, game| match request {
            Request::Start { edition, journal, .. } => {
                game.help = edition.help();
                game.defer_mercy();
                let opening = Turn { passages: typeset(world, game), ..Turn::default() };
                let turns = journal.into_iter().map(|step| {
                    game.earlier_advice = match &step {
                        Step::Type { advice, .. } => Some(advice.clone().unwrap_or_default()),
                        Step::Load { .. } => None,
                    };
                    take(world, game, step).turn
                });
                let turns = std::iter::once(opening).chain(turns).collect_vec();
                game.catch_up();
                Answer::Start { turns, scene: Scene::new(world, game) }
            }
            Request::Step(step) => {
                Answer::Step { outcome: take(world, game, step), scene: Scene::new(world, game) }
            }
            Request::Script(()) => {
                Answer::Script((!game.has_meddled()).then(|| game.script.file()))
            }
            Request::Compare(text) => Answer::Compare(game.is_at(&text)),
            Request::Map(()) => Answer::Map(map::explored(world, game).into()),
            Request::Way(number) => Answer::Way(
                map::explored_room(world, game, number).and_then(|room| game.line_to_reach(room)),
            ),
            Request::Lost(save) => Answer::Lost(game.load("", &save) && game.is_proved_lost()),
            Request::Preview(text) => Answer::Preview(Preview::new(world, &text)),
        }))
    }
}

/// Something that the player did, and the answer.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Turn {
    prompt: Option<&'static str>,
    /// None for the opening, and for a save that could not be loaded.
    step: Option<Step>,
    passages: Vec<Passage>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Passage {
    tone: Tone,
    text: String,
    is_drawing: bool,
    /// The text once more, if it has emphasis or pictures.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    runs: Option<Vec<Run>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    source: Option<Origin>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Run {
    text: String,
    is_emphatic: bool,
    is_strong: bool,
    /// The picture that the text stands for, which is one of the edition's.
    picture: Option<Figure>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Figure {
    name: String,
    format: &'static str,
    width: usize,
    height: usize,
}

/// Where a passage comes from.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Origin {
    /// None for a reply of the game's own.
    row: Option<Row>,
    /// Each line that was tried first, and the need that failed.
    held_back: Vec<(Row, String)>,
}

/// Both count from 0.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Row {
    file: usize,
    line: usize,
}

impl Origin {
    fn new(world: &World, source: &Source) -> Self {
        let row = |span: Span| Row {
            file: world.sources.index_at(span.start),
            line: world.sources.file_at(span.start).position(span.start).0,
        };
        let held_back = source.held_back.iter();
        let held_back =
            held_back.map(|&(line, need)| (row(world.syntax(line).span), world.need_words(need)));
        Self { row: source.span.map(row), held_back: held_back.collect() }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Outcome {
    turn: Turn,
    written: Saves,
    has_left: bool,
    /// The transcript, if the player has just asked for it.
    script: Option<String>,
    /// What mercy would say, should a search in the background prove the game lost.
    doubt: Option<String>,
}

fn take(world: &World, game: &mut Game, step: Step) -> Outcome {
    let loan = Rc::new(RefCell::new(Loan::default()));
    game.saves = Box::new(Rc::clone(&loan));
    let prompt = game.prompt();
    let step = match step {
        Step::Type { line, saves, .. } => {
            loan.borrow_mut().saves = saves;
            game.enter(&line);
            let advice = Some(game.advice.clone()).filter(|it| *it != Advice::default());
            Some(Step::Type { line: play::echo(&line), saves: loan.borrow().read.clone(), advice })
        }
        Step::Load { name, text } => game.load(&name, &text).then_some(Step::Load { name, text }),
    };
    // One leaves a page by closing it.
    let has_left = game.prompt().is_none();
    game.reopen();
    let turn = Turn { prompt, step, passages: typeset(world, game) };
    let script = std::mem::take(&mut game.script.is_wanted).then(|| game.script.file());
    Outcome { turn, written: loan.take().written, has_left, script, doubt: game.take_doubt() }
}

/// What has been said since the last call.
fn typeset(world: &World, game: &mut Game) -> Vec<Passage> {
    let typeset = |passage: &play::Passage| {
        let lines = passage.lines();
        let is_drawing = lines.len() > 1 && lines.iter().any(|line| layout::is_drawing(line));
        let source = passage.source.as_ref().map(|source| Origin::new(world, source));
        let text = lines.join("\n");
        let run = |run: &play::runs::Run| {
            let picture = run.picture.and_then(|name| world.picture(name));
            let figure = |it: &Picture| Figure {
                name: it.path.clone(),
                format: it.format,
                width: it.size.width,
                height: it.size.height,
            };
            Run {
                text: run.text.into(),
                is_emphatic: run.is_emphatic,
                is_strong: run.is_strong,
                picture: picture.map(figure),
            }
        };
        let runs: Vec<Run> = passage.runs(&text).iter().map(run).collect();
        let is_marked =
            runs.iter().any(|it| it.is_emphatic || it.is_strong || it.picture.is_some());
        Passage { tone: passage.tone, text, is_drawing, runs: is_marked.then_some(runs), source }
    };
    let passages = game.passages();
    passages.iter().for_each(|passage| game.note_words(&passage.lines().join(" ")));
    passages.iter().map(typeset).collect()
}
