//! The map as a picture.

use itertools::Itertools;
use textwrap::core::Word;

use super::chart::{Chart, Link, Room};
use super::label::{Kind, Label, Labeller, lock_at};
use super::legend::legend;
use super::place::place;
use super::route::{HALF_BOX, Lattice, Line, Point, centre};
use crate::text::{brief, is_number, markup};

/// Pixels to a step of the lattice.
const STEP: i32 = 7;
const MARGIN: i32 = 24;
const HEADING: i32 = 24;
const NARROWEST: i32 = 640;
/// Rows of text in a box, and characters to a row: small letters, and capitals.
const ROWS: usize = 4;
const NAME_WIDTH: usize = 13;
const CAPITALS_WIDTH: usize = 11;

const STYLE: &str = "\
.map text{font:12px Helvetica,Arial,sans-serif;fill:#222;text-anchor:middle}\
.map .heading{font-size:22px;font-weight:bold;text-anchor:start}\
.map .legend{font-size:11.5px;fill:#444;text-anchor:start}\
.map .id{font-weight:bold}\
.map .note{font-size:10.5px;font-style:italic;fill:#1f5fa8}\
.map .label text{font-size:10.5px;stroke:#fff;stroke-width:3px;paint-order:stroke;fill:#444}\
.map .label.key text{fill:#8a5000;font-weight:bold}\
.map .label.trap text{fill:#c62828;font-weight:bold}\
.map .box{fill:#fbf9f4;stroke:#444;stroke-width:1.2}\
.map .twin .box{fill:#e3eef7}\
.map .start .box,.map .here .box{fill:#e2f3e0;stroke:#2e7d32;stroke-width:2.4}\
.map .end .box,.map .lose .box{fill:#e6e2ee;stroke:#4a3b6b;stroke-width:2.4;stroke-dasharray:1.5 2}\
.map .win .box{fill:#fff1bf;stroke:#a67c00;stroke-width:4}\
.map .room.trap .box{stroke:#c62828;stroke-width:2.4}\
.map .unreachable .box{fill:#f1f1f1;stroke:#999;stroke-dasharray:5 4}\
.map .unreachable text{fill:#777}\
.map .passage{fill:none;stroke:#555;stroke-width:1.4;stroke-linejoin:round}\
.map .vertical{stroke-dasharray:5 3}\
.map .locked{stroke:#b36b00}\
.map .gate{fill:#e08a00;stroke:#8a5000}\
.map .passage.trap{stroke:#c62828;stroke-width:2.4}";

const ARROW: &str = "<marker id=\"arrow\" viewBox=\"0 0 10 10\" refX=\"10\" refY=\"5\" \
    markerUnits=\"userSpaceOnUse\" markerWidth=\"10\" markerHeight=\"10\" orient=\"auto\">\
    <path d=\"M0 1L10 5L0 9z\" fill=\"#444\"/></marker>";

fn text(class: &str, [x, y]: Point, content: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{}</text>", markup(content))
}

struct Drawing {
    parts: Vec<String>,
    size: Point,
    /// What was too long for its place.
    notes: Vec<String>,
    has_twins: bool,
}

/// With a heading and a legend, on white.
pub(super) fn sheet(chart: &Chart) -> String {
    let Drawing { parts, size: [width, bottom], notes, has_twins } = draw(chart, MARGIN + HEADING);
    let (title, width) = (brief(&chart.world.title()), width.max(NARROWEST));
    let (legend, legend_height) = legend(chart, has_twins, &notes, width - 2 * MARGIN);
    let height = bottom + legend_height + MARGIN / 2;
    let above = [
        format!("<title>{}</title>", markup(&title)),
        format!("<path d=\"M0 0H{width}V{height}H0z\" fill=\"#fff\"/>"),
        text("heading", [MARGIN, MARGIN + 8], &title),
    ];
    let below =
        format!("<g transform=\"translate({MARGIN} {})\">{}</g>", bottom - 8, legend.join("\n"));
    document([width, height], above.into_iter().chain(parts).chain([below]))
}

/// Only the rooms and the passages.
pub(super) fn sketch(chart: &Chart) -> String {
    let drawing = draw(chart, MARGIN);
    document(drawing.size, drawing.parts.into_iter())
}

fn document([width, height]: Point, mut parts: impl Iterator<Item = String>) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"map\" width=\"{width}\" \
        height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
        <style>{STYLE}</style><defs>{ARROW}</defs>\n{}\n</svg>\n",
        parts.join("\n")
    )
}

fn draw(chart: &Chart, first_row: i32) -> Drawing {
    let cells = place(chart);
    let mut lattice = Lattice::new(&cells);
    let lines = lattice.route(chart, &cells);
    let mut labeller = Labeller::new(&lattice);
    let links = || chart.links.iter().zip(&lines);
    let labels = links().flat_map(|(link, line)| labeller.label(link, line)).collect_vec();

    let corner =
        |sign: i32| move |&cell| [0, 1].map(|axis| centre(cell)[axis] + sign * HALF_BOX[axis]);
    let points = (cells.iter().map(corner(-1)).chain(cells.iter().map(corner(1))))
        .chain(lattice.used.iter().copied())
        .chain(labels.iter().flat_map(|label| [-3, 3].map(|by| [label.at[0] + by, label.at[1]])))
        .collect_vec();
    let extent = |axis: usize| {
        points.iter().map(|point| point[axis]).minmax().into_option().unwrap_or((0, 0))
    };
    let ((left, right), (top, bottom)) = (extent(0), extent(1));
    let pixel = |[x, y]: Point| [MARGIN + (x - left) * STEP, first_row + (y - top) * STEP];

    let mut notes = labeller
        .notes
        .iter()
        .zip(1..)
        .map(|(&(link, end, keys), number)| {
            let [from, to] = [0, 1].map(|at| &chart.rooms[link.ends[at ^ end.unwrap_or(0)]].name);
            let joint = if end.is_none() && link.is_two_way() { "↔" } else { "→" };
            format!("({number}) {from} {joint} {to}: {}", keys.join(", "))
        })
        .collect_vec();
    let namesakes =
        chart.rooms.iter().filter(|room| !room.id.is_empty()).counts_by(|room| &room.name);
    let mut parts = links().map(|(link, line)| passage(link, line, pixel)).collect_vec();
    for (it, &cell) in chart.rooms.iter().zip(&cells) {
        let is_twin = namesakes.get(&it.name).is_some_and(|&count| count > 1);
        let shows_id = is_twin || (chart.shows_numbers && is_number(&it.id));
        parts.push(room(it, [is_twin, shows_id], pixel(centre(cell)), &mut notes));
    }
    parts.extend(labels.iter().map(|it| label(it, pixel(it.at))));
    let size = pixel([right, bottom]).map(|far| far + MARGIN);
    Drawing { parts, size, notes, has_twins: namesakes.values().any(|&count| count > 1) }
}

fn passage(link: &Link, line: &Line, pixel: impl Fn(Point) -> Point) -> String {
    let bends = line
        .points
        .iter()
        .tuple_windows()
        .filter(|(a, b, c)| (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0]));
    let corners =
        line.points.first().into_iter().chain(bends.map(|(_, b, _)| b)).chain(line.points.last());
    let points = corners.map(|&point| pixel(point).iter().join(",")).join(" ");
    let classes = [
        (true, "passage"),
        (link.compass(0).or(link.compass(1)).is_none(), "vertical"),
        (!link.locks().is_empty(), "locked"),
        (link.is_trap(), "trap"),
    ];
    let class = classes.iter().filter(|class| class.0).map(|class| class.1).join(" ");
    let arrow = if link.is_two_way() { "" } else { " marker-end=\"url(#arrow)\"" };
    // A lock that holds one way only is a wedge, which points that way.
    let gates = link.locks().into_iter().filter_map(|(end, _)| {
        let at = lock_at(line, Some(end?));
        let next = line.points.get(if end? == 0 { at + 1 } else { at.checked_sub(1)? })?;
        let ([x, y], [to_x, to_y]) = (pixel(line.points[at]), pixel(*next));
        let angle = f64::from(to_y - y).atan2(f64::from(to_x - x)).to_degrees().round();
        let turned = format!("translate({x} {y}) rotate({angle})");
        Some(format!("<path class=\"gate\" d=\"M-5 -5L5 0L-5 5z\" transform=\"{turned}\"/>"))
    });
    format!("<polyline class=\"{class}\" points=\"{points}\"{arrow}/>{}", { gates }.join(""))
}

/// In steps, since `textwrap::wrap` would bring a dictionary into every published page.
fn wrapped(text: &str) -> Vec<String> {
    let width = if text.contains(char::is_lowercase) { NAME_WIDTH } else { CAPITALS_WIDTH };
    let words = textwrap::core::break_words(text.split_inclusive(' ').map(Word::from), width);
    let rows = textwrap::wrap_algorithms::wrap_first_fit(&words, &[width as f64]);
    let row = |words: &[Word]| {
        words.iter().flat_map(|it| [it.word, it.whitespace]).join("").trim().to_string()
    };
    rows.into_iter().map(row).filter(|row| !row.is_empty()).collect()
}

/// Whatever the box has no room for is added to `notes`.
fn room(
    room: &Room,
    [is_twin, shows_id]: [bool; 2],
    [x, y]: Point,
    notes: &mut Vec<String>,
) -> String {
    let (things, mut name) = (room.notes().join(", "), wrapped(&room.name));
    let id = wrapped(&room.id).into_iter().take(2 * usize::from(shows_id)).collect_vec();
    let mut thing_rows = wrapped(&things);
    let most = ROWS - id.len() - usize::from(!things.is_empty() || id.len() == 1);
    if name.len() > most {
        name.truncate(most);
        name[most - 1].push('…');
    }
    if id.len() + name.len() + thing_rows.len() > ROWS {
        notes.push(format!("({}) {}: {things}", notes.len() + 1, room.name));
        thing_rows = vec![format!("see ({})", notes.len())];
    }
    let rows = [("id", id), ("name", name), ("note", thing_rows)];
    let rows = rows
        .iter()
        .flat_map(|(class, rows)| rows.iter().map(move |row| (class, row)))
        .collect_vec();
    let first = y + 10 - 13 * rows.len() as i32 / 2;
    let rows =
        rows.into_iter().zip(0..).map(|((class, row), n)| text(class, [x, first + 13 * n], row));
    let class = ["room"].into_iter().chain(room.tags()).chain(is_twin.then_some("twin")).join(" ");
    let called = [&room.id, &room.name].into_iter().filter(|it| !it.is_empty()).join(": ");
    let [half_width, half_height] = HALF_BOX.map(|half| half * STEP);
    format!(
        "<g class=\"{class}\" data-id=\"{}\"><title>{}</title><rect class=\"box\" x=\"{}\" y=\"{}\" \
        width=\"{}\" height=\"{}\" rx=\"3\"/>{}</g>",
        markup(&room.id),
        markup(format!("{called}\n{things}").trim_end()),
        x - half_width,
        y - half_height,
        2 * half_width,
        2 * half_height,
        { rows }.join("")
    )
}

fn label(label: &Label, [x, y]: Point) -> String {
    let class = match label.kind {
        Kind::Word => "word",
        Kind::Key | Kind::Note => "key",
        Kind::Trap => "trap",
    };
    let rows = label.rows.iter().zip(0..).map(|(row, n)| text(class, [x, y + 2 + 12 * n], row));
    format!("<g class=\"label {class}\">{}</g>", { rows }.join(""))
}
