//! What package.json and node_modules say of a project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    Vitest,
    Jest,
    Mocha,
    /// `react-scripts test`, which sets up its own jest.
    ReactScripts,
    /// `node --test`.
    Node,
}

impl Runner {
    /// Those that are a package's whole program.
    pub const ALL: [Self; 3] = [Self::Vitest, Self::Jest, Self::Mocha];

    /// Its package and its program.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vitest => "vitest",
            Self::Jest => "jest",
            Self::Mocha => "mocha",
            Self::ReactScripts => "react-scripts",
            Self::Node => "node",
        }
    }

    /// Its worker's folder under `adapters/node/`.
    pub fn folder(self) -> &'static str {
        match self {
            Self::ReactScripts => "jest",
            Self::Node => "node-test",
            _ => self.name(),
        }
    }

    /// The first major version that has what its worker needs.
    pub fn oldest_driven(self) -> u32 {
        match self {
            Self::Vitest => 3,
            Self::Jest => 27,
            Self::ReactScripts => 5,
            Self::Mocha => 8,
            Self::Node => 20,
        }
    }
}

/// The numbers of a version such as `v20.1.0`, which compare as it does.
pub fn numbers(version: &str) -> Vec<u32> {
    version.trim().trim_start_matches('v').split('.').map_while(|number| number.parse().ok()).collect()
}

pub struct Manifest {
    pub dir: PathBuf,
    json: Value,
}

impl Manifest {
    /// For a folder of loose files.
    pub fn empty(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), json: Value::Null }
    }

    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join("package.json");
        let unreadable = |cause: String| {
            Problem::usage(format!("cannot read {}", path.display()), "make it a valid JSON file")
                .cause(cause)
        };
        let text = fs::read_to_string(&path).map_err(|error| unreadable(error.to_string()))?;
        let json = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| unreadable(error.to_string()))?;
        Ok(Self { dir: dir.to_owned(), json })
    }

    /// The package of this name that Node would load here.
    pub fn installed(&self, package: &str) -> Option<Self> {
        self.dir.ancestors().find_map(|dir| Self::read(&dir.join("node_modules").join(package)).ok())
    }

    /// The manifests above this one, nearest first.
    pub fn outer(&self) -> impl Iterator<Item = Self> {
        self.dir.ancestors().skip(1).filter_map(|dir| Self::read(dir).ok())
    }

    pub fn scripts(&self) -> BTreeMap<&str, &str> {
        let entries = self.json["scripts"].as_object().into_iter().flatten();
        let scripts = entries.filter_map(|(name, script)| Some((name.as_str(), script.as_str()?)));
        // `npm init` writes a test script that only says so.
        scripts.filter(|(_, script)| !script.contains("no test specified")).collect()
    }

    pub fn declared_runner(&self) -> Option<Runner> {
        let declares =
            |name| ["devDependencies", "dependencies"].iter().any(|list| self.json[list][name].is_string());
        Runner::ALL.into_iter().find(|runner| declares(runner.name()))
    }

    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
        lists
            .into_iter()
            .filter_map(|list| self.json[list].as_object())
            .flatten()
            .map(|(name, _)| name.as_str())
    }

    pub fn has_tests(&self) -> bool {
        self.scripts().contains_key("test") || self.declared_runner().is_some()
    }

    pub fn has_test_files(&self) -> bool {
        let is_test = |name: &str| {
            ["test", "tests", "spec", "__tests__"].contains(&name)
                || name.contains(".test.")
                || name.contains(".spec.")
        };
        let walk = ignore::WalkBuilder::new(&self.dir)
            .filter_entry(|entry| entry.file_name() != "node_modules")
            .build();
        walk.flatten().skip(1).any(|entry| is_test(&entry.file_name().to_string_lossy()))
    }

    /// A digest of what npm, pnpm or yarn has installed, which a lock file need not match.
    pub fn installation(&self) -> String {
        let records = [".package-lock.json", ".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml"];
        let mut digest = blake3::Hasher::new();
        for dir in self.dir.ancestors() {
            for record in records {
                digest.update(&fs::read(dir.join("node_modules").join(record)).unwrap_or_default());
            }
        }
        digest.finalize().to_hex()[..16].to_owned()
    }

    pub fn name(&self) -> &str {
        self.json["name"].as_str().unwrap_or_default()
    }

    pub fn is_workspace(&self) -> bool {
        !self.json["workspaces"].is_null() || self.dir.join("pnpm-workspace.yaml").is_file()
    }

    pub fn version(&self) -> &str {
        self.json["version"].as_str().unwrap_or_default()
    }

    /// The script behind one of its programs.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        let bin = &self.json["bin"];
        Some(self.dir.join(bin.as_str().or(bin[name].as_str())?))
    }

    /// Whether a coverage tool around the runner can fail the command.
    pub fn checks_coverage(&self) -> bool {
        let files = fs::read_dir(&self.dir).into_iter().flatten().flatten().filter(|entry| {
            let name = entry.file_name();
            [".nycrc", ".c8rc", "nyc.config"].iter().any(|start| name.to_string_lossy().starts_with(start))
        });
        let mut settings = files.filter_map(|entry| fs::read_to_string(entry.path()).ok());
        let is_set =
            |text: &str| ["check-coverage", "checkCoverage", "\"100\""].iter().any(|key| text.contains(key));
        ["nyc", "c8"].iter().any(|tool| is_set(&self.json[tool].to_string()))
            || settings.any(|text| is_set(&text))
    }
}
