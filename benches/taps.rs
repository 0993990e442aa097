//! Which steps of a walkthrough a player could make by taps: `taps FOLDER...`, each with a `win.txt`.

use std::fs;
use std::path::Path;

use advc::browser::Player;
use serde_json::{Value, json};

fn ask(player: &mut Player, kind: &str, body: Value) -> Value {
    let reply = player.serve(json!({ kind: body }).to_string().as_bytes());
    serde_json::from_str::<Value>(&reply).expect("the core answers in JSON")["ok"][kind].take()
}

fn enter(player: &mut Player, line: &str) -> Value {
    ask(player, "step", json!({ "type": { "line": line, "saves": {} } }))
}

fn strings(list: &Value) -> impl Iterator<Item = String> + Clone {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_lowercase)
}

/// What a command said, less any line that tells how it was understood.
fn reply(answer: &Value) -> Vec<&str> {
    let passages = answer["outcome"]["turn"]["passages"].as_array().into_iter().flatten();
    let is_a_gloss = |text: &&str| text.starts_with('[') && text.to_uppercase() == *text;
    passages.filter_map(|it| it["text"].as_str()).skip_while(is_a_gloss).collect()
}

/// Every line that the chips of `web/src/game/chips.ts` can send. A keypad is given the `number`.
fn tappable(scene: &Value, number: &str) -> Vec<String> {
    let taps = &scene["taps"];
    let things =
        scene["things"].as_array().into_iter().flatten().filter_map(|it| it["name"].as_str());
    let nouns: Vec<String> =
        things.map(str::to_lowercase).chain(strings(&taps["scenery"])).collect();
    let lists = [&scene["exits"], &taps["blockedExits"], &taps["answers"], &taps["phrases"]];
    let mut lines: Vec<String> =
        lists.into_iter().flat_map(strings).chain(["wait".into()]).collect();
    lines.extend(strings(&taps["keypads"]).map(|start| format!("{start} {number}")));
    for pair in taps["topics"].as_array().into_iter().flatten() {
        let person = pair[0].as_str().unwrap_or_default();
        lines.extend(strings(&pair[1]).map(|topic| format!("ask {person} about {topic}")));
    }
    let built_in = ["take", "drop", "examine"].map(String::from).into_iter();
    for verb in built_in.chain(strings(&taps["verbs"])).chain(strings(&taps["moreVerbs"])) {
        lines.extend(nouns.iter().map(|noun| format!("{verb} {noun}")));
    }
    for (tool, target) in nouns.iter().flat_map(|one| nouns.iter().map(move |other| (one, other))) {
        lines.extend((tool != target).then(|| format!("use {tool} on {target}")));
    }
    lines
}

/// Whether the line gives the `wanted` reply, at once or with a tap on an answer to its question.
fn does_it(player: &mut Player, lines: &[&str], save: &Value, wanted: &[&str]) -> bool {
    let answer = lines.iter().map(|line| enter(player, line)).last().unwrap_or_default();
    ask(player, "step", json!({ "load": { "name": "before", "text": save } }));
    let mut choices = strings(&answer["scene"]["taps"]["answers"]);
    let has_asked = lines.len() == 1 && reply(&answer).last().is_some_and(|it| it.ends_with('?'));
    reply(&answer) == wanted
        || (has_asked && choices.any(|choice| does_it(player, &[lines[0], &choice], save, wanted)))
}

fn start(folder: &Path) -> (Player, Value) {
    let file = |role: &str| {
        let text = fs::read_to_string(folder.join(format!("{role}.txt"))).ok()?;
        Some(json!({ "name": format!("{role}.txt"), "role": role, "text": text }))
    };
    let files: Vec<Value> = ["rooms", "objects", "synonyms"].into_iter().filter_map(file).collect();
    let edition = json!({ "name": "game", "files": files, "transcripts": [], "goals": [], "seed": "0", "forfeit": false });
    let mut player = Player::default();
    let scene =
        ask(&mut player, "start", json!({ "edition": edition, "journal": [] }))["scene"].take();
    (player, scene)
}

fn main() {
    for folder in std::env::args().skip(1) {
        let win =
            fs::read_to_string(Path::new(&folder).join("win.txt")).expect("there is a win.txt");
        // One game follows the walkthrough, and the other tries the taps from its saves.
        let ((mut player, mut scene), (mut trial, _)) =
            (start(folder.as_ref()), start(folder.as_ref()));
        let mut missed = Vec::new();
        for step in win.lines().map(str::to_lowercase) {
            let mut lines = tappable(&scene, step.rsplit(' ').next().unwrap_or_default());
            lines.sort_by_key(|line| {
                std::cmp::Reverse(step.split(' ').filter(|word| line.contains(word)).count())
            });
            let save = scene["save"].take();
            ask(&mut trial, "step", json!({ "load": { "name": "before", "text": save } }));
            let mut answer = enter(&mut player, &step);
            if !lines.contains(&step)
                && !lines.iter().any(|line| does_it(&mut trial, &[line], &save, &reply(&answer)))
            {
                missed.push(step);
            }
            scene = answer["scene"].take();
        }
        let steps = win.lines().count();
        println!("{} {steps} {folder} {}", steps - missed.len(), missed.join(", "));
    }
}
