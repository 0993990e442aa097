//! A player's own words reach the author's phrase, and never play for the player.

use crate::harness::{Folder, assert_says, story};

fn yard() -> Folder {
    let rooms = r#"[story]
verb OPEN: "unzip"
verb GIVE: "donner"
verb TO: "à, au"

Yard
Stable yard
A groom leans by a tap. The inn is east, and steps climb north. A cliff drops down.
-----
EAST: Inn
NORTH: Loft
DOWN: LOSE "You fall."
GIVE BOOT TO GROOM: /BOOT -BOOT "He takes it."
TALK TO GROOM: "He nods."
FILL CAN: +FULL "Filled."
FILL *: "Not that."
SAY FRIEND: "A latch lifts."
SAY *: "Wrong password."
PULL RED LEVER: +RED "Red."
PULL BLUE LEVER: +BLUE "Blue."
OPEN BAG: "Empty."
FROTZ LAMP: +GLOWING "It glows."
LIGHT LAMP: +LIT "Lit."
ÉTEINDRE ÉPÉE: "Voilà."

Inn
The Ship Inn
The landlord asks whether you will stay.
-----
WEST: Yard
YES: WIN "You stay."
NO: "He shrugs."

Loft
Hayloft
Hay.
-----
SOUTH: Yard
"#;
    let objects = "BOOT\na boot\nPLAYER\n\nCAN\na can\nPLAYER\n\nLAMP\na lamp\nPLAYER\n\n\
        GOLD COIN\na gold coin\nYard\n\nGOLD RING\na gold ring\nYard\n\nSILVER COIN\na silver coin\nYard\n";
    Folder::new().with("rooms.txt", rooms).with("objects.txt", objects)
}

fn assert_each(folder: &Folder, commands: &str, answer: &str) {
    for command in commands.split(';') {
        assert!(folder.answer(command).contains(answer), "{command}: {}", folder.answer(command));
    }
}

#[test]
fn a_verb_of_the_family_and_harmless_words_reach_the_line() {
    let yard = yard();
    let gifts =
        "hand boot to groom;offer the groom the boot;use boot on groom;x boot|give it to him";
    assert_each(&yard, gifts, "He takes it.");
    assert_each(&yard, "donner boot au groom", "He takes it.");
    assert_says(yard.answer("donner groom au boot|i"), "a boot");
    assert_each(&yard, "turn on lamp;switch the lamp on;use lamp;please light lamp!", "Lit.");
    assert_each(&yard, "fill can from tap;refill can;fill up the can", "Filled.");
    assert_each(&yard, "say \"friend\";whisper friend;say friend to groom", "A latch lifts.");
    assert_each(&yard, "unzip bag;open bga|oops bag", "Empty.");
    assert_each(&yard, "eteindre l'epee;éteindre l’épée", "Voilà.");
}

#[test]
fn it_does_not_play_for_the_player() {
    let yard = yard();
    for command in
        ["eat boot", "kick groom", "ask groom about boot", "give groom to boot", "give can"]
    {
        assert_says(yard.answer(&format!("{command}|i")), "a boot");
    }
    assert_each(&yard, "say friends;say my good friend;say friend enemy", "Wrong password.");
    assert!(!yard.answer("use lamp").contains("glows"));
    for command in ["groom, down", "climb cliff"] {
        assert!(!yard.answer(command).contains("You fall"), "{command}");
    }
    assert!(!yard.answer("take lid off gold ring").contains("Taken"));
    assert_says(yard.answer("show boot to groom"), "close to something");
}

#[test]
fn it_asks_when_two_lines_fit_and_shows_a_guess() {
    let yard = yard();
    assert_says(yard.answer("pull lever"), "PULL RED LEVER or PULL BLUE LEVER?");
    assert_eq!(yard.answer("pull lever|blue").trim(), "Blue.");
    assert_says(yard.answer("use boot"), "[GIVE BOOT TO GROOM]");
}

#[test]
fn it_gives_away_no_code_and_chooses_no_lever() {
    let rooms = r#"[story]

Vault
The vault
A dial, a keypad, a terminal, and a wheel marked red and green. One lever is iron, and one is brass.
-----
DIAL 742: +A "Solved."
DIAL *: "Nothing."
TYPE 1066 ON KEYPAD: +B "Solved."
TYPE SWORDFISH INTO TERMINAL WITH STYLUS: /STYLUS +C "Solved."
TURN WHEEL TO GREEN: +D "Solved."
TURN WHEEL *: "Nothing."
PULL IRON LEVER: "Nothing."
PULL BRASS LEVER: +E "Solved."
OUT: WIN/A/B/C/D/E
"#;
    let vault =
        Folder::new().with("rooms.txt", rooms).with("objects.txt", "STYLUS\na stylus\nPLAYER\n");
    let guesses = "use dial;turn dial;use keypad;type on keypad;use terminal;use stylus;\
        use stylus on terminal;use wheel;spin wheel;pull lever;use lever;tug the lever";
    for command in guesses.split(';') {
        let answer = vault.answer(command);
        for secret in ["Solved", "742", "1066", "SWORDFISH", "GREEN"] {
            assert!(!answer.contains(secret), "{command}: {answer}");
        }
    }
    assert_each(&vault, "set dial to 742;enter 1066 on keypad;spin wheel to green", "Solved.");
    assert_each(&vault, "tug brass lever;pull lever|brass", "Solved.");
}

#[test]
fn a_way_can_be_named() {
    let yard = yard();
    assert_each(&yard, "enter inn;go to the inn;walk into the ship inn", "The Ship Inn");
    assert_each(&yard, "climb the steps;go up the steps;take coins and go north", "Hayloft");
    assert_each(&yard, "e|leave;e|leave the inn", "Stable yard");
}

#[test]
fn a_plural_is_each_thing_of_its_kind() {
    let yard = yard();
    for (commands, left) in
        [("take all gold", "silver"), ("take coins", "ring"), ("take coin|both", "ring")]
    {
        let held = yard.answer(&format!("{commands}|i"));
        assert!(held.lines().count() == 6 && !held.contains(left), "{commands}: {held}");
    }
}

#[test]
fn a_question_takes_a_letter_and_an_ending_leaves_some_verbs() {
    let yard = yard();
    assert_says(yard.answer("e|n"), "He shrugs.");
    assert_says(yard.answer("e|y|score"), "no score");
    assert_says(yard.answer("e|y|save|restart|restore"), "You have won");
    assert_says(yard.answer("rpsls|quit|i"), "a boot");
}

#[test]
fn an_unknown_family_is_named() {
    let report = story("verb OPN: \"unzip\"", &["1: OUT WIN"], "").check("");
    assert_says(report.first("bad-story")["help"].as_str().unwrap(), "OPEN");
}
