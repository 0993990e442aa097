//! What the studio asks, and the answers.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::downloads::{self, Download};
use super::draft::{Completion, Cursor, Description, Draft, Edit, Finding, Marks, Place};
use super::edition::File;
use super::refiling::{Refiling, refiled};
use super::uploads::{self, Opened, Sample, Upload};
use super::{Edition, publish, release, to_json};
use crate::check::{self, Depth, Options, Report, TrapSearch, Traps, Verdict};
use crate::diagnostic::Diagnostic;
use crate::map::{self, Notation};
use crate::text;
use crate::transcript;

const MOST_ENDINGS: usize = 500;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum StudioRequest {
    Samples(()),
    Open {
        uploads: Vec<Upload>,
        current: Edition,
    },
    Download(Edition),
    Uncover(Edition),
    Refile {
        edition: Edition,
        change: Refiling,
    },
    /// The requests below are about the edition that was last read.
    Read(Edition),
    Marks(()),
    Complete(Cursor),
    Describe(Cursor),
    Hover(Cursor),
    Rename {
        cursor: Cursor,
        name: String,
    },
    Format(()),
    Prove(()),
    Draw(()),
    Solve(()),
    Test(()),
    Release {
        player: String,
    },
    Publish {
        player: String,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum StudioAnswer {
    Samples(Vec<Sample>),
    Open(Opened),
    Download(Vec<Download>),
    Uncover(Edition),
    Refile(Edition),
    /// Its title.
    Read(String),
    Marks(Marks),
    Complete(Option<Completion>),
    Describe(Option<Description>),
    Hover(Option<Description>),
    Rename(Vec<Edit>),
    Format(Vec<Edit>),
    Prove(Proof),
    Draw(Drawing),
    Solve(Vec<String>),
    Test(Vec<Retest>),
    Release(Vec<Download>),
    Publish(String),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) struct Proof {
    verdict: Verdict,
    /// Apart from those that are allowed.
    traps: Option<Traps>,
    is_safe: bool,
    depth: Option<Depth>,
    /// In the words of `advc check`, if some player is proved safe or a hunt was thorough.
    conclusion: Option<String>,
    /// The id and the name of each room that ends the game.
    endings: Vec<(String, Option<String>)>,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Drawing {
    svg: String,
    /// Where the text of each room stands, by the id that the picture gives it.
    rooms: Vec<(String, Place)>,
}

/// How a transcript fares now.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Retest {
    name: String,
    /// None if it passes.
    difference: Option<String>,
    /// What it would be if the new answers were accepted. None if that would lose commands.
    now: Option<String>,
    commands: Vec<String>,
}

/// Answers the requests of the studio's editor and prover.
#[derive(Default)]
pub struct Studio {
    draft: Option<Draft>,
    /// Kept for the map.
    proof: Option<check::Proof>,
}

impl Studio {
    /// From JSON to JSON.
    /// While a proof runs, `so_far` is given the findings in JSON whenever there is a new trap.
    pub fn serve(&mut self, request: &[u8], so_far: &dyn Fn(&str)) -> String {
        super::serve(request, |request| self.answer(request, so_far))
    }

    fn answer(
        &mut self,
        request: StudioRequest,
        so_far: &dyn Fn(&str),
    ) -> Result<StudioAnswer, String> {
        use {StudioAnswer as Answer, StudioRequest as Request};
        let draft = self.draft.as_mut().ok_or("no world has been read");
        Ok(match request {
            Request::Samples(()) => Answer::Samples(uploads::samples()),
            Request::Open { uploads, current } => Answer::Open(uploads::open(uploads, current)?),
            Request::Download(edition) => Answer::Download(downloads::files(&edition)),
            Request::Uncover(edition) => Answer::Uncover(super::covers::uncovered(edition)),
            Request::Refile { edition, change } => Answer::Refile(refiled(edition, change)?),
            Request::Read(edition) => {
                self.proof = None;
                Answer::Read(self.draft.insert(Draft::new(edition)).world.title())
            }
            Request::Marks(()) => Answer::Marks(draft?.marks()),
            Request::Complete(cursor) => Answer::Complete(draft?.complete(cursor)),
            Request::Describe(cursor) => Answer::Describe(draft?.describe(cursor)),
            Request::Hover(cursor) => Answer::Hover(draft?.hover(cursor)),
            Request::Rename { cursor, name } => {
                Answer::Rename(draft?.rename(cursor, text::trim(&name))?)
            }
            Request::Format(()) => Answer::Format(draft?.format()?),
            Request::Prove(()) => {
                let draft = draft?.with_plays();
                let show = |found: Vec<Diagnostic>| so_far(&to_json(&draft.findings(&found)));
                let options = draft.edition.options();
                let report = check::check_until(&draft.world, &options, &Default::default(), &show);
                let report = report.map_err(|it| it.0)?;
                let answer = Answer::Prove(proved(draft, &report));
                self.proof = Some(report.proof);
                answer
            }
            Request::Draw(()) => Answer::Draw(draw(draft?, self.proof.take())?),
            Request::Solve(()) => {
                let draft = draft?.with_plays();
                let options = draft.edition.options();
                let quickly = Options { budget: options.budget / 20, ..options };
                Answer::Solve(check::solve(&draft.world, &quickly).map_err(|it| it.0)?.commands)
            }
            Request::Publish { player } => {
                let draft = draft?.with_plays();
                let edition = draft.edition.clone().for_players(&fit_to_publish(draft)?);
                Answer::Publish(publish(&player, &edition))
            }
            Request::Release { player } => {
                let draft = draft?.with_plays();
                Answer::Release(release(&player, draft.edition.clone(), &fit_to_publish(draft)?))
            }
            Request::Test(()) => Answer::Test(retested(draft?.with_plays())),
        })
    }
}

fn proved(draft: &Draft, report: &Report) -> Proof {
    let (world, proof) = (&draft.world, &report.proof);
    let endings = proof.endings(world).filter_map(|line| world[line].room()).dedup();
    let endings =
        endings.map(|room| (world.room_id(room).into(), world.room_name(room).map(Into::into)));
    let is_reassuring = |search: &TrapSearch| {
        let is_thorough = (search.other_traps, search.depth) == (Traps::Undecided, Depth::Thorough);
        (search.careful_traps == Traps::None || is_thorough) && !world.has_errors()
    };
    Proof {
        verdict: report.verdict(),
        traps: report.search.as_ref().map(|it| it.other_traps),
        is_safe: report.is_safe(),
        depth: report.search.as_ref().map(|it| it.depth),
        conclusion: report
            .search
            .as_ref()
            .filter(|it| is_reassuring(it))
            .map(|_| report.conclusion()),
        endings: endings.take(MOST_ENDINGS).collect(),
        findings: draft.findings(&report.diagnostics),
    }
}

fn draw(draft: &Draft, proof: Option<check::Proof>) -> Result<Drawing, String> {
    let world = &draft.world;
    let proof = proof.filter(|_| world.start.is_some()).ok_or("There are no rooms yet.")?;
    let goal = draft.edition.options().goal_in(world).map_err(|it| it.0)?;
    let svg = map::draw(world, goal.as_ref(), Notation::NumberedSvg, Some(|| proof))
        .map_err(|it| it.0)?;
    let rooms = world
        .places()
        .map(|it| (text::brief(world.room_id(it)), draft.place(world.room_syntax(it).id)));
    Ok(Drawing { svg, rooms: rooms.collect() })
}

fn retested(draft: &Draft) -> Vec<Retest> {
    let help = draft.edition.help();
    let retest = |file: &File| {
        let name = file.name.clone();
        match transcript::retest(&draft.world, &file.text, help.as_deref()) {
            Ok(it) => Retest {
                name,
                difference: it.diff(&file.text),
                now: (it.unplayed == 0).then(|| it.file()),
                commands: it.commands,
            },
            Err(why) => Retest { name, difference: Some(why.0), now: None, commands: Vec::new() },
        }
    };
    draft.edition.transcripts.iter().map(retest).collect()
}

fn fit_to_publish(draft: &Draft) -> Result<Report<'_>, String> {
    let report = check::check(&draft.world, &draft.edition.options()).map_err(|it| it.0)?;
    match report.diagnostics.iter().find(|found| found.is_error()) {
        Some(error) => Err(format!("A world with errors cannot be published: {}.", error.message)),
        None => Ok(report),
    }
}
