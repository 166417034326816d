//! A digest of everything that a project's verdicts rest on. It holds content, and no absolute path or time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use blake3::{Hash, Hasher};
use rayon::prelude::*;
use regex::bytes::Regex;
use walkdir::WalkDir;

use crate::adapters::{Role, TOOLCHAINS};
use crate::config::Settings;
use crate::project::Project;
use crate::scratch;

/// They differ between shells and machines, and polymut sets some itself.
const PLACE_VARIABLES: [&str; 12] =
    ["_", "CI", "HOME", "HOSTNAME", "LOGNAME", "OLDPWD", "PATH", "PWD", "SHELL", "SHLVL", "TMPDIR", "USER"];
/// Read by runtimes, whether or not the project names them.
const LOCALE_VARIABLES: [&str; 3] = ["LANG", "LC_", "TZ"];
/// A larger file is data, and is not searched for names.
const LARGEST_SEARCHED: u64 = 1 << 20;

pub fn digest(project: &Project, settings: &Settings) -> Result<Hash> {
    let variables: BTreeMap<String, _> = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value)))
        .filter(|(name, _)| !name.is_empty() && !PLACE_VARIABLES.contains(&name.as_str()))
        .collect();
    let names: Vec<String> = variables.keys().map(|name| regex::escape(name)).collect();
    let mention = Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", names.join("|")))?;

    let paths = files(project, &scratch::left_out(settings));
    let contents: Vec<_> = paths.par_iter().map(|path| content(path, &project.top, &mention)).collect();
    let mentioned: BTreeSet<&[u8]> =
        contents.iter().flat_map(|(_, names)| names).map(Vec::as_slice).collect();

    let mut hasher = Hasher::new();
    let mut add = |bytes: &[u8]| {
        hasher.update(&bytes.len().to_le_bytes()).update(bytes);
    };
    let own = &project.settings;
    let how = (
        env!("POLYMUT_SOURCE_DIGEST"),
        settings.engine,
        &own.test_command,
        &own.env,
        &own.setup,
        own.timeout,
    );
    add(format!("{how:?} {:?}", project.dir().strip_prefix(&project.top)).as_bytes());
    add(project.adapter.versions().as_bytes());
    for (path, (content, _)) in paths.iter().zip(&contents) {
        add(path.strip_prefix(&project.top)?.as_os_str().as_encoded_bytes());
        add(content.as_bytes());
    }
    let prefixes = [&LOCALE_VARIABLES, project.adapter.variables()].concat();
    for (name, value) in &variables {
        if mentioned.contains(name.as_bytes()) || prefixes.iter().any(|prefix| name.starts_with(prefix)) {
            add(name.as_bytes());
            add(value.as_encoded_bytes());
        }
    }
    Ok(hasher.finalize())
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
    while !unread.is_empty() {
        let named: Vec<PathBuf> = strangers.extract_if(.., |folder| is_named(folder, &unread)).collect();
        unread = named.iter().flat_map(|folder| walk(folder, left_out, |_| true)).collect();
        files.extend(unread.iter().cloned());
    }
    files
}

/// Whether any of these files spells the folder's name as part of a path.
fn is_named(folder: &Path, files: &[PathBuf]) -> bool {
    let name = regex::escape(&folder.file_name().unwrap_or_default().to_string_lossy());
    let part = Regex::new(&format!(r#"[/"'`]{name}(?:[/"'`<\s]|$)"#)).expect("the name is escaped");
    files.par_iter().any(|file| is_searched(file) && fs::read(file).is_ok_and(|bytes| part.is_match(&bytes)))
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
        let mut hasher = Hasher::new();
        let _ = fs::File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        return (hasher.finalize(), Vec::new());
    }
    let bytes = fs::read(path).unwrap_or_default();
    let names: BTreeSet<&[u8]> = mention.find_iter(&bytes).map(|found| found.as_bytes()).collect();
    (blake3::hash(&bytes), names.into_iter().map(Vec::from).collect())
}
