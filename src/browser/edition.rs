//! A world as it travels in a page.

use serde::{Deserialize, Serialize};

use super::covers::{self, Picture};
use crate::check::{Options, Report};
use crate::diagnostic::{Role, SourceFile, Sources};
use crate::text::markup;
use crate::transcript;
use crate::world::World;

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WorldFile"))]
pub(crate) struct File {
    pub(crate) name: String,
    /// None for `help.txt`, and for a transcript.
    pub(crate) role: Option<Role>,
    pub(crate) text: String,
    /// The bytes that it was opened from, a character for each, unless they were just its text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(super) original: Option<String>,
}

impl File {
    pub(super) fn new(name: &str, role: Option<Role>, text: String) -> Self {
        Self { name: name.into(), role, text, original: None }
    }

    pub(super) fn opened_from(self, bytes: &[u8]) -> Self {
        let original = (bytes != self.text.as_bytes())
            .then(|| bytes.iter().map(|&it| char::from(it)).collect());
        Self { original, ..self }
    }

    pub(super) fn original_bytes(&self) -> Option<Vec<u8>> {
        self.original.as_ref().map(|it| it.chars().map(|c| c as u8).collect())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) cover: Option<Picture>,
}

impl Edition {
    pub(crate) fn of(world: &World, help: Option<String>) -> Self {
        let file = |file: &SourceFile| {
            // Where the author keeps the files is no business of the players.
            let name = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
            File::new(name, Some(file.role), file.text.clone())
        };
        let help = help.map(|text| File::new("help.txt", None, text));
        let files = world.sources.files.iter().map(file).chain(help).collect();
        let cover = world.cover.as_ref().map(|cover| Picture::new(&cover.name, &cover.bytes));
        Self { name: world.name().into(), files, cover, ..Self::default() }
    }

    /// As players get it: with the win that `report` has found, so that hints have a way to follow.
    pub(crate) fn for_players(self, report: &Report) -> Self {
        let wins =
            report.proof.findings.win.iter().map(|win| transcript::of_commands(&win.commands));
        let transcripts = wins.map(|text| File::new("win.transcript", None, text));
        let files = self.files.into_iter().map(|file| File { original: None, ..file }).collect();
        Self { files, transcripts: transcripts.collect(), ..self }
    }

    pub(super) fn world_with_plays(&self) -> World {
        transcript::with_plays(self.world(), self.transcripts.iter().map(|file| &*file.text))
    }

    pub(super) fn world(&self) -> World {
        let source = |file: &File| Some(SourceFile::new(&file.name, file.role?, &file.text));
        let sources = Sources::new(&self.name, self.files.iter().filter_map(source).collect());
        let cover = |name: &str| self.cover.as_ref().filter(|it| it.name == name)?.bytes();
        World::from_sources(sources).with_cover(cover)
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
    super::to_json(value).replace('<', "\\u003c")
}

/// The player's page with a world in it.
pub(crate) fn publish(player: &str, edition: &Edition) -> String {
    let world = edition.world();
    let blanks = [
        ("{{language}}", markup(world.story.language.as_deref().unwrap_or("en"))),
        ("{{metadata}}", metadata(&world)),
        ("{{title}}", markup(&world.title())),
        ("{{cover}}", covers::image(&world)),
        ("{{story}}", embedded(&Edition { cover: None, ..edition.clone() })),
    ];
    filled(player, blanks)
}

/// Each blank is found before anything is filled in, so that a world's text is never taken for one.
pub(crate) fn filled<const N: usize>(template: &str, blanks: [(&str, String); N]) -> String {
    let (mut rest, mut page) = (template, String::new());
    for (blank, filling) in blanks {
        let (before, after) = rest.split_once(blank).expect("the page has each blank, in order");
        page.extend([before, &filling]);
        rest = after;
    }
    page + rest
}

/// The Treaty of Babel reads a page's identity from this.
fn metadata(world: &World) -> String {
    const IFID: &str = r#"prefix="ifiction: http://babel.ifarchive.org/protocol/iFiction/" property="ifiction:ifid""#;
    let story = &world.story;
    let tags = [
        (IFID, &story.ifid),
        (r#"name="author""#, &story.author),
        (r#"name="description""#, &story.blurb),
    ];
    let tag = |(key, value): (&str, &Option<String>)| {
        Some(format!(r#"<meta {key} content="{}">"#, markup(value.as_ref()?)))
    };
    tags.into_iter().filter_map(tag).collect()
}
