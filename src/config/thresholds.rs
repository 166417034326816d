//! The scores that the user asks for, checked as they are read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A score is good from `high` up, and poor under `low`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bands {
    #[serde(serialize_with = "whole")]
    pub high: f64,
    #[serde(serialize_with = "whole")]
    pub low: f64,
}

const DEFAULT_BANDS: Bands = Bands { high: 80.0, low: 60.0 };

#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields, default)]
#[schemars(rename = "Thresholds")]
pub struct Thresholds {
    /// A score is good from here up. Default: 80.
    #[serde(deserialize_with = "optional_percent")]
    pub high: Option<f64>,
    /// A score is poor under this. Default: 60.
    #[serde(deserialize_with = "optional_percent")]
    pub low: Option<f64>,
    /// A score under this fails the run.
    #[serde(rename = "break", deserialize_with = "optional_percent")]
    pub break_at: Option<f64>,
    /// For a glob, the least score of its files.
    #[serde(deserialize_with = "paths")]
    #[schemars(with = "BTreeMap<String, f64>")]
    pub paths: Vec<PathThreshold>,
    /// An earlier report. An undetected mutant that it lacks fails the run.
    pub ratchet: Option<PathBuf>,
}

/// A break threshold for part of the tree.
#[derive(Clone, Debug)]
pub struct PathThreshold {
    pub pattern: String,
    pub break_at: f64,
    matcher: GlobMatcher,
}

impl Thresholds {
    /// Reads a threshold from the command line.
    pub fn parse_percent(text: &str) -> Result<f64, String> {
        let number: f64 = text.parse().map_err(|_| "a threshold is a number from 0 to 100".to_owned())?;
        Percent::try_from(number).map(|Percent(percent)| percent)
    }

    /// The score that a coding agent is held to.
    pub fn goal(&self) -> f64 {
        self.break_at.unwrap_or(self.bands().high)
    }

    /// The same, with nothing that can fail a run.
    pub fn without_gates(&self) -> Self {
        Self { high: self.high, low: self.low, ..Self::default() }
    }

    /// A bound that is not set gives way to the one that is.
    pub fn bands(&self) -> Bands {
        let high = self.high.unwrap_or(DEFAULT_BANDS.high.max(self.low.unwrap_or_default()));
        Bands { high, low: self.low.unwrap_or(DEFAULT_BANDS.low.min(high)) }
    }
}

impl PathThreshold {
    fn new(pattern: String, break_at: f64) -> Result<Self, globset::Error> {
        let path = pattern.trim_start_matches("./").trim_end_matches('/');
        let matcher = GlobBuilder::new(path).literal_separator(true).build()?.compile_matcher();
        Ok(Self { pattern, break_at, matcher })
    }

    /// Whether a file matches, or is in a folder that does.
    pub fn holds(&self, name: &str) -> bool {
        Path::new(name).ancestors().any(|it| self.matcher.is_match(it))
    }
}

impl<'de> Deserialize<'de> for Thresholds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let thresholds = Self::deserialize(deserializer)?;
        let Bands { high, low } = thresholds.bands();
        if low > high {
            return Err(D::Error::custom(format!("`low` ({low}) must not be above `high` ({high})")));
        }
        Ok(thresholds)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Percent(f64);

impl TryFrom<f64> for Percent {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let in_range = (0.0..=100.0).contains(&number);
        in_range.then_some(Self(number)).ok_or_else(|| format!("a threshold is from 0 to 100, not {number}"))
    }
}

fn optional_percent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    Percent::deserialize(deserializer).map(|Percent(percent)| Some(percent))
}

fn paths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PathThreshold>, D::Error> {
    BTreeMap::deserialize(deserializer)?
        .into_iter()
        .map(|(pattern, Percent(least))| PathThreshold::new(pattern, least).map_err(D::Error::custom))
        .collect()
}

fn whole<S: Serializer>(percent: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u8(percent.round() as u8)
}
