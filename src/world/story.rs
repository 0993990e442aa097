//! What the `[story]` block declares.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::families::{self, Family};
use super::lines::Resolver;
use super::replies::{Replies, Reply};
use super::suggest::Suggester;
use super::{Condition, Counter, CounterId, Effect, Name, Need, Place, Usage};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Entry, Number, Value};
use crate::syntax::story::BAD_STORY;
use crate::text::{self, brief, fold};

const LARGEST_NUMBER: i32 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Story {
    pub(crate) title: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) intro: Option<Span>,
    /// The work's identity for life.
    pub(crate) ifid: Option<String>,
    pub(crate) release: Option<String>,
    pub(crate) blurb: Option<String>,
    pub(crate) language: Option<String>,
    /// Where the name of its picture is written.
    pub(crate) cover: Option<Span>,
    pub(crate) mercy: bool,
    pub(crate) has_markdown: bool,
    /// What a flag that is gone stands for, in a saved game that has it set.
    pub(crate) former_flags: FxHashMap<String, Box<[Effect]>>,
    pub(crate) carry: Option<usize>,
    /// There is light while the needs of any one hold.
    pub(crate) lights: Vec<Box<[Need]>>,
    pub(crate) score: Option<CounterId>,
    pub(crate) replies: Replies,
    pub(crate) families: Vec<Family>,
    pub(crate) prepositions: Vec<Family>,
}

pub(super) fn declare(resolver: &mut Resolver) {
    let ast = Arc::clone(&resolver.world.ast);
    if ast.story.is_some() {
        resolver.world.story.families = Family::all_in(families::VERBS);
        resolver.world.story.prepositions = Family::all_in(families::PREPOSITIONS);
    }
    // Counters first, since a light may test one that is declared below it.
    for entry in ast.entries() {
        if let Value::Counter { name, low, high, start } = entry.value {
            counter(resolver, name, [low, high, start.unwrap_or(low)]);
        }
    }
    resolver.world.story.score = resolver.world.counter_named("SCORE");
    let mut seen: FxHashMap<String, Span> = FxHashMap::default();
    for entry in ast.entries() {
        let once = match entry.value {
            Value::Counter { .. } | Value::Flag(_) | Value::Light(_) | Value::Verb { .. } => None,
            Value::Region { .. } | Value::File { .. } => None,
            Value::Reply { key, .. } | Value::Formerly { name: key, .. } => Some(entry.key.to(key)),
            _ => Some(entry.key),
        };
        if let Some(key) = once
            && let Some(earlier) = seen.insert(fold(resolver.sources.slice(key)).into(), key)
        {
            let message = format!("`{}` is given twice", resolver.sources.quote(key));
            let found =
                Diagnostic::new(&BAD_STORY, key, message).related(earlier, "first given here");
            resolver.report(found.help("remove one of them"));
        }
        setting(resolver, entry);
    }
}

fn setting(resolver: &mut Resolver, entry: &Entry) {
    let sources = resolver.sources;
    let one_line = |span| {
        Some(text::prose(sources.slice(span)).replace('\n', " ")).filter(|it| !it.is_empty())
    };
    match entry.value {
        Value::Counter { .. } | Value::Region { .. } | Value::File { .. } => {}
        Value::Cover(span) => resolver.world.story.cover = Some(span),
        Value::Mercy(span) => match &*fold(sources.slice(span)) {
            "YES" | "ON" | "TRUE" => resolver.world.story.mercy = true,
            "NO" | "OFF" | "FALSE" => {}
            _ => bad(resolver, entry.span, "this is neither yes nor no", "write `mercy: yes`"),
        },
        Value::Markup(span) => match &*fold(sources.slice(span)) {
            "MARKDOWN" => resolver.world.story.has_markdown = true,
            "PLAIN" => {}
            _ => bad(
                resolver,
                entry.span,
                "a text is `plain` or `markdown`",
                "write `text: markdown`",
            ),
        },
        Value::Formerly { name, ref effects } => {
            let effects = resolver.effects(effects, &[]).unwrap_or_default();
            resolver.world.story.former_flags.insert(fold(sources.slice(name)).into(), effects);
        }
        Value::Title(span) => resolver.world.story.title = one_line(span),
        Value::Author(span) => resolver.world.story.author = one_line(span),
        Value::Intro(span) => resolver.world.story.intro = Some(span),
        Value::Release(span) => resolver.world.story.release = one_line(span),
        Value::Blurb(span) => resolver.world.story.blurb = one_line(span),
        Value::Ifid(span) if is_tag(sources.slice(span), 8..=63) => {
            // Tools that make a UUID often print it in small letters.
            resolver.world.story.ifid = Some(sources.slice(span).to_uppercase());
        }
        Value::Ifid(_) => {
            let help = "it is 8 to 63 capitals, digits and hyphens, such as a UUID";
            bad(resolver, entry.span, "this is no IFID", help);
        }
        Value::Language(span) if is_language(sources.slice(span)) => {
            resolver.world.story.language = one_line(span)
        }
        Value::Language(_) => {
            bad(resolver, entry.span, "this is no tag of a language", "write `en`, `de` or `pt-BR`")
        }
        Value::Start(span) => resolver.world.start = resolver.room(span).or(resolver.world.start),
        Value::Carry(number) => match usize::try_from(number.value) {
            Ok(limit) => resolver.world.story.carry = Some(limit),
            Err(_) => bad(
                resolver,
                number.span,
                "a carrying limit cannot be negative",
                "write `carry: 4`",
            ),
        },
        Value::Flag(span) => match resolver.key(span, Usage::Given) {
            Some(Err(flag))
                if resolver.world[flag]
                    .state_of
                    .map(|it| &resolver.world[it])
                    .is_some_and(|it| it.nature.worn == Some(flag) && it.start != Place::Held) =>
            {
                let message = "this starts worn, but not with the player";
                bad(resolver, span, message, "give it the place `PLAYER`");
            }
            Some(Err(flag)) => resolver.world.flags[flag.index()].start = true,
            Some(Ok(_)) => {
                let message = format!("`{}` is an object, not a flag", sources.quote(span));
                bad(
                    resolver,
                    span,
                    &message,
                    "to start with it in hand, give it the place `PLAYER`",
                );
            }
            None => {}
        },
        Value::Light(ref needs) => match resolver.needs(entry.span, needs).unwrap_or_default() {
            cases if cases.iter().flatten().any(|need| need.condition == Condition::Dark) => {
                let help = "the lights are what decides that; remove the need";
                resolver.misplaced(entry.span, "a light cannot test DARK", help);
            }
            cases => resolver.world.story.lights.extend(cases.into_iter().map(Box::from)),
        },
        Value::Verb { family, verbs } => add_verbs(resolver, family, verbs),
        Value::Reply { key, text } => match Reply::keyed(sources.slice(key)) {
            Some(reply) => {
                resolver.world.story.replies.replace(reply, text::prose(sources.slice(text)))
            }
            None => {
                let message = format!("there is no reply `{}`", sources.quote(key));
                let found = Diagnostic::new(&BAD_STORY, key, message);
                let keys = Reply::ALL.iter().map(|reply| reply.key()).collect();
                resolver.report(match Suggester::new(keys).closest(sources.slice(key)) {
                    Some(likely) => found.did_you_mean(likely),
                    None => found.help("`advc explain replies` lists the keys"),
                });
            }
        },
    }
}

fn is_tag(text: &str, lengths: RangeInclusive<usize>) -> bool {
    lengths.contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

fn is_language(text: &str) -> bool {
    is_tag(text, 2..=35) && text.split('-').next().is_some_and(|code| code.len() <= 3)
}

fn add_verbs(resolver: &mut Resolver, family: Span, verbs: Span) {
    let (sources, story) = (resolver.sources, &mut resolver.world.story);
    let mut families = story.families.iter_mut().chain(&mut story.prepositions).collect::<Vec<_>>();
    let name = fold(sources.slice(family));
    if let Some(family) = families.iter_mut().find(|it| it.name == name) {
        return family.add(&text::prose(sources.slice(verbs)).replace('\n', " "));
    }
    let message = format!("there is no family of verbs {}", brief(&name));
    let found = Diagnostic::new(&BAD_STORY, family, message);
    let names = families.iter().map(|family| family.name).collect();
    resolver.report(match Suggester::new(names).closest(&name) {
        Some(likely) => found.did_you_mean(likely),
        None => found.help("`advc explain verbs` lists the families"),
    });
}

fn bad(resolver: &mut Resolver, span: Span, message: &str, help: &str) {
    resolver.report(Diagnostic::new(&BAD_STORY, span, message).help(help));
}

fn counter(resolver: &mut Resolver, span: Span, numbers: [Number; 3]) {
    let name = resolver.sources.slice(span);
    if let Some(other) = resolver.world.named(name) {
        let what = if matches!(other, Name::Object(_)) { "an object" } else { "a counter" };
        let found =
            Diagnostic::new(&BAD_STORY, span, format!("`{}` is {what} already", brief(name)))
                .related(resolver.world.declaration(other), "declared here");
        return resolver.report(found.help("give one of them another name"));
    }
    if matches!(&*fold(name), "CARRIED" | "DARK") {
        return bad(
            resolver,
            span,
            &format!("`{name}` is built in"),
            "give the counter another name",
        );
    }
    let [low, high, start] = numbers;
    if let Some(large) = numbers.iter().find(|number| number.value.abs() > LARGEST_NUMBER) {
        bad(resolver, large.span, "this number is too large", "a counter stays within ±1,000,000");
    } else if high.value < low.value {
        let help = format!("write `{0}..{1} = {1}` to start it at {1}", high.value, low.value);
        bad(resolver, low.span.to(high.span), "this range runs backwards", &help);
    } else if !(low.value..=high.value).contains(&start.value) {
        let help = format!("start it within {}..{}, or widen the range", low.value, high.value);
        bad(resolver, start.span, "this counter starts outside its range", &help);
    }
    let [low, high, start] = numbers.map(|it| it.value.clamp(-LARGEST_NUMBER, LARGEST_NUMBER));
    let (low, high) = (low.min(high), low.max(high));
    let id = CounterId::new(resolver.world.counters.len());
    resolver.world.names.insert(fold(name).into(), Name::Counter(id));
    resolver.world.counters.push(Counter {
        name: span,
        spelling: name.into(),
        low,
        high,
        start: start.clamp(low, high),
    });
}
