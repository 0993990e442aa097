//! Keeps a student's program from the teacher's files and from other submissions, with Landlock.
//!
//! Landlock has only rules that allow. So all but some folders is allowed entry by entry, along the
//! paths that lead to them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::{env, fs, io};

use tempfile::TempDir;

/// What all the submissions of one grading are kept from.
pub(super) struct Class {
    hidden: BTreeSet<PathBuf>,
    /// They can be read even where they lie in a submission.
    world: Vec<PathBuf>,
    /// Holds the temporary folder of each.
    scratch: TempDir,
}

/// The rights of one submission.
pub(super) struct Confinement {
    rules: system::Rules,
    scratch: TempDir,
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

impl Class {
    /// None if this system cannot confine a program.
    pub(super) fn new<'a>(
        submissions: &[PathBuf],
        world: impl Iterator<Item = &'a Path>,
        commands: &str,
    ) -> io::Result<Option<Self>> {
        if !system::can_confine() {
            return Ok(None);
        }
        let world: Vec<PathBuf> = world.flat_map(fs::canonicalize).collect();
        let mut hidden: BTreeSet<PathBuf> = submissions.iter().flat_map(fs::canonicalize).collect();
        hidden.extend(classmates(&hidden, &world, commands));
        let scratch = tempfile::tempdir()?;
        hidden.insert(fs::canonicalize(scratch.path())?);
        Ok(Some(Self { hidden, world, scratch }))
    }

    pub(super) fn confine(&self, submission: &Path) -> io::Result<Confinement> {
        let scratch = tempfile::tempdir_in(self.scratch.path())?;
        let on_the_way: BTreeSet<&Path> =
            self.hidden.iter().flat_map(|it| it.ancestors().skip(1)).collect();
        let is_shut = |folder: &Path| folder.ancestors().any(|it| self.hidden.contains(it));
        // A link would allow what it leads to, which has a rule of its own if it may be read.
        let beside = on_the_way.iter().filter(|it| !is_shut(it)).flat_map(|it| entries(it));
        let beside = beside.filter(|it| it.file_type().is_ok_and(|kind| !kind.is_symlink()));
        let mut readable: Vec<PathBuf> = beside.map(|entry| entry.path()).collect();
        readable.retain(|it| !self.hidden.contains(it) && !on_the_way.contains(&**it));
        readable.extend(self.world.iter().cloned());
        let writable = [submission, scratch.path(), "/dev/null".as_ref(), "/dev/zero".as_ref()];
        Ok(Confinement { rules: system::Rules::new(&readable, &writable)?, scratch })
    }
}

/// The folders beside the submissions, which are taken for submissions that are not graded today,
/// unless a program may need them.
fn classmates(submissions: &BTreeSet<PathBuf>, world: &[PathBuf], commands: &str) -> Vec<PathBuf> {
    let programs = env::var_os("PATH").unwrap_or_default();
    let needed: Vec<PathBuf> =
        env::split_paths(&programs).flat_map(fs::canonicalize).chain(world.to_vec()).collect();
    let is_needed = |folder: &PathBuf| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut words = commands.split(['/', ' ', '\'', '"', ':', '=', ';']);
        name.starts_with('.')
            || words.any(|word| word == name)
            || needed.iter().any(|it| it.starts_with(folder))
    };
    let parents: BTreeSet<&Path> = submissions.iter().filter_map(|it| it.parent()).collect();
    let beside = parents.into_iter().filter(|it| it.parent().is_some()).flat_map(entries);
    let folders = beside.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.map(|it| it.path()).filter(|it| !is_needed(it)).collect()
}

impl Confinement {
    pub(super) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.env("TMPDIR", self.scratch()).env("XDG_CACHE_HOME", self.scratch());
        // Landlock binds a thread for good, and all that it starts.
        let confined = || self.rules.bind_this_thread().and_then(|()| command.spawn());
        std::thread::scope(|scope| scope.spawn(confined).join().expect("spawning does not panic"))
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::io;
    use std::path::{Path, PathBuf};

    use landlock::{
        ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
        RulesetCreatedAttr, RulesetError, path_beneath_rules,
    };

    pub(super) struct Rules(RulesetCreated);

    pub(super) fn can_confine() -> bool {
        let strictly = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        strictly.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
    }

    impl Rules {
        pub(super) fn new(readable: &[PathBuf], writable: &[&Path]) -> io::Result<Self> {
            let (read, all) = (AccessFs::from_read(ABI::V3), AccessFs::from_all(ABI::V3));
            let rules = || -> Result<_, RulesetError> {
                Ruleset::default()
                    .handle_access(all)?
                    .create()?
                    .add_rules(path_beneath_rules(["/"], AccessFs::ReadDir))?
                    .add_rules(path_beneath_rules(readable, read))?
                    .add_rules(path_beneath_rules(writable, all))
            };
            rules().map(Self).map_err(io::Error::other)
        }

        pub(super) fn bind_this_thread(&self) -> io::Result<()> {
            self.0.try_clone()?.restrict_self().map(drop).map_err(io::Error::other)
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::path::{Path, PathBuf};

    pub(super) enum Rules {}

    pub(super) fn can_confine() -> bool {
        false
    }

    impl Rules {
        pub(super) fn new(_: &[PathBuf], _: &[&Path]) -> io::Result<Self> {
            Err(io::ErrorKind::Unsupported.into())
        }

        pub(super) fn bind_this_thread(&self) -> io::Result<()> {
            match *self {}
        }
    }
}
