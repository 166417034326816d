//! The messages between the engine and a worker. docs/protocol.md gives their meaning.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::explain::Value;

pub const BOARD_VARIABLE: &str = "POLYMUT_BOARD";
pub const SITES_VARIABLE: &str = "POLYMUT_SITES";
pub const ENTRIES_VARIABLE: &str = "POLYMUT_ENTRIES";
pub const WORKER_VARIABLE: &str = "POLYMUT_WORKER";
pub const ON_VARIABLE: &str = "POLYMUT_ON";
pub const TRAIL_VARIABLE: &str = "POLYMUT_TRAIL";
pub const REQUESTS_PIPE: &str = "requests";
pub const REPLIES_PIPE: &str = "replies";

pub type Site = u32;

/// A site and the arm that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Switch(pub Site, pub u32);

/// Sites with the number of visits to each.
pub type Reach = Vec<(Site, u64)>;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Greeting {
    Units(Vec<String>),
    Unsupported(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    pub unit: String,
    pub on: Vec<Switch>,
    pub fresh: bool,
    pub tests: Option<Vec<String>>,
    pub reverse: bool,
    pub record: bool,
    pub observe: bool,
    pub ignore: Vec<String>,
    pub turns: Option<u64>,
    pub splice: Option<Splice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splice {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Passed,
    Failed,
    Looped,
    Unbuilt,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    pub outcome: Outcome,
    #[serde(default)]
    pub ran: usize,
    pub test: Option<String>,
    pub message: Option<String>,
    #[serde(default)]
    pub hit: Vec<Site>,
    pub entered: Option<Vec<Site>>,
    #[serde(default)]
    pub samples: Vec<Sample>,
    #[serde(default)]
    pub tests: Vec<TestRecord>,
    #[serde(default)]
    pub outside: Reach,
    #[serde(default)]
    pub turns: u64,
    #[serde(default)]
    pub sealed: bool,
    #[serde(default)]
    pub spent: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct TestRecord {
    pub key: String,
    pub name: String,
    pub file: Option<PathBuf>,
    pub passed: bool,
    pub micros: u64,
    pub turns: u64,
    pub reach: Reach,
    /// Taken out of `reach` by the engine.
    #[serde(skip)]
    pub entered: Vec<Site>,
}

/// A probe's site, the key of the test that was running, two operands and their result.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sample(pub Site, pub Option<String>, pub Value, pub Value, pub Value);

impl Reply {
    /// Moves the visits to functions' entries out of a record's reach. Those outside any test become `entered`.
    pub fn set_entries_apart(&mut self, first_entry: Site) {
        let take = |reach: &mut Reach| -> Vec<Site> {
            reach.extract_if(.., |(site, _)| *site >= first_entry).map(|(site, _)| site).collect()
        };
        self.entered = Some(take(&mut self.outside));
        self.tests.iter_mut().for_each(|test| test.entered = take(&mut test.reach));
    }
}
