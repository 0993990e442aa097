use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Example, Lint, Severity, Span};
use crate::text::{self, brief, fold};
use crate::world::command::Spellings;
use crate::world::{LineId, Trigger, World};

const BACK: Example = Example::rooms("1\nHall\nA bare hall.\n-----\nBACK 0\n");

pub(crate) static DUPLICATE_SYNONYM: Lint = Lint {
    code: "duplicate-synonym",
    severity: Severity::Warning,
    about: "One word is given a meaning twice. The later one counts.",
    bad: Example::ONE_ROOM.synonyms("D=DOWN\nD=DROP\n"),
    good: Example::ONE_ROOM.synonyms("D=DOWN\nPUT=DROP\n"),
    ..Lint::PLAIN
};

pub(crate) static HIDDEN_BY_SYNONYM: Lint = Lint {
    code: "hidden-by-synonym",
    severity: Severity::Warning,
    about: "A synonym replaces its word before anything else reads the command, so exits with \
        that word can no longer be typed. In course interpreters the same goes for an object \
        with that name; in advc an object's own name still takes and drops it.",
    bad: BACK.synonyms("BACK=OUT\n"),
    good: BACK.synonyms("OUT=BACK\n"),
    ..Lint::PLAIN
};

pub(crate) static DEAD_SYNONYM: Lint = Lint {
    code: "dead-synonym",
    severity: Severity::Warning,
    about: "A synonym is never applied: its left side is TAKE or DROP, which always keep their \
        meaning, or in a classic world is more than one word. The left side is what the player types.",
    bad: Example::ONE_ROOM.synonyms("TAKE=GRAB\n"),
    good: Example::ONE_ROOM.synonyms("GRAB=TAKE\n"),
    ..Lint::PLAIN
};

pub(super) fn run(world: &World) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut declared: IndexMap<_, Span> = IndexMap::new();
    for synonym in &world.ast.synonyms {
        let (span, written) = (synonym.word.to(synonym.meaning), world.slice(synonym.word));
        let word = fold(written);
        let about = |lint, message: String| Diagnostic::new(lint, span, message).subject(written);
        // A rooms file that could not be read may well be a story's.
        if word.contains(' ') && !world.is_story() && !world.rooms.is_empty() {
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
    // A story's phrases go through the synonyms too, so none can be hidden.
    if world.is_story() || declared.is_empty() {
        return found;
    }
    let hidden = hidden_lines(world);
    let meanings: FxHashSet<&str> = world.vocabulary.synonyms().map(|(_, it)| it).collect();
    for (word, &span) in &declared {
        let hides = |what: &str| {
            let message = format!("`{}` hides {what}", world.sources.quote(span));
            Diagnostic::new(&HIDDEN_BY_SYNONYM, span, message).subject(word)
        };
        if let Some(lines) = hidden.get(&**word) {
            let exits = text::count(lines.len(), &format!("`{}` exit", brief(word)));
            found.push(
                hides(&exits)
                    .label(format!("a typed {} is replaced first", brief(word)))
                    .related(world.syntax(lines[0]).span, "so this line can never fire")
                    .help("remove the synonym, or write those exits with its right side"),
            );
        } else if let Some(object) = world.object_named(word)
            && !meanings.contains(&**word)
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
fn hidden_lines(world: &World) -> FxHashMap<&str, Vec<LineId>> {
    let (vocabulary, mut spellings) = (&world.vocabulary, Spellings::new(world));
    let is_taken = |word: &&str| vocabulary.meaning(word).is_some_and(|meaning| meaning != *word);
    let mut hidden: FxHashMap<&str, Vec<LineId>> = FxHashMap::default();
    if !vocabulary.synonyms().any(|(word, _)| is_taken(&word) && vocabulary.is_command_word(word)) {
        return hidden;
    }
    let exits: FxHashSet<_> =
        world.lines.iter().map(|line| (line.owner, line.trigger, line.destination)).collect();
    for id in world.line_ids() {
        let line = &world[id];
        let Trigger::Phrase(phrase) = line.trigger else { continue };
        let words = vocabulary.text(phrase).split(' ');
        let Some(word) = words.clone().find(is_taken) else { continue };
        // `N 2` beside `NORTH 2` loses nothing to `N=NORTH`.
        let meant: Vec<&str> = words.map(|it| vocabulary.meaning(it).unwrap_or(it)).collect();
        let twin = vocabulary.phrase(&meant.join(" ")).map(Trigger::Phrase);
        let has_twin =
            twin.is_some_and(|twin| exits.contains(&(line.owner, twin, line.destination)));
        if !has_twin && spellings.of(line.trigger).is_empty() {
            hidden.entry(word).or_default().push(id);
        }
    }
    hidden
}
