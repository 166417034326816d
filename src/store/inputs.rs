//! Digests of everything that a project's verdicts rest on. They hold content, and no absolute path or time.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use blake3::{Hash, Hasher};
use rayon::prelude::*;
use regex::bytes::Regex;
use walkdir::WalkDir;

use crate::adapters::{Role, TOOLCHAINS};
use crate::config::Settings;
use crate::language::Language;
use crate::project::Project;
use crate::protocol::WORKER_VARIABLE;
use crate::scratch;
use crate::source::SourceFile;

/// They differ between shells and machines, and polymut sets some itself.
const PLACE_VARIABLES: [&str; 12] =
    ["_", "CI", "HOME", "HOSTNAME", "LOGNAME", "OLDPWD", "PATH", "PWD", "SHELL", "SHLVL", "TMPDIR", "USER"];
/// Read by runtimes, whether or not the project names them.
const LOCALE_VARIABLES: [&str; 3] = ["LANG", "LC_", "TZ"];
/// A larger file is data, and is not searched for names.
const LARGEST_SEARCHED: u64 = 1 << 20;

#[derive(Clone)]
pub struct Inputs {
    /// Of how the tests are run: the command, the toolchain and the variables.
    pub manner: Hash,
    /// In the same order on every machine.
    pub files: Vec<(PathBuf, Hash)>,
    /// A file or the test command reads the worker's number.
    pub names_worker: bool,
    /// Only the part of a path below this counts.
    top: PathBuf,
    are_current: OnceLock<bool>,
    has_changed_since: OnceLock<()>,
}

impl Inputs {
    pub fn of(project: &Project, settings: &Settings) -> Result<Self> {
        let variables: BTreeMap<String, _> = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value)))
            .filter(|(name, _)| !name.is_empty() && !PLACE_VARIABLES.contains(&name.as_str()))
            .collect();
        let names: Vec<String> =
            variables.keys().map(String::as_str).chain([WORKER_VARIABLE]).map(regex::escape).collect();
        let mention = Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", names.join("|")))?;

        let read = || {
            let paths = files(project, &scratch::left_out(settings));
            let contents: Vec<_> =
                paths.par_iter().map(|path| content(path, &project.top, &mention)).collect();
            (paths, contents)
        };
        let ((paths, contents), versions) = rayon::join(read, || project.adapter.versions());
        let own = &project.settings;
        let commands = own.test_command.iter().chain(&own.setup);
        let in_commands =
            commands.flat_map(|text| mention.find_iter(text.as_bytes())).map(|name| name.as_bytes());
        let mentioned: BTreeSet<&[u8]> =
            contents.iter().flat_map(|(_, names)| names).map(Vec::as_slice).chain(in_commands).collect();
        let prefixes = [&LOCALE_VARIABLES, project.adapter.variables()].concat();
        let is_read = |(name, _): &(&String, _)| {
            mentioned.contains(name.as_bytes()) || prefixes.iter().any(|prefix| name.starts_with(prefix))
        };
        let manner = (
            (
                env!("POLYMUT_SOURCE_DIGEST"),
                settings.engine,
                settings.kill_matrix,
                settings.ignore_static,
                versions,
            ),
            (project.dir().strip_prefix(&project.top), &own.test_command, &own.env, &own.setup, own.timeout),
            Vec::from_iter(variables.iter().filter(is_read)),
        );
        Ok(Self {
            manner: blake3::hash(format!("{manner:?}").as_bytes()),
            files: paths.into_iter().zip(contents.iter().map(|(content, _)| *content)).collect(),
            names_worker: mentioned.contains(WORKER_VARIABLE.as_bytes()),
            top: project.top.clone(),
            are_current: OnceLock::new(),
            has_changed_since: OnceLock::new(),
        })
    }

    pub fn place<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.top).unwrap_or(path)
    }

    /// Whether no code was saved between the reading of these sources and the first time that this is asked,
    /// which is once the copies are made. Otherwise the verdicts are not those of these inputs.
    pub fn are_current(&self, sources: &[SourceFile]) -> bool {
        *self.are_current.get_or_init(|| self.are_as_read(sources)) && self.has_changed_since.get().is_none()
    }

    /// For a copy that is made after that.
    pub fn check_again(&self, sources: &[SourceFile]) {
        if self.are_current.get().is_some() && !self.are_as_read(sources) {
            self.has_changed_since.get_or_init(|| ());
        }
    }

    fn are_as_read(&self, sources: &[SourceFile]) -> bool {
        let as_read: HashMap<&Path, Hash> = sources
            .iter()
            .map(|file| (file.path.as_path(), blake3::hash(&file.encode(&file.text))))
            .collect();
        // Code alone, since our own output may be going to a file here.
        self.files.par_iter().filter(|(path, _)| Language::of(path).is_some()).all(|(path, content)| {
            hash_of(path) == *content && as_read.get(path.as_path()).is_none_or(|source| source == content)
        })
    }

    pub fn digest(&self) -> Hash {
        let mut hasher = Hasher::new();
        hasher.update(self.manner.as_bytes());
        for (path, content) in &self.files {
            let path = self.place(path).as_os_str().as_encoded_bytes();
            hasher.update(&path.len().to_le_bytes()).update(path).update(content.as_bytes());
        }
        hasher.finalize()
    }
}

/// The repository's files, less the projects in other languages that this one never names.
fn files(project: &Project, left_out: &[PathBuf]) -> Vec<PathBuf> {
    let mut strangers = Vec::new();
    let mut files = walk(&project.top, left_out, |folder| {
        let is_apart = !project.root.starts_with(folder) && !folder.starts_with(&project.root);
        let is_stranger = is_apart
            && !project.toolchain.is_project(folder)
            && TOOLCHAINS.iter().any(|toolchain| toolchain.is_project(folder));
        strangers.extend(is_stranger.then(|| folder.to_owned()));
        !is_stranger
    });
    let mut unread: Vec<PathBuf> =
        files.iter().filter(|file| file.starts_with(&project.root)).cloned().collect();
    while !unread.is_empty() && !strangers.is_empty() {
        let names = named(&strangers, &unread);
        let named: Vec<PathBuf> = strangers.extract_if(.., |folder| names.contains(name(folder))).collect();
        unread = named.iter().flat_map(|folder| walk(folder, left_out, |_| true)).collect();
        files.extend(unread.iter().cloned());
    }
    files
}

fn name(folder: &Path) -> &[u8] {
    folder.file_name().unwrap_or_default().as_encoded_bytes()
}

/// The names of those folders that any of these files spells as part of a path.
fn named(folders: &[PathBuf], files: &[PathBuf]) -> BTreeSet<Vec<u8>> {
    let names =
        Vec::from_iter(folders.iter().map(|folder| regex::escape(&String::from_utf8_lossy(name(folder)))));
    let part =
        Regex::new(&format!(r#"[/"'`]({})(?:[/"'`<\s]|$)"#, names.join("|"))).expect("names are escaped");
    let in_file = |file: &PathBuf| {
        let (bytes, mut names, mut start) = (fs::read(file).unwrap_or_default(), Vec::new(), 0);
        // One slash can end a name and start the next.
        while let Some(name) = part.captures_at(&bytes, start).and_then(|found| found.get(1)) {
            names.push(name.as_bytes().to_vec());
            start = name.end();
        }
        names
    };
    files.par_iter().filter(|file| is_searched(file)).flat_map_iter(in_file).collect()
}

/// Prose names much that no test reads.
fn is_searched(path: &Path) -> bool {
    !path.extension().is_some_and(|extension| extension == "md" || extension == "rst")
        && path.metadata().is_ok_and(|metadata| metadata.len() <= LARGEST_SEARCHED)
}

/// The user's own files. Of installed dependencies, only the installer's records at their top.
fn walk(top: &Path, left_out: &[PathBuf], mut enters: impl FnMut(&Path) -> bool) -> Vec<PathBuf> {
    let is_input = |entry: &walkdir::DirEntry| {
        let among_links = || entry.path().parent().and_then(scratch::role) == Some(Role::FolderOfLinks);
        entry.depth() == 0
            || !left_out.iter().any(|ours| ours == entry.path())
                && matches!(scratch::role(entry.path()), None | Some(Role::FolderOfLinks))
                && (entry.file_type().is_file() || !among_links() && enters(entry.path()))
    };
    // Links are followed, since tests read through them. A loop is an error, which is passed over.
    let entries = WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_input);
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

/// A file's digest, and the variables that it names. CI pipelines name many that no test reads.
fn content(path: &Path, top: &Path, mention: &Regex) -> (Hash, Vec<Vec<u8>>) {
    let is_pipeline = [".github", ".circleci", ".buildkite", ".gitlab-ci.yml"]
        .iter()
        .any(|name| path.starts_with(top.join(name)));
    if is_pipeline || !is_searched(path) {
        return (hash_of(path), Vec::new());
    }
    let bytes = fs::read(path).unwrap_or_default();
    let names: BTreeSet<&[u8]> = mention.find_iter(&bytes).map(|found| found.as_bytes()).collect();
    (blake3::hash(&bytes), names.into_iter().map(Vec::from).collect())
}

fn hash_of(path: &Path) -> Hash {
    let mut hasher = Hasher::new();
    let _ = fs::File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
    hasher.finalize()
}
