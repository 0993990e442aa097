use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity};
use crate::text;
use crate::world::command::Command;
use crate::world::vocabulary::VERBS;
use crate::world::{Condition, Destination, LineId, Need, Owner, RoomId, Trigger, World};

const KEY: &str = "KEY\na key\n1\n";

pub(crate) static DEAD_LINE: Lint = Lint {
    code: "dead-line",
    severity: Severity::Warning,
    about: "A motion line can never fire. The first line whose needs hold is the one that \
        counts, so a line with a key belongs above the line without, and `ASK HOB` above \
        `ASK *`. A line is also dead beside a FORCED line that always fires first, when its needs \
        contradict each other, and when its word is QUIT or, in a classic world, one of HELP, \
        LOOK, INVENTORY, TAKE and DROP.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 1\nOUT 0/KEY\n").objects(KEY),
    good: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 0/KEY\nOUT 1\n").objects(KEY),
    ..Lint::PLAIN
};

/// How many lines and needs are compared with each other, so that a huge room stays linear.
const COMPARED: usize = 64;

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    let rooms = (0..world.rooms.len()).map(|room| Owner::Room(RoomId::new(room)));
    let (mut found, mut sorted) = (Vec::new(), Vec::new());
    for owner in rooms.chain(world.object_ids().map(Owner::Object)) {
        let readable = world.lines_of(owner).filter(|&it| world[it].trigger != Trigger::Unreadable);
        sorted.clear();
        sorted.extend(readable.clone().flat_map(|id| world[id].triggers().map(move |it| (it, id))));
        sorted.sort_unstable();
        let block = Block { world, owner, sorted: &sorted };
        let mut beside_forced = Vec::new();
        // A line that is shared may be shadowed here, and of use elsewhere.
        for line in readable.filter(|&line| world.expansion(line).is_none()) {
            match block.why_dead(line) {
                Some(dead) => found.push(dead),
                None => beside_forced.extend(block.beside_forced(line)),
            }
        }
        found.extend(diagnostic::once(beside_forced));
        if found.len() > diagnostic::MOST_FAULTS {
            break;
        }
    }
    found
}

/// The lines of one room or object.
struct Block<'a> {
    world: &'a World,
    owner: Owner,
    sorted: &'a [(Trigger, LineId)],
}

impl Block<'_> {
    fn is_everywhere(&self) -> bool {
        self.world.everywhere.map(Owner::Room) == Some(self.owner)
    }

    fn with(&self, trigger: Trigger) -> impl Iterator<Item = LineId> {
        let from = &self.sorted[self.sorted.partition_point(|it| it.0 < trigger)..];
        from.iter().take(COMPARED).take_while(move |it| it.0 == trigger).map(|it| it.1)
    }

    fn why_dead(&self, id: LineId) -> Option<Diagnostic> {
        let (world, line) = (self.world, &self.world[id]);
        let dead = |why: &str| never_fires(world, id, why);
        if let Some(why) = contradiction(&line.needs) {
            return Some(dead(why));
        }
        if let Some(verb) =
            built_in_verb(world, line.trigger).filter(|_| line.alternatives.is_empty())
        {
            let help = "use another word: EXAMINE for scenery, GET or PULL for a puzzle";
            return Some(dead(&format!("{verb} is a built-in verb, which comes first")).help(help));
        }
        match (line.trigger, self.owner) {
            (Trigger::EachTurn, _) | (Trigger::Remark, Owner::Room(_)) => None,
            (Trigger::Forced, _) if self.is_everywhere() => {
                Some(dead("room `*` is no place, so nothing is FORCED in it"))
            }
            _ => {
                let each = line.triggers().map(|trigger| self.shadows(id, trigger));
                let mut shadows = each.collect::<Option<Vec<_>>>()?.concat();
                shadows.sort();
                shadows.dedup();
                Some(shadowed(world, id, &shadows))
            }
        }
    }

    /// The earlier lines that catch every command which `trigger` fits.
    fn shadows(&self, line: LineId, trigger: Trigger) -> Option<Vec<LineId>> {
        let wider = self.world.is_story().then(|| Command::wider_than(self.world, trigger));
        let rivals = wider.into_iter().flatten().chain([trigger]).flat_map(|it| self.with(it));
        // `ANY` comes before a lone `*`, wherever it stands.
        let comes_first = |&other: &LineId| {
            let is_any = self.world[other].triggers().any(|it| it == Trigger::Any);
            other < line || (trigger == Trigger::Otherwise && is_any && other != line)
        };
        shadowing(self.world, line, rivals.filter(comes_first))
    }

    fn beside_forced(&self, line: LineId) -> Option<Diagnostic> {
        let world = self.world;
        let is_automatic =
            matches!(world[line].trigger, Trigger::Forced | Trigger::Remark | Trigger::Dark);
        if is_automatic || self.is_everywhere() {
            return None;
        }
        let shadows = shadowing(world, line, self.with(Trigger::Forced))?;
        // An earlier EACH_TURN line may undo what the FORCED line needs.
        if world[line].trigger == Trigger::EachTurn && !world[shadows[0]].needs.is_empty() {
            return None;
        }
        let found = never_fires(world, line, "the player is moved on before any prompt")
            .related(world.syntax(shadows[0]).span, "this fires by itself");
        Some(found.help("remove one of them, or give the FORCED line a need"))
    }
}

fn built_in_verb(world: &World, trigger: Trigger) -> Option<&str> {
    let Trigger::Phrase(phrase) = trigger else { return None };
    let phrase = world.vocabulary.text(phrase);
    if world.is_story() {
        return Some(phrase).filter(|&phrase| phrase == "QUIT");
    }
    phrase.split(' ').next().filter(|verb| VERBS.contains(verb))
}

fn contradiction(needs: &[Need]) -> Option<&'static str> {
    let needs = &needs[..needs.len().min(COMPARED)];
    let clashes = |need: &&Need| needs.iter().any(|&other| implies(other, need.negated()));
    Some(match needs.iter().find(clashes)?.condition {
        Condition::Counter(..) | Condition::Carried(_) => "no number meets all its comparisons",
        Condition::PlayerIn(_) => "it needs the player in two places at once",
        _ => "it needs a name both present and absent",
    })
}

fn implies(known: Need, asked: Need) -> bool {
    match (known.condition, asked.condition) {
        _ if known == asked => true,
        _ if !known.holds => false,
        (Condition::Counter(a, (low, high)), Condition::Counter(b, (from, to))) if a == b => {
            if asked.holds {
                from <= low && high <= to
            } else {
                high < from || to < low
            }
        }
        (Condition::PlayerIn(a), Condition::PlayerIn(b)) => a != b && !asked.holds,
        _ => false,
    }
}

/// One of `others` that holds whenever `line` does, or two that between them do.
fn shadowing(
    world: &World,
    line: LineId,
    others: impl Iterator<Item = LineId>,
) -> Option<Vec<LineId>> {
    let needs = &world[line].needs[..world[line].needs.len().min(COMPARED)];
    let mut one_need_short: Vec<(Need, LineId)> = Vec::new();
    for other in others {
        if world[other].destination == Destination::Broken || world[other].needs.len() > COMPARED {
            continue;
        }
        let mut extra =
            world[other].needs.iter().filter(|&&need| !needs.iter().any(|&it| implies(it, need)));
        match (extra.next(), extra.next()) {
            (None, _) => return Some(vec![other]),
            (Some(&need), None) => {
                match one_need_short.iter().find(|(opposite, _)| *opposite == need.negated()) {
                    Some(&(_, first)) => return Some(vec![first, other]),
                    None => one_need_short.push((need, other)),
                }
            }
            _ => {}
        }
    }
    None
}

fn never_fires(world: &World, line: LineId, why: &str) -> Diagnostic {
    let message = format!("this `{}` line can never fire", world.command_of(line));
    Diagnostic::new(&DEAD_LINE, world.syntax(line).span, message)
        .label(why)
        .subject(world.owner_id(world[line].owner))
}

fn shadowed(world: &World, line: LineId, shadows: &[LineId]) -> Diagnostic {
    let mut found = never_fires(world, line, "an earlier line always comes first");
    for &shadow in shadows {
        found = found.related(world.syntax(shadow).span, "this one shadows it");
    }
    let needs = &world[line].needs;
    found.help(if needs.len() > world[shadows[0]].needs.len() {
        let keys = text::and_list(needs.iter().map(|&need| world.condition_words(need.condition)));
        format!("move it above the other, so that {keys} is tested first")
    } else if !world[shadows[0]].triggers().any(|it| it == world[line].trigger) {
        format!("move it above `{}`, which fits more commands", world.command_of(shadows[0]))
    } else {
        "remove one of them, or give the earlier one a need such as `/KEY`".into()
    })
}
