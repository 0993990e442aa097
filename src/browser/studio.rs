//! What the studio asks about the world in its editor. Positions count UTF-16 units in one file.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::uploads::{self, Upload};
use super::{Answer, Edition, publish};
use crate::check::{self, Options, Report, Traps};
use crate::diagnostic::{Diagnostic, Span};
use crate::editor::highlight::highlight;
use crate::editor::{completion, fixes, names, rename};
use crate::format;
use crate::map::{self, Notation};
use crate::text;
use crate::world::{Name, World};

/// More than this help nobody.
const MOST_FINDINGS: usize = 500;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Samples(()),
    Open(Vec<Upload>),
    /// The requests below are about the edition that was last read.
    Read(Edition),
    Marks(()),
    Complete(Cursor),
    Describe(Cursor),
    Rename {
        cursor: Cursor,
        name: String,
    },
    Format(()),
    Prove {
        drops: bool,
    },
    Draw(()),
    Solve(()),
    Publish {
        player: String,
    },
}

#[derive(Clone, Copy, Deserialize)]
struct Cursor {
    file: usize,
    at: u32,
}

/// Answers the requests of the studio's editor and prover.
#[derive(Default)]
pub struct Studio(Option<Draft>);

struct Draft {
    edition: Edition,
    world: World,
    /// For each file, the UTF-16 units before each of its bytes, and before its end.
    units: Vec<Vec<u32>>,
    /// Kept for the map.
    proof: Option<check::Proof>,
}

impl Studio {
    /// From JSON to JSON.
    /// While a proof runs, `so_far` is given the findings in JSON whenever there is a new trap.
    pub fn serve(&mut self, request: &[u8], so_far: &dyn Fn(&str)) -> String {
        super::serve(request, |request| match request {
            Request::Samples(()) => Ok(json!(uploads::samples())),
            Request::Open(files) => uploads::open(files),
            Request::Read(edition) => Ok(self.0.insert(Draft::new(edition)).world.title().into()),
            other => self.0.as_mut().ok_or("no world has been read")?.answer(other, so_far),
        })
    }
}

fn units_before(text: &str) -> Vec<u32> {
    let (mut units, mut total) = (Vec::with_capacity(text.len() + 1), 0);
    for c in text.chars() {
        units.extend(std::iter::repeat_n(total, c.len_utf8()));
        total += c.len_utf16() as u32;
    }
    units.push(total);
    units
}

impl Draft {
    fn new(edition: Edition) -> Self {
        let world = edition.world();
        let units = world.sources.files.iter().map(|file| units_before(&file.text)).collect();
        Self { edition, world, units, proof: None }
    }

    fn answer(&mut self, request: Request, so_far: &dyn Fn(&str)) -> Answer {
        // Marks and completion come with every keystroke, and have no use for transcripts.
        if matches!(request, Request::Prove { .. } | Request::Solve(()) | Request::Publish { .. }) {
            self.world = self.edition.world_with_plays();
        }
        let (world, options) = (&self.world, self.edition.options());
        Ok(match request {
            Request::Marks(()) => self.marks(),
            Request::Complete(cursor) => json!(self.complete(cursor)),
            Request::Describe(cursor) => json!(self.name_at(cursor).map(|(name, span)| {
                let (text, declaration) = (names::describe(world, name), world.declaration(name));
                json!({ "place": self.place(span), "text": text, "declaration": self.place(declaration) })
            })),
            Request::Rename { cursor, name: new } => {
                let (name, _) = self.name_at(cursor).ok_or("there is no name here")?;
                let uses = rename::rename(world, name, text::trim(&new))?;
                uses.into_iter().map(|span| self.edit(span, text::trim(&new))).collect()
            }
            Request::Format(()) => self.format()?,
            Request::Prove { drops } => {
                let show = |found: Vec<Diagnostic>| so_far(&json!(self.findings(&found)).to_string());
                let report = check::check_until(world, &Options { drops, ..options }, &Default::default(), &show);
                let report = report.map_err(|it| it.0)?;
                let answer = self.proved(&report);
                self.proof = Some(report.proof);
                answer
            }
            Request::Draw(()) => self.draw()?,
            Request::Solve(()) => {
                let quickly = Options { budget: options.budget / 20, ..options };
                json!(check::solve(world, &quickly).map_err(|it| it.0)?.commands)
            }
            Request::Publish { player } => {
                let report = check::check(world, &options).map_err(|it| it.0)?;
                if let Some(error) = report.diagnostics.iter().find(|found| found.is_error()) {
                    return Err(format!("A world with errors cannot be published: {}.", error.message));
                }
                publish(&player, &self.edition.clone().for_players(&report)).into()
            }
            Request::Samples(()) | Request::Open(_) | Request::Read(_) => Value::Null,
        })
    }

    fn offset(&self, cursor: Cursor) -> Option<u32> {
        let (units, file) = (self.units.get(cursor.file)?, &self.world.sources.files[cursor.file]);
        let at = units.partition_point(|&before| before < cursor.at).min(file.text.len());
        Some(file.whole().start + at as u32)
    }

    fn name_at(&self, cursor: Cursor) -> Option<(Name, Span)> {
        names::at(&self.world, self.offset(cursor)?)
    }

    fn range(&self, span: Span) -> (usize, u32, u32) {
        let index = self.world.sources.index_at(span.start);
        let units = |offset| self.units[index][self.world.sources.files[index].local(offset)];
        (index, units(span.start), units(span.end))
    }

    fn place(&self, span: Span) -> Value {
        let (file, from, to) = self.range(span);
        json!({ "file": file, "from": from, "to": to })
    }

    fn edit(&self, span: Span, insert: &str) -> Value {
        let mut edit = self.place(span);
        edit["insert"] = insert.into();
        edit
    }

    fn findings(&self, found: &[Diagnostic]) -> Vec<Value> {
        let finding = |found: &Diagnostic| {
            let fixes = fixes::quick_fixes(&self.world, found).into_iter();
            let fixes =
                fixes.map(|it| json!({ "title": it.title, "edit": self.edit(it.span, &it.text) }));
            json!({
                "place": self.place(found.span()),
                "code": found.lint.code,
                "severity": found.lint.severity,
                "message": found.message,
                "reasons": found.reasons(),
                "inFull": found.in_full(),
                "commands": found.commands,
                "isSubsumed": found.subsumed,
                "fixes": fixes.collect_vec(),
            })
        };
        found.iter().take(MOST_FINDINGS).map(finding).collect()
    }

    fn marks(&self) -> Value {
        let styles = self.world.sources.files.iter().map(|file| {
            let styled = highlight(&self.world, file).into_iter();
            styled
                .map(|(span, style)| (self.range(span), style))
                .map(|((_, from, to), style)| (from, to, style))
                .collect_vec()
        });
        json!({ "styles": styles.collect_vec(), "findings": self.findings(&check::without_proof(&self.world)) })
    }

    fn complete(&self, cursor: Cursor) -> Option<Value> {
        let offset = self.offset(cursor)?;
        let (span, offers) =
            completion::complete(&self.world, self.world.sources.file_at(offset), offset)?;
        Some(json!({ "from": self.range(span).1, "offers": offers }))
    }

    /// Row by row where it can be, so that the cursor keeps its place.
    fn format(&self) -> Answer {
        let mut edits = Vec::new();
        for file in &self.world.sources.files {
            let refusal = |fault: &Diagnostic| format!("Mend this first: {}.", fault.message);
            let new = format::format(&self.world, file).map_err(refusal)?;
            let [old_rows, new_rows] =
                [&file.text, &new].map(|text| text.split('\n').collect_vec());
            let pairs = if old_rows.len() == new_rows.len() {
                old_rows.into_iter().zip(new_rows).collect()
            } else {
                vec![(&*file.text, &*new)]
            };
            let changed = pairs.into_iter().filter(|(old, new)| old != new);
            edits.extend(changed.map(|(old, new)| self.edit(file.span_of(old), new)));
        }
        Ok(edits.into())
    }

    fn proved(&self, report: &Report) -> Value {
        let (world, proof) = (&self.world, &report.proof);
        let endings = proof.endings(world).filter_map(|line| world[line].room()).dedup();
        let endings = endings.map(|room| (world.room_id(room), world.room_name(room)));
        json!({
            "verdict": report.verdict(),
            "traps": proof.traps(),
            "isSafe": proof.traps() == Some(Traps::None) && proof.open_questions().is_empty() && !world.has_errors(),
            "hasEveryTrap": proof.findings.has_every_trap,
            "countsDrops": proof.findings.counts_drops,
            "hasCarryLimit": world.story.carry.is_some(),
            "endings": endings.take(MOST_FINDINGS).collect_vec(),
            "findings": self.findings(&report.diagnostics),
        })
    }

    /// The picture, and where the text of each room stands, by the id that the picture gives it.
    fn draw(&mut self) -> Answer {
        let proof = self
            .proof
            .take()
            .filter(|_| self.world.start.is_some())
            .ok_or("There are no rooms yet.")?;
        let (world, options) = (&self.world, self.edition.options());
        let goal = options.goal_in(world).map_err(|it| it.0)?;
        let svg =
            map::draw(world, goal.as_ref(), Notation::Svg, Some(|| proof)).map_err(|it| it.0)?;
        let rooms = world
            .places()
            .map(|it| (text::brief(world.room_id(it)), self.place(world.room_syntax(it).id)));
        Ok(json!({ "svg": svg, "rooms": rooms.collect_vec() }))
    }
}
