//! The one run of the build tool, and the questions that its compiler answers: see adapters/jvm/core/polymut/build.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::BuildTool;
use super::install::Outputs;
use crate::adapters::{Furnishing, Refusal};
use crate::scratch::Sandbox;
use crate::scratch::channel::{Channel, Silence};
use crate::source::{Facts, SourceFile};
use crate::verdict::MutantRef;

/// What javac says of one file.
#[derive(Deserialize)]
pub struct Analysis {
    path: PathBuf,
    pub tags: Vec<(usize, usize, String)>,
    /// Lints or plugins can fail a mutant that is valid Java.
    pub strict: bool,
    pub encoding: Option<String>,
}

impl Analysis {
    pub fn facts(&self) -> Facts {
        let mut facts = Facts::default();
        self.tags.iter().for_each(|(start, end, tag)| facts.add(*start..*end, tag.clone()));
        facts
    }
}

#[derive(Deserialize)]
pub struct JavacError {
    pub path: Option<PathBuf>,
    pub at: usize,
    pub code: String,
    pub message: String,
}

pub struct Session {
    sandbox: Sandbox,
    channel: Channel,
    /// By the user's path, for the files that the build compiles.
    pub analyses: HashMap<PathBuf, Analysis>,
    outputs: Option<Result<Outputs, String>>,
}

impl Session {
    pub fn start(sandbox: &Sandbox, tool: &dyn BuildTool) -> Result<Self> {
        let mut sandbox = sandbox.clone();
        sandbox.board = tempfile::tempdir_in(&sandbox.home)?.keep();
        let env = vec![("POLYMUT_JAVA_BOARD".into(), sandbox.board.clone().into())];
        sandbox.add(Furnishing { env, ..Furnishing::default() });
        let channel = Channel::open(&sandbox, tool.server(&sandbox)?)?;
        Ok(Self { sandbox, channel, analyses: HashMap::new(), outputs: None })
    }

    /// False once its sandbox has been replaced, which ends the server too.
    pub fn is_intact(&self) -> bool {
        fs::exists(&self.sandbox.board).unwrap_or(false)
    }

    fn ask<Answer: DeserializeOwned>(&mut self, question: &Value) -> Result<Answer> {
        match self.channel.exchange_line::<Result<Answer, String>>(&format!("{question}\n"), &|| None)? {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(why)) | Err(Silence::Died(why)) => Err(Refusal(why).into()),
            Err(Silence::Hung) => Err(Refusal("the compiler does not answer".into()).into()),
        }
    }

    pub fn path_of(&self, file: &SourceFile) -> Result<PathBuf> {
        self.sandbox.path_of(file)
    }

    /// Analyses the files that have not been.
    pub fn analyse(&mut self, files: &[SourceFile], with_types: bool) -> Result<()> {
        let new: Vec<&SourceFile> =
            files.iter().filter(|file| !self.analyses.contains_key(&file.path)).collect();
        let item = |file: &&SourceFile| Ok(json!({"path": self.path_of(file)?, "text": file.text}));
        let items = new.iter().map(item).collect::<Result<Vec<_>>>()?;
        let found: Vec<Analysis> = self.ask(&json!({"ask": "facts", "items": items, "types": with_types}))?;
        for analysis in found {
            self.analyses.insert(self.sandbox.original(&analysis.path).unwrap_or_default(), analysis);
        }
        Ok(())
    }

    pub fn add_type_facts(&mut self, files: &mut [SourceFile]) -> Result<()> {
        self.analyse(files, true)?;
        for file in files {
            file.facts = self.analyses.get(&file.path).map(Analysis::facts).unwrap_or_default();
        }
        Ok(())
    }

    /// For each mutant, the error that it gives when spliced alone.
    pub fn check(&mut self, files: &[SourceFile], mutants: &[MutantRef]) -> Result<Vec<Option<String>>> {
        let item = |(id, at): (usize, &MutantRef)| {
            let (path, mutant) = (self.path_of(&files[at.file])?, &files[at.file].mutants[at.index]);
            Ok(
                json!({"id": id, "path": path, "start": mutant.span.start, "end": mutant.span.end, "text": mutant.replacement}),
            )
        };
        let items = mutants.iter().enumerate().map(item).collect::<Result<Vec<_>>>()?;
        let mut errors = vec![None; mutants.len()];
        for (id, message) in self.ask::<Vec<(usize, String)>>(&json!({"ask": "check", "items": items}))? {
            errors[id] = Some(message);
        }
        Ok(errors)
    }

    /// Compiles files with these texts. A module with no error puts its classes below `into`.
    pub fn compile(&mut self, texts: &[(&Path, &str)], into: &Path) -> Result<Vec<JavacError>> {
        let items: Vec<Value> =
            texts.iter().map(|(path, text)| json!({"path": path, "text": text})).collect();
        self.ask(&json!({"ask": "compile", "items": items, "into": into}))
    }

    /// Waits for the build's end, and keeps what it made or says why no worker can run its tests.
    pub fn outputs(&mut self) -> Result<Result<Outputs, String>> {
        let outputs = match self.outputs.take() {
            Some(outputs) => outputs,
            None => match self.ask(&json!({"ask": "outcome"}))? {
                Ok(settings) => Ok(Outputs::keep(settings, &self.sandbox)?),
                Err(why) => Err(why),
            },
        };
        Ok(self.outputs.insert(outputs).clone())
    }
}
