//! The small things that a command implies, and refusals that are true and particular.

use crate::harness::{Folder, assert_says, story};

fn yard() -> Folder {
    let rooms = r#"[story]
light: /LAMP@NEAR/LAMP.ON

Yard
Church Lane
A roll of honour hangs on the stones, over a sofa. A groom waits. The church is north.
-----
EXAMINE ROLL: "Nine names."
EXAMINE STONES: "Numbered, beside a mangle."
TALK TO GROOM: Menu
PICK NETTLE: +NETTLE "Ouch."
SIT ON SOFA: "It sags."
NORTH: Church
DOWN: Cellar

Church
St Anne's church
Cold.
-----
SOUTH: Yard
PRAY: WIN

Cellar
The cellar
Damp.
-----
DARK: "It is dark."
UP: Yard
FEEL LAMP: "Cold tin."

Cart
On the cart
Planks.
-----
OUT: Yard

Menu
The groom
1. Ask the time.
2. Leave.
-----
1 | 2: Yard
"#;
    let objects = r#"BAG
a bag
PLAYER
is: container

CARD
a photograph
BAG

HAT
a hat
Yard
is: wearable

LAMP
a lamp
PLAYER
is: switchable, on
called: lantern

NETTLE
a nettle
NOWHERE

HATCH
a hatch
Yard, Cellar
is: door

LOCKER
a footlocker
Yard
is: container, openable, locked, fixed

TROLLEY
a trolley
Yard
is: fixed
-----
ENTER TROLLEY: Cart

QUILL
Mr Quill
Yard
is: person
-----
SHOW CARD TO QUILL: /CARD +SHOWN "He salutes."
GIVE HAT TO QUILL: /HAT -HAT "Thanks."
: "Pick it up first."
BUY MATCHES: +BOUGHT "A penny."
"#;
    Folder::new().with("rooms.txt", rooms).with("objects.txt", objects)
}

#[test]
fn a_thing_is_first_taken_unless_the_author_has_an_answer() {
    yard().assert_answers(&[
        ("show photograph to quill", "(first taking the photograph)\nHe salutes."),
        ("wear hat", "(first taking the hat)\nYou put on the hat."),
        ("put hat in bag", "(first taking the hat)\nYou put the hat in the bag."),
        ("wear hat|undo|look", "There is a hat here."),
        ("put photograph in bag", "It is there already."),
        ("drop hat", "not carrying"),
        ("give hat to quill", "Pick it up first."),
    ]);
}

#[test]
fn a_door_opens_by_touch_and_a_name_holds_in_the_dark() {
    let dark = "d|close hatch|drop lamp|turn off lamp";
    yard().assert_answers(&[
        (&format!("{dark}|up"), "(first opening the hatch)"),
        (&format!("{dark}|open hatch"), "You open the hatch."),
        (&format!("{dark}|feel lantern"), "Cold tin."),
    ]);
}

#[test]
fn the_forms_that_testers_type_are_understood() {
    yard().assert_answers(&[
        ("get on trolley", "On the cart"),
        ("get in trolley|get off", "Church Lane"),
        ("board trolley|get off trolley", "Church Lane"),
        ("l roll", "Nine names."),
        ("inspect roll of honour", "Nine names."),
        ("check hat", "It is a hat."),
        ("where am i", "A roll of honour"),
        ("what am i carrying", "a bag"),
        ("d|go back upstairs", "Church Lane"),
        ("n|out", "Church Lane"),
        ("go to the church", "St Anne's"),
        ("go to quill", "Mr Quill is right here."),
        ("ask quill for matches", "A penny."),
        ("take nettle", "Ouch."),
        ("leave lamp", "Dropped."),
        ("wear hat|undress", "You take off the hat."),
    ]);
}

#[test]
fn a_word_that_was_printed_is_never_unknown() {
    yard().assert_answers(&[
        ("x stone", "Numbered"),
        ("x stones|x mangles", "only part of the scene"),
        ("x planks", "You don't see that here."),
        ("x photo", "It is a photograph."),
        ("open foot locker", "locked"),
        ("sit on couch", "It sags."),
    ]);
}

#[test]
fn a_refusal_is_true_and_particular() {
    yard().assert_answers(&[
        ("give lamp to quill", "Mr Quill does not want that."),
        ("give lamp to groom", "The groom does not want that."),
        ("give lamp", "To whom?"),
        ("give lamp|quill", "Mr Quill does not want that."),
        ("ask quill about lamp", "Mr Quill has nothing to say to that."),
        ("kiss quill", "Mr Quill would not care for that."),
        ("thank quill", "You thank Mr Quill."),
        ("unlock locker", "nothing that fits"),
        ("yes", "Nobody has asked"),
        ("cut hat", "Cutting"),
    ]);
    let own = story(
        "reply give: \"Nein.\"",
        &["1: OUT: WIN"],
        "NAN\nNan\n1\nis: person\n\nHAT\na hat\nPLAYER\n",
    );
    assert_eq!(own.answer("give hat to nan"), "Nein.");
}

#[test]
fn a_player_sees_no_id_and_is_shown_a_menu_each_time() {
    yard().assert_answers(&[
        ("look", "\nMr Quill is here."),
        ("take all from bag", "PHOTOGRAPH: Taken."),
        ("talk to groom|1|talk to groom", "2. Leave."),
        ("talk to groom|1|undo", "2. Leave."),
    ]);
    assert_says(yard().run_with("play .", "rpsls\n").ok(), "QUIT to leave");
    let key = story("", &["1: OUT: WIN/POKEY"], "POKEY\na steel key\n1\n");
    assert_says(key.answer("hint|hint|hint"), "TAKE STEEL KEY");
}
