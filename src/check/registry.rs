//! Every lint, in the order of the manual.

use super::{
    allow, classic, forced_loop, goal, left_behind, possible_trap, score, trap, unclued, undecided,
    unobtainable, unreachable, unwinnable,
};
use crate::diagnostic::{Lint, Severity};
use crate::error::Error;
use crate::syntax::{self, file, line, recovery, story, table};
use crate::text::brief;
use crate::world::lines::faults;
use crate::world::lints::{
    case_mismatch, comment_in_name, dead_line, free_wait, missing_name, synonyms, texts, topic_list,
};
use crate::world::suggest::Suggester;
use crate::world::{cover, destinations, files, keys, nature, objects, pictures, resolve, rooms};

pub(crate) static LINTS: [&Lint; 61] = [
    &file::TOO_LARGE,
    &file::NOT_TEXT,
    &file::NOT_UTF8,
    &file::MERGE_CONFLICT,
    &resolve::TOO_MANY_FAULTS,
    &syntax::NO_ROOMS,
    &recovery::INCOMPLETE_ROOM,
    &missing_name::MISSING_NAME,
    &recovery::BAD_SEPARATOR,
    &recovery::STRAY_TEXT,
    &syntax::rooms::BLANK_LINE,
    &line::BAD_LINE,
    &syntax::objects::BAD_OBJECT,
    &syntax::synonyms::BAD_SYNONYM,
    &table::BAD_ROW,
    &destinations::UNKNOWN_ROOM,
    &rooms::DUPLICATE_ROOM,
    &case_mismatch::CASE_MISMATCH,
    &keys::UNKNOWN_KEY,
    &keys::NO_OBJECTS_FILE,
    &objects::DUPLICATE_OBJECT,
    &comment_in_name::COMMENT_IN_NAME,
    &keys::MISSPELT_EFFECT,
    &keys::UNTESTED_FLAG,
    &story::BAD_STORY,
    &story::STORY_SYNTAX,
    &files::BAD_FILE,
    &cover::BAD_COVER,
    &cover::COVER_SIZE,
    &pictures::BAD_PICTURE,
    &nature::UNKNOWN_KIND,
    &nature::BAD_KIND,
    &faults::UNKNOWN_COUNTER,
    &faults::UNKNOWN_PLACE,
    &faults::AMBIGUOUS_PLACE,
    &faults::MISUSED_NAME,
    &faults::IMPOSSIBLE_COMPARISON,
    &faults::MISPLACED_LINE,
    &texts::RUNAWAY_TEXT,
    &texts::UNKNOWN_PLACEHOLDER,
    &dead_line::DEAD_LINE,
    &free_wait::FREE_WAIT,
    &topic_list::TOPIC_LIST,
    &synonyms::DUPLICATE_SYNONYM,
    &synonyms::HIDDEN_BY_SYNONYM,
    &synonyms::DEAD_SYNONYM,
    &classic::NOT_CLASSIC,
    &allow::UNKNOWN_ALLOW,
    &goal::UNKNOWN_GOAL,
    &unreachable::UNREACHABLE_ROOM,
    &unobtainable::UNOBTAINABLE_OBJECT,
    &forced_loop::FORCED_LOOP,
    &unwinnable::UNWINNABLE,
    &unwinnable::UNREACHABLE_WIN,
    &score::SCORE_OVERFLOW,
    &score::SCORE_OUT_OF_REACH,
    &unclued::UNCLUED,
    &trap::TRAP,
    &left_behind::LEFT_BEHIND,
    &possible_trap::POSSIBLE_TRAP,
    &undecided::UNDECIDED,
];

pub(crate) fn lint(code: &str) -> Result<&'static Lint, Error> {
    LINTS.into_iter().find(|lint| lint.code.eq_ignore_ascii_case(code)).ok_or_else(|| {
        let way_out = match Suggester::new(LINTS.map(|lint| lint.code).into()).closest(code) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None => "`advc explain` lists them".into(),
        };
        Error(format!("`{}` is no diagnostic code; {way_out}", brief(code)))
    })
}

/// A lint that can be allowed.
pub(crate) fn warning(code: &str) -> Result<&'static Lint, Error> {
    let lint = lint(code)?;
    match lint.severity {
        Severity::Warning => Ok(lint),
        Severity::Error => Err(Error(format!("`{}` is an error, not a warning", lint.code))),
    }
}

#[cfg(test)]
mod tests {
    use super::LINTS;
    use crate::diagnostic::{Circumstance, Example, Role, SourceFile, Sources};
    use crate::{Options, World};

    fn codes(example: &Example) -> Vec<&'static str> {
        let file = |(name, text): (&str, &str)| {
            let role = match name {
                "CaveAdv.dat" => Role::Table,
                "CaveObjects.txt" => Role::Objects,
                "CaveSynonyms.txt" => Role::Synonyms,
                _ => Role::Rooms,
            };
            let bytes: Vec<u8> = match example.circumstance {
                Some(Circumstance::SavedAsWindows1252) => {
                    encoding_rs::WINDOWS_1252.encode(text).0.into()
                }
                Some(Circumstance::SavedAsUnmarkedUtf16) => {
                    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
                }
                Some(Circumstance::PaddedPastTheLimit) => vec![0; SourceFile::LIMIT as usize + 1],
                Some(Circumstance::LastLineRepeated) => {
                    (text.to_string() + &"N 2\n".repeat(20_000)).into()
                }
                _ => text.into(),
            };
            SourceFile::decode(name, role, &bytes)
        };
        let mut files: Vec<SourceFile> = example.files().map(file).collect();
        let misnamed =
            files.pop_if(|_| example.circumstance == Some(Circumstance::RoomsFileMisnamed));
        let nearby_objects = misnamed.map(|file| file.name);
        let world = World::from_sources(Sources { nearby_objects, ..Sources::new("Cave", files) });
        let strip = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x03\0\0\0\0\xc8\x08\x02\0\0\0\0\0\0\0";
        let picture =
            |name: &str| (name == "strip.png").then(|| strip.to_vec()).ok_or("is missing");
        let (world, mut options) = (world.with_pictures(picture), Options::default());
        if example.circumstance == Some(Circumstance::NoBudget) {
            options.budget = 0;
        }
        options.classic = example.circumstance == Some(Circumstance::CheckedAsClassic);
        let report = crate::check(&world, &options).unwrap();
        report.diagnostics.iter().map(|found| found.lint.code).collect()
    }

    #[test]
    fn each_bad_example_is_reported_and_each_good_one_is_clean() {
        for lint in LINTS {
            let bad = codes(&lint.bad);
            assert!(bad.contains(&lint.code), "{} gave {bad:?}", lint.code);
            assert_eq!(codes(&lint.good), [""; 0], "the good example of {}", lint.code);
        }
    }
}
