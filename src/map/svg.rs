//! The map as a picture.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::chart::{Chart, Link, Room};
use super::label::{Kind, Label, Labeller};
use super::place::place;
use super::route::{HALF_BOX, Lattice, Line, Point, centre};
use crate::text::brief;

/// Pixels to a step of the lattice.
const STEP: i32 = 12;
const MARGIN: i32 = 36;
const HEADING: i32 = 44;
const LEGEND: [i32; 2] = [720, 40];
/// Rows of text in a box, and characters to a row of the name and of the notes.
const ROWS: usize = 4;
const NAME_WIDTH: usize = 19;
const NOTE_WIDTH: usize = 21;

const STYLE: &str = "\
text{font:12px Helvetica,Arial,sans-serif;fill:#222;text-anchor:middle}\
.heading{font-size:22px;font-weight:bold;text-anchor:start}\
.legend{font-size:11px;fill:#555;text-anchor:start}\
.id{font-size:8px;fill:#888;text-anchor:start}\
.tag{font-size:8px;font-weight:bold;text-anchor:end}\
.note{font-size:9.5px;font-style:italic;fill:#1f5fa8}\
.label text{font-size:9px;stroke:#fff;stroke-width:3px;paint-order:stroke;fill:#555}\
.label.key text{fill:#9a5b00;font-weight:bold}\
.label.trap text{fill:#c62828;font-weight:bold}\
.room rect{fill:#fbf9f4;stroke:#444;stroke-width:1.2}\
.start rect{fill:#e2f3e0;stroke:#2e7d32;stroke-width:2.4}\
.end rect,.lose rect{fill:#e6e2ee;stroke:#4a3b6b}\
.win rect{fill:#fff1bf;stroke:#a67c00;stroke-width:2.4}\
.room.trap rect{stroke:#c62828;stroke-width:2.4}\
.unreachable rect{fill:#f1f1f1;stroke:#999;stroke-dasharray:5 4}\
.unreachable text{fill:#888}\
polyline{fill:none;stroke:#555;stroke-width:1.4;stroke-linejoin:round}\
polyline.vertical{stroke-dasharray:5 3}\
polyline.locked{stroke:#b36b00}\
polyline.trap{stroke:#c62828;stroke-width:2.4}";

const ARROW: &str = "<marker id=\"arrow\" viewBox=\"0 0 10 10\" refX=\"10\" refY=\"5\" \
    markerUnits=\"userSpaceOnUse\" markerWidth=\"10\" markerHeight=\"10\" orient=\"auto\">\
    <path d=\"M0 1L10 5L0 9z\" fill=\"#333\"/></marker>";

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn text(class: &str, [x, y]: Point, content: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{}</text>", escaped(content))
}

pub(super) fn draw(chart: &Chart) -> String {
    let cells = place(chart);
    let mut lattice = Lattice::new(&cells);
    let lines = lattice.route(chart, &cells);
    let mut labeller = Labeller::new(&lattice);
    let labels = chart
        .links
        .iter()
        .zip(&lines)
        .flat_map(|(link, line)| labeller.label(link, line))
        .collect_vec();

    let corner =
        |sign: i32| move |&cell| [0, 1].map(|axis| centre(cell)[axis] + sign * HALF_BOX[axis]);
    let points = (cells.iter().map(corner(-1)).chain(cells.iter().map(corner(1))))
        .chain(lattice.used.iter().copied())
        .chain(labels.iter().map(|label| label.at))
        .collect_vec();
    let extent = |axis: usize| {
        points.iter().map(|point| point[axis]).minmax().into_option().unwrap_or((0, 0))
    };
    let ((left, right), (top, bottom)) = (extent(0), extent(1));
    let pixel = |[x, y]: Point| [MARGIN + (x - left) * STEP, MARGIN + HEADING + (y - top) * STEP];
    let [width, height] = pixel([right, bottom]).map(|far| far + MARGIN);
    let (width, legend_top, height) =
        (width.max(LEGEND[0] + 2 * MARGIN), height, height + LEGEND[1]);

    let name = brief(chart.world.name());
    let mut parts = vec![
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
            viewBox=\"0 0 {width} {height}\">"
        ),
        format!("<title>{}</title><style>{STYLE}</style><defs>{ARROW}</defs>", escaped(&name)),
        format!("<path d=\"M0 0H{width}V{height}H0z\" fill=\"#fff\"/>"),
        text("heading", [MARGIN, MARGIN + 10], &name),
    ];
    parts.extend(chart.links.iter().zip(&lines).map(|(link, line)| passage(link, line, pixel)));
    parts.extend(chart.rooms.iter().zip(&cells).map(|(it, &cell)| room(it, pixel(centre(cell)))));
    parts.extend(labels.iter().map(|it| label(it, pixel(it.at))));
    let legend = [
        "North is up, and a line leaves its box on the side that you walk out of. An arrow is one-way.",
        "Dashed: no compass word. Amber: locked, with its key. Red: a trap. Blue: objects.",
    ];
    parts.extend(
        legend.iter().zip(0..).map(|(row, n)| text("legend", [MARGIN, legend_top + 15 * n], row)),
    );
    parts.join("\n") + "\n</svg>\n"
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
        (link.lock().is_some(), "locked"),
        (link.is_trap(), "trap"),
    ];
    let class = classes.iter().filter(|class| class.0).map(|class| class.1).join(" ");
    let arrow = if link.is_two_way() { "" } else { " marker-end=\"url(#arrow)\"" };
    format!("<polyline class=\"{class}\" points=\"{points}\"{arrow}/>")
}

/// At most `most` rows, the last of them marked if something is left out.
fn wrapped(text: &str, width: usize, most: usize) -> Vec<String> {
    let mut rows = textwrap::wrap(text, width).into_iter().map(String::from).collect_vec();
    if rows.len() > most {
        rows.truncate(most);
        rows.last_mut().into_iter().for_each(|last| last.push('…'));
    }
    rows.retain(|row| !row.is_empty());
    rows
}

fn room(room: &Room, [x, y]: Point) -> String {
    let [half_width, half_height] = HALF_BOX.map(|half| half * STEP);
    let (left, top, tags, notes) =
        (x - half_width, y - half_height, room.tags().join(" "), room.notes().join(", "));
    // Capitals are wide.
    let is_shouted = !room.name.chars().any(char::is_lowercase);
    let name = wrapped(&room.name, NAME_WIDTH - 4 * usize::from(is_shouted), ROWS - 1);
    let note_rows = wrapped(&notes, NOTE_WIDTH, ROWS - name.len());
    let rows =
        name.iter().map(|row| ("name", row)).chain(note_rows.iter().map(|row| ("note", row)));
    let first = y + 13 - 13 * (name.len() + note_rows.len()) as i32 / 2;
    let shows_id = room.id != room.name && room.id.width() + 2 * tags.len() <= 26;
    let parts = [
        format!("<g class=\"{}\">", format!("room {tags}").trim_end()),
        format!(
            "<title>{}</title>",
            escaped(format!("{}: {}\n{notes}", room.id, room.name).trim_end())
        ),
        format!(
            "<rect x=\"{left}\" y=\"{top}\" width=\"{}\" height=\"{}\" rx=\"3\"/>",
            2 * half_width,
            2 * half_height
        ),
    ];
    let corners = [
        shows_id.then(|| text("id", [left + 5, top + 11], &room.id)),
        (!tags.is_empty())
            .then(|| text("tag", [x + half_width - 5, top + 11], &tags.to_uppercase())),
    ];
    let rows = rows.zip(0..).map(|((class, row), n)| text(class, [x, first + 13 * n], row));
    parts.into_iter().chain(corners.into_iter().flatten()).chain(rows).join("") + "</g>"
}

fn label(label: &Label, [x, y]: Point) -> String {
    let class = match label.kind {
        Kind::Word => "word",
        Kind::Key => "key",
        Kind::Trap => "trap",
    };
    let rows = label.rows.iter().zip(0..).map(|(row, n)| text(class, [x, y + 3 + 11 * n], row));
    format!("<g class=\"label {class}\">{}</g>", { rows }.join(""))
}
