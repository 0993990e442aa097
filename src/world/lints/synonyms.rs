use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Example, Lint, Severity, Span};
use crate::text::{self, brief, fold};
use crate::world::{LineId, Trigger, WordId, World};

const BACK: Example = Example::rooms("1\nHall\nA bare hall.\n-----\nBACK 0\n");

pub(crate) static DUPLICATE_SYNONYM: Lint = Lint {
    code: "duplicate-synonym",
    severity: Severity::Warning,
    about: "One word is given a meaning twice. The later one counts.",
    bad: Example::ONE_ROOM.synonyms("D=DOWN\nD=DROP\n"),
    good: Example::ONE_ROOM.synonyms("D=DOWN\nPUT=DROP\n"),
};

pub(crate) static HIDDEN_BY_SYNONYM: Lint = Lint {
    code: "hidden-by-synonym",
    severity: Severity::Warning,
    about: "A synonym replaces its word before anything else reads the command, so exits with \
        that word can no longer be typed. In course interpreters the same goes for an object \
        with that name; in advc an object's own name still takes and drops it.",
    bad: BACK.synonyms("BACK=OUT\n"),
    good: BACK.synonyms("OUT=BACK\n"),
};

pub(crate) static DEAD_SYNONYM: Lint = Lint {
    code: "dead-synonym",
    severity: Severity::Warning,
    about: "A synonym is never applied: its left side is more than one word, or is TAKE or \
        DROP, which always keep their meaning. The left side is what the player types.",
    bad: Example::ONE_ROOM.synonyms("TAKE=GRAB\n"),
    good: Example::ONE_ROOM.synonyms("GRAB=TAKE\n"),
};

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut declared: IndexMap<_, Span> = IndexMap::new();
    for synonym in &world.ast.synonyms {
        let (span, written) = (synonym.word.to(synonym.meaning), world.slice(synonym.word));
        let word = fold(written);
        let about = |lint, message: String| Diagnostic::new(lint, span, message).subject(written);
        if word.contains(' ') {
            let message =
                format!("`{}` is more than one word, so this never applies", brief(written));
            found.push(about(&DEAD_SYNONYM, message).help("a synonym replaces one typed word"));
        } else if matches!(&*word, "TAKE" | "DROP") {
            let message = format!("{word} keeps its meaning, so this never applies");
            let reversed = format!("{}={word}", world.sources.quote(synonym.meaning));
            if fold(world.slice(synonym.meaning)) != word {
                found.push(about(&DEAD_SYNONYM, message).did_you_mean(&reversed));
            }
        } else if let Some(earlier) = declared.insert(word, span) {
            let message = format!("the synonym `{}` is declared twice", brief(written));
            let duplicate = about(&DUPLICATE_SYNONYM, message).label("this one counts");
            found
                .push(duplicate.related(earlier, "first declared here").help("remove one of them"));
        }
    }
    let hidden = hidden_lines(world, declared.keys().map(|word| &**word));
    for (word, &span) in &declared {
        let hides = |what: &str| {
            let message = format!("`{}` hides {what}", world.sources.quote(span));
            Diagnostic::new(&HIDDEN_BY_SYNONYM, span, message).subject(word)
        };
        if let Some(lines) = world.vocabulary.id(word).and_then(|word| hidden.get(&word)) {
            let exits = text::count(lines.len(), &format!("`{}` exit", brief(word)));
            found.push(
                hides(&exits)
                    .label(format!("a typed {} is replaced first", brief(word)))
                    .related(world.motion(lines[0]).span, "so this line can never fire")
                    .help("remove the synonym, or write those exits with its right side"),
            );
        } else if let Some(object) = world.object_named(word)
            && world.vocabulary.spell(&[word]).is_none()
        {
            found.push(
                hides(&format!("the object `{}`", brief(word)))
                    .label("course interpreters cannot take it")
                    .related(world[object].name, "the object")
                    .help("remove the synonym, or swap its sides"),
            );
        }
    }
    found
}

/// The lines that no command reaches any more, by the word that was taken from them.
fn hidden_lines<'a>(
    world: &World,
    replaced: impl Iterator<Item = &'a str>,
) -> FxHashMap<WordId, Vec<LineId>> {
    let vocabulary = &world.vocabulary;
    let taken: FxHashSet<WordId> = replaced
        .filter(|word| vocabulary.spell(&[word]).is_none())
        .filter_map(|word| vocabulary.id(word))
        .collect();
    let mut hidden: FxHashMap<WordId, Vec<LineId>> = FxHashMap::default();
    if taken.is_empty() {
        return hidden;
    }
    let exits: FxHashSet<_> =
        world.lines.iter().map(|line| (line.room, line.trigger, line.destination)).collect();
    let means =
        |word| vocabulary.meaning(vocabulary.word(word)).map_or(Some(word), |w| vocabulary.id(w));
    for line in world.line_ids() {
        let (words, twin) = match world[line].trigger {
            Trigger::Word(word) => ([word, word], means(word).map(Trigger::Word)),
            Trigger::Pair(verb, noun) => {
                ([verb, noun], means(verb).zip(means(noun)).map(|(v, n)| Trigger::Pair(v, n)))
            }
            _ => continue,
        };
        // `N 2` beside `NORTH 2` loses nothing to `N=NORTH`.
        let has_twin = |twin| exits.contains(&(world[line].room, twin, world[line].destination));
        if let Some(word) = words.into_iter().find(|word| taken.contains(word))
            && !twin.is_some_and(has_twin)
            && vocabulary.command_for(world[line].trigger).is_none()
        {
            hidden.entry(word).or_default().push(line);
        }
    }
    hidden
}
