//! The parser never does what was not meant.

use std::fs;

use crate::harness::{Folder, PROJECT, assert_says};

fn hall() -> Folder {
    let rooms = r#"[story]

Hall
The hall
There is a well in the floor, and a hook, a brake and a pump. An inn is west.
-----
JUMP IN WELL: LOSE "Splash."
NORTH: LOSE "The balcony gives way."
DOWN: LOSE "Splash."
EAST: Study
WEST: Inn
HANG CLOAK | PUT CLOAK ON HOOK: /CLOAK -CLOAK "Done."
RELEASE BRAKE: +FREE "Done."
PUMP UP: +PUMPED "Done."
PULL BRAKE: +PULLED "Done."

Inn
The inn
Done.
-----
EAST: Hall

Study
The study
Quiet.
-----
WEST: Hall
NORTH: WIN/FREE/PUMPED/PULLED
"#;
    let objects = r#"DOOR
an oak door
Hall, Study
is: door, locked
key: BRASSKEY

BRASSKEY
a brass key
Hall

IRONKEY
an iron key
PLAYER

POINTSKEY
a padlock key
NOWHERE

CLOAK
a cloak
PLAYER

EGG
an egg
PLAYER

BAG
a satchel
PLAYER
is: container

PAT
old Pat
Hall
is: person
-----
GIVE EGG TO PAT: /EGG -EGG "Done."
ABOUT *: "He shrugs."
"#;
    Folder::new().with("rooms.txt", rooms).with("objects.txt", objects)
}

#[test]
fn a_word_that_changes_the_meaning_is_never_dropped() {
    let hall = hall();
    let commands = "throw egg at pat;put egg behind satchel;put egg under satchel;put egg on satchel;\
        put egg next to satchel;break satchel with egg;apply brake;push brake;unlock iron key with door;give egg from pat;pull brake back;pump down;pump;\
        put cloak on well;hang cloak beside hook;don't pull brake;pull other brake;jump over well;\
        jump away from well;jump past well;walk past inn;leave inn;run from inn;take padlock key";
    for command in commands.split(';') {
        assert_eq!(
            hall.answer(&format!("{command}|undo")),
            "There is nothing to undo.",
            "{command}"
        );
    }
    hall.assert_answers(&[
        ("put cloak on floor", "Dropped."),
        ("throw egg to pat", "Done."),
        ("dive into well", "Splash."),
    ]);
}

#[test]
fn an_order_is_speech_though_the_name_is_a_verb() {
    for order in ["pat, jump in well", "pat, wait, north", "old pat, down"] {
        assert_eq!(hall().answer(order), "He shrugs.");
    }
}

#[test]
fn only_the_right_key_works_a_lock() {
    hall().assert_answers(&[
        ("take brass key|unlock door with iron key", "cannot work the lock with the iron key"),
        ("take brass key|open door with egg", "cannot work the lock with the egg"),
        ("take brass key|unlock door with key", "You unlock"),
    ]);
}

#[test]
fn joined_commands_stop_at_a_failure_or_a_question() {
    let hall = hall();
    for line in ["e, n", "x key. n", "frob then n", "take door, n", "drop, n", "go to attic. n"] {
        let said = hall.answer(line);
        assert!(said.ends_with("not carried out.]") && !said.contains("balcony"), "{line}: {said}");
    }
    hall.assert_answers(&[("take brass key, open door, open door, x cloak, e", "The study")]);
}

#[test]
fn a_command_is_no_answer_and_a_person_is_no_thing() {
    hall().assert_answers(&[
        ("drop|hang cloak on well|i", "a cloak"),
        ("x egg|x pat|give it to him", "Done."),
    ]);
}

#[test]
fn a_standard_kind_does_not_go_round_a_refusal() {
    let objects = r#"PIE
a pie
1
is: edible
-----
TAKE PIE: /!PAID "Pay first."

LAMP
a lamp
PLAYER
is: switchable
-----
LIGHT LAMP: /!PAID "It is dry."

BOX
a box
1
is: openable, locked
key: LAMP
-----
UNLOCK BOX: /!PAID "It is jammed."
"#;
    let folder = crate::harness::story("", &["1: PAY: +PAID; OUT: WIN"], objects);
    folder.assert_answers(&[
        ("eat pie", "Pay first."),
        ("turn on lamp", "It is dry."),
        ("open box", "It is jammed."),
        ("pay|eat pie", "You eat"),
        ("pay|turn on lamp", "You turn the lamp on."),
        ("pay|open box", "You unlock"),
    ]);
}

#[test]
fn no_row_of_a_table_of_wrong_commands_does_its_step() {
    for name in ["away", "fen", "rille"] {
        let read =
            |file| fs::read_to_string(format!("{PROJECT}/benches/games/{name}/{file}")).unwrap();
        let folder = crate::hunt::game(name);
        let (win, rows) = (read("win.txt"), read("wrong.tsv"));
        for row in rows.lines() {
            let [number, step, wrong] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{row}")
            };
            let before: String = win
                .lines()
                .take(number.parse::<usize>().unwrap() - 1)
                .map(|it| format!("{it}|"))
                .collect();
            let [done, said] = [step, wrong].map(|it| folder.answer(&format!("{before}{it}")));
            assert!(!said.ends_with(&done), "{name}: {wrong}: {said}");
        }
        assert_says(folder.run_with("play . --seed 0", win).ok(), "Type UNDO");
    }
}
