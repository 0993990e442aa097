//! The open buffers, the worlds that they belong to, and the diagnostics on show.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossbeam_channel::Sender;
use itertools::Itertools;
use lsp_server::{Message, Notification};
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::{PublishDiagnosticsParams, Uri};
use url::Url;

use super::project::Project;
use crate::check::{self, Options};
use crate::diagnostic::Diagnostic;
use crate::load::{self, WorldFiles};

struct Buffer {
    /// As the editor spells it.
    uri: Uri,
    version: i32,
    text: String,
}

/// The prover's findings about one version of a world.
pub(super) struct Proved {
    rooms: PathBuf,
    outdated: Arc<AtomicBool>,
    diagnostics: Vec<Diagnostic>,
}

pub(super) struct Workspace {
    buffers: BTreeMap<PathBuf, Buffer>,
    /// By rooms file, each with the flag that cancels its proof.
    projects: BTreeMap<PathBuf, (Project, Arc<AtomicBool>)>,
    edited: BTreeSet<PathBuf>,
    editor: Sender<Message>,
    proofs: Sender<Proved>,
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_str()).ok()?.to_file_path().ok()
}

impl Workspace {
    pub(super) fn new(editor: Sender<Message>, proofs: Sender<Proved>) -> Self {
        let (buffers, projects, edited) = Default::default();
        Self { buffers, projects, edited, editor, proofs }
    }

    /// Takes a buffer's version and text; None when it is closed.
    pub(super) fn edit(&mut self, uri: &Uri, content: Option<(i32, String)>) {
        let Some(path) = path_of(uri).filter(|path| load::has_world_name(path)) else { return };
        match content {
            Some((version, text)) => {
                self.buffers.insert(path.clone(), Buffer { uri: uri.clone(), version, text })
            }
            None => self.buffers.remove(&path),
        };
        self.edited.insert(path);
    }

    pub(super) fn touch_all(&mut self) {
        self.edited.extend(self.buffers.keys().cloned());
    }

    /// The world that a file belongs to, and the file's index in it.
    pub(super) fn project_of(&self, uri: &Uri) -> Option<(&Project, usize)> {
        let path = path_of(uri)?;
        self.projects.values().find_map(|(project, _)| Some((project, project.index_of(&path)?)))
    }

    /// Reads again every world that an edit has touched.
    pub(super) fn refresh(&mut self) {
        let edited = std::mem::take(&mut self.edited);
        if edited.is_empty() {
            return;
        }
        let open = self.buffers.keys().cloned().collect_vec();
        let found = open.iter().flat_map(|path| load::find(path, &open).unwrap_or_default());
        let found: BTreeMap<PathBuf, WorldFiles> =
            found.map(|files| (files.rooms().into(), files)).collect();
        let is_stale = |rooms: &PathBuf, (project, _): &mut (Project, _)| {
            found.get(rooms) != Some(&project.files)
                || edited.iter().any(|it| project.index_of(it).is_some())
        };
        let mut affected = BTreeMap::new();
        for (_, (old, outdated)) in self.projects.extract_if(.., is_stale) {
            outdated.store(true, Ordering::Relaxed);
            affected.extend(old.paths_and_uris());
        }
        for (rooms, files) in found {
            if !self.projects.contains_key(&rooms)
                && let Some(project) = self.open(files)
            {
                affected.extend(project.paths_and_uris());
                let outdated = self.start_proof(&rooms, &project);
                self.projects.insert(rooms, (project, outdated));
            }
        }
        affected.into_iter().for_each(|(path, uri)| self.publish(&path, uri));
    }

    fn open(&self, files: WorldFiles) -> Option<Project> {
        let uri = |(_, path): &(_, PathBuf)| match self.buffers.get(path) {
            Some(buffer) => Some(buffer.uri.clone()),
            None => {
                // `Url` leaves these as they are, and `Uri` refuses them.
                let url = Url::from_file_path(path).ok()?.to_string();
                let escape = |c: char| {
                    if "[]|^".contains(c) { format!("%{:02X}", c as u8) } else { c.into() }
                };
                url.chars().map(escape).collect::<String>().parse().ok()
            }
        };
        let uris = files.files.iter().map(uri).collect::<Option<_>>()?;
        let world = files.read_with(|path| Some(&self.buffers.get(path)?.text)).ok()?;
        Some(Project {
            diagnostics: check::without_proof(&world),
            world: Arc::new(world),
            files,
            uris,
        })
    }

    fn start_proof(&self, rooms: &Path, project: &Project) -> Arc<AtomicBool> {
        let flag = Arc::new(AtomicBool::new(false));
        let (rooms, outdated) = (rooms.to_path_buf(), Arc::clone(&flag));
        let (world, proofs) = (Arc::clone(&project.world), self.proofs.clone());
        std::thread::spawn(move || {
            if let Ok(report) = check::check_until(&world, &Options::default(), &outdated) {
                _ = proofs.send(Proved { rooms, outdated, diagnostics: report.diagnostics });
            }
        });
        flag
    }

    pub(super) fn accept(&mut self, proved: Proved) {
        let current = self
            .projects
            .get_mut(&proved.rooms)
            .filter(|_| !proved.outdated.load(Ordering::Relaxed));
        let Some((project, _)) = current else { return };
        project.diagnostics = proved.diagnostics;
        project
            .paths_and_uris()
            .collect_vec()
            .into_iter()
            .for_each(|(path, uri)| self.publish(&path, uri));
    }

    /// A synonyms file can serve several worlds, and shows the findings of all.
    fn publish(&self, path: &Path, uri: Uri) {
        let projects = self.projects.values().filter_map(|(it, _)| Some((it, it.index_of(path)?)));
        let all = projects
            .flat_map(|(project, file)| project.shown_in(file).map(|it| project.describe(it)));
        let diagnostics = all.unique_by(|it| (it.range, it.message.clone())).collect();
        let version = self.buffers.get(path).map(|buffer| buffer.version);
        let params = PublishDiagnosticsParams { uri, diagnostics, version };
        _ = self.editor.send(Notification::new(PublishDiagnostics::METHOD.into(), params).into());
    }
}
