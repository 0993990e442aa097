//! One game, for the published page and for the studio.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Answer, Edition};
use crate::error::Error;
use crate::game;
use crate::map;
use crate::play::{self, Dialogue, Game, Passage, SaveStore, layout};
use crate::text::{brief, fold, printable};
use crate::world::World;

type Saves = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    /// Starts a game, and takes the steps of the journal.
    Start {
        edition: Edition,
        journal: Vec<Step>,
    },
    Step(Step),
    Map(()),
}

/// What is needed to repeat something that the player did.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Type { line: String, saves: Saves },
    Load { name: String, text: String },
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
    struct Sitting {
        owner: World,
        #[not_covariant]
        dependent: Game,
    }
);

/// Answers the requests of a page that plays.
#[derive(Default)]
pub struct Player(Option<Sitting>);

impl Player {
    /// From JSON to JSON.
    pub fn serve(&mut self, request: &[u8]) -> String {
        super::serve(request, |request| self.answer(request))
    }

    fn answer(&mut self, request: Request) -> Answer {
        if let Request::Start { edition, .. } = &request {
            let sitting = Sitting::try_new(edition.world_with_plays(), |it| {
                Game::new(it, &edition.options())
            });
            self.0 = Some(sitting.map_err(|error| error.0)?);
        }
        let sitting = self.0.as_mut().ok_or("no game has been started")?;
        Ok(sitting.with_dependent_mut(|world, game| match request {
            Request::Start { edition, journal } => {
                (game.help, game.is_catching_up) = (edition.help(), true);
                let opening = Turn { passages: typeset(game), ..Turn::default() };
                let turns = journal.into_iter().map(|step| take(game, step).turn);
                let turns = std::iter::once(opening).chain(turns).collect_vec();
                game.is_catching_up = false;
                json!({ "turns": turns, "scene": scene(world, game) })
            }
            Request::Step(step) => {
                json!({ "outcome": take(game, step), "scene": scene(world, game) })
            }
            Request::Map(()) => map::explored(world, game).into(),
        }))
    }
}

/// Something that the player did, and the answer.
#[derive(Default, Serialize)]
struct Turn {
    prompt: Option<&'static str>,
    /// None for the opening, and for a save that could not be loaded.
    step: Option<Step>,
    passages: Vec<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    turn: Turn,
    written: Saves,
    has_left: bool,
}

fn take(game: &mut Game, step: Step) -> Outcome {
    let loan = Rc::new(RefCell::new(Loan::default()));
    game.saves = Box::new(Rc::clone(&loan));
    let prompt = game.prompt();
    let step = match step {
        Step::Type { line, saves } => {
            loan.borrow_mut().saves = saves;
            game.enter(&line);
            Some(Step::Type { line: play::echo(&line), saves: loan.borrow().read.clone() })
        }
        Step::Load { name, text } => game.load(&name, &text).then_some(Step::Load { name, text }),
    };
    // One leaves a page by closing it.
    let has_left = game.prompt().is_none();
    game.reopen();
    Outcome {
        turn: Turn { prompt, step, passages: typeset(game) },
        written: loan.take().written,
        has_left,
    }
}

/// What has been said since the last call.
fn typeset(game: &mut Game) -> Vec<Value> {
    let typeset = |passage: &Passage| {
        let lines = passage.lines();
        let is_drawing = lines.len() > 1 && lines.iter().any(|line| layout::is_drawing(line));
        json!({ "tone": passage.tone, "text": lines.join("\n"), "isDrawing": is_drawing })
    };
    let passages = game.passages();
    passages.iter().for_each(|passage| game.note_words(&passage.lines().join(" ")));
    passages.iter().map(typeset).collect()
}

/// All that the page shows around the text.
fn scene(world: &World, game: &mut Game) -> Value {
    let is_roaming = game.prompt() == Some(play::COMMAND_PROMPT) && game.ending().is_none();
    let exits = if is_roaming { game.visible_exits() } else { Vec::new() };
    let exits = exits.into_iter().map(|exit| exit.0).collect_vec();
    let taps = if is_roaming { game.taps(&exits) } else { Default::default() };
    let in_sight = game::in_sight(world, game.state()).into_iter();
    let things = in_sight.filter(|&it| is_roaming && !world[it].is_scenery).map(|object| {
        let name = printable(&fold(world.object_name(object)));
        json!({ "name": name, "isHeld": game.state().holds(object) })
    });
    json!({
        "title": world.title(),
        "opening": world.start.map(|room| world.description(room)),
        "room": world.room_name(game.state().room()).map(printable),
        "roomId": brief(world.room_id(game.state().room())),
        "score": game.score(),
        "question": game.prompt().filter(|&prompt| prompt != play::COMMAND_PROMPT),
        "hasEnded": game.ending().is_some(),
        "exits": exits.iter().map(|exit| printable(exit)).collect_vec(),
        "taps": taps,
        "things": things.collect_vec(),
        "words": game.offered(),
        "save": game.saved(),
    })
}
