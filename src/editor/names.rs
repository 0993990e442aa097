//! Every place where a room, an object or a flag is named.

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::syntax::ast::Form;
use crate::text::{self, fold};
use crate::world::{FactId, Place, RoomId, Trigger, World};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Name {
    Room(RoomId),
    Fact(FactId),
}

impl Name {
    /// The name under the cursor, and where it stands.
    pub(crate) fn at(world: &World, offset: u32) -> Option<(Self, Span)> {
        all(world).find(|(_, span)| span.touches(offset))
    }

    pub(crate) fn definition(self, world: &World) -> Span {
        match self {
            Self::Room(room) => world.room_syntax(room).id,
            Self::Fact(fact) => world[fact].name,
        }
    }

    pub(crate) fn uses(self, world: &World) -> Vec<Span> {
        all(world).filter(|&(name, _)| name == self).map(|(_, span)| span).sorted().collect()
    }

    /// Plain text, since a description is not Markdown.
    pub(crate) fn describe(self, world: &World) -> String {
        match self {
            Self::Room(room) => {
                let name = world.room_name(room).unwrap_or(world.room_id(room));
                format!("{}\n\n{}", text::printable(name), world.description(room))
            }
            Self::Fact(fact) if world.is_object(fact) => {
                let place = match world[fact].start {
                    Place::Held => "in the player's hand".into(),
                    Place::Nowhere => "out of play".into(),
                    Place::In(room) => format!("in {}", world.room_title(room)),
                };
                format!("{}\n\nIt starts {place}.", world.object_description(fact))
            }
            Self::Fact(fact) => {
                format!("{}: a flag, clear at the start", text::brief(world.fact_name(fact)))
            }
        }
    }
}

fn all(world: &World) -> impl Iterator<Item = (Name, Span)> {
    let ast = &world.ast;
    let rooms = (ast.rooms.iter().map(|room| room.id))
        .chain(ast.row_ids.iter().copied())
        .chain(world.written_destinations().map(|(_, span)| span))
        .chain(ast.objects.iter().filter_map(|object| object.place))
        .filter_map(|span| Some((Name::Room(world.room_named(world.slice(span))?), span)));
    // The player types an object's name too: in `RUB LAMP:`, and through `LANTERN=LAMP`.
    let nouns = ast.rooms.iter().flat_map(|room| &room.motions).filter_map(|motion| {
        let Form::Exit { command, .. } = motion.form else { return None };
        Some(world.sources.files[0].span_of(text::words(world.slice(command)).nth(1)?))
    });
    let verbs: rustc_hash::FxHashSet<&str> = (world.lines.iter())
        .filter_map(|line| match line.trigger {
            Trigger::Word(word) | Trigger::Pair(word, _) => Some(world.vocabulary.word(word)),
            _ => None,
        })
        .collect();
    let meanings = ast.synonyms.iter().map(|synonym| synonym.meaning);
    let objects = (ast.objects.iter().map(|object| object.name))
        .chain(nouns)
        .chain(meanings.filter(move |&span| !verbs.contains(&*fold(world.slice(span)))))
        .filter_map(|span| Some((Name::Fact(world.object_named(world.slice(span))?), span)));
    let mentions = world.mentions().map(|(_, mention, it)| (Name::Fact(it.fact), mention.name));
    rooms.chain(objects).chain(mentions)
}
