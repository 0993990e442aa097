//! What the manual shows is what the program does.

use std::fs;

use crate::harness::{Folder, PROJECT, assert_says};

fn read(name: &str) -> String {
    fs::read_to_string(format!("{PROJECT}/{name}")).unwrap()
}

/// Each fenced block, with the words after its opening fence.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

#[test]
fn the_page_of_diagnostics_is_the_lints_own_text() {
    assert_eq!(read("docs/diagnostics.md"), Folder::new().run("explain --all").ok());
    assert_eq!(read("docs/replies.md"), Folder::new().run("explain replies").ok());
    assert_eq!(read("docs/verbs.md"), Folder::new().run("explain verbs").ok());
}

#[test]
fn the_readme_shows_the_real_report_and_the_real_map() {
    let run =
        |arguments| Folder::new().command(arguments).current_dir(PROJECT).output().unwrap().stdout;
    assert_says(read("README.md"), &String::from_utf8(run("check worlds/broken")).unwrap());
    assert!(
        read("docs/lighthouse.svg").as_bytes() == run("map worlds/lighthouse"),
        "draw it again"
    );
}

#[test]
fn the_examples_of_the_grammar_are_clean_worlds() {
    let (page, folder) = (read("grammar.md"), Folder::new());
    for (info, text) in blocks(&page) {
        info.strip_prefix("text ").inspect(|name| folder.write(name, text));
    }
    assert_says(folder.run("check . --deny warnings").ok(), "4 worlds: 4 clean");
}

#[test]
fn the_tutorial_does_what_it_says() {
    assert!(follow("docs/writing.md").1 >= 8);
}

#[test]
fn the_recipes_play_as_shown_and_have_no_findings() {
    let (folder, commands) = follow("docs/recipes.md");
    assert_eq!(commands, 14);
    let report = folder.run("check . --deny warnings").ok();
    assert_says(&report, "14 worlds: 14 clean");
    assert_eq!(report.matches("nobody can get stuck").count(), 14, "{report}");
    assert!(!report.contains("undecided") && !report.contains("no goal"), "{report}");
}

#[test]
fn the_example_of_a_story_is_sound() {
    assert_says(follow("docs/stories.md").0.run("check .").ok(), "nobody can get stuck");
}

/// A `text FILE` block is saved, a `diff FILE` block is applied, and a `console` block is run.
/// Also returns how many commands were run.
fn follow(page: &str) -> (Folder, usize) {
    let (page, folder, mut commands) = (read(page), Folder::new(), 0);
    for (info, text) in blocks(&page) {
        let side = |other: char| {
            text.lines()
                .filter(|it| !it.starts_with(other))
                .map(|it| format!("{}\n", it.get(1..).unwrap_or("")))
                .collect::<String>()
        };
        match info.split_once(' ') {
            Some(("text", name)) => folder.write(name, text),
            Some(("diff", name)) => folder.edit(name, &side('+'), &side('-')),
            _ if info == "console" => {
                for step in text.split("$ advc ").skip(1) {
                    let (arguments, expected) = step.split_once('\n').unwrap();
                    let typed: String = expected
                        .lines()
                        .filter_map(|it| Some(format!("{}\n", it.strip_prefix("> ")?)))
                        .collect();
                    let output = folder.run_with(arguments, typed);
                    let printed = (output.stdout + &output.stderr).replace("> \n", "");
                    assert_eq!(printed, expected, "advc {arguments}");
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    (folder, commands)
}
