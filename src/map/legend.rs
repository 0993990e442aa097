//! What stands below the map: the meaning of each mark in use, and whatever was too long for its place.

use itertools::Itertools;

use super::chart::{Chart, Link};
use crate::text::markup;

const ROW: i32 = 16;
/// Pixels to a character, and to a sample with the gap after it.
const CHARACTER: i32 = 6;
const SAMPLE: i32 = 34;

fn line(class: &str, extra: &str) -> String {
    format!("<path class=\"passage {class}\" d=\"M0 -4h26\"{extra}/>")
}

fn swatch(class: &str) -> String {
    format!("<g class=\"room {class}\"><path class=\"box\" d=\"M2 -10h22v12h-22z\"/></g>")
}

/// A sample of each mark that the map uses, and what it means.
fn marks(chart: &Chart, has_twins: bool) -> Vec<(String, &'static str)> {
    let any_link = |test: fn(&Link) -> bool| chart.links.iter().any(test);
    let tagged = |tag| chart.rooms.iter().any(|room| room.tags().contains(&tag));
    let noted =
        |sign| chart.rooms.iter().flat_map(|it| &it.objects).any(|it| it.starts_with('+') == sign);
    let gate = line("locked", "") + "<path class=\"gate\" d=\"M8 -9l10 5l-10 5z\"/>";
    let note = |text| format!("<text class=\"note\" x=\"13\">{text}</text>");
    let marks = [
        (true, line("", ""), "north is up; a line leaves on the side that you walk out of"),
        (
            any_link(|it| it.side(0).or(it.side(1)).is_none()),
            line("vertical", ""),
            "by the word shown",
        ),
        (any_link(|it| !it.is_two_way()), line("", " marker-end=\"url(#arrow)\""), "one way"),
        (any_link(|it| !it.locks().is_empty()), line("locked", ""), "needs what is shown"),
        (any_link(|it| it.locks().iter().any(|it| it.0.is_some())), gate, "needs it only this way"),
        (any_link(Link::is_trap), line("trap", ""), "a trap"),
        (tagged("start"), swatch("start"), "start"),
        (tagged("win"), swatch("win"), "can be won here"),
        (tagged("end") || tagged("lose"), swatch("end"), "can end here"),
        (tagged("trap"), swatch("trap"), "a trap in this room"),
        (tagged("unreachable"), swatch("unreachable"), "no play gets here"),
        (has_twins, swatch("twin"), "rooms of one name, with their ids"),
        (noted(false), note("ABC"), "lies here at the start"),
        (noted(true), note("+ABC"), "turns up here"),
    ];
    marks.into_iter().filter(|mark| mark.0).map(|mark| (mark.1, mark.2)).collect()
}

/// The elements, laid out from the origin within `width`, and their height.
pub(super) fn legend(
    chart: &Chart,
    has_twins: bool,
    notes: &[String],
    width: i32,
) -> (Vec<String>, i32) {
    let (mut parts, mut x, mut y) = (Vec::new(), 0, ROW);
    for (sample, meaning) in marks(chart, has_twins) {
        let length = SAMPLE + CHARACTER * meaning.len() as i32;
        if x + length > width {
            (x, y) = (0, y + ROW);
        }
        let text = format!("<text class=\"legend\" x=\"{SAMPLE}\">{meaning}</text>");
        parts.push(format!("<g transform=\"translate({x} {y})\">{sample}{text}</g>"));
        x += length + 2 * CHARACTER;
    }
    // Notes are mostly capitals, which are wide.
    let notes = chart.caveat.into_iter().chain(notes.iter().map(String::as_str)).join(" · ");
    for row in textwrap::wrap(&notes, (width / (CHARACTER + 1)) as usize)
        .iter()
        .filter(|it| !it.is_empty())
    {
        y += ROW;
        parts.push(format!("<text class=\"legend\" y=\"{y}\">{}</text>", markup(row)));
    }
    (parts, y)
}
