//! The worlds that are built into advc.

use crate::diagnostic::{Role, SourceFile, Sources};
use crate::world::World;
use crate::world::cover::Cover;

pub(crate) struct Sample {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    rooms: &'static str,
    objects: &'static str,
    synonyms: &'static str,
    pictures: &'static [(&'static str, &'static [u8])],
}

macro_rules! sample {
    ($name:literal, $folder:literal, $about:literal) => {
        Sample {
            about: $about,
            name: $name,
            rooms: include_str!(concat!($folder, "/rooms.txt")),
            objects: include_str!(concat!($folder, "/objects.txt")),
            synonyms: include_str!(concat!($folder, "/synonyms.txt")),
            pictures: &[],
        }
    };
}

pub(crate) const STORY_TEMPLATE: Sample =
    sample!("castle", "story", "A small story to make your own, with comments that explain it.");
pub(crate) const CLASSIC_TEMPLATE: Sample =
    sample!("homework", "classic", "A world for a course's interpreter.");
pub(crate) const LIGHTHOUSE: Sample = Sample {
    pictures: &[
        ("quay.png", include_bytes!("../../worlds/lighthouse/quay.png")),
        ("sisters.png", include_bytes!("../../worlds/lighthouse/sisters.png")),
        ("light.png", include_bytes!("../../worlds/lighthouse/light.png")),
    ],
    ..sample!(
        "lighthouse",
        "../../worlds/lighthouse",
        "The Gannet Light: a whole game, with a tide, a lantern and people."
    )
};

/// What the studio offers. It starts with the first.
pub(crate) const ALL: [Sample; 7] = [
    STORY_TEMPLATE,
    sample!("blank", "blank", "A story of one room, and nothing else."),
    LIGHTHOUSE,
    sample!("cloak", "../../worlds/cloak", "Cloak of Darkness, which every system is shown with."),
    sample!(
        "primer",
        "../../worlds/primer",
        "A small classic world, in the format of the assignment."
    ),
    sample!("mill", "../../worlds/mill", "A larger classic world, of locks and keys."),
    sample!(
        "broken",
        "../../worlds/broken",
        "A world with mistakes in it, to see how they are reported."
    ),
];

impl Sample {
    pub(crate) fn help(&self) -> Option<&'static str> {
        (self.name == LIGHTHOUSE.name).then_some(include_str!("../../worlds/lighthouse/help.txt"))
    }

    pub(crate) fn world(&self) -> World {
        let files = self.files().into_iter().zip([Role::Rooms, Role::Objects, Role::Synonyms]);
        let files = files.map(|((name, text), role)| SourceFile::new(name, role, text));
        let read = |name: &str| {
            Ok(self.pictures.iter().find(|it| it.0 == name).ok_or(Cover::MISSING)?.1.into())
        };
        World::from_sources(Sources::new(self.name, files.collect())).with_pictures(read)
    }

    pub(crate) fn files(&self) -> [(&'static str, &'static str); 3] {
        [("rooms.txt", self.rooms), ("objects.txt", self.objects), ("synonyms.txt", self.synonyms)]
    }
}
