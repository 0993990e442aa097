//! Tree to world: the order in which names are resolved, and each motion line.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rooms::RoomIndex;
use super::vocabulary::Vocabulary;
use super::{Destination, Ending, Line, LineId, Literal, RoomId, Trigger, World};
use super::{destinations, facts, rooms};
use crate::diagnostic::{Sources, Span};
use crate::syntax::{self, ast};
use crate::text::{self, fold};

pub(super) fn resolve(sources: Sources) -> World {
    let (ast, diagnostics) = syntax::parse(&sources);
    let (sources, ast) = (Arc::new(sources), Arc::new(ast));
    let mut world = World {
        sources: Arc::clone(&sources),
        ast: Arc::clone(&ast),
        rooms: Vec::new(),
        lines: Vec::with_capacity(ast.rooms.iter().map(|room| room.motions.len()).sum()),
        facts: Vec::new(),
        objects: 0,
        start: None,
        everywhere: None,
        vocabulary: Vocabulary::default(),
        room_index: Arc::new(RoomIndex::default()),
        fact_index: FxHashMap::default(),
        diagnostics,
        repairs: Vec::new(),
    };
    rooms::declare(&mut world);
    facts::declare(&mut world);
    for (index, room) in ast.rooms.iter().enumerate() {
        let first = world.lines.len() as u32;
        for motion in &room.motions {
            let line = line(&mut world, &sources, RoomId::new(index), motion);
            world.rooms[index].has_forced |= line.trigger == Trigger::Forced;
            world.lines.push(line);
        }
        world.rooms[index].lines = first..world.lines.len() as u32;
    }
    world.vocabulary.learn_synonyms(&sources, &ast);
    // Without rooms every name is unknown, and that has one cause.
    if world.start.is_some() {
        let skipped = skipped_names(&sources, &ast);
        destinations::report(&mut world, &skipped);
        facts::report(&mut world, &skipped);
    }
    world
}

fn line(world: &mut World, sources: &Sources, room: RoomId, motion: &ast::Motion) -> Line {
    let slice = |span: Span| sources.files[0].slice(span);
    let (trigger, destination) = match motion.form {
        ast::Form::Exit { command, destination, .. } => (
            world.vocabulary.trigger(slice(command)),
            destinations::resolve(world, slice(destination)),
        ),
        ast::Form::Remark => (Trigger::Remark, Destination::Here),
        ast::Form::Ending => (Trigger::Forced, Destination::End(Ending::Exit)),
        ast::Form::Unreadable => (Trigger::Unreadable, Destination::Broken),
    };
    let mut literals = |are_needs: bool| -> Box<[Literal]> {
        let mentions = motion.mentions.iter().filter(|each| each.sign.is_need() == are_needs);
        let literal = |mention: &ast::Mention| Literal {
            fact: facts::intern(world, mention.name),
            holds: mention.sign.is_positive(),
        };
        mentions.map(literal).collect()
    };
    Line { room, trigger, destination, needs: literals(true), effects: literals(false) }
}

/// Names that text lost to a syntax error may have declared.
pub(super) type Skipped<'a> = FxHashSet<Cow<'a, str>>;

fn skipped_names<'a>(sources: &'a Sources, ast: &ast::Ast) -> Skipped<'a> {
    let lines = ast.skipped.iter().flat_map(|&span| text::lines(sources.slice(span)));
    let names = lines.flat_map(|(_, line)| {
        let given = text::words(line).filter_map(|word| word.strip_prefix('+'));
        given.chain(line.split('\t').next().map(text::trim))
    });
    names.map(fold).collect()
}

impl World {
    /// Each line, with its destination as it is written.
    pub(crate) fn written_destinations(&self) -> impl Iterator<Item = (LineId, Span)> {
        let motions = self.ast.rooms.iter().flat_map(|room| &room.motions);
        self.line_ids()
            .zip(motions)
            .filter_map(|(line, motion)| Some((line, motion.destination()?)))
    }

    /// Each need and effect, with its line.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = (LineId, ast::Mention, Literal)> {
        let plain = |line: &Line| line.needs.is_empty() && line.effects.is_empty();
        self.line_ids().filter(move |&line| !plain(&self[line])).flat_map(|line| {
            let literals = self[line].needs.iter().chain(&self[line].effects);
            let written = self.motion(line).mentions.iter();
            written.zip(literals).map(move |(&mention, &literal)| (line, mention, literal))
        })
    }
}
