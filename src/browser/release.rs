//! What itch.io and a competition want: the page, and the files that go beside it.

use itertools::Itertools;

use super::downloads::Download;
use super::{Edition, publish};
use crate::check::{self, Options, Proof, Report};
use crate::map::{self, Notation};
use crate::text::{markup, printable};
use crate::world::World;

/// The walkthrough is left out if no win is known, and the map if it is too large.
pub(crate) fn release(player: &str, edition: Edition, report: &Report) -> Vec<Download> {
    let (world, options) = (report.world, edition.options());
    let page = publish(player, &edition.for_players(report));
    let texts = [
        ("story.iFiction", Some(ifiction(world, &page))),
        ("index.html", Some(page)),
        ("walkthrough.txt", walkthrough(report, &options)),
        ("map.svg", map::draw(world, None, Notation::Svg, None::<fn() -> Proof>).ok()),
    ];
    let texts = texts.into_iter().filter_map(|(path, text)| Some((path.into(), text?.into())));
    let cover = world.cover.iter().map(|it| (format!("cover.{}", it.format()), it.bytes.clone()));
    texts.chain(cover).map(|(path, bytes)| Download { path, bytes }).collect()
}

/// One command a line, under comments, so that it can be pasted into the game.
fn walkthrough(report: &Report, options: &Options) -> Option<String> {
    let (world, win) = (report.world, report.proof.findings.win.as_ref()?);
    let quickly = Options { budget: options.budget / 20, ..options.clone() };
    let solved = check::solve(world, &quickly).ok().filter(|it| !it.commands.is_empty());
    let commands = solved.map_or_else(|| win.commands.clone(), |it| it.commands);
    let has_luck = commands.iter().any(|command| command.starts_with("RPSLS"));
    let luck = has_luck.then(|| "* RPSLS is luck: play it again until you win.".into());
    let rows = [format!("* A walkthrough of {}", world.title())].into_iter().chain(luck);
    Some(rows.chain(commands).map(|row| printable(&row) + "\n").collect())
}

/// The record that the Treaty of Babel describes. A page without an IFID goes by its checksum.
fn ifiction(world: &World, page: &str) -> String {
    let story = &world.story;
    let section = |name: &str, fields: &[(&str, Option<String>)]| {
        let field = |(tag, value): &(&str, Option<String>)| {
            Some(format!("      <{tag}>{}</{tag}>\n", markup(value.as_ref()?)))
        };
        format!("    <{name}>\n{}    </{name}>\n", fields.iter().filter_map(field).join(""))
    };
    let ifid = story.ifid.clone().unwrap_or_else(|| format!("HTML-{:X}", md5::compute(page)));
    let identification = [("ifid", Some(ifid)), ("format", Some("html".into()))];
    let bibliographic = [
        ("title", Some(world.title())),
        ("author", story.author.clone().or_else(|| Some("Anonymous".into()))),
        ("language", story.language.clone()),
        ("description", story.blurb.clone()),
    ];
    let cover = world.cover.iter().map(|cover| {
        let [height, width] = [cover.size.height, cover.size.width].map(|it| Some(it.to_string()));
        let format = Some(cover.format().into());
        section("cover", &[("format", format), ("height", height), ("width", width)])
    });
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
        <ifindex version=\"1.0\" xmlns=\"http://babel.ifarchive.org/protocol/iFiction/\">\n  \
        <story>\n{}{}{}  </story>\n</ifindex>\n",
        section("identification", &identification),
        section("bibliographic", &bibliographic),
        { cover }.join("")
    )
}
