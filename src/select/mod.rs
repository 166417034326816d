//! Narrows the mutants in scope to those that this run judges: by a diff, by id and by shard.

mod changes;
pub mod concessions;
pub mod git;
mod patch;
mod shard;
mod weakened;

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

pub use changes::Changes;

use crate::config::{Part, Settings};
use crate::problem::Problem;
use crate::source::SourceFile;

/// `files` are those of all projects, in an order that is the same on every machine.
pub fn narrow(
    files: &mut [&mut SourceFile],
    changes: Option<&Changes>,
    settings: &Settings,
) -> Result<Option<Part>> {
    if let Some(changes) = changes {
        files.par_iter_mut().for_each(|file| changes.narrow(file));
    }
    if !settings.only.is_empty() {
        keep_only(files, &settings.only)?;
    }
    Ok(settings.shard.map(|shard| shard::deal(shard, files)))
}

fn keep_only(files: &mut [&mut SourceFile], ids: &[String]) -> Result<(), Problem> {
    let wanted: HashSet<&String> = ids.iter().collect();
    files.iter_mut().for_each(|file| file.mutants.retain(|mutant| wanted.contains(&mutant.id)));
    let found: HashSet<&String> =
        files.iter().flat_map(|file| &file.mutants).map(|mutant| &mutant.id).collect();
    let next = "give the --operators and --mutate of the run that reported it. \
        If its code has changed since, take the new id from `polymut list`";
    match ids.iter().find(|id| !found.contains(id)) {
        Some(id) => Err(Problem::usage(format!("no mutant has the id `{id}`"), next)),
        None => Ok(()),
    }
}
