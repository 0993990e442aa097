//! Routes, followers, seats and vehicles.

use crate::harness::{Folder, assert_says, story};

const ROOMS: [&str; 4] = [
    r#"Green: EAST: Lane; SOUTH: Jetty; FEED: +FED; WHISTLE: -CONSTABLE; RING: +DUSK; PRAY: WIN/DOG@HERE"#,
    "Lane: WEST: Green",
    r#"Jetty: NORTH: Green; SOUTH: River/SKIFF.ABOARD; : "You need a boat.""#,
    r#"River: NORTH: Jetty; LEAVE SKIFF: "Not in midstream."; SHOUT: +SWEPT; EACH_TURN: Green/SWEPT -SWEPT "Swept away.""#,
];
const OBJECTS: &str = "CONSTABLE\nthe constable\nGreen\nis: person\nroute: Green 2, Lane 3 /!DUSK\n\n\
    DOG\na terrier\nLane\nis: person\nfollows: /FED\n\n\
    BENCH\na bench\nJetty\nis: seat\n\nSKIFF\na skiff\nJetty\nis: vehicle\nruns: Water\ncalled: boat\n";

fn village() -> Folder {
    story("region Water: Jetty, River", &ROOMS, OBJECTS)
}

#[test]
fn a_route_goes_round_while_its_needs_hold_and_its_object_is_in_play() {
    let folder = village();
    folder.assert_answers(&[
        ("z|look", "The constable is here."),
        ("z|z", "The constable heads east."),
        ("e|z", "The constable arrives from the west."),
        ("z|z|z|z|z", "The constable arrives from the east."),
        ("z|z|z|z|z|z|z", "The constable heads east."),
        ("ring|z|z|z|look", "The constable is here."),
    ]);
    assert!(
        !folder
            .run_with("play .", "whistle\nz\nz\nz\nz\nz\ne\n")
            .ok()
            .split_once("> whistle")
            .unwrap()
            .1
            .contains("constable")
    );
}

#[test]
fn a_follower_comes_along_only_from_its_room_and_while_its_needs_hold() {
    let folder = village();
    folder.assert_answers(&[
        ("feed|e|w", "The terrier follows you."),
        ("feed|e|w|pray", "won"),
        ("feed|e|w|s|get in boat|s", "follows you"),
    ]);
    for commands in ["e|w", "feed|s"] {
        assert!(!folder.answer(commands).contains("terrier"), "{commands}");
    }
}

#[test]
fn following_comes_before_the_route() {
    let folder = village();
    folder.edit("objects.txt", "follows: /FED", "follows: /FED\nroute: Lane 3, Jetty 1");
    folder.assert_answers(&[
        ("feed|e|z|z|z|z|z|z|w", "follows you"),
        ("e|z|z", "The terrier leaves."),
    ]);
}

#[test]
fn a_seat_is_left_with_the_room() {
    village().assert_answers(&[
        ("s|sit on bench|look", "Room Jetty (on the bench)"),
        ("s|sit", "You sit on the bench."),
        ("s|sit down|stand up", "You get up from the bench."),
        ("s|sit on bench|get off bench", "You get up from the bench."),
        ("s|sit on bench|n", "(first getting up from the bench)"),
        ("s|sit on bench|n|look", "Room Green\n"),
        ("s|sit on bench|enter skiff|look", "Room Jetty (in the skiff)"),
        ("s|take bench", "not something you can carry"),
    ]);
}

#[test]
fn a_vehicle_goes_along_within_its_rooms() {
    village().assert_answers(&[
        ("s|s", "You need a boat."),
        ("s|get in skiff|s", "Room River (in the skiff)"),
        ("s|board boat|n", "get out of the skiff first"),
        ("s|get on boat|sit on bench", "get out of the skiff first"),
        ("s|get in|s|get out", "Not in midstream."),
        ("s|enter skiff|out", "You get out of the skiff."),
        ("s|enter skiff|s|get off skiff", "Not in midstream."),
        ("s|enter skiff|s|n|get out|look", "There is a skiff here."),
        ("s|enter skiff|s|shout|look", "Room Green\n"),
    ]);
}

#[test]
fn one_can_get_off_in_the_dark() {
    let folder = village();
    folder.edit("rooms.txt", "NORTH: Green", "NORTH: Green\nDARK: /SKIFF.ABOARD \"Black.\"");
    assert_says(folder.answer("s|enter skiff|leave skiff"), "You get out of the skiff.");
}

#[test]
fn a_saved_game_keeps_the_place_on_a_route() {
    assert_says(village().answer("z|save|z|z|restore|z"), "The constable heads east.");
}

#[test]
fn a_story_that_has_its_own_kind_of_that_name_keeps_it() {
    let objects = "[kind seat]\nSIT ON THIS: \"Too wet.\"\n\nSTOOL\na stool\nHall\nis: seat\n";
    assert_says(story("", &["Hall: OUT: WIN"], objects).answer("take stool"), "Taken.");
}

#[test]
fn rows_that_cannot_work_are_named() {
    for (old, new, code, wanted) in [
        ("Lane 3", "Lame 3", "unknown-place", "there is no room `Lame`"),
        ("Lane 3", "Lane", "bad-kind", "`Lane` has no number of turns"),
        ("Lane 3", "Lane 0", "bad-kind", "a stay is from 1"),
        ("Green 2, Lane 3", "Lane 3, Green 2", "bad-kind", "its route begins in `Lane`"),
        ("/!DUSK", "/!", "bad-kind", "cannot be read"),
        ("follows: /FED", "follows: FED", "bad-kind", "this is no need"),
        ("runs: Water", "runs: River", "bad-kind", "SKIFF starts in `Jetty`, where it cannot run"),
        ("is: vehicle", "is: fixed", "bad-kind", "is no vehicle"),
    ] {
        let folder = village();
        folder.edit("objects.txt", old, new);
        assert_says(folder.check("").first(code)["message"].as_str().unwrap(), wanted);
    }
}
