//! An interpreter as a student might write it, with prompts and words of its own.
//!
//! `reference PREFIX [SWITCH...]` plays `PREFIXRooms.txt`. Each switch is a bug, or a harmless habit.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::{env, fs, io, process, thread};

struct Room {
    name: String,
    description: String,
    /// A word, a destination and perhaps a key.
    lines: Vec<Vec<String>>,
}

struct Object {
    name: String,
    description: String,
    place: String,
}

struct Game {
    switches: Vec<String>,
    rooms: BTreeMap<String, Room>,
    objects: Vec<Object>,
    here: String,
    visited: BTreeSet<String>,
}

fn blocks(file: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(file).unwrap_or_default().replace('\r', "");
    let blocks = text.split("\n\n").filter(|block| !block.trim().is_empty());
    blocks.map(|block| block.lines().map(String::from).collect()).collect()
}

fn room(block: &[String]) -> (String, Room) {
    let dashes = block.iter().position(|line| line == "-----").expect("a room has five hyphens");
    let parts = |line: &String| {
        line.split([' ', ':', '/']).filter(|part| !part.is_empty()).map(String::from).collect()
    };
    let lines = block[dashes + 1..].iter().map(parts).collect();
    (
        block[0].clone(),
        Room { name: block[1].clone(), description: block[2..dashes].join("\n"), lines },
    )
}

fn ask(prompt: &str) -> Option<String> {
    print!("{prompt}");
    io::stdout().flush().ok()?;
    Some(io::stdin().lines().next()?.ok()?.trim().to_uppercase())
}

impl Game {
    fn has(&self, switch: &str) -> bool {
        self.switches.iter().any(|it| it == switch)
    }

    fn at(&self, place: &str) -> Vec<&Object> {
        self.objects.iter().filter(|object| object.place == place).collect()
    }

    fn describe(&self, in_full: bool) {
        let room = &self.rooms[&self.here];
        let text = if in_full { &room.description } else { &room.name };
        println!(
            "{}",
            if self.has("shouts") { text.to_uppercase().replace('\n', " ") } else { text.clone() }
        );
        for object in self.at(&self.here).iter().filter(|_| !self.has("no-objects")) {
            println!("You spot {}!", object.description);
        }
    }

    fn destination(&self, word: &str) -> Option<String> {
        let opens = |key: &String| {
            let is_held = self.at("PLAYER").iter().any(|object| object.name == *key);
            let is_ignored =
                self.has("locks-open") || (word == "FORCED" && self.has("forced-open"));
            (is_held || is_ignored) && !self.has("keys-useless")
        };
        let fits = |line: &&Vec<String>| line[0] == word && line.get(2).is_none_or(opens);
        self.rooms[&self.here].lines.iter().find(fits).map(|line| line[1].clone())
    }

    fn enter(&mut self, id: String) {
        if id == "0" || id == "EXIT" {
            assert!(!self.has("crash-at-end"), "there is no room {id}");
            println!("That's all, folks.");
            process::exit(0);
        }
        self.here = id;
        let (is_new, forced) = (self.visited.insert(self.here.clone()), self.destination("FORCED"));
        self.describe(is_new || forced.is_some() || self.has("always-long"));
        if let Some(next) = forced.filter(|_| !self.has("no-forced")) {
            self.enter(next);
        }
    }

    fn shift(&mut self, name: &str, from: &str, to: &str) {
        let anywhere = self.has("takes-from-afar") && to == "PLAYER";
        match self.objects.iter_mut().find(|it| it.name == name && (it.place == from || anywhere)) {
            Some(object) => object.place = to.into(),
            None => println!("No such luck."),
        }
    }

    fn obey(&mut self, words: &[&str]) {
        let here = self.here.clone();
        match *words {
            ["QUIT"] if self.has("no-quit") => println!("Never."),
            ["QUIT"] if self.has("wants-y") => {
                if ask("Y or N? ").expect("an answer") == "Y" {
                    process::exit(0);
                }
            }
            ["QUIT"] => {
                if ask("Really? (Y/N) ").is_none_or(|answer| answer.starts_with('Y')) {
                    process::exit(0);
                }
            }
            ["LOOK"] => self.describe(!self.has("short-look")),
            ["INVENTORY"] if self.has("hangs-on-inventory") => loop {
                thread::park();
            },
            ["INVENTORY"] if self.has("no-inventory") => println!("Pockets: private."),
            ["INVENTORY"] => {
                self.at("PLAYER").iter().for_each(|it| println!("* {}", it.description))
            }
            ["TAKE", _] if self.has("no-take") => println!("Got it."),
            ["TAKE", name] => self.shift(name, &here, "PLAYER"),
            ["DROP", name] if self.has("drop-destroys") => self.shift(name, "PLAYER", ""),
            ["DROP", "MAP"] if self.has("loses-the-map") => self.shift("MAP", "PLAYER", ""),
            ["DROP", name] => self.shift(name, "PLAYER", &here),
            [word, ..] => {
                let wild = || self.destination("*").filter(|_| !self.has("no-wildcard"));
                match self.destination(word).or_else(wild) {
                    Some(next) => return self.enter(next),
                    None if self.has("crash-on-refusal") => panic!("no {word}"),
                    None if self.has("silent") => {}
                    None => println!("Ouch, a wall."),
                }
            }
            [] => {}
        }
        if self.has("describes-again") {
            self.describe(false);
        }
    }
}

fn main() {
    let switches: Vec<String> = env::args().skip(2).collect();
    let mut prefix = env::args().nth(1).expect("usage: reference PREFIX [SWITCH...]");
    if switches.iter().any(|switch| switch == "asks-name") {
        assert_eq!(ask("Which world? ").as_deref(), Some("CAVE"));
        prefix += "Cave";
    }
    let rooms = blocks(&format!("{prefix}Rooms.txt"));
    let object = |it: &[String]| Object {
        name: it[0].clone(),
        description: it[1].clone(),
        place: it[2].clone(),
    };
    let objects = blocks(&format!("{prefix}Objects.txt")).concat().chunks(3).map(object).collect();
    let synonyms = blocks(&format!("{prefix}Synonyms.txt")).concat();
    let mut synonyms: BTreeMap<&str, &str> =
        synonyms.iter().filter_map(|it| it.split_once('=')).collect();
    let (first, rooms) = (rooms[0][0].clone(), rooms.iter().map(|it| room(it)).collect());
    let mut game = Game { switches, rooms, objects, here: String::new(), visited: BTreeSet::new() };
    if game.has("no-synonyms") {
        synonyms.clear();
    }
    game.enter(first);
    while let Some(line) = ask("What now? ") {
        let meaning = |at, word| synonyms.get(word).filter(|_| at == 0 || !game.has("verbs-only"));
        let words = line.split_whitespace().enumerate();
        let words = words.map(|(at, word)| *meaning(at, word).unwrap_or(&word));
        game.obey(&words.collect::<Vec<_>>());
    }
    assert!(!game.has("no-quit") && !game.has("wants-y"), "the input has ended");
}
