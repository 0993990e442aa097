use proptest::prelude::{Strategy, any, prop, prop_oneof};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::small_story::{small_story, small_story_with_kinds, small_story_with_shorthand};
use super::small_world::{SmallWorld, small_world};

#[test]
fn the_prover_agrees_with_an_exhaustive_search_on_classic_worlds() {
    agrees_on(small_world);
}

#[test]
fn the_prover_agrees_with_an_exhaustive_search_on_stories() {
    assert!(agrees_on(small_story) > 0);
}

#[test]
fn the_prover_agrees_with_an_exhaustive_search_on_stories_with_kinds() {
    assert!(agrees_on(small_story_with_kinds) > 0);
}

#[test]
fn the_prover_agrees_with_an_exhaustive_search_on_stories_with_shorthand() {
    agrees_on(small_story_with_shorthand);
}

/// Its trap lies among states that differ from the usual one in how much is carried.
#[test]
fn tidying_up_does_not_take_the_number_of_things_in_hand_to_be_fixed() {
    let compared = compare(include_str!("lamp_in_hand.txt"));
    assert!(compared.has_trap && !compared.is_tidied);
}

/// Its counter leaves its first value for good, and its boots may cross in a bag.
#[test]
fn tidying_up_knows_what_must_have_crossed_a_point_of_no_return() {
    let story = include_str!("trolley.txt");
    assert!(compare(story).is_tidied);
    let unguarded = compare(&story.replace("/BOOTS@NEAR", ""));
    assert!(unguarded.has_trap && !unguarded.is_tidied);
}

/// The three files of a world, with `==` between them.
fn compare(files: &str) -> super::agreement::Comparison {
    let mut files = files.split("\n==\n").map(String::from);
    let [rooms, objects, synonyms] = [(); 3].map(|()| files.next().unwrap());
    super::agreement::compare(&SmallWorld { rooms, objects, synonyms, goal: None }, 0)
}

pub(super) fn seeded_bytes(seed: u64) -> [u8; 1024] {
    let mut bytes = [0; 1024];
    Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut bytes);
    bytes
}

/// `ADVC_WORLDS=200000 cargo test --release exhaustive` looks further. Returns how many verdicts made an
/// exception for a clock.
fn agrees_on(generate: fn(&[u8]) -> SmallWorld) -> u64 {
    let worlds = std::env::var("ADVC_WORLDS").map_or(400, |count| count.parse().unwrap());
    let (mut winnable, mut trapped, mut hunted, mut tidied) = (0, 0, 0, 0);
    let (mut left_behind, mut excused) = (0, 0);
    for seed in 0..worlds {
        let compared =
            super::agreement::compare(&generate(&seeded_bytes(seed)), seed * 997 % 60_000);
        winnable += u64::from(compared.is_winnable);
        trapped += u64::from(compared.has_trap);
        hunted += u64::from(compared.is_hunted);
        tidied += u64::from(compared.is_tidied);
        left_behind += u64::from(compared.leaves_behind);
        excused += u64::from(compared.excuses_a_clock);
    }
    println!(
        "{worlds} worlds: {winnable} winnable, {trapped} with a trap, {hunted} of those hunted, {tidied} others tidied, {left_behind} leave things behind, {excused} excuse a clock"
    );
    assert!(tidied > (winnable - trapped) / 2);
    assert!(hunted > trapped * 3 / 4);
    // Agreeing on dull worlds would show little.
    assert!(winnable > worlds / 4 && winnable < 3 * worlds / 4 && trapped > worlds / 20);
    assert!(left_behind > worlds / 100);
    excused
}

const SCRAPS: [&str; 54] = [
    "\nroute: R1 1, ",
    "\nfollows: ",
    "\n? \"Clue.\"",
    "\n[a, b] ",
    "(",
    "@CARRIED",
    "\ntext: markdown\n",
    "**![a](b.png)",
    "\nis: ",
    "\n[kind prize]\n",
    ",",
    "THIS",
    "\n:",
    "{a|",
    "|",
    "@",
    "+=",
    "{N}",
    "[story]\n",
    " \"runs\non\"",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "\t",
    "\u{a0}",
    "-----\n",
    "----",
    "—–",
    "/",
    "!",
    "+",
    "-",
    ":",
    "\"",
    "“",
    "#",
    " # note",
    "=",
    "*",
    "1",
    "HERE",
    "KEY",
    "é",
    "\u{1b}[2J",
    "😀",
    "\u{feff}",
    "<<<<<<< a\n",
    "=======\n",
    ">>>>>>> b\n",
    "# advc: allow(trap)\n",
    " \"<a> & b\"",
    "\n> UP",
];

const TYPED: [&str; 42] = [
    "put key in gem",
    "put all on lamp",
    "take all from lamp",
    "open lamp",
    "wear key",
    "use key on gem",
    "mercy on",
    "topics",
    "take it",
    "take key, lamp and gem",
    "drop all except key",
    "take",
    "thing",
    "rub them",
    "z",
    "give key the lamp",
    "up",
    "d",
    "e",
    "w",
    "in",
    "rub wall",
    "pray",
    "take all",
    "drop all",
    "get key",
    "drop lamp",
    "undo",
    "g",
    "back",
    "go to room 1",
    "save",
    "restore",
    "restart",
    "hint",
    "rpsls",
    "rock",
    "rpsls spock",
    "quit",
    "",
    "x key. exits, i",
    "\u{1b}[2J",
];

/// A sound world with a few scraps typed into it or cut out of it, and some commands.
fn damaged_world() -> impl Strategy<Value = Vec<u8>> {
    let scrap = prop::sample::select(&SCRAPS[..]);
    let edit = (any::<prop::sample::Index>(), prop_oneof![0..1usize, 0..8usize], scrap);
    let commands = prop::collection::vec(prop::sample::select(&TYPED[..]), 0..40);
    let parts =
        (prop::collection::vec(any::<u8>(), 300), prop::collection::vec(edit, 0..5), commands);
    parts.prop_map(|(bytes, edits, commands)| {
        let generators =
            [small_world, small_story, small_story_with_kinds, small_story_with_shorthand];
        let small = generators[usize::from(bytes[0]) % generators.len()](&bytes[1..]);
        let mut text = format!("{}\x0c{}\x0cU=UP\nGRAB = TAKE\n", small.rooms, small.objects);
        for (at, cut, scrap) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + cut), scrap);
        }
        format!("{text}\x0c{}", commands.join("\n")).into_bytes()
    })
}

fn holds_for_damaged_worlds(cases: u32, invariant: fn(&[u8])) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&damaged_world(), |bytes| {
        invariant(&bytes);
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(why, bytes)) = result {
        panic!("{why}\n{:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn spans_are_sound_in_every_grammar() {
    holds_for_damaged_worlds(1000, |bytes| {
        let tabbed = String::from_utf8_lossy(bytes).replace(": ", "\t").replace("\nRoom", "\tRoom");
        [super::rooms, super::objects, super::synonyms]
            .iter()
            .for_each(|invariant| invariant(bytes));
        super::table(tabbed.as_bytes());
    });
}

#[test]
fn any_world_can_be_reported_and_drawn() {
    holds_for_damaged_worlds(600, super::report);
}

#[test]
fn any_commands_can_be_played_and_replayed() {
    holds_for_damaged_worlds(1000, super::play);
}

#[test]
fn formatting_is_idempotent_and_keeps_the_meaning() {
    holds_for_damaged_worlds(3000, super::format);
}
