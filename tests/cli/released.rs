//! What a released advc wrote or read still opens.

use std::fs;

use crate::harness::{Folder, PROJECT, assert_says};

#[test]
fn a_classic_world_keeps_its_transcripts() {
    assert_says(
        Folder::new().run(&format!("test '{PROJECT}/tests/released/lighthouse'")).ok(),
        "passed",
    );
}

/// The saves were made by the released game, along its walkthrough.
#[test]
fn old_saves_of_the_built_in_world_restore_whole_and_can_be_won() {
    let saves: Vec<_> = fs::read_dir(format!("{PROJECT}/tests/released/saves")).unwrap().collect();
    assert!(saves.len() >= 4);
    for save in saves {
        let text = fs::read(save.unwrap().path()).unwrap();
        let folder = Folder::new()
            .with(".home/advc/saves/lighthouse/save-old.json", &text)
            .with(".home/Library/Application Support/advc/saves/lighthouse/save-old.json", &text);
        let played = folder.run_with("play", "restore old\nhint\nhint\nhint\n").ok();
        assert_says(&played, "Restored");
        assert!(!played.contains("no longer"), "{played}");
    }
}
