//! What judging finds: a verdict for each mutant, and the tests that gave it.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Status {
    Killed,
    Timeout,
    Survived,
    NoCoverage,
    CompileError,
    /// No sound verdict could be had, and the reason says why. Left out of the score.
    RuntimeError,
    Ignored,
    #[default]
    Pending,
}

/// How a verdict was reached, cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rung {
    Reach,
    Warm,
    Fresh,
    Plain,
}

/// An index into [`Judgement::tests`].
pub type TestId = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    pub judged_by: Option<Rung>,
    pub reason: Option<String>,
    pub killed_by: Vec<TestId>,
    /// Shared by the mutants of one site, since it can name thousands of tests.
    pub covered_by: Arc<[TestId]>,
    pub reused: bool,
}

impl Verdict {
    pub fn new(status: Status, rung: Rung) -> Self {
        Self { status, judged_by: Some(rung), ..Self::default() }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    /// Relative to the folder that polymut runs in; empty where the runner does not say.
    pub file: PathBuf,
}

impl Test {
    /// The ids of `tests` in `table`, which gains those that it lacks. Namesakes are told apart by their order.
    pub fn register(table: &mut Vec<Test>, tests: &[Test]) -> Vec<TestId> {
        let mut unclaimed = HashMap::<Test, VecDeque<TestId>>::new();
        for (test, id) in table.iter().zip(0..) {
            unclaimed.entry(test.clone()).or_default().push_back(id);
        }
        let id = |test: &Test| {
            unclaimed.get_mut(test).and_then(VecDeque::pop_front).unwrap_or_else(|| {
                table.push(test.clone());
                table.len() as TestId - 1
            })
        };
        tests.iter().map(id).collect()
    }
}

/// The result for one project.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    pub tests: Vec<Test>,
    /// For each file, a verdict for each of its mutants.
    pub verdicts: Vec<Vec<Verdict>>,
}

/// A mutant, by its place in a project's list of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MutantRef {
    pub file: usize,
    pub index: usize,
}
