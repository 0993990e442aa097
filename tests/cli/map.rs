//! `advc map`.

use std::collections::BTreeMap;

use crate::harness::{Folder, assert_says, world};

struct Picture {
    /// By room id: left, top, right, bottom, and the classes.
    boxes: BTreeMap<String, ([i32; 4], String)>,
    /// The corners, the classes, and whether it has an arrow.
    lines: Vec<(Vec<[i32; 2]>, String, bool)>,
    texts: Vec<String>,
}

/// Draws the world, and asserts that no box overlaps another and no line runs through one.
fn draw(folder: &Folder) -> Picture {
    let svg = folder.run("map .").ok();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let tagged = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    let room = |rect: roxmltree::Node| {
        let [x, y, width, height] = ["x", "y", "width", "height"]
            .map(|it| rect.attribute(it).unwrap().parse::<i32>().unwrap());
        let (id, _) = rect.prev_sibling().unwrap().text().unwrap().split_once(':').unwrap();
        (
            id.into(),
            (
                [x, y, x + width, y + height],
                rect.parent().unwrap().attribute("class").unwrap().into(),
            ),
        )
    };
    let line = |line: roxmltree::Node| {
        let numbers: Vec<i32> = line
            .attribute("points")
            .unwrap()
            .split([' ', ','])
            .map(|it| it.parse().unwrap())
            .collect();
        (
            numbers.as_chunks().0.to_vec(),
            line.attribute("class").unwrap().into(),
            line.has_attribute("marker-end"),
        )
    };
    let picture = Picture {
        boxes: tagged("rect").map(room).collect(),
        lines: tagged("polyline").map(line).collect(),
        texts: tagged("text").map(|node| node.text().unwrap().into()).collect(),
    };
    for (id, ([left, top, right, bottom], _)) in &picture.boxes {
        let overlaps = |[l, t, r, b]: [i32; 4]| l < *right && *left < r && t < *bottom && *top < b;
        assert_eq!(
            picture.boxes.values().filter(|other| overlaps(other.0)).count(),
            1,
            "room {id}"
        );
        for pair in picture.lines.iter().flat_map(|line| line.0.windows(2)) {
            let ([x, y], [dx, dy]) = (pair[0], [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]]);
            let mut points = (0..dx.abs().max(dy.abs()))
                .step_by(4)
                .map(|n| (x + n * dx.signum(), y + n * dy.signum()));
            assert!(!points.any(|(x, y)| overlaps([x, y, x, y])), "a line runs through room {id}");
        }
    }
    picture
}

#[test]
fn north_is_up_and_east_is_right_even_round_an_uneven_loop() {
    let rooms = [
        "1: EAST 2; SOUTH 4",
        "2: WEST 1; EAST 3",
        "3: WEST 2; SOUTH 5",
        "4: NORTH 1; EAST 5",
        "5: WEST 4; NORTH 3",
    ];
    let picture = draw(&world(&rooms, &[]));
    let [a, b, c, d, e] = ["1", "2", "3", "4", "5"].map(|id| picture.boxes[id].0);
    assert!(a[0] < b[0] && b[0] < c[0] && a[1] < d[1]);
    assert_eq!((a[1], a[1], a[0], c[0], d[1]), (b[1], c[1], d[0], e[0], e[1]));
    assert_eq!(picture.lines.iter().filter(|line| line.0.len() == 2 && !line.2).count(), 5);
}

#[test]
fn a_maze_that_fits_a_grid_is_drawn_on_it() {
    let rooms = [
        "1: EAST 2; SOUTH 4",
        "2: WEST 1; EAST 3",
        "3: WEST 2; SOUTH 6",
        "4: NORTH 1; EAST 5",
        "5: WEST 4",
        "6: NORTH 3",
    ];
    let picture = draw(&world(&rooms, &[]));
    let lefts = |ids: [&str; 3]| ids.map(|id| picture.boxes[id].0[0]);
    assert_eq!(lefts(["1", "2", "3"]), lefts(["4", "5", "6"]));
}

#[test]
fn locks_arrows_traps_and_cut_off_rooms_are_marked_and_refusals_folded() {
    let rooms = [
        "1: NORTH 2/KEY; NORTH 3; DOWN 4",
        "2: SOUTH 1; OUT WIN",
        "3: FORCED 1",
        "4: UP 4",
        "5: OUT 0",
    ];
    let picture = draw(&world(&rooms, &[("KEY", "1")]));
    let boxes: Vec<_> = picture.boxes.iter().map(|(id, it)| format!("{id} {}", it.1)).collect();
    assert_eq!(boxes, ["1 room start", "2 room win", "4 room", "5 room unreachable end"]);
    let lines: Vec<_> = picture.lines.iter().map(|line| (&*line.1, line.2)).collect();
    assert_eq!(lines, [("passage locked", false), ("passage vertical trap", true)]);
    assert_eq!(picture.texts.iter().filter(|text| *text == "KEY").count(), 2);
}

#[test]
fn a_tangle_and_our_own_worlds_keep_their_boxes_clear() {
    let words = ["NORTH", "EAST", "SW", "UP", "WEST"];
    let exits = |room: usize| {
        (0..5)
            .map(|n| format!("{} {}", words[n], 1 + (room * (n + 2) + n * n) % 150))
            .collect::<Vec<_>>()
    };
    let rooms: Vec<String> =
        (1..=150).map(|room| format!("{room}: {}", exits(room).join(";"))).collect();
    assert_eq!(draw(&world(&rooms, &[])).boxes.len(), 150);
    assert_eq!(draw(&Folder::of("lighthouse")).boxes["Quay"].1, "room start");
}

#[test]
fn a_name_stays_text_in_every_format() {
    let cave = Folder::new().with("rooms.txt", "1\n<b>\"A\" & [B]\\\nText.\n-----\nOUT 0\n");
    assert!(draw(&cave).texts.contains(&r#"<b>"A" & [B]\"#.into()));
    assert_says(cave.run("map . --format dot").ok(), r#"label="<b>\"A\" &amp; [B]\\\n"#);
    assert_says(
        cave.run("map . --format mermaid").ok(),
        "[\"#60;b#62;#34;A#34; #38; #91;B#93;#92;<br>",
    );
}

#[test]
fn past_the_limit_it_points_to_dot() {
    let rooms: Vec<String> =
        (1..=2001).map(|room| format!("{room}: EAST {}", room % 2001 + 1)).collect();
    let cave = world(&rooms, &[]);
    assert_says(cave.run("map .").complains(2), "--format dot");
    cave.run("map . -o big.dot").ok();
    assert_eq!(cave.read("big.dot").matches("->").count(), 2001);
    assert_says(cave.run("map . -o CaveRooms.txt").complains(2), "a world's file");
}

#[test]
fn a_lock_shows_which_way_it_holds() {
    let drawn = |rooms: [&str; 2], format| {
        world(&rooms, &[("KEY", "PLAYER")]).run(&format!("map . --format {format}")).ok()
    };
    let (north, south) = (["1: NORTH 2/KEY", "2: SOUTH 1"], ["1: NORTH 2", "2: SOUTH 1/KEY"]);
    assert_says(drawn(north, "svg"), "rotate(-90)");
    assert_says(drawn(south, "svg"), "rotate(90)");
    for format in ["dot", "mermaid"] {
        assert_says(drawn(north, format), "to Room 2 needs KEY");
        assert_says(drawn(south, format), "to Room 1 needs KEY");
    }
}

#[test]
fn no_key_or_object_is_cut_and_namesakes_are_told_apart() {
    let names = ["AMBER", "BERYL", "CORAL", "DIAMOND", "EMERALD", "FLINT", "GARNET"];
    let first = format!("1: NORTH 2/{}; EAST 3", names.join("/"));
    let cave = world(&[&first, "2: SOUTH 1", "3: WEST 1"], &names.map(|name| (name, "1")));
    cave.edit("CaveRooms.txt", "Room 3", "Room 2");
    let texts = draw(&cave).texts;
    assert_eq!(texts.join(" ").matches(&names.join(", ")).count(), 2, "{texts:?}");
    assert!(texts.contains(&"2".into()) && texts.contains(&"3".into()));
}

#[test]
fn a_map_for_players_gives_nothing_away() {
    let rooms =
        ["1: NORTH 2/KEY; XYZZY 3; DOWN 4", "2: SOUTH 1; OUT WIN", "3: UP 1", "4: FORCED 0"];
    let cave = world(&rooms, &[("KEY", "1")]);
    for format in ["svg", "dot", "mermaid"] {
        let map = cave.run(&format!("map . --no-spoilers --format {format}")).ok();
        assert_says(&map, "Room 2");
        for secret in ["KEY", "XYZZY", "Room 4", "(win)", "room win"] {
            assert!(!map.contains(secret), "{secret} in {map}");
        }
    }
}

#[test]
fn an_object_that_an_effect_brings_in_is_shown_where_it_turns_up() {
    let rooms = ["1: DIG: +COIN@HERE; NORTH 2", "2: SOUTH 1; OUT: WIN/COIN"];
    let folder = crate::harness::story("title: Digging", &rooms, "COIN\na coin\nNOWHERE\n");
    assert_says(folder.run("map . --format dot").ok(), "Room 1\\n+COIN");
    assert!(draw(&folder).texts.contains(&"Digging".into()));
}

#[test]
fn the_limits_of_other_programs_are_minded() {
    let cave = Folder::new().with("rooms.txt", "1\ndirection LR\nText.\n-----\nOUT 0\n");
    assert_says(cave.run("map . -o map.PNG").complains(2), "not `.PNG`");
    assert!(!cave.path("map.PNG").exists());
    assert!(!cave.run("map . --format mermaid").ok().contains("direction LR"));
    let heap: String = (0..4000).map(|n| format!("THING{n}\na thing\n1\n\n")).collect();
    let dot = cave.with("objects.txt", heap).run("map . --format dot").ok();
    assert!(dot.lines().all(|line| line.len() < 16_384));
    let rooms: Vec<String> = (1..=1500).map(|id| format!("{id}: EAST {}", id % 1500 + 1)).collect();
    assert_says(world(&rooms, &[]).run("map . --format mermaid").stderr, "50,000");
}

#[test]
fn a_way_past_a_refusal_needs_the_opposite_comparison() {
    for (refused, needed) in [("N>=2", "N&lt;2"), ("N<=0", "N&gt;0"), ("N=1", "N!=1")] {
        let first = format!(r#"1: UP: /{refused} "No."; UP: 2; PUSH: N+=1"#);
        let folder = crate::harness::story("counter: N 0..3", &[&first, "2: DOWN: 1; UP: WIN"], "");
        assert_says(folder.run("map .").ok(), needed);
    }
}
