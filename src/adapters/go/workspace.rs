//! The modules around one: those of its `go.work`, and those that its `go.mod` reaches by path.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The words of a `go.mod` or a `go.work`.
fn words(file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap_or_default();
    let code = text.lines().filter_map(|line| shlex::split(line.split("//").next()?));
    code.flatten().collect()
}

/// The folders that one of those files names.
fn folders(file: &Path) -> Vec<PathBuf> {
    // Only `use` takes a path that starts with a name. A module that is named by an absolute path stays where it is.
    let is_path =
        |word: &String| word.starts_with('.') || file.ends_with("go.work") && !word.starts_with('/');
    let folders = words(file)
        .into_iter()
        .filter(is_path)
        .filter_map(|path| file.parent()?.join(path).canonicalize().ok());
    folders.filter(|folder| folder.join("go.mod").is_file()).collect()
}

fn work_file(dir: &Path) -> Option<PathBuf> {
    dir.ancestors().map(|folder| folder.join("go.work")).find(|file| file.is_file())
}

/// The nearest folder that holds them all.
pub fn surroundings(dir: &Path) -> Option<PathBuf> {
    let manifests = Vec::from_iter(work_file(dir).into_iter().chain([dir.join("go.mod")]));
    let needed = Vec::from_iter(manifests.iter().flat_map(|file| folders(file)).chain(manifests.clone()));
    dir.ancestors().find(|folder| needed.iter().all(|path| path.starts_with(folder))).map(PathBuf::from)
}

/// The other modules of the workspace, below `within`, that import from this one.
pub fn dependents(dir: &Path, within: &Path) -> Vec<PathBuf> {
    let Some(name) = words(&dir.join("go.mod")).into_iter().skip_while(|word| word != "module").nth(1) else {
        return Vec::new();
    };
    let imports = |entry: walkdir::DirEntry| {
        entry.path().extension().is_some_and(|extension| extension == "go")
            && fs::read_to_string(entry.path()).is_ok_and(|text| {
                text.contains(&format!("\"{name}\"")) || text.contains(&format!("\"{name}/"))
            })
    };
    let uses_it = |module: &PathBuf| {
        let is_own = |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.path().join("go.mod").exists();
        WalkDir::new(module).into_iter().filter_entry(is_own).flatten().any(imports)
    };
    let members = work_file(dir).map(|file| folders(&file)).unwrap_or_default();
    members.into_iter().filter(|module| module != dir && module.starts_with(within)).filter(uses_it).collect()
}
