//! Which files of one folder belong together, told from their names alone.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::diagnostic::Role;
use crate::text::fold;

/// Of two names for one role, the earlier is preferred.
const SUFFIXES: [(&str, Role); 6] = [
    ("rooms.txt", Role::Rooms),
    ("adv.dat", Role::Table),
    ("objects.txt", Role::Objects),
    ("items.txt", Role::Objects),
    ("synonyms.txt", Role::Synonyms),
    ("synonyms.dat", Role::Synonyms),
];

/// How many names on each side, in sorted order, are tried as slips of a prefix.
const NEIGHBOURS: usize = 6;

pub(crate) const EXPECTED: &str =
    "expected a rooms file such as `CaveRooms.txt`, `rooms.txt` or `CaveAdv.dat`";

#[derive(Clone, Debug)]
pub(crate) struct Named {
    /// Its place in the list of names.
    pub(crate) index: usize,
    pub(crate) prefix: String,
    pub(crate) role: Role,
    pub(crate) rank: usize,
}

impl Named {
    pub(crate) fn new(index: usize, name: &str) -> Option<Self> {
        SUFFIXES.iter().enumerate().find_map(|(rank, &(suffix, role))| {
            let (prefix, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
            let fits = end.eq_ignore_ascii_case(suffix) && !is_hidden(name);
            fits.then(|| Self { index, prefix: prefix.into(), role, rank })
        })
    }

    /// The prefix without what joins it to the rest: `Cave`, of `Cave_rooms.txt`.
    pub(crate) fn stem(&self) -> &str {
        self.prefix.trim_end_matches(['_', '-', '.', ' '])
    }

    fn holds_rooms(&self) -> bool {
        matches!(self.role, Role::Rooms | Role::Table)
    }
}

/// Editors and macOS leave hidden copies beside real files.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$")
}

/// The files of one world, by their places in the list of names.
pub(crate) struct Bundle {
    pub(crate) files: Vec<(Role, usize)>,
    /// An objects file that was probably meant for it.
    pub(crate) nearby_objects: Option<usize>,
}

pub(crate) struct Filing {
    pub(crate) rooms_files: Vec<Named>,
    pub(crate) help: Option<usize>,
    by_prefix: FxHashMap<String, Vec<Named>>,
    /// The objects files by folded prefix, read forwards and backwards, so that a slip lies near.
    objects_files: [Vec<(String, Named)>; 2],
}

fn read(prefix: &str, backwards: bool) -> String {
    if backwards { fold(prefix).chars().rev().collect() } else { fold(prefix).into() }
}

impl Filing {
    pub(crate) fn new(names: &[String]) -> Self {
        let named = names.iter().enumerate().filter_map(|(at, name)| Named::new(at, name));
        let named = named.collect_vec();
        let objects_files = [false, true].map(|backwards| {
            let objects = named.iter().filter(|file| file.role == Role::Objects);
            let keyed = objects.map(|file| (read(&file.prefix, backwards), file.clone()));
            keyed.sorted_by(|a, b| a.0.cmp(&b.0)).collect()
        });
        let rooms_files = named.iter().filter(|file| file.holds_rooms()).cloned().collect();
        let mut by_prefix = FxHashMap::<String, Vec<Named>>::default();
        for file in named {
            by_prefix.entry(fold(&file.prefix).into()).or_default().push(file);
        }
        let help = names.iter().position(|name| name.eq_ignore_ascii_case("help.txt"));
        Self { rooms_files, help, by_prefix, objects_files }
    }

    fn with_prefix(&self, prefix: &str) -> impl Iterator<Item = &Named> {
        self.by_prefix.get(&*fold(prefix)).into_iter().flatten()
    }

    pub(crate) fn has_rooms_for(&self, prefix: &str) -> bool {
        self.with_prefix(prefix).any(Named::holds_rooms)
    }

    fn partner(&self, rooms: &Named, role: Role, prefix: &str) -> Option<&Named> {
        let is_dat = |file: &Named| SUFFIXES[file.rank].0.ends_with(".dat");
        let order = |it: &&Named| (it.prefix != prefix, is_dat(it) != is_dat(rooms), it.rank);
        self.with_prefix(prefix).filter(|file| file.role == role).min_by_key(order)
    }

    fn nearby_objects(&self, rooms: &Named) -> Option<usize> {
        let near = self.objects_files.iter().zip([false, true]).flat_map(|(files, backwards)| {
            let prefix = read(&rooms.prefix, backwards);
            let at = files.partition_point(|file| file.0 < prefix);
            files[at.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS).map(|it| &it.1)
        });
        let edits = |file: &Named| strsim::osa_distance(&fold(&file.prefix), &fold(&rooms.prefix));
        let is_likely = |file: &&Named| {
            !self.has_rooms_for(&file.prefix) || (edits(file) <= 2 && rooms.prefix.len() > 3)
        };
        near.filter(is_likely).min_by_key(|file| (edits(file), file.index)).map(|file| file.index)
    }

    pub(crate) fn bundle(&self, rooms: &Named) -> Bundle {
        let objects = self.partner(rooms, Role::Objects, &rooms.prefix);
        let objects = objects.filter(|_| rooms.role == Role::Rooms);
        let synonyms = (self.partner(rooms, Role::Synonyms, &rooms.prefix))
            .or_else(|| self.partner(rooms, Role::Synonyms, ""));
        let files = [Some(rooms), objects, synonyms].into_iter().flatten();
        Bundle {
            files: files.map(|file| (file.role, file.index)).collect(),
            nearby_objects: objects.is_none().then(|| self.nearby_objects(rooms)).flatten(),
        }
    }
}

pub(crate) fn is_transcript(name: &str) -> bool {
    name.to_lowercase().ends_with(".transcript") && !is_hidden(name)
}
