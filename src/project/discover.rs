//! Finds the source files in scope, and the project that each belongs to.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::scope::Scope;
use crate::adapters::{TOOLCHAINS, Toolchain};
use crate::config::Settings;
use crate::language::Language;
use crate::problem::Problem;
use crate::scratch;

pub struct Candidate {
    pub name: String,
    pub path: PathBuf,
    pub language: &'static Language,
}

pub struct Found {
    pub dir: PathBuf,
    pub toolchain: &'static dyn Toolchain,
    pub files: Vec<Candidate>,
}

pub fn projects(settings: &Settings, scope: &Scope) -> Result<Vec<Found>> {
    let mut owners = Owners { settings, top: repository_of(&settings.dir), known: HashMap::new() };
    let mut owned = Vec::new();
    for file in source_files(settings, scope) {
        let toolchain =
            TOOLCHAINS.iter().position(|toolchain| toolchain.languages().contains(&file.language.name));
        owned.extend(toolchain.map(|toolchain| (owners.of(&file.path, toolchain), toolchain, file)));
    }
    let named: BTreeSet<&Path> = scope.named_files().collect();
    owned.retain(|(owner, _, file)| {
        let inside = file.path.strip_prefix(owner.as_ref().unwrap_or(&settings.dir)).unwrap_or(&file.path);
        let from_here = Path::new(&file.name);
        named.contains(file.path.as_path())
            || file.language.is_production(inside) && file.language.is_production(from_here)
    });
    // Beside a real project, files with no manifest above them are scripts and assets, unless asked for.
    if settings.mutate.iter().all(|pattern| pattern.starts_with('!'))
        && owned.iter().any(|(owner, ..)| owner.is_some())
    {
        owned.retain(|(owner, ..)| owner.is_some());
    }

    if let Some(pattern) =
        scope.unmatched(&owned.iter().map(|(.., file)| file.name.as_str()).collect::<Vec<_>>())
    {
        let next = "give a path from this folder; globs pass over tests and generated, vendored or git-ignored files";
        return Err(Problem::usage(format!("`{pattern}` matches no source file to mutate"), next).into());
    }
    let mut projects = BTreeMap::<_, Vec<_>>::new();
    for (owner, toolchain, file) in owned.into_iter().filter(|(.., file)| scope.has_file(&file.name)) {
        projects.entry((owner.unwrap_or_else(|| settings.dir.clone()), toolchain)).or_default().push(file);
    }
    if projects.is_empty() {
        let title = format!("there is no source file to mutate in {}", settings.dir.display());
        return Err(Problem::usage(title, "run polymut in a project's folder, or check --mutate").into());
    }
    projects.values_mut().for_each(|files| files.retain(|file| scope.is_touched(&file.name)));
    let wanted =
        projects.into_iter().filter(|((dir, _), files)| !files.is_empty() && !settings.for_project(dir).skip);
    Ok(wanted
        .map(|((dir, toolchain), files)| Found { dir, toolchain: TOOLCHAINS[toolchain], files })
        .collect())
}

/// The top of the git checkout that holds `dir`.
pub fn repository_of(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|folder| folder.join(".git").exists())
}

fn source_files(settings: &Settings, scope: &Scope) -> Vec<Candidate> {
    let ours = scratch::left_out(settings);
    let mut walk = ignore::WalkBuilder::new(&settings.dir);
    // Outside a checkout the .gitignore files of the folders above are someone else's.
    walk.require_git(false).parents(repository_of(&settings.dir).is_some()).ignore(false);
    walk.filter_entry(move |entry| {
        scratch::role(entry.path()).is_none() && !ours.iter().any(|own| own == entry.path())
    });
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    let paths: BTreeSet<PathBuf> =
        files.map(ignore::DirEntry::into_path).chain(scope.named_files().map(PathBuf::from)).collect();
    let candidate = |path: PathBuf| {
        let name = path.strip_prefix(&settings.dir).ok()?.to_string_lossy().into_owned();
        Some(Candidate { name, language: Language::of(&path)?, path })
    };
    paths.into_iter().filter_map(candidate).collect()
}

struct Owners<'a> {
    settings: &'a Settings,
    top: Option<&'a Path>,
    known: HashMap<(PathBuf, usize), Option<PathBuf>>,
}

impl Owners<'_> {
    /// A `[[project]]` decides; then a test command, which is meant to run here; then the nearest manifest.
    fn of(&mut self, file: &Path, toolchain: usize) -> Option<PathBuf> {
        let (settings, top, folder) = (self.settings, self.top, file.parent()?);
        let find = || {
            let within = || folder.ancestors().take_while(|dir| top.is_none_or(|top| dir.starts_with(top)));
            let configured = |dir: &&Path| settings.projects.iter().find(|project| project.path == *dir);
            let has_manifest = |dir: &&Path| TOOLCHAINS[toolchain].is_project(dir);
            let commanded = within().find(|dir| {
                configured(dir).is_some_and(|project| project.skip || project.test_command.is_some())
                    || settings.test_command.is_some() && *dir == settings.dir
            });
            let detected = within().find(has_manifest);
            let is_only_named = |dir: &&Path| {
                configured(dir).is_some() && !TOOLCHAINS.iter().any(|toolchain| toolchain.is_project(dir))
            };
            match (commanded, detected) {
                // A stray script in another language is not what the command tests.
                (Some(dir), None) if TOOLCHAINS.iter().any(|toolchain| toolchain.is_project(dir)) => None,
                (None, None) => within().find(is_only_named),
                _ => commanded.or(detected),
            }
            .map(PathBuf::from)
        };
        self.known.entry((folder.into(), toolchain)).or_insert_with(find).clone()
    }
}
