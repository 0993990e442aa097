//! An author's refusal of one command also holds for the standard command that would go round it.

use super::Resolver;
use crate::world::{Condition, Expansion, Kind, Line, LineId, Need, ObjectId, Trigger};

/// The lines that refuse one of the `refused` commands are copied for the standard one.
struct Guard {
    kind: Kind,
    standard: &'static str,
    refused: &'static [&'static str],
}

const GUARDS: [Guard; 6] = [
    Guard { kind: Kind::Edible, standard: "EAT", refused: &["TAKE"] },
    Guard { kind: Kind::Openable, standard: "OPEN", refused: &["UNLOCK"] },
    Guard {
        kind: Kind::Switchable,
        standard: "TURN ON",
        refused: &["LIGHT", "SWITCH ON", "START"],
    },
    Guard {
        kind: Kind::Switchable,
        standard: "TURN OFF",
        refused: &["EXTINGUISH", "SWITCH OFF", "STOP"],
    },
    Guard { kind: Kind::Wearable, standard: "WEAR", refused: &["PUT ON"] },
    Guard { kind: Kind::Wearable, standard: "REMOVE", refused: &["TAKE OFF"] },
];

impl Resolver<'_> {
    /// The object's lines so far begin at `first`, and are all the author's.
    pub(super) fn add_guards(&mut self, object: ObjectId, first: usize) {
        let written = first..self.world.lines.len();
        let name = self.world.object_name(object).to_string();
        for guard in
            GUARDS.iter().filter(|guard| self.world[object].is(guard.kind)).collect::<Vec<_>>()
        {
            let Some(circumstance) = self.circumstance(object, guard.kind) else { continue };
            for verb in guard.refused {
                let Some(phrase) = self
                    .world
                    .vocabulary
                    .verbatim(&format!("{verb} {}", self.world.vocabulary.noun(object)))
                else {
                    continue;
                };
                let lines = written.clone().map(LineId::new).filter(|&it| {
                    self.world[it].triggers().any(|it| it == Trigger::Phrase(phrase))
                });
                let refusals = lines.take_while(|&it| !self.world[it].takes_a_turn());
                // `LIGHT LAMP: "Use the switch."` sends the player to the standard command.
                let refusals = refusals
                    .filter(|&it| guard.kind == Kind::Edible || !self.world[it].needs.is_empty());
                for refusal in refusals.collect::<Vec<_>>() {
                    self.copy_refusal(
                        refusal,
                        &format!("{} {name}", guard.standard),
                        &circumstance,
                    );
                }
            }
        }
    }

    /// When the standard command would do what is refused. None if it never would.
    fn circumstance(&self, object: ObjectId, kind: Kind) -> Option<Vec<Need>> {
        let nature = &self.world[object].nature;
        Some(match kind {
            Kind::Edible => vec![Need::that(Condition::held(object)).negated()],
            Kind::Openable => [Condition::Flag(nature.locked?), Condition::held(nature.key?)]
                .map(Need::that)
                .into(),
            _ => Vec::new(),
        })
    }

    fn copy_refusal(&mut self, refusal: LineId, phrase: &str, circumstance: &[Need]) {
        let world = &mut *self.world;
        let Some(trigger) = world.vocabulary.story_trigger(phrase) else { return };
        let (line, this) =
            (world[refusal].clone(), world.expansion(refusal).and_then(|it| it.this));
        let origin = world.expand(Expansion::written(world.syntax(refusal).clone(), this));
        let needs = [&line.needs, circumstance].concat().into();
        world.lines.push(Line { origin, trigger, alternatives: Box::default(), needs, ..line });
    }
}
