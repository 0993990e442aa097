//! Scenery, either-needs, `@CARRIED`, kinds with values, and clues.

use crate::harness::{Folder, assert_says, story};

fn message(folder: &Folder, code: &str) -> String {
    folder.check("").first(code)["message"].as_str().unwrap().into()
}

#[test]
fn scenery_answers_to_each_name_and_lends_them_to_the_lines_around_it() {
    let hall = r#"Hall: [stones, parapet, white paint] "Numbered."; [inscription] /!SOOTY "HIC."; [bell] "Green.";
        PUSH STONES: +LOOSE "They rock."; READ BELL: /LOOSE "It says RING."; SMOKE: +SOOTY; PRAY: WIN/LOOSE"#;
    let folder = story("", &[hall], "");
    folder.assert_answers(&[
        ("x stones", "Numbered."),
        ("x stone", "Numbered."),
        ("read parapet", "Numbered."),
        ("look at the white paint", "Numbered."),
        ("push parapet", "They rock."),
        ("x parapet|push it", "They rock."),
        ("read inscription", "HIC."),
        ("read bell", "Green."),
        ("push stones|read bell", "It says RING."),
    ]);
    assert!(!folder.answer("smoke|read inscription").contains("HIC"));
    assert!(!folder.answer("take parapet").contains("don't see"));
    assert_eq!(folder.check("").codes(), [""; 0]);
}

#[test]
fn either_need_will_do_and_binds_closer_than_the_next() {
    let hall =
        r#"Hall: DIG: WIN/SPADE|CROWBAR/AWAKE; : "No."; WAKE: +AWAKE; /SPADE|!CROWBAR "Ready.""#;
    let folder = story("", &[hall], "SPADE\na spade\nHall\n\nCROWBAR\na crowbar\nHall\n");
    folder.assert_answers(&[
        ("take spade|wake|dig", "won"),
        ("take crowbar|wake|dig", "won"),
        ("take spade|dig", "No."),
        ("wake|dig", "No."),
    ]);
    assert_eq!(folder.answer("take spade|look").matches("Ready.").count(), 1);
    assert_eq!(folder.check("").codes(), [""; 0]);
}

#[test]
fn a_line_for_each_turn_fires_once_though_it_changes_which_need_holds() {
    let hall = r#"Hall: EACH_TURN: /A|B -A N+=1 "Tick {N}.""#;
    let folder = story("flag: A; flag: B; counter: N 0..9", &[hall], "");
    assert_eq!(folder.answer("wait").matches("Tick").count(), 1);
    assert_says(folder.answer("wait|wait"), "Tick 2.");
}

#[test]
fn what_is_in_a_held_bag_is_carried_open_or_not() {
    let hall = r#"Hall: HUM: /LAMP@CARRIED "Yes."; : /!LAMP@CARRIED "No.""#;
    let objects = "BAG\na bag\nHall\nis: container, openable, open\n\nLAMP\na lamp\nBAG\n";
    story("", &[hall], objects).assert_answers(&[
        ("hum", "No."),
        ("take lamp|hum", "Yes."),
        ("take bag|hum", "Yes."),
        ("take bag|close bag|hum", "Yes."),
        ("take bag|take lamp|drop lamp|hum", "No."),
    ]);
}

const KINDS: &str = "[kind ware PRICE]\nBUY THIS: /PENCE>=PRICE PENCE-=PRICE +THIS \"{THIS} for {PRICE}d.\"\n: \"Not {PRICE}d.\"\n\n\
    [kind portal WHERE, TOKEN]\nFEED THIS WITH TOKEN: WHERE/TOKEN -TOKEN \"It eats {TOKEN}.\"\n\n";

fn shop(bun: &str) -> Folder {
    let objects = format!(
        "{KINDS}BUN\na bun\nShop\nis: {bun}\n\nHOE\na hoe\nShop\nis: ware(3), plural\n\nARCH\nan arch\nShop\nis: portal(Far End, BUN) fixed\n"
    );
    story("counter: PENCE 0..3 = 3", &["Shop: NAP: \"No.\"", "Far End: PRAY: WIN"], &objects)
}

#[test]
fn a_kind_takes_numbers_and_names() {
    shop("ware(1)").assert_answers(&[
        ("buy bun", "a bun for 1d."),
        ("buy bun|buy hoe", "Not 3d."),
        ("buy bun|feed arch with bun", "It eats a bun.\nRoom Far End"),
    ]);
}

#[test]
fn values_that_do_not_fit_are_named() {
    for (is, wanted) in [
        ("ware", "`ware` takes 1 value, and is given 0"),
        ("ware(1, 2)", "`ware` takes 1 value, and is given 2"),
        ("ware(1", "the bracket after `ware` is not closed"),
        ("ware(lots)", "`lots` is no whole number"),
        ("fixed(1)", "`fixed` takes 0 values, and is given 1"),
        ("ware(1), ware(2)", "`ware` is given values twice"),
    ] {
        assert_eq!(message(&shop(is), "bad-kind"), wanted);
    }
    assert_says(message(&shop("portal(Far Edn, HOE)"), "unknown-room"), "Far Edn");
}

#[test]
fn clues_come_in_order_and_then_the_command() {
    let hall = r#"Hall: RING BELL: WIN; ? "Make a noise."; ? "Look up."; : "Never.""#;
    let folder = story("", &[hall], "");
    folder.assert_answers(&[
        ("hint", "Make a noise."),
        ("hint|hint", "Look up."),
        ("hint|hint|hint", "RING BELL"),
    ]);
    assert_says(
        message(&story("", &[r#"Hall: ? "Of what?""#], ""), "bad-line"),
        "no command above",
    );
}

#[test]
fn formatting_keeps_them_all() {
    let hall = r#"Hall: [ a, b ]/X | !Y "Text."; RING: WIN/X|Y; ?   "Clue.""#;
    let folder = story("flag: X; flag: Y", &[hall], "");
    folder.run("fmt .").ok();
    assert_says(
        folder.read("rooms.txt"),
        "[a, b]  /X|!Y \"Text.\"\nRING:   WIN/X|Y\n? \"Clue.\"\n",
    );
}

#[test]
fn a_text_that_lacks_its_quote_does_not_swallow_the_row_below() {
    for below in [r#"? "Clue.""#, r#"[wall] "Damp.""#, r#": "Again.""#] {
        let folder = story("", &[format!(r#"Hall: OUT: WIN; HUM: "La la.; {below}"#)], "");
        assert_eq!(folder.check("").codes(), ["runaway-text"], "{below}");
    }
}
