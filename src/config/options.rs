//! The options, in the groups that commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::{Engine, Reporter, Shard, Thresholds};
use crate::peers;

// Every command takes these, since none may mistake what they hold for the user's source.
#[derive(Clone, Args)]
#[command(next_help_heading = "Folders")]
pub struct Folders {
    /// Work in this folder
    #[arg(short = 'C', long, short_alias = 'd', value_name = "DIR", global = true)]
    pub dir: Option<PathBuf>,
    /// Where report files go [default: reports/mutation]
    #[arg(long, alias = "output", short, value_name = "DIR", global = true)]
    pub out: Option<PathBuf>,
    /// Where verdicts and builds are kept between runs [default: your cache folder]
    #[arg(long, value_name = "DIR", global = true)]
    pub cache_dir: Option<PathBuf>,
}

#[derive(Clone, Args, Default)]
pub struct Options {
    #[command(flatten)]
    pub project: ProjectOptions,
    #[command(flatten)]
    pub narrowing: Narrowing,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub reporting: Reporting,
}

// These decide which mutants there are.
#[derive(Clone, Args, Default)]
#[command(next_help_heading = "What to judge")]
pub struct ProjectOptions {
    /// A file, folder or glob to mutate; `!GLOB` excludes, `FILE:10-20` takes lines [default: production source]
    #[arg(long, short, value_name = "GLOB")]
    pub mutate: Vec<String>,
    /// Presets, operators or .scm files, comma-separated; `-NAME` removes one [default: default]
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    pub operators: Vec<String>,
    /// Test with this command, whatever any config says
    #[arg(long, value_name = "CMD")]
    pub test_command: Option<String>,
    #[command(flatten)]
    pub peers: peers::Flags,
}

#[derive(Clone, Args, Default)]
#[command(next_help_heading = "Which part of it")]
pub struct Narrowing {
    /// Only the lines changed since the merge base with REF, uncommitted and untracked files included
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
    /// Only the lines that this unified diff adds or changes; `-` is standard input
    #[arg(long, short = 'D', value_name = "FILE", conflicts_with = "since")]
    pub in_diff: Option<PathBuf>,
    /// Only the mutants with these ids
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Only part I of N, counted from 1; `auto` or `auto/N` reads the CI's variables
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

#[derive(Clone, Args, Default)]
#[command(next_help_heading = "How to judge")]
pub struct Judging {
    /// How many workers [default: the cores that this process may use]
    #[arg(long, short, aliases = ["concurrency", "threads", "max-children"], short_alias = 'c', value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// How mutants are judged [default: fast]
    #[arg(long)]
    pub engine: Option<Engine>,
    /// Reuse no earlier verdict
    #[arg(long)]
    pub force: bool,
    /// Print the time of each phase, and the mutants on each rung
    #[arg(long)]
    pub timings: bool,
}

#[derive(Clone, Args, Default)]
#[command(next_help_heading = "Reports")]
pub struct Reporting {
    /// Reports to make, comma-separated [default: text,json,html]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub reporters: Vec<Reporter>,
    /// Print every undetected mutant, file and note, however many
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub gates: Gates,
}

#[derive(Clone, Args, Default)]
#[command(next_help_heading = "Gates")]
pub struct Gates {
    /// Fail when the score is under N
    #[arg(long, value_name = "N", value_parser = Thresholds::parse_percent)]
    pub break_at: Option<f64>,
    /// Fail on any undetected mutant that this earlier mutation.json does not have
    #[arg(long, value_name = "REPORT")]
    pub ratchet: Option<PathBuf>,
}

impl ProjectOptions {
    /// As they would be typed, but for `--mutate`, which a later command narrows in its own way.
    pub fn repeated(&self) -> Vec<String> {
        let operators =
            (!self.operators.is_empty()).then(|| ["--operators".into(), self.operators.join(",")]);
        let command = self.test_command.clone().map(|command| ["--test-command".into(), command]);
        operators.into_iter().chain(command).flatten().collect()
    }
}
