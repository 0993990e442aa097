//! Each test shows a tree, with every span replaced by its text.

use std::cell::RefCell;

use super::{Grammar, Parsed};
use crate::diagnostic::{Role, SourceFile};

fn tree<T: std::fmt::Debug>(
    is_story: bool,
    text: &str,
    rule: impl for<'a> Fn(Grammar<'a>, &'a str) -> Parsed<'a, T>,
) -> String {
    let (file, comments) = (SourceFile::new("test", Role::Rooms, text), RefCell::default());
    let shown = match rule(Grammar::new(&file, is_story, &comments), &file.text) {
        Ok((_, tree)) => format!("{tree:?}"),
        Err(nom::Err::Error(why) | nom::Err::Failure(why)) => {
            return format!("wanted {:?} at {:?}", why.wanted, why.found);
        }
        Err(nom::Err::Incomplete(_)) => unreachable!(),
    };
    let mut parts = shown.split("Span { start: ");
    let mut out = parts.next().unwrap().to_string();
    for part in parts {
        let (start, part) = part.split_once(", end: ").unwrap();
        let (end, rest) = part.split_once(" }").unwrap();
        // A whole line's span only repeats its parts.
        if out.ends_with("{ span: ") {
            out.truncate(out.len() - "span: ".len());
            out += rest.trim_start_matches(", ");
        } else {
            out += &format!("`{}`{rest}", &text[start.parse().unwrap()..end.parse().unwrap()]);
        }
    }
    out
}

#[test]
fn a_classic_line() {
    assert_eq!(
        tree(false, "OPEN DOOR: Dark Hall/BRASS KEY/!A@B -BRASS KEY \"Hm.\" # \"no\"", |g, i| g
            .line(i)),
        "Line { form: Command { command: `OPEN DOOR`, colon: true, destination: Some(`Dark Hall`) }, \
        needs: [Name { negated: false, name: `BRASS KEY`, place: None }, \
        Name { negated: true, name: `A@B`, place: None }], \
        effects: [Remove { name: `BRASS KEY` }], text: Some(`Hm.`) }"
    );
}

#[test]
fn a_name_ends_before_a_word_that_an_operator_follows() {
    assert_eq!(
        tree(true, "A | B C *: / ! @ Old Shed/N >= -2/OIL CAN FUEL -= 1 +X @ Y", |g, i| g.line(i)),
        "Line { form: Command { command: `A | B C *`, colon: true, destination: None }, \
        needs: [Room { negated: true, room: `Old Shed` }, \
        Compare { counter: `N`, comparison: AtLeast, number: Number { value: -2 } }, \
        Name { negated: false, name: `OIL CAN`, place: None }], \
        effects: [Count { counter: `FUEL`, operator: Subtract, number: Number { value: 1 } }, \
        Give { name: `X`, place: Some(`Y`) }], text: None }"
    );
}

#[test]
fn a_text_runs_on_only_in_a_story_and_never_past_a_blank_line() {
    assert_eq!(tree(true, "\"a \"b\" c\nd\" # e", |g, i| g.text(i)), "`a \"b\" c\nd`");
    assert_eq!(tree(true, "\"a “b”\nc\"", |g, i| g.text(i)), "`a “b”\nc`");
    assert!(tree(true, "\"a\n\nb\"", |g, i| g.text(i)).starts_with("wanted ClosingQuote"));
    assert!(tree(false, "\"a\nb\"", |g, i| g.text(i)).starts_with("wanted ClosingQuote"));
}

#[test]
fn a_room() {
    assert_eq!(
        tree(false, "1 # first\r\nHall\r\nBare.\r\nCold.\r\n------\r\n# out\r\nUP 2", |g, i| g
            .room(i, |_| true)),
        "Room { id: `1`, name: `Hall`, description: `Bare.\r\nCold.`, separator: Some(`------`), \
        lines: [Line { form: Command { command: `UP`, colon: false, destination: Some(`2`) }, \
        needs: [], effects: [], text: None }] }"
    );
    assert!(tree(false, "1\nHall\n----\nUP 2\n", |g, i| g.room(i, |_| true)).starts_with("wanted"));
}

#[test]
fn objects_have_lines_only_in_a_story() {
    let lamp = "LAMP\na lamp\n1\n-----\n\"Lit.\"\n";
    assert_eq!(
        tree(true, lamp, |g, i| g.objects(i)),
        "([Object { name: `LAMP`, description: `a lamp`, place: Some(`1`), rows: [], separator: Some(`-----`), \
        lines: [Line { form: Remark, needs: [], effects: [], text: Some(`Lit.`) }] }], [])"
    );
    assert!(tree(false, lamp, |g, i| g.objects(i)).starts_with("wanted"));
}

#[test]
fn a_story_block() {
    assert_eq!(
        tree(true, "[Story]\ntitle: No. #1 # draft\ncounter: N -1..3 = 2\n", |g, i| g.story(i)),
        "Story { entries: [Entry { key: `title`, value: Title(`No. #1`) }, \
        Entry { key: `counter`, value: Counter { name: `N`, low: Number { value: -1 }, \
        high: Number { value: 3 }, start: Some(Number { value: 2 }) } }] }"
    );
}

#[test]
fn synonyms_and_a_table() {
    assert_eq!(
        tree(false, "X = LOOK AT # short\n\n", |g, i| g.synonyms(i)),
        "[Synonym { word: `X`, meaning: `LOOK AT` }]"
    );
    assert_eq!(
        tree(false, "1\tHall\tBare.\n\n1\tUP\t2\n", |g, i| g.table(i).map(|(i, it)| (i, it.exits))),
        "[(`1`, [Line { form: Command { command: `UP`, colon: false, destination: Some(`2`) }, \
        needs: [], effects: [], text: None }])]"
    );
}
