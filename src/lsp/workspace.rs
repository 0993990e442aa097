//! The open buffers, the worlds that they belong to, and the diagnostics on show.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossbeam_channel::Sender;
use itertools::Itertools;
use lsp_server::Notification;
use serde_json::json;
use url::Url;

use super::client::Client;
use super::project::{Document, Project};
use super::transport::send;
use crate::check::{self, Options};
use crate::diagnostic::{Diagnostic, Sources};
use crate::load::{self, Finder, Stamp, WorldFiles};
use crate::world::World;

/// The prover's findings about one version of a world.
pub(super) struct Proved {
    rooms: PathBuf,
    outdated: Arc<AtomicBool>,
    diagnostics: Vec<Diagnostic>,
}

pub(super) struct Workspace {
    pub(super) client: Client,
    buffers: BTreeMap<PathBuf, (Document, String)>,
    /// By rooms file.
    projects: BTreeMap<PathBuf, Project>,
    /// Nothing has changed since the projects were read.
    is_fresh: bool,
    /// Of the projects' files and folders, when they were read.
    stamps: Vec<(PathBuf, Stamp)>,
    proofs: Sender<Proved>,
}

/// Other schemes, such as the `git:` of a diff view, name the same path and hold other text.
fn path_of(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// `Url` leaves these as they are, and strict editors refuse them.
fn uri_of(path: &Path) -> Option<String> {
    let escape = |c: char| if "[]|^".contains(c) { format!("%{:02X}", c as u8) } else { c.into() };
    Some(Url::from_file_path(path).ok()?.as_str().chars().map(escape).collect())
}

impl Workspace {
    pub(super) fn new(client: Client, proofs: Sender<Proved>) -> Self {
        let (buffers, projects, stamps) = Default::default();
        Self { client, buffers, projects, is_fresh: true, stamps, proofs }
    }

    pub(super) fn edit(&mut self, uri: &str, version: Option<i64>, text: &str) {
        if let Some(path) = path_of(uri) {
            self.buffers.insert(path, (Document { uri: uri.into(), version }, text.into()));
            self.distrust();
        }
    }

    pub(super) fn close(&mut self, uri: &str) {
        path_of(uri).and_then(|path| self.buffers.remove(&path));
        self.distrust();
    }

    pub(super) fn set_goal(&mut self, goal: Option<String>) {
        self.client.goal = goal;
        self.projects.values().for_each(Project::abandon);
        self.distrust();
    }

    /// Makes the next refresh read everything again.
    pub(super) fn distrust(&mut self) {
        self.is_fresh = false;
    }

    pub(super) fn glance_at_disk(&mut self) {
        self.is_fresh &= self.stamps.iter().all(|(path, stamp)| Stamp::of(path) == *stamp);
    }

    /// The world that a file belongs to, and the file's index in it.
    pub(super) fn project_of(&self, uri: &str) -> Option<(&Project, usize)> {
        let path = path_of(uri)?;
        self.projects.values().find_map(|project| Some((project, project.index_of(&path)?)))
    }

    /// Reads the world of each open buffer, and checks those that have changed.
    pub(super) fn refresh(&mut self) {
        if std::mem::replace(&mut self.is_fresh, true) {
            return;
        }
        let open = self.buffers.iter().map(|(path, (_, text))| (path.as_path(), text.as_str()));
        let mut finder = Finder::with_unsaved(open.collect());
        let found = self.buffers.keys().flat_map(|path| match load::has_world_name(path) {
            true => finder.find(path).unwrap_or_default(),
            false => finder.naming(path),
        });
        let found = found.unique_by(|files| files.rooms().to_path_buf()).collect_vec();
        let paths = found.iter().flat_map(|files| files.paths().chain([files.folder()]));
        self.stamps = paths.map(|path| (path.into(), Stamp::of(path))).collect();

        let (mut old, mut affected) = (std::mem::take(&mut self.projects), BTreeMap::new());
        for files in found {
            let Some((documents, sources)) = self.read(&files) else { continue };
            let rooms = files.rooms().to_path_buf();
            let is_same = old.get(&rooms).is_some_and(|it| it.reads(&files, &documents, &sources));
            let project = is_same.then(|| old.remove(&rooms)).flatten().unwrap_or_else(|| {
                let world = files.completed(World::from_sources(sources));
                let project = Project::new(files, documents, world);
                self.start_proof(&project);
                affected.extend(project.paths_and_uris());
                project
            });
            self.projects.insert(rooms, project);
        }
        for project in old.into_values() {
            project.abandon();
            project
                .paths_and_uris()
                .for_each(|(path, uri)| _ = affected.entry(path).or_insert(uri));
        }
        affected.iter().for_each(|(path, uri)| self.publish(path, uri));
    }

    fn read(&self, files: &WorldFiles) -> Option<(Vec<Document>, Sources)> {
        let document = |path: &Path| match self.buffers.get(path) {
            Some((document, _)) => Some(document.clone()),
            None => Some(Document { uri: uri_of(path)?, version: None }),
        };
        let sources = files.sources(|path| Some(&self.buffers.get(path)?.1)).ok()?;
        Some((files.paths().map(document).collect::<Option<_>>()?, sources))
    }

    fn start_proof(&self, project: &Project) {
        let (rooms, outdated) =
            (project.files.rooms().to_path_buf(), Arc::clone(&project.outdated));
        let (world, proofs) = (Arc::clone(&project.world), self.proofs.clone());
        // One setting serves many worlds, and is for those that have the room.
        let goal = self.client.goal.clone().filter(|goal| !world.rooms_called(goal).is_empty());
        std::thread::spawn(move || {
            let options = Options { goal, ..Options::default() };
            let show = |diagnostics| {
                let (rooms, outdated) = (PathBuf::clone(&rooms), Arc::clone(&outdated));
                _ = proofs.send(Proved { rooms, outdated, diagnostics });
            };
            if let Ok(report) = check::check_until(&world, &options, &outdated, &show) {
                show(report.diagnostics);
            }
        });
    }

    pub(super) fn accept(&mut self, proved: Proved) {
        let is_current = !proved.outdated.load(Ordering::Relaxed);
        if let Some(project) = self.projects.get_mut(&proved.rooms).filter(|_| is_current) {
            project.diagnostics = proved.diagnostics;
            let affected = project.paths_and_uris().collect_vec();
            affected.iter().for_each(|(path, uri)| self.publish(path, uri));
        }
    }

    /// A synonyms file can serve several worlds, and shows the findings of all.
    fn publish(&self, path: &Path, uri: &str) {
        let projects = self.projects.values().filter_map(|it| Some((it, it.index_of(path)?)));
        let all = projects.flat_map(|(project, file)| {
            project.shown_in(file).map(|found| project.describe(found, &self.client))
        });
        let mut params = json!({ "uri": uri, "diagnostics": all.unique().collect_vec() });
        if let Some((document, _)) = self.buffers.get(path) {
            params["version"] = json!(document.version);
        }
        send(Notification::new("textDocument/publishDiagnostics".into(), params));
    }
}
