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

/// Why the tests miss a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gap {
    Unreached,
    /// Tests run it, and never with a value at which it differs.
    Input,
    /// It changed a value, and no test noticed.
    Assertion,
    Unknown,
}

impl Gap {
    pub fn label(self) -> &'static str {
        match self {
            Self::Unreached => "unreached",
            Self::Input => "input",
            Self::Assertion => "assertion",
            Self::Unknown => "unknown",
        }
    }
}

/// The tests that a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Judges {
    Killer,
    Reaching,
    /// All tests of the units that reach it.
    Units,
}

/// What a verdict rests on, as digests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Basis {
    pub judges: Judges,
    /// Of those tests, the functions that they run with no mutant, and the project's other inputs.
    pub digest: u64,
    /// Of all tests of the units that reach it.
    pub units: u64,
    /// Of each other function that its trials ran.
    pub detours: Vec<u64>,
}

/// An index into [`Judgement::tests`].
pub type TestId = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Verdict {
    pub status: Status,
    pub judged_by: Option<Rung>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub killed_by: Vec<TestId>,
    /// Shared by the mutants of one site, since it can name thousands of tests.
    #[serde(skip)]
    pub covered_by: Arc<[TestId]>,
    #[serde(skip)]
    pub reused: bool,
}

impl Status {
    pub fn is_detected(self) -> bool {
        matches!(self, Self::Killed | Self::Timeout)
    }

    pub fn is_undetected(self) -> bool {
        matches!(self, Self::Survived | Self::NoCoverage)
    }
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
    pub bases: HashMap<MutantRef, Basis>,
}

/// A mutant, by its place in a project's list of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MutantRef {
    pub file: usize,
    pub index: usize,
}
