//! The peers' flags that are more than another name for one of ours. docs/peers/ lists them.

use anyhow::Result;
use clap::Args;

use super::cargo_mutants;
use crate::config::{Exclusion, Matcher};
use crate::problem::Problem;

#[derive(Clone, Args, Default)]
pub struct Flags {
    #[arg(long, short, hide = true, value_name = "GLOB")]
    file: Vec<String>,
    #[arg(long, short, hide = true, value_name = "GLOB")]
    exclude: Vec<String>,
    #[arg(long, short = 'F', alias = "regex", hide = true, value_name = "REGEX")]
    re: Vec<String>,
    #[arg(long, short = 'E', hide = true, value_name = "REGEX")]
    exclude_re: Vec<String>,
    /// Verdicts are always reused.
    #[arg(long, alias = "iterate", hide = true)]
    incremental: bool,
    /// Mutants are never shuffled.
    #[arg(long, hide = true)]
    no_shuffle: bool,
}

impl Flags {
    /// As `--mutate` would have them.
    pub fn included(&self) -> impl Iterator<Item = String> {
        self.file.iter().map(|glob| cargo_mutants::glob(glob))
    }

    /// These narrow whatever else is in scope.
    pub fn excluded(&self) -> impl Iterator<Item = String> {
        self.exclude.iter().map(|glob| format!("!{}", cargo_mutants::glob(glob)))
    }

    pub fn exclusions(&self) -> Result<Vec<Exclusion>> {
        for source in self.re.iter().chain(&self.exclude_re) {
            regex::Regex::new(source).map_err(|error| {
                Problem::usage(format!("`{source}` is not a regular expression"), "correct it")
                    .cause(error.to_string())
            })?;
        }
        Ok(cargo_mutants::by_name(Matcher::any_of(&self.re), Matcher::any_of(&self.exclude_re)))
    }
}
