//! A world as it travels in a page.

use serde::{Deserialize, Serialize};

use crate::check::{Options, Report};
use crate::diagnostic::{Role, SourceFile, Sources};
use crate::text::markup;
use crate::transcript;
use crate::world::World;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct File {
    pub(crate) name: String,
    /// None for `help.txt`, and for a transcript.
    pub(crate) role: Option<Role>,
    pub(crate) text: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Edition {
    pub(crate) name: String,
    /// The rooms come first, and the help last.
    pub(crate) files: Vec<File>,
    /// The texts of its transcripts. A published page has only one, which wins.
    pub(crate) transcripts: Vec<File>,
    pub(crate) goals: Vec<String>,
    /// In digits, since JavaScript's numbers are too small.
    pub(crate) seed: Option<String>,
    pub(crate) forfeit: bool,
}

impl Edition {
    pub(crate) fn of(world: &World, help: Option<String>) -> Self {
        let file = |file: &SourceFile| File {
            // Where the author keeps the files is no business of the players.
            name: file.name.rsplit(['/', '\\']).next().unwrap_or_default().into(),
            role: Some(file.role),
            text: file.text.clone(),
        };
        let help = help.map(|text| File { name: "help.txt".into(), role: None, text });
        let files = world.sources.files.iter().map(file).chain(help).collect();
        Self { name: world.name().into(), files, ..Self::default() }
    }

    /// As players get it: with the win that `report` has found, so that hints have a way to follow.
    pub(crate) fn for_players(self, report: &Report) -> Self {
        let wins =
            report.proof.findings.win.iter().map(|win| transcript::of_commands(&win.commands));
        let transcripts = wins.map(|text| File { name: "win.transcript".into(), role: None, text });
        Self { transcripts: transcripts.collect(), ..self }
    }

    pub(super) fn world_with_plays(&self) -> World {
        transcript::with_plays(self.world(), self.transcripts.iter().map(|file| &*file.text))
    }

    pub(super) fn world(&self) -> World {
        let source = |file: &File| Some(SourceFile::new(&file.name, file.role?, &file.text));
        World::from_sources(Sources::new(
            &self.name,
            self.files.iter().filter_map(source).collect(),
        ))
    }

    pub(super) fn help(&self) -> Option<String> {
        self.files.iter().find(|file| file.role.is_none()).map(|file| file.text.clone())
    }

    pub(super) fn options(&self) -> Options {
        let seed = self.seed.as_ref().and_then(|seed| seed.parse().ok()).unwrap_or(0);
        let options =
            Options { seed, forfeit: self.forfeit, may_lack_goal: true, ..Options::default() };
        options.with_goals(&self.goals)
    }
}

/// JSON that cannot end the `<script>` that it stands in.
pub(crate) fn embedded(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("strings and numbers always serialize");
    json.replace('<', "\\u003c")
}

/// The player's page with a world in it. Each blank is found before anything is filled in, so
/// that a world's text is never taken for one.
pub(crate) fn publish(player: &str, edition: &Edition) -> String {
    let (head, rest) = player.split_once("{{title}}").expect("the page has a title");
    let (body, tail) = rest.split_once("{{story}}").expect("the page has a place for the world");
    [head, &markup(&edition.world().title()), body, &embedded(edition), tail].concat()
}
