use crate::diagnostic::{self, Diagnostic, Example, Lint, Severity};
use crate::text::{self, brief};
use crate::world::vocabulary::VERBS;
use crate::world::{Destination, LineId, Literal, RoomId, Trigger, World};

const KEY: &str = "KEY\na key\n1\n";

pub(crate) static DEAD_LINE: Lint = Lint {
    code: "dead-line",
    severity: Severity::Warning,
    about: "A motion line can never fire. The first line whose needs hold is the one that \
        counts, so a line with a key belongs above the line without. A line is also dead beside \
        a FORCED line that always fires first, when its needs contradict each other, and when \
        its word is one of the verbs QUIT, HELP, LOOK, INVENTORY, TAKE and DROP.",
    bad: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 1\nOUT 0/KEY\n").objects(KEY),
    good: Example::rooms("1\nHall\nA bare hall.\n-----\nOUT 0/KEY\nOUT 1\n").objects(KEY),
};

/// How many lines and needs are compared with each other, so that a huge room stays linear.
const COMPARED: usize = 64;

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    let verbs = VERBS.map(|verb| world.vocabulary.id(verb));
    let (mut found, mut sorted) = (Vec::new(), Vec::new());
    for room in (0..world.rooms.len()).map(RoomId::new) {
        let forced: Vec<LineId> = world.forced_lines(room).take(COMPARED).collect();
        let is_everywhere = world.everywhere == Some(room);
        let mut beside_forced = Vec::new();
        sorted.clear();
        sorted.extend(
            world.own_lines(room).filter(|&line| world[line].trigger != Trigger::Unreadable),
        );
        sorted.sort_unstable_by_key(|&line| (world[line].trigger, line));
        for group in sorted.chunk_by(|&a, &b| world[a].trigger == world[b].trigger) {
            for (rank, &line) in group.iter().enumerate() {
                let dead = |why: &str| never_fires(world, line, why);
                match world[line].trigger {
                    _ if contradicts_itself(&world[line].needs) => {
                        found.push(dead("it needs a name both present and absent"));
                    }
                    Trigger::Remark => {}
                    Trigger::Word(word) | Trigger::Pair(word, _) if verbs.contains(&Some(word)) => {
                        let verb = world.vocabulary.word(word);
                        let help =
                            "use another word: EXAMINE for scenery, GET or PULL for a puzzle";
                        found.push(
                            dead(&format!("{verb} is a built-in verb, which comes first"))
                                .help(help),
                        );
                    }
                    Trigger::Forced if is_everywhere => {
                        found.push(dead("room `*` is no place, so nothing is FORCED in it"));
                    }
                    trigger => {
                        let earlier = &group[..rank.min(COMPARED)];
                        if let Some(shadows) = shadowing(world, line, earlier) {
                            found.push(shadowed(world, line, &shadows));
                        } else if trigger != Trigger::Forced
                            && !is_everywhere
                            && let Some(shadows) = shadowing(world, line, &forced)
                        {
                            let found = dead("the player is moved on before any prompt")
                                .related(world.motion(shadows[0]).span, "this fires by itself")
                                .help("remove one of them, or give the FORCED line a need");
                            beside_forced.push(found);
                        }
                    }
                }
            }
        }
        beside_forced.sort_by_key(Diagnostic::span);
        found.extend(diagnostic::once(beside_forced));
    }
    found
}

fn contradicts_itself(needs: &[Literal]) -> bool {
    let needs = &needs[..needs.len().min(COMPARED)];
    needs.iter().any(|need| needs.contains(&need.negated()))
}

/// One of `others` that holds whenever `line` does, or two that between them do.
fn shadowing(world: &World, line: LineId, others: &[LineId]) -> Option<Vec<LineId>> {
    let needs = &world[line].needs[..world[line].needs.len().min(COMPARED)];
    let mut one_need_short: Vec<(Literal, LineId)> = Vec::new();
    for &other in others {
        if world[other].destination == Destination::Broken || world[other].needs.len() > COMPARED {
            continue;
        }
        let mut extra = world[other].needs.iter().filter(|need| !needs.contains(need));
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
    Diagnostic::new(&DEAD_LINE, world.motion(line).span, message)
        .label(why)
        .subject(world.room_id(world[line].room))
}

fn shadowed(world: &World, line: LineId, shadows: &[LineId]) -> Diagnostic {
    let mut found = never_fires(world, line, "an earlier line always comes first");
    for &shadow in shadows {
        found = found.related(world.motion(shadow).span, "this one shadows it");
    }
    let needs = &world[line].needs;
    found.help(if needs.len() > world[shadows[0]].needs.len() {
        let keys = text::and_list(needs.iter().map(|need| brief(world.fact_name(need.fact))));
        format!("move it above the other, so that {keys} is tested first")
    } else {
        "remove one of them, or give the earlier one a need such as `/KEY`".into()
    })
}
