//! Tests that fail with no mutant because confinement refused them a write.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::Regex;

use super::Workshop;
use crate::platform;
use crate::problem::Problem;

#[derive(Debug, thiserror::Error)]
#[error("{output}")]
pub struct Denied {
    /// None where the output does not name it.
    path: Option<PathBuf>,
    output: String,
}

impl Denied {
    /// Reads a failed command's output. `ours` holds the sandbox, where a refusal is not confinement's.
    pub fn read(output: &str, ours: &Path) -> Option<Self> {
        let refusal = Regex::new(r"(?i)permission ?denied|EACCES|AccessDenied").ok()?;
        let path = Regex::new(r#"['"`](/[^'"`]+)['"`]|(?:^|\s)(/.+?)(?: \(|: |$)"#).ok()?;
        let refusals: Vec<&str> = output.lines().filter(|line| refusal.is_match(line)).collect();
        let paths = refusals.iter().flat_map(|line| path.captures_iter(line));
        let path = paths
            .map(|found| PathBuf::from(found.extract::<1>().1[0]))
            .filter(|path| !path.starts_with(ours))
            .last();
        (platform::can_confine() && !refusals.is_empty()).then(|| Self { path, output: output.to_owned() })
    }

    /// The folder to open to the tests, if it holds only temporary files or a cache. Otherwise the user decides.
    pub fn safe_folder(self, workshop: &Workshop) -> Result<PathBuf> {
        let existing = self.path.as_deref().and_then(|path| path.ancestors().find(|folder| folder.is_dir()));
        let in_cache = self.path.as_deref().zip(dirs::cache_dir()).and_then(|(path, cache)| {
            let folder = cache.join(path.strip_prefix(&cache).ok()?.components().next()?);
            fs::create_dir_all(&folder).ok().map(|()| folder)
        });
        let is_temp =
            |folder: &&Path| platform::SHARED_TEMP_FOLDERS.iter().any(|temp| *folder == Path::new(temp));
        let is_safe = |folder: &PathBuf| {
            let holds_project = workshop.top.starts_with(folder) || folder.starts_with(&workshop.top);
            !holds_project && !workshop.settings.writable.contains(folder)
        };
        if let Some(folder) = in_cache.or_else(|| existing.filter(is_temp).map(PathBuf::from)).filter(is_safe)
        {
            return Ok(folder);
        }
        let title = match &self.path {
            Some(path) => format!("the tests fail with no mutant: they may not write to {}", path.display()),
            None => {
                "the tests fail with no mutant, perhaps because they may not write outside their copy".into()
            }
        };
        let folder = existing.map_or("FOLDER".into(), |folder| folder.to_string_lossy());
        let next = format!(
            "if mutants may write there too, add `writable = [{folder:?}]` under [[project]] in polymut.toml"
        );
        Err(Problem::red(title, next).cause(self.output).into())
    }
}
