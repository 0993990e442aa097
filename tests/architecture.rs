//! The two rules of `docs/architecture.md`: dependencies point one way, and the core does no I/O.

use std::fs;

/// A module may use those before it.
const LAYERS: [&str; 19] = [
    "text",
    "error",
    "diagnostic",
    "filing",
    "syntax",
    "world",
    "samples",
    "game",
    "prove",
    "check",
    "play",
    "transcript",
    "rubric",
    "map",
    "format",
    "editor",
    "browser",
    "load",
    "lsp",
];
const FIRST_WITH_IO: &str = "load";

/// Each name that would give the core a file, a terminal, a clock, a thread or chance.
const IMPURE: [&str; 16] = [
    "fs::",
    "io::",
    "net::",
    "env::",
    "process::",
    "thread::",
    "time::",
    "path::",
    "print!",
    "println!",
    "rand::random",
    "rand::rng(",
    "tempfile",
    "rustyline",
    "walkdir",
    "directories",
];

/// Each file of a module, without its comments and its tests.
fn sources(module: &str) -> Vec<(String, String)> {
    let roots = [format!("src/{module}"), format!("src/{module}.rs")];
    let files = roots.iter().flat_map(walkdir::WalkDir::new).flatten();
    let files = files.filter(|it| it.path().is_file() && it.file_name() != "tests.rs");
    let code = |entry: walkdir::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap();
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
        (
            entry.path().display().to_string(),
            lines.filter(|it| !it.trim_start().starts_with("//")).collect(),
        )
    };
    let found: Vec<_> = files.map(code).collect();
    assert!(!found.is_empty(), "there is no module {module}");
    found
}

#[test]
fn dependencies_point_one_way() {
    for (rank, module) in LAYERS.into_iter().enumerate() {
        for (file, code) in sources(module) {
            for path in code.split("crate::").skip(1) {
                let used = path.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(LAYERS[..=rank].contains(&used), "{file} uses crate::{used}");
            }
        }
    }
}

#[test]
fn the_core_does_no_io() {
    for (file, code) in LAYERS.into_iter().take_while(|it| *it != FIRST_WITH_IO).flat_map(sources) {
        for name in IMPURE {
            let starts_a_word = |(at, _)| !code[..at].ends_with(char::is_alphanumeric);
            assert!(!code.match_indices(name).any(starts_a_word), "{file} uses {name}");
        }
    }
}

#[test]
fn every_module_has_its_layer() {
    for entry in fs::read_dir("src").unwrap().flatten() {
        let name = entry.path().file_stem().unwrap().to_string_lossy().into_owned();
        let on_top = ["cli", "invariants", "lib", "main"];
        assert!(LAYERS.iter().chain(&on_top).any(|known| *known == name), "{name}");
    }
}

#[test]
fn the_files_of_check_make_no_circle() {
    let stem =
        |file: &str| std::path::Path::new(file).file_stem().unwrap().to_string_lossy().into_owned();
    let mut files: Vec<(String, String)> =
        sources("check").into_iter().map(|it| (stem(&it.0), it.1)).collect();
    files.retain(|file| file.0 != "mod");
    // Whatever uses no file that is left can go. A circle would stay.
    while let Some(leaf) = files.iter().position(|(_, code)| {
        let imports = code.split("use super::").skip(1).map(|rest| rest.split(';').next().unwrap());
        let mut words =
            imports.flat_map(|import| import.split(|c: char| !c.is_alphanumeric() && c != '_'));
        !words.any(|word| files.iter().any(|file| file.0 == word))
    }) {
        files.remove(leaf);
    }
    assert_eq!(files.iter().map(|file| &file.0).collect::<Vec<_>>(), [""; 0]);
}
