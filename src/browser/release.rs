//! A release: the page, and the files that go beside it.

use itertools::Itertools;

use super::downloads::Download;
use super::{Edition, publish};
use crate::check::{self, Options, Proof, Report};
use crate::map::{self, Notation};
use crate::play::Game;
use crate::text::{self, printable};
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
    let cover = world.cover.iter().map(|it| (format!("cover.{}", it.format()), it.0.bytes.clone()));
    texts.chain(cover).map(|(path, bytes)| Download { path, bytes }).collect()
}

/// One command a line, under comments, so that it can be pasted into the game.
fn walkthrough(report: &Report, options: &Options) -> Option<String> {
    let (world, win) = (report.world, report.proof.findings.win.as_ref()?);
    let quickly = Options { budget: options.budget / 20, ..options.clone() };
    let solved = check::solve(world, &quickly).ok().filter(|it| !it.commands.is_empty());
    let commands = solved.map_or_else(|| win.commands.clone(), |it| it.commands);
    let mut game = Game::new(world, options).ok()?;
    let reword = |command: &String| {
        let spoken = game.in_a_players_words(command);
        game.enter(command);
        spoken
    };
    let commands = commands.iter().map(reword).collect_vec();
    let has_luck = commands.iter().any(|command| command.starts_with("RPSLS"));
    let luck = has_luck.then(|| "* RPSLS is luck: play it again until you win.".into());
    let rows = [format!("* A walkthrough of {}", world.title())].into_iter().chain(luck);
    Some(rows.chain(commands).map(|row| printable(&row) + "\n").collect())
}

/// The Treaty allows single spaces alone, and no escapes but these three.
fn one_line(text: &str) -> String {
    let words = printable(&text.split_whitespace().join(" "));
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn paragraphs(text: &str) -> String {
    let lines = text::lines(text).map(|(_, line)| one_line(line)).collect_vec();
    lines.split(String::is_empty).filter(|it| !it.is_empty()).map(|it| it.join(" ")).join("<br/>")
}

/// The Treaty has a language and its country, and no script or variant: `zh-TW` for `zh-Hant-TW`.
fn language_code(tag: &str) -> Option<String> {
    let is_letters = |part: &&str| part.chars().all(|c| c.is_ascii_alphabetic());
    let mut parts = tag.split('-').take_while(|part| part.len() > 1);
    let language = parts.next().filter(is_letters)?.to_lowercase();
    let country = parts.filter(is_letters).find(|part| part.len() == 2).map(str::to_uppercase);
    Some([language].into_iter().chain(country).join("-"))
}

/// The record that the Treaty of Babel describes. A page without an IFID goes by its checksum.
fn ifiction(world: &World, page: &str) -> String {
    let story = &world.story;
    let section = |name: &str, fields: &[(&str, Option<String>)]| {
        let field = |(tag, value): &(&str, Option<String>)| {
            Some(format!("      <{tag}>{}</{tag}>\n", value.as_ref()?))
        };
        format!("    <{name}>\n{}    </{name}>\n", fields.iter().filter_map(field).join(""))
    };
    let ifid = story.ifid.clone().unwrap_or_else(|| format!("HTML-{:X}", md5::compute(page)));
    let identification = [("ifid", Some(ifid)), ("format", Some("html".into()))];
    let bibliographic = [
        ("title", Some(one_line(&world.title()))),
        ("author", Some(story.author.as_deref().map_or("Anonymous".into(), one_line))),
        ("language", story.language.as_deref().and_then(language_code)),
        ("description", story.blurb.as_deref().map(paragraphs)),
    ];
    let cover = world.cover.iter().map(|cover| {
        let [height, width] =
            [cover.0.size.height, cover.0.size.width].map(|it| Some(it.to_string()));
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
