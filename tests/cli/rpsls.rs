//! Rock Paper Scissors Lizard Spock.

use std::collections::BTreeMap;

use crate::harness::{Folder, assert_says, world};

const THROWS: [&str; 5] = ["rock", "paper", "scissors", "lizard", "spock"];

fn after<'a>(transcript: &'a str, start: &str) -> Vec<&'a str> {
    transcript.lines().filter_map(|line| line.strip_prefix(start)).collect()
}

#[test]
fn the_dialogue() {
    let typed = "banana\nsPoCk\nYES\nrock\ny\nrock\n";
    let alone = Folder::new().run_with("rpsls --seed 0", typed).ok();
    insta::assert_snapshot!(alone);
    assert_says(
        world(&["1: OUT 0"], &[]).run_with("play . --seed 0", format!("rpsls\n{typed}")).ok(),
        &alone,
    );
}

#[test]
fn all_25_outcomes() {
    // A row for our throw, a column for the computer's.
    let expected = [
        "It's a draw|Paper covers Rock; 2|Rock crushes scissors; 1|Rock crushes Lizard; 1|Spock vaporizes Rock; 2",
        "Paper covers Rock; 1|It's a draw|Scissors cuts Paper; 2|Lizard eats Paper; 2|Paper disproves Spock; 1",
        "Rock crushes scissors; 2|Scissors cuts Paper; 1|It's a draw|Scissors decapitates Lizard; 1|Spock smashes Scissors; 2",
        "Rock crushes Lizard; 2|Lizard eats Paper; 1|Scissors decapitates Lizard; 2|It's a draw|Lizard poisons Spock; 1",
        "Spock vaporizes Rock; 1|Paper disproves Spock; 2|Spock smashes Scissors; 1|Lizard poisons Spock; 2|It's a draw",
    ];
    for (ours, row) in THROWS.into_iter().zip(expected) {
        let transcript =
            Folder::new().run_with("rpsls --seed 1", format!("{ours}\nyes\n").repeat(40)).ok();
        let seen = THROWS.map(|theirs| {
            let (_, rest) = transcript.split_once(&format!("chooses {theirs}\n")).unwrap();
            rest.lines().next().unwrap().replace("Player ", "").replace(" wins", "")
        });
        assert_eq!(seen.join("|"), row);
    }
}

#[test]
fn a_seed_gives_the_same_even_throws_in_every_release() {
    let transcript = Folder::new().run_with("rpsls --seed 42", "rock\nyes\n".repeat(5000)).ok();
    let throws = after(&transcript, "Player 2 (computer) chooses ");
    assert_eq!(throws[..8].join(" "), "paper lizard rock spock paper rock lizard rock");
    let mut counts = BTreeMap::new();
    throws.iter().for_each(|throw| *counts.entry(throw).or_insert(0) += 1);
    assert!(
        counts.len() == 5 && counts.values().all(|count| (900..1100).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn with_forfeit_an_invalid_choice_loses_the_round() {
    let transcript = Folder::new().run_with("rpsls --forfeit", "banana\nno\n").ok();
    assert!(
        transcript.ends_with("Invalid choice \"banana\"; Player 2 wins\nPlay again (yes/no)? no\n")
    );
}

#[test]
fn a_deciding_round_fires_its_hook_and_ends_the_dialogue() {
    let troll = world(&[r#"1: RPSLS_WON HERE "He sighs."; RPSLS_LOST HERE "He laughs.""#], &[]);
    let answers = THROWS.map(|throw| troll.answer(&format!("rpsls|{throw}|no")));
    let said = THROWS.map(|throw| troll.answer(&format!("rpsls {throw}")));
    assert_eq!(said.iter().filter(|it| it.ends_with("Player 1 wins\nHe sighs.")).count(), 2);
    assert_eq!(said.iter().filter(|it| it.ends_with("Player 2 wins\nHe laughs.")).count(), 2);
    assert_eq!(answers.iter().filter(|it| it.contains("Play again")).count(), 1);
}
