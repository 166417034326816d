//! `mutation.json`, in the public mutation-testing-report-schema. Every reporter reads this model.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use crate::config::{Bands, Part};
pub use crate::lines::{Location, Position};
use crate::problem::Problem;
pub use crate::verdict::Gap;
use crate::verdict::{Rung, Status, TestId};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    pub schema_version: String,
    pub framework: Framework,
    pub thresholds: Bands,
    /// Our own field: what the summary must say beside the scores.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Our own field: what the judged change itself does to get past a gate.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub concessions: Vec<String>,
    /// Our own field: the projects that could not be judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// Our own field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Part>,
    /// Our own field: `killedBy` names every test that detects a mutant, not just the first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub kill_matrix: bool,
    pub files: BTreeMap<String, File>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub test_files: BTreeMap<String, TestFile>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Framework {
    pub name: String,
    pub version: String,
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    pub project: String,
    pub reason: String,
    /// Its build or its tests fail, where otherwise a tool or a setting is at fault.
    pub is_red: bool,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} was not judged: {}", self.project, self.reason)
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub language: String,
    /// Our own field: the folder of its project.
    #[serde(default)]
    pub project: String,
    pub source: String,
    /// In order of position.
    pub mutants: Vec<Mutant>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mutant {
    pub id: String,
    pub mutator_name: Arc<str>,
    pub location: Location,
    pub replacement: String,
    /// Our own field: the function that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<Arc<str>>,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judged_by: Option<Rung>,
    #[serde(default)]
    pub reused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// Our own field: the ratchet's report has it as undetected too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known: bool,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty", with = "test_ids")]
    pub killed_by: Arc<[TestId]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty", with = "test_ids")]
    pub covered_by: Arc<[TestId]>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestFile {
    pub tests: Vec<Test>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    #[serde(with = "test_id")]
    pub id: TestId,
    pub name: String,
}

impl Model {
    pub fn new(thresholds: Bands) -> Self {
        Self {
            schema_version: "2".into(),
            framework: Framework {
                name: env!("CARGO_PKG_NAME").into(),
                version: env!("CARGO_PKG_VERSION").into(),
            },
            thresholds,
            notes: Vec::new(),
            concessions: Vec::new(),
            failures: Vec::new(),
            shard: None,
            kill_matrix: false,
            files: BTreeMap::new(),
            test_files: BTreeMap::new(),
        }
    }

    /// Reads a `mutation.json`.
    pub fn read(path: &Path) -> Result<Self> {
        let problem = |error: String| {
            let next = "give the path of a mutation.json that polymut wrote";
            Problem::usage(format!("cannot read the report {}", path.display()), next).cause(error)
        };
        let bytes = fs::read(path).map_err(|error| problem(error.to_string()))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let model: Self = serde_json::from_str(&text).map_err(|error| problem(error.to_string()))?;
        if model.framework.name != env!("CARGO_PKG_NAME") {
            return Err(problem(format!("{} wrote it", model.framework.name)).into());
        }
        Ok(model)
    }

    /// The failures, then the notes.
    pub fn remarks(&self) -> Vec<String> {
        self.failures.iter().map(Failure::to_string).chain(self.notes.iter().cloned()).collect()
    }

    pub fn mutants(&self) -> impl Iterator<Item = &Mutant> {
        self.files.values().flat_map(|file| &file.mutants)
    }

    /// Every test, with the name of its file.
    pub fn tests(&self) -> impl Iterator<Item = (&str, &Test)> {
        self.test_files.iter().flat_map(|(name, file)| file.tests.iter().map(|test| (name.as_str(), test)))
    }

    pub fn test_names(&self) -> TestNames<'_> {
        TestNames(self.tests().map(|(file, test)| (test.id, (file, test.name.as_str()))).collect())
    }
}

/// Each test's file and name.
pub struct TestNames<'a>(HashMap<TestId, (&'a str, &'a str)>);

impl TestNames<'_> {
    pub fn of(&self, ids: &[TestId]) -> impl Iterator<Item = &str> {
        self.with_files(ids).map(|(_, name)| name)
    }

    pub fn with_files(&self, ids: &[TestId]) -> impl Iterator<Item = (&str, &str)> {
        ids.iter().filter_map(|id| self.0.get(id).copied())
    }
}

/// The schema takes only whole thresholds.
/// The schema's ids are strings. Ours stay numbers in memory, where a list of them is a tenth of the size.
mod test_id {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::verdict::TestId;

    pub fn serialize<S: Serializer>(id: &TestId, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(id)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<TestId, D::Error> {
        <&str>::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

mod test_ids {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::verdict::TestId;

    #[derive(Serialize, Deserialize)]
    struct Id(#[serde(with = "super::test_id")] TestId);

    pub fn serialize<S: Serializer>(ids: &[TestId], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(ids.iter().copied().map(Id))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[TestId]>, D::Error> {
        Ok(Vec::deserialize(deserializer)?.into_iter().map(|Id(id)| id).collect())
    }
}
