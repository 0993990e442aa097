//! The worlds that are built into advc.

use crate::world::World;

pub(crate) struct Sample {
    pub(crate) name: &'static str,
    rooms: &'static str,
    objects: &'static str,
    synonyms: &'static str,
}

macro_rules! sample {
    ($name:literal, $folder:literal) => {
        Sample {
            name: $name,
            rooms: include_str!(concat!($folder, "/rooms.txt")),
            objects: include_str!(concat!($folder, "/objects.txt")),
            synonyms: include_str!(concat!($folder, "/synonyms.txt")),
        }
    };
}

pub(crate) const STORY_TEMPLATE: Sample = sample!("castle", "story");
pub(crate) const CLASSIC_TEMPLATE: Sample = sample!("homework", "classic");
pub(crate) const LIGHTHOUSE: Sample = sample!("lighthouse", "../../worlds/lighthouse");

/// What the studio offers. It starts with the first.
pub(crate) const ALL: [Sample; 6] = [
    STORY_TEMPLATE,
    LIGHTHOUSE,
    sample!("cloak", "../../worlds/cloak"),
    sample!("primer", "../../worlds/primer"),
    sample!("mill", "../../worlds/mill"),
    sample!("broken", "../../worlds/broken"),
];

impl Sample {
    pub(crate) fn help(&self) -> Option<&'static str> {
        (self.name == LIGHTHOUSE.name).then_some(include_str!("../../worlds/lighthouse/help.txt"))
    }

    pub(crate) fn world(&self) -> World {
        World::parse(self.name, self.rooms, self.objects, self.synonyms)
    }

    pub(crate) fn files(&self) -> [(&'static str, &'static str); 3] {
        [("rooms.txt", self.rooms), ("objects.txt", self.objects), ("synonyms.txt", self.synonyms)]
    }
}
