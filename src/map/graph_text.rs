//! The map for other programs to lay out: Graphviz and Mermaid.
//!
//! Nodes are named by number, so a world's text appears only inside escaped labels.

use itertools::Itertools;

use super::chart::{Chart, Link, Room, Way};
use crate::text::{brief, clip};

/// Graphviz refuses a string of over 16,384 bytes, and a character may take five.
const LONGEST_ROW: usize = 600;

fn room_rows(room: &Room) -> impl Iterator<Item = String> {
    let tags = room.tags().iter().map(|tag| format!("({tag})")).join(" ");
    let notes = clip(&room.notes().join(", "), LONGEST_ROW);
    [room.name.clone(), notes, tags].into_iter().filter(|row| !row.is_empty())
}

fn link_rows(chart: &Chart, link: &Link) -> impl Iterator<Item = String> {
    let words = link.ways.iter().flatten().filter_map(Way::word).join(" / ");
    let lock = |(end, keys): (Option<usize>, &[String])| {
        let way = end.map(|end| format!("to {} ", chart.rooms[link.ends[1 - end]].name));
        format!("{}needs {}", way.unwrap_or_default(), clip(&keys.join(", "), LONGEST_ROW))
    };
    let rows = [words].into_iter().chain(link.locks().into_iter().map(lock));
    rows.chain(link.is_trap().then(|| "trap".into())).filter(|row| !row.is_empty())
}

/// The fill and the border for each tag; of several, the last counts.
const COLOURS: [(&str, &str, &str); 6] = [
    ("start", "#e2f3e0", "#2e7d32"),
    ("end", "#e6e2ee", "#4a3b6b"),
    ("lose", "#e6e2ee", "#4a3b6b"),
    ("win", "#fff1bf", "#a67c00"),
    ("trap", "#fbf9f4", "#c62828"),
    ("unreachable", "#f1f1f1", "#999999"),
];

fn colours(room: &Room) -> Option<(&'static str, &'static str, &'static str)> {
    COLOURS.into_iter().rfind(|(tag, ..)| room.tags().contains(tag))
}

pub(super) fn dot(chart: &Chart) -> String {
    let escaped =
        |row: String| row.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let mut out =
        format!("digraph \"{}\" {{\n  node [shape=box]\n", escaped(brief(&chart.world.title())));
    out.extend(chart.caveat.map(|caveat| format!("  label=\"{caveat}\"\n")));
    for (index, room) in chart.rooms.iter().enumerate() {
        let style = colours(room).map(|(_, fill, border)| {
            format!(" style=filled fillcolor=\"{fill}\" color=\"{border}\"")
        });
        let label = room_rows(room).map(escaped).join("\\n");
        out += &format!("  r{index} [label=\"{label}\"{}]\n", style.unwrap_or_default());
    }
    for link in &chart.links {
        let ([from, to], label) = (link.ends, link_rows(chart, link).map(escaped).join("\\n"));
        let both = if link.is_two_way() { " dir=none" } else { "" };
        let colour = if link.is_trap() { " color=\"#c62828\"" } else { "" };
        out += &format!("  r{from} -> r{to} [label=\"{label}\"{both}{colour}]\n");
    }
    out + "}\n"
}

pub(super) fn mermaid(chart: &Chart) -> String {
    let escaped = |row: String| -> String {
        let is_safe = |c: char| c.is_alphanumeric() || " ,.'/".contains(c);
        let escaped =
            row.chars().map(|c| if is_safe(c) { c.into() } else { format!("#{};", u32::from(c)) });
        // Mermaid takes a line with `direction LR` anywhere in it for that statement.
        escaped.collect::<String>().replace("direction ", "direction#32;")
    };
    let mut out = String::from("flowchart TB\n");
    out.extend(chart.caveat.map(|caveat| format!("  caveat>\"{caveat}\"]\n")));
    for (index, room) in chart.rooms.iter().enumerate() {
        // `end` is a keyword there.
        let class = colours(room).map(|(tag, ..)| format!(":::is_{tag}")).unwrap_or_default();
        out += &format!("  r{index}[\"{}\"]{class}\n", room_rows(room).map(escaped).join("<br>"));
    }
    for link in &chart.links {
        let ([from, to], label) = (link.ends, link_rows(chart, link).map(escaped).join("<br>"));
        let line = if link.is_two_way() { "---" } else { "-->" };
        let label = if label.is_empty() { label } else { format!("|\"{label}\"|") };
        out += &format!("  r{from} {line}{label} r{to}\n");
    }
    for (tag, fill, border) in COLOURS {
        out += &format!("  classDef is_{tag} fill:{fill},stroke:{border}\n");
    }
    out
}
