//! A cover on its way into the studio, and into a page.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::Edition;
use crate::text::{brief, markup};
use crate::world::World;
use crate::world::cover::Cover;

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Picture {
    pub(super) name: String,
    pub(super) base64: String,
}

impl Picture {
    pub(super) fn new(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.into(), base64: BASE64_STANDARD.encode(bytes) }
    }

    pub(super) fn bytes(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(&self.base64).ok()
    }
}

/// Those that cannot be a cover are among them, so that they are refused as pictures.
pub(super) fn is_picture(name: &str) -> bool {
    let ending = name.rsplit_once('.').map(|it| it.1.to_lowercase()).unwrap_or_default();
    ["png", "jpg", "jpeg", "gif", "webp", "avif", "heic", "svg", "bmp"].contains(&&*ending)
}

/// The edition with this cover, and with an entry that names it.
pub(super) fn covered(mut edition: Edition, name: &str, bytes: Vec<u8>) -> Result<Edition, String> {
    let cover =
        Cover::new(name, bytes).map_err(|why| format!("The cover {} {why}.", brief(name)))?;
    let world = edition.world();
    if !world.is_story() {
        return Err("Only a story has a cover: open the rooms file with `[story]`.".into());
    }
    if world.cover_name().as_deref() != Some(name) {
        // Its own name may hold a `#` or a quote.
        let name = format!("cover.{}", cover.format());
        edition.files[0].text = with_entry(&world, &name);
        edition.cover = Some(Picture::new(&name, &cover.0.bytes));
    } else {
        edition.cover = Some(Picture::new(name, &cover.0.bytes));
    }
    Ok(edition)
}

/// The edition without its cover, and without the entry that names it.
pub(super) fn uncovered(mut edition: Edition) -> Edition {
    let world = edition.world();
    if let Some(name) = world.story.cover {
        let rooms = &world.sources.files[0];
        let row = rooms.position(name.start).0;
        let rows = rooms.text.split_inclusive('\n').enumerate().filter(|it| it.0 != row);
        edition.files[0].text = rows.map(|it| it.1).collect();
    }
    Edition { cover: None, ..edition }
}

fn with_entry(world: &World, name: &str) -> String {
    let rooms = &world.sources.files[0];
    match (world.story.cover, world.ast.entries().first()) {
        (Some(old), _) => rooms.edited([(old, name)]),
        (None, Some(first)) => {
            let (above, below) = rooms.text.split_at(rooms.local(first.span.start));
            format!("{above}cover:   {name}\n{below}")
        }
        (None, None) => {
            let rows = rooms.text.split_inclusive('\n');
            let heading = rows.take_while(|row| !row.trim_start().starts_with('['));
            let (above, rest) = rooms.text.split_at(heading.map(str::len).sum());
            let (heading, below) = rest.split_once('\n').unwrap_or((rest, ""));
            format!("{above}{heading}\ncover: {name}\n{below}")
        }
    }
}

/// The element that shows the cover in a published page, if there is one.
pub(super) fn image(world: &World) -> String {
    let image = |Cover(picture): &Cover| {
        format!(
            r#"<img id="cover" alt="{}" width="{}" height="{}" src="data:image/{};base64,{}" hidden>"#,
            markup(&world.title()),
            picture.size.width,
            picture.size.height,
            picture.format,
            BASE64_STANDARD.encode(&picture.bytes)
        )
    };
    world.cover.as_deref().map(image).unwrap_or_default()
}
