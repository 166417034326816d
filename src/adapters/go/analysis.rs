//! Asks the type checker, in adapters/go/analyse, whether each mutant compiles and where its switch can stand.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::command::TestCommand;
use super::packages::{self, Package};
use super::{folder, output_of};
use crate::scratch::Sandbox;
use crate::source::{Facts, Span};
use crate::verdict::MutantRef;
use crate::weave::{Loom, Place};

/// See adapters/go/analyse/main.go.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub error: Option<String>,
    pub copy: Option<String>,
    host: Option<Span>,
    facts: Vec<Fact>,
}

#[derive(Deserialize)]
struct Fact {
    span: Span,
    tag: String,
}

/// A file of the loom, in the copy.
pub struct Located<'a> {
    pub path: PathBuf,
    /// None if no build holds it.
    pub package: Option<&'a Package>,
}

pub type Findings = HashMap<MutantRef, Finding>;

pub fn analyse(
    sandbox: &Sandbox,
    goroot: &Path,
    command: &TestCommand,
    loom: &Loom,
    files: &[Located],
) -> Result<Findings> {
    let mut wanted = vec![Vec::new(); files.len()];
    for (mutant, _) in loom.places().filter(|(_, place)| **place != Place::Unwanted) {
        wanted[mutant.file].push(mutant);
    }
    let (mut by_package, mut imports) = (HashMap::new(), BTreeSet::new());
    for (file, wanted) in files.iter().zip(&wanted).filter(|(_, wanted)| !wanted.is_empty()) {
        let Some(package) = file.package else { continue };
        let mutants = wanted.iter().map(|mutant| &loom.files[mutant.file].mutants[mutant.index]);
        let mutants = mutants.map(|mutant| json!({ "span": mutant.span, "replacement": mutant.replacement }));
        let new = || json!({ "path": package.import_path, "files": Vec::from_iter(package.files()) });
        by_package.entry(&package.import_path).or_insert_with(new)["mutants"]
            [&*file.path.to_string_lossy()] = mutants.collect();
        imports.extend(package.imports.iter().filter(|path| *path != "C").cloned());
    }
    let options = ["-e", "-export", "-json=ImportPath,Export"];
    let exports = packages::list(sandbox, command, &options, &Vec::from_iter(imports))?;
    let request = json!({
        "exports": exports.iter().map(|it| (&it.import_path, &it.export)).collect::<HashMap<_, _>>(),
        "packages": Vec::from_iter(by_package.into_values()),
        "vets_all": command.vet.as_ref().is_some_and(|vet| vet != "off"),
    });
    let request_file = folder(sandbox).join("request.json");
    fs::write(&request_file, request.to_string())?;

    let analyse = analyser(sandbox, goroot, &request_file)?;
    let mut found: HashMap<PathBuf, Vec<Finding>> = serde_json::from_str(&output_of(sandbox, analyse)?)?;
    let of_file = |(file, wanted): (&Located, Vec<MutantRef>)| {
        wanted.into_iter().zip(found.remove(&file.path).unwrap_or_default())
    };
    Ok(files.iter().zip(wanted).flat_map(of_file).collect())
}

/// The project's own toolchain can read its types. It sees the sources at one path in every run, and so finds the
/// program in its cache.
fn analyser(sandbox: &Sandbox, goroot: &Path, request: &Path) -> Result<Command> {
    let (mut sources, overlay) = (BTreeMap::new(), folder(sandbox).join("analyse.json"));
    for entry in fs::read_dir(folder(sandbox).join("analyse"))? {
        let entry = entry?;
        sources.insert(Path::new("/polymut").join(entry.file_name()), entry.path());
    }
    fs::write(&overlay, json!({ "Replace": sources }).to_string())?;
    let mut go = sandbox.command(goroot.join("bin/go"));
    go.args(["run", "-overlay"])
        .arg(overlay)
        .args(sources.keys())
        .arg(request)
        .current_dir("/")
        .env("PWD", "/");
    go.envs([("GO111MODULE", "off"), ("GOFLAGS", "-buildvcs=false"), ("GOTOOLCHAIN", "local")]);
    Ok(go)
}

/// Gives each mutant the host that was found for it. Any other could change what it means.
pub fn place(loom: &mut Loom, files: &[Located], findings: &Findings) {
    let mut facts: Vec<_> = files.iter().map(|file| file.package.map(|_| Facts::default())).collect();
    for (mutant, finding) in findings {
        if let Some(facts) = &mut facts[mutant.file] {
            finding.facts.iter().for_each(|fact| facts.add(fact.span.clone(), fact.tag.clone()));
        }
    }
    let by_path: HashMap<_, _> = loom.files.iter().map(|file| &file.path).zip(facts).collect();
    loom.learn(|file| by_path[&file.path].clone());

    let wanted = loom.places().filter(|(_, place)| **place != Place::Unwanted);
    for mutant in Vec::from_iter(wanted.map(|(mutant, _)| mutant)) {
        let finding = findings.get(&mutant);
        if let Some(error) = finding.and_then(|finding| finding.error.clone()) {
            loom.take_out(mutant, Place::Unbuildable(error));
        }
        let host = finding.and_then(|finding| finding.host.as_ref());
        while loom.host(mutant).is_some_and(|(_, span)| Some(&span) != host) {
            loom.retreat(mutant);
        }
    }
}
