//! `--shard`: one of several equal parts of a run.

use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const USAGE: &str = "give I/N with I from 1 to N, `auto`, or `auto/N`";

/// The variable that holds a job's number, the first job's number, and the variable that holds their count.
const SCHEDULERS: [(&str, usize, Option<&str>); 4] = [
    ("CIRCLE_NODE_INDEX", 0, Some("CIRCLE_NODE_TOTAL")),
    ("CI_NODE_INDEX", 1, Some("CI_NODE_TOTAL")),
    ("BUILDKITE_PARALLEL_JOB", 0, Some("BUILDKITE_PARALLEL_JOB_COUNT")),
    // Last, since the others' jobs may themselves run in Kubernetes.
    ("JOB_COMPLETION_INDEX", 0, None),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
}

/// Which part of a run a report holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
    /// A digest of the sources and mutants of all parts together.
    pub plan: String,
}

impl Shard {
    fn new(index: usize, count: usize) -> Result<Self, String> {
        let is_valid = (1..=count).contains(&index);
        is_valid
            .then_some(Self { index, count })
            .ok_or_else(|| format!("there is no shard {index} of {count}; {USAGE}"))
    }

    /// `count` overrides the scheduler's.
    fn detect(count: Option<usize>) -> Result<Self, String> {
        let counted = |name: Option<&str>| {
            match (count, name) {
            (Some(count), _) => Ok(count),
            (None, Some(name)) => variable(name)?.ok_or_else(|| format!("{name} is not set; give auto/N")),
            (None, None) => Err("Kubernetes does not tell a pod how many there are; give auto/N, with N the job's `completions`".into()),
        }
        };
        for (index_name, first, count_name) in SCHEDULERS {
            if let Some(index) = variable(index_name)? {
                return Self::new(index.saturating_add(1 - first), counted(count_name)?);
            }
        }
        if let Some(task) = variable("SLURM_ARRAY_TASK_ID")? {
            return Self::of_slurm_task(task, counted(Some("SLURM_ARRAY_TASK_COUNT"))?);
        }
        // A job of GitLab's that is not parallel has a count and no number.
        if variable("CI_NODE_TOTAL")? == Some(1) {
            return Self::new(1, 1);
        }
        let names = SCHEDULERS.map(|(name, ..)| name).join(", ");
        Err(format!("none of {names} and SLURM_ARRAY_TASK_ID is set; give I/N"))
    }

    /// An array starts at any number, and goes up in any step.
    fn of_slurm_task(task: usize, count: usize) -> Result<Self, String> {
        let first = variable("SLURM_ARRAY_TASK_MIN")?.unwrap_or(0);
        let step = variable("SLURM_ARRAY_TASK_STEP")?.unwrap_or(1).max(1);
        let position = |task: usize| (task.saturating_sub(first) / step).saturating_add(1);
        if variable("SLURM_ARRAY_TASK_MAX")?.is_some_and(|last| position(last) != count) {
            return Err(format!("the Slurm array is not {count} evenly spaced tasks; give I/N"));
        }
        Self::new(position(task), count)
    }
}

fn variable(name: &str) -> Result<Option<usize>, String> {
    let value = std::env::var(name).ok().filter(|value| !value.is_empty());
    value.map(|value| value.parse().map_err(|_| format!("{name} is `{value}`, not a number"))).transpose()
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let count = |count: &str| count.parse::<NonZeroUsize>().map(usize::from).map_err(|_| USAGE);
        match text.split_once('/') {
            None if text == "auto" => Self::detect(None),
            None => Err(USAGE.into()),
            Some(("auto", of)) => Self::detect(Some(count(of)?)),
            Some((index, of)) => Self::new(index.parse().map_err(|_| USAGE)?, count(of)?),
        }
    }
}
