//! A digest of everything that a project's verdicts rest on. It holds content, and no absolute path or time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use blake3::{Hash, Hasher};
use rayon::prelude::*;
use regex::bytes::Regex;
use walkdir::WalkDir;

use crate::adapters::Role;
use crate::config::Settings;
use crate::project::Project;
use crate::scratch;

/// They differ between shells and machines, and polymut sets some itself.
const PLACE_VARIABLES: [&str; 12] =
    ["_", "CI", "HOME", "HOSTNAME", "LOGNAME", "OLDPWD", "PATH", "PWD", "SHELL", "SHLVL", "TMPDIR", "USER"];
/// Read by runtimes, whether or not the project names them.
const LOCALE_VARIABLES: [&str; 3] = ["LANG", "LC_", "TZ"];
/// A larger file is data, and is not searched for variables' names.
const LARGEST_SEARCHED: u64 = 1 << 20;

pub fn digest(project: &Project, settings: &Settings) -> Result<Hash> {
    let variables: BTreeMap<String, _> = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value)))
        .filter(|(name, _)| !name.is_empty() && !PLACE_VARIABLES.contains(&name.as_str()))
        .collect();
    let names: Vec<String> = variables.keys().map(|name| regex::escape(name)).collect();
    let mention = Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", names.join("|")))?;

    let paths = files(&project.top, &scratch::left_out(settings));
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

/// The user's own files. Of installed dependencies, only the installer's records at their top.
fn files(top: &Path, left_out: &[PathBuf]) -> Vec<PathBuf> {
    let is_input = |entry: &walkdir::DirEntry| {
        let among_links = || entry.path().parent().and_then(scratch::role) == Some(Role::FolderOfLinks);
        entry.depth() == 0
            || !left_out.iter().any(|ours| ours == entry.path())
                && matches!(scratch::role(entry.path()), None | Some(Role::FolderOfLinks))
                && (entry.file_type().is_file() || !among_links())
    };
    // Links are followed, since tests read through them. A loop is an error, which is passed over.
    let entries = WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_input);
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

/// A file's digest, and the variables that it names. Prose and CI pipelines name many that no test reads.
fn content(path: &Path, top: &Path, mention: &Regex) -> (Hash, Vec<Vec<u8>>) {
    let is_prose = path.extension().is_some_and(|extension| extension == "md" || extension == "rst");
    let is_pipeline = [".github", ".circleci", ".buildkite", ".gitlab-ci.yml"]
        .iter()
        .any(|name| path.starts_with(top.join(name)));
    if is_prose || is_pipeline || path.metadata().is_ok_and(|metadata| metadata.len() > LARGEST_SEARCHED) {
        let mut hasher = Hasher::new();
        let _ = fs::File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        return (hasher.finalize(), Vec::new());
    }
    let bytes = fs::read(path).unwrap_or_default();
    let names: BTreeSet<&[u8]> = mention.find_iter(&bytes).map(|found| found.as_bytes()).collect();
    (blake3::hash(&bytes), names.into_iter().map(Vec::from).collect())
}
