//! `mutation.json`, in the public mutation-testing-report-schema. Every reporter reads this model.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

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
    pub files: BTreeMap<String, File>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub test_files: BTreeMap<String, TestFile>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Framework {
    pub name: String,
    pub version: String,
}

/// A score is good from `high` up, and poor under `low`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bands {
    #[serde(serialize_with = "whole")]
    pub high: f64,
    #[serde(serialize_with = "whole")]
    pub low: f64,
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
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judged_by: Option<Rung>,
    #[serde(default)]
    pub reused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty", with = "test_ids")]
    pub killed_by: Arc<[TestId]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty", with = "test_ids")]
    pub covered_by: Arc<[TestId]>,
}

/// Why the tests miss a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gap {
    Unreached,
    Unknown,
}

/// The end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub start: Position,
    pub end: Position,
}

/// Both count from 1, the column in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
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
            files: BTreeMap::new(),
            test_files: BTreeMap::new(),
        }
    }

    pub fn mutants(&self) -> impl Iterator<Item = &Mutant> {
        self.files.values().flat_map(|file| &file.mutants)
    }

    /// Every test, with the name of its file.
    pub fn tests(&self) -> impl Iterator<Item = (&str, &Test)> {
        self.test_files.iter().flat_map(|(name, file)| file.tests.iter().map(|test| (name.as_str(), test)))
    }

    pub fn test_names(&self) -> TestNames<'_> {
        TestNames(self.tests().map(|(_, test)| (test.id, test.name.as_str())).collect())
    }
}

pub struct TestNames<'a>(HashMap<TestId, &'a str>);

impl TestNames<'_> {
    pub fn of(&self, ids: &[TestId]) -> impl Iterator<Item = &str> {
        ids.iter().filter_map(|id| self.0.get(id).copied())
    }
}

/// The schema takes only whole thresholds.
fn whole<S: Serializer>(percent: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u8(percent.round() as u8)
}

/// The schema's ids are strings. Ours stay numbers in memory, where a list of them is a tenth of the size.
mod test_id {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::verdict::TestId;

    pub fn serialize<S: Serializer>(id: &TestId, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(id)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<TestId, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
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
