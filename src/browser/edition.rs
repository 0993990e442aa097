//! A world as it travels in a page.

use serde::{Deserialize, Serialize};

use super::covers::{self, Picture};
use crate::check::{Options, Report, goal};
use crate::diagnostic::{Role, SourceFile, Sources, Span};
use crate::text::markup;
use crate::transcript;
use crate::world::World;
use crate::world::cover::Cover;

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
    /// Those of the texts, by their paths.
    pub(crate) pictures: Vec<Picture>,
}

impl Edition {
    pub(crate) fn of(world: &World, help: Option<String>) -> Self {
        // Where the author keeps the files is no business of the players.
        let file = |file: &SourceFile| {
            File::new(&world.sources.path_of(file), Some(file.role), file.text.clone())
        };
        let help = help.map(|text| File::new("help.txt", None, text));
        let files = world.sources.files.iter().map(file).chain(help).collect();
        let cover = world.cover.as_ref().map(|cover| Picture::new(&cover.0.path, &cover.0.bytes));
        let pictures = world.pictures.iter().map(|it| Picture::new(&it.path, &it.bytes)).collect();
        Self { name: world.name().into(), files, cover, pictures, ..Self::default() }
    }

    /// As players get it: without comments, and with the win that `report` has found, so that hints have a way to follow.
    pub(crate) fn for_players(self, report: &Report) -> Self {
        let wins =
            report.proof.findings.win.iter().map(|win| transcript::of_commands(&win.commands));
        let transcripts = wins.map(|text| File::new("win.transcript", None, text));
        let mut texts = without_comments(report.world);
        let stripped = |file: File| {
            let text = file.role.and_then(|_| texts.next()).unwrap_or(file.text);
            File::new(&file.name, file.role, text)
        };
        let files = self.files.into_iter().map(stripped).collect();
        let pictures = report.world.pictures.iter().map(|it| Picture::new(&it.path, &it.bytes));
        Self { files, transcripts: transcripts.collect(), pictures: pictures.collect(), ..self }
    }

    pub(super) fn world_with_plays(&self) -> World {
        transcript::with_plays(self.world(), self.transcripts.iter().map(|file| &*file.text))
    }

    pub(super) fn world(&self) -> World {
        let source = |file: &File| Some(SourceFile::new(&file.name, file.role?, &file.text));
        let sources = Sources::new(&self.name, self.files.iter().filter_map(source).collect());
        let read = |name: &str| {
            let named = self.pictures.iter().chain(&self.cover).find(|it| it.name == name);
            named.and_then(Picture::bytes).ok_or(Cover::MISSING)
        };
        World::from_sources(sources).with_pictures(read)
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

/// The text of each file. A comment leaves its `#`, so that every row is read as it was, and one that
/// names a goal leaves that.
fn without_comments(world: &World) -> impl Iterator<Item = String> {
    let goals: Vec<Span> = goal::written(world).collect();
    let stump = move |comment: Span| match goals.iter().find(|it| comment.touches(it.start)) {
        Some(&goal) => format!("# advc: goal({})", world.slice(goal)),
        None => "#".into(),
    };
    world.sources.files.iter().enumerate().map(move |(index, file)| {
        let own = world.ast.comments.iter().filter(|it| world.sources.index_at(it.start) == index);
        let stumps: Vec<_> = own.map(|&comment| (comment, stump(comment))).collect();
        file.edited(stumps.iter().map(|(comment, stump)| (*comment, &**stump)))
    })
}

/// The world in a page that `publish` made.
pub(super) fn published_in(page: &str) -> Option<Edition> {
    let between = |start: &str, end: &str| Some(page.split_once(start)?.1.split_once(end)?.0);
    let json = between(r#"<script id="story" type="application/json">"#, "</script>")?;
    let edition: Edition = serde_json::from_str(json).ok()?;
    edition.files.first()?.role?;
    let picture = between(r#"<img id="cover""#, ">").and_then(|it| it.split_once(";base64,"));
    let base64 = picture.and_then(|it| it.1.split('"').next()).map(String::from);
    let cover = edition.world().cover_name().zip(base64);
    let cover = cover.map(|(name, base64)| Picture { name, base64 });
    Some(Edition { cover, transcripts: Vec::new(), ..edition })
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
