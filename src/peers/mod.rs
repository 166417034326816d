//! The tools that polymut can stand in for: their configs, their markers in source and their names for mutants.

pub mod cargo_mutants;
mod cosmic_ray;
mod flags;
mod globs;
mod imported;
mod keys;
mod mutmut;
pub mod pit;
mod stryker;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tree_sitter::Tree;

pub use self::flags::Flags;
pub use self::imported::Imported;
use crate::config::FILE;
use crate::problem::Problem;
use crate::source::{Mutant, SourceFile};

pub struct Peer {
    pub name: &'static str,
    /// The language that it mutates.
    pub language: &'static str,
    /// The preset that makes its mutants.
    pub preset: &'static str,
    /// A word that its comments in source all hold, and a regex for them. Its groups may be `names`, `reason`, `on`
    /// where it turns mutants back on, and a reach other than the rest of the file: `own_line`, `next_code` or `block`.
    pub marker: Option<(&'static str, &'static str)>,
    /// A regex for a line that turns its mutants off, by a comment or an annotation.
    pub disabling: Option<&'static str>,
    /// Its config for this folder. It runs nothing.
    find: fn(&Path) -> Option<PathBuf>,
    /// Takes the folder and that config.
    read: fn(&Path, &Path) -> Result<Imported>,
    /// Whether it does not find this file, in which its preset then makes no mutant.
    overlooks: fn(&SourceFile) -> bool,
    /// The name by which its config includes and excludes a mutant.
    name_of: Option<fn(&SourceFile, &Tree, &Mutant) -> String>,
}

/// Of two for one language, the first one's config is read.
pub static PEERS: [Peer; 5] = [stryker::PEER, mutmut::PEER, cosmic_ray::PEER, pit::PEER, cargo_mutants::PEER];

pub fn preset_overlooks(preset: &str, file: &SourceFile) -> bool {
    PEERS.iter().any(|peer| peer.preset == preset && (peer.overlooks)(file))
}

/// A mutant's name, in the languages whose peer gives it one.
pub fn name_of(file: &SourceFile, tree: &Tree, mutant: &Mutant) -> Option<String> {
    let mut own = PEERS.iter().filter(|peer| file.language.is(peer.language));
    own.find_map(|peer| peer.name_of).map(|name_of| name_of(file, tree, mutant))
}

/// What the peers' configs in this folder come to, if there is one.
pub fn import(dir: &Path) -> Result<Option<Imported>> {
    let (mut all, mut languages) = (Vec::<Imported>::new(), Vec::new());
    for (peer, path) in configs(dir) {
        let shown = pathdiff::diff_paths(&path, dir).unwrap_or_else(|| path.clone());
        let source = format!("the {} config in {}", peer.name, shown.display());
        if let Some(rival) = languages.iter().position(|language| *language == peer.language) {
            all[rival].warnings.push(format!("{source} is not read, since another is for the same code"));
            continue;
        }
        let imported = (peer.read)(dir, &path).map_err(|error| {
            let next = format!("correct it, or write a {FILE}, which is then read in its place");
            Problem::usage(format!("cannot read {source}"), next).cause(format!("{error:#}"))
        })?;
        languages.push(peer.language);
        all.push(imported.of(source, &shown));
    }
    Ok(Imported::join(all))
}

/// A note for a project in a sub-folder, whose config holds only where polymut is started in that folder.
pub fn unread(project: &Path, name: &str) -> Option<String> {
    let (peer, _) = configs(project).find(|(_, path)| path.starts_with(project))?;
    let folder = shlex::try_quote(name).ok()?;
    Some(format!("the {} config of {name} was not read; `polymut run -C {folder}` reads it", peer.name))
}

fn configs(dir: &Path) -> impl Iterator<Item = (&'static Peer, PathBuf)> {
    PEERS.iter().filter_map(|peer| Some((peer, (peer.find)(dir)?)))
}

/// A config's text, without any byte order mark.
fn text_of(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}

/// Whether a file has a line that starts in one of these ways.
fn has_line(path: &Path, starts: &[&str]) -> bool {
    let starts_so = |line: &str| starts.iter().any(|start| line.trim_start().starts_with(start));
    text_of(path).is_ok_and(|text| text.lines().any(starts_so))
}
