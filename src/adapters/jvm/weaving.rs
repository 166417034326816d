//! Compiles the woven sources, and settles which mutants do not compile.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use encoding_rs::Encoding;

use super::risk::Hazards;
use super::session::{Analysis, Session};
use crate::adapters::Refusal;
use crate::source::SourceFile;
use crate::verdict::MutantRef;
use crate::weave::rollback::{self, Compiler, Diagnostic, Fault, Suspect};
use crate::weave::{Loom, Place};

/// Puts the woven classes below `into`.
pub fn compile(session: &mut Session, loom: &mut Loom, into: &Path) -> Result<()> {
    let files = loom.files;
    session.analyse(files, false)?;
    let analyses = &session.analyses;
    loom.learn(|file| analyses.get(&file.path).map(Analysis::facts));
    let mut hazards = Vec::new();
    for file in files {
        let analysis = analyses.get(&file.path);
        check_encoding(file, analysis.and_then(|analysis| analysis.encoding.as_deref()))?;
        hazards.push(analysis.map(Hazards::new));
    }

    let is_risky = |&(MutantRef { file, index }, place): &(MutantRef, &Place)| {
        hazards[file].as_ref().is_some_and(|hazards| match place {
            Place::Hosted { .. } => {
                hazards.is_strict() || hazards.threaten(&files[file].text, &files[file].mutants[index])
            }
            // A worker compiles its splice, but without lints.
            Place::Spliced => hazards.is_strict(),
            _ => false,
        })
    };
    let risky: Vec<MutantRef> = loom.places().filter(is_risky).map(|(mutant, _)| mutant).collect();
    let mut javac = Javac {
        paths: files.iter().map(|file| session.path_of(file)).collect::<Result<_>>()?,
        built: files.iter().map(|file| file.text.clone()).collect(),
        session,
        into,
        checked: HashMap::new(),
        failed: HashSet::new(),
        error_lines: HashSet::new(),
    };
    javac.check(files, &risky)?;
    for mutant in risky {
        if let Some(message) = javac.checked[&mutant].clone() {
            loom.take_out(mutant, Place::Unbuildable(message));
        }
    }
    rollback::settle(loom, &mut javac)?.map_err(|why| Refusal(why).into())
}

fn check_encoding(file: &SourceFile, declared: Option<&str>) -> Result<()> {
    match declared.and_then(|label| Encoding::for_label(label.as_bytes())) {
        Some(declared) if declared != file.encoding && !file.text.is_ascii() => {
            let (ours, theirs) = (file.encoding.name(), declared.name());
            Err(Refusal(format!("{} was read as {ours}, but the build compiles it as {theirs}", file.name))
                .into())
        }
        _ => Ok(()),
    }
}

struct Javac<'a> {
    session: &'a mut Session,
    paths: Vec<PathBuf>,
    into: &'a Path,
    /// For each file, the text of the classes that workers would now get.
    built: Vec<String>,
    /// The error, or none, of each mutant that has been compiled as a splice.
    checked: HashMap<MutantRef, Option<String>>,
    /// The files and the lines of the last errors.
    failed: HashSet<usize>,
    error_lines: HashSet<(usize, usize)>,
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

impl Javac<'_> {
    fn check(&mut self, files: &[SourceFile], mutants: &[MutantRef]) -> Result<()> {
        let errors = self.session.check(files, mutants)?;
        self.checked.extend(mutants.iter().copied().zip(errors));
        Ok(())
    }

    fn compile_files(&mut self, chosen: &[usize], texts: &[String]) -> Result<Vec<Diagnostic>> {
        let given: Vec<_> =
            chosen.iter().map(|&file| (self.paths[file].as_path(), texts[file].as_str())).collect();
        let errors = self.session.compile(&given, self.into)?;
        for &file in chosen {
            // Some modules' classes may have been written all the same.
            self.built[file] = if errors.is_empty() { texts[file].clone() } else { String::new() };
        }
        let diagnostics = errors.into_iter().map(|error| {
            let file = self.paths.iter().position(|path| Some(path) == error.path.as_ref());
            let place = file.map(|file| (file, error.at..error.at + 1));
            Diagnostic { place, code: error.code, message: error.message, ..Diagnostic::default() }
        });
        Ok(diagnostics.collect())
    }
}

impl Compiler for Javac<'_> {
    /// The files that failed go first and alone, so that the rest are compiled twice at most.
    fn compile(&mut self, texts: &[String]) -> Result<Vec<Diagnostic>> {
        let stale = (0..texts.len()).filter(|&file| self.built[file] != texts[file]);
        let (first, rest): (Vec<_>, Vec<_>) = stale.partition(|file| self.failed.contains(file));
        let mut errors = self.compile_files(&first, texts)?;
        if errors.is_empty() {
            errors = self.compile_files(&rest, texts)?;
        }
        let places = errors.iter().filter_map(|error| error.place.as_ref());
        self.error_lines = places.map(|(file, span)| (*file, line_at(&texts[*file], span.start))).collect();
        self.failed = self.error_lines.iter().map(|&(file, _)| file).collect();
        Ok(errors)
    }

    fn fault(&mut self, loom: &Loom, suspect: Suspect) -> Result<Fault> {
        if suspect.error.code.starts_with("compiler.err.limit.") {
            return Ok(Fault::Region);
        }
        if !self.checked.contains_key(&suspect.mutant) {
            // An arm stands on its host's first line. The other suspects are checked in the same pass.
            let is_near_error = |&mutant: &MutantRef| {
                let host = loom.host(mutant).filter(|_| self.failed.contains(&mutant.file));
                host.is_some_and(|(_, span)| {
                    self.error_lines
                        .contains(&(mutant.file, line_at(&loom.files[mutant.file].text, span.start)))
                })
            };
            let unchecked =
                loom.places().map(|(mutant, _)| mutant).filter(|mutant| !self.checked.contains_key(mutant));
            let mutants: Vec<_> =
                unchecked.filter(|mutant| *mutant == suspect.mutant || is_near_error(mutant)).collect();
            self.check(loom.files, &mutants)?;
        }
        Ok(self.checked[&suspect.mutant].clone().map_or(Fault::Switch, Fault::Mutant))
    }
}
