//! Builds the woven project.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result};
use serde_json::json;

use super::analysis::{self, Located};
use super::command::{Call, TestCommand};
use super::packages::Packages;
use super::plan::{self, Plan};
use super::vet::{self, Complaint};
use super::{Refusal, folder, unit};
use crate::assets;
use crate::lines::Lines;
use crate::scratch::Sandbox;
use crate::verdict::MutantRef;
use crate::weave::rollback::{self, Compiler, Diagnostic, Fault, Suspect};
use crate::weave::{Loom, Place};

/// Compiles texts in place of the sandbox's, which vet is reading meanwhile.
struct Overlaid<'a> {
    sandbox: &'a Sandbox,
    files: &'a [Located<'a>],
    call: Call,
}

/// With no `go test` command, only checks that the woven text compiles. Also returns what vet rejects.
pub fn build(
    sandbox: &Sandbox,
    goroot: &Path,
    tests: Option<&TestCommand>,
    loom: &mut Loom,
) -> Result<(Plan, HashMap<MutantRef, String>)> {
    let (sources, command) = (loom.files, tests.cloned().unwrap_or_else(TestCommand::usual));
    assets::unpack_adapter("go", &sandbox.shared)?;
    sources.iter().try_for_each(|file| sandbox.write(file, &file.text))?;
    let paths = sources.iter().map(|file| sandbox.path_of(file)).collect::<Result<Vec<_>>>()?;
    let packages = Packages::of(sandbox, &command, &paths)?;
    let by_file: HashMap<_, _> =
        packages.plain().flat_map(|it| it.files().map(move |file| (file, it))).collect();
    let files =
        Vec::from_iter(paths.into_iter().map(|path| Located { package: by_file.get(&path).copied(), path }));

    let mut findings = analysis::analyse(sandbox, goroot, &command, loom, &files)?;
    // What the command does not build cannot fail its build.
    let built = packages.plain().filter(|it| it.is_tested).flat_map(|it| packages.built_with(it));
    let built: HashSet<_> = built.map(|package| Some(package.dir.as_path())).collect();
    findings.retain(|mutant, finding| {
        finding.error.is_none() || built.contains(&files[mutant.file].path.parent())
    });
    analysis::place(loom, &files, &findings);

    let mut unvetted = command.clone();
    unvetted.vet = Some("off".into());
    let call = match tests {
        Some(_) => unvetted.hand_over(&unit::keeper(&folder(sandbox))?, &command.patterns),
        None => command.compile(&command.patterns),
    };
    let mut compiler = Overlaid { sandbox, files: &files, call: call.with_overlay(&overlay(sandbox)) };
    let rejected = thread::scope(|scope| {
        let vetted = tests.filter(|tests| **tests != unvetted);
        let vetting =
            vetted.map(|tests| scope.spawn(|| vet::rejected(sandbox, tests, sources, &files, &findings)));
        let settled = rollback::settle(loom, &mut compiler);
        let rejected = vetting.map(|vetting| vetting.join().ok().context("the check with vet panicked")?);
        settled?.map_err(Refusal)?;
        rejected.transpose()
    })?;
    let plan = Plan::new(sandbox, command, &packages, &files, loom);
    plan.save(&folder(sandbox))?;
    Ok((plan, rejected.unwrap_or_default()))
}

fn overlay(sandbox: &Sandbox) -> PathBuf {
    folder(sandbox).join("overlay.json")
}

impl Compiler for Overlaid<'_> {
    fn compile(&mut self, texts: &[String]) -> Result<Vec<Diagnostic>> {
        let (dir, mut replaced, mut indices) =
            (folder(self.sandbox).join("woven"), HashMap::new(), HashMap::new());
        fs::create_dir_all(&dir)?;
        for (index, (file, text)) in self.files.iter().zip(texts).enumerate() {
            let (woven, runtime) = (dir.join(format!("{index}.go")), dir.join(format!("{index}-runtime.go")));
            fs::write(&woven, text)?;
            indices.extend([(file.path.clone(), index), (woven.clone(), index)]);
            replaced.insert(file.path.clone(), woven);
            if let Some(package) = file.package {
                fs::write(&runtime, plan::runtime(&package.name)?)?;
                replaced.insert(package.dir.join(plan::RUNTIME_FILE), runtime);
            }
        }
        fs::write(overlay(self.sandbox), json!({ "Replace": replaced }).to_string())?;
        let Some(output) = vet::failure(self.sandbox, &self.call)? else { return Ok(Vec::new()) };
        if std::env::var_os("POLYMUT_TRACE").is_some() {
            eprintln!("trace build fails: {output}");
        }
        // The compiler gives no column past 255.
        let diagnostic = |Complaint { path, line, message }| {
            let place = indices.get(&path).map(|&file| (file, Lines::new(&texts[file])));
            let place = place
                .filter(|(_, lines)| line <= lines.count())
                .map(|(file, lines)| (file, lines.line(line)));
            Diagnostic { place, message: message.into(), ..Diagnostic::default() }
        };
        let errors = Vec::from_iter(vet::complaints(&output, &self.sandbox.dir).into_iter().map(diagnostic));
        Ok(if errors.is_empty() {
            vec![Diagnostic { message: output, ..Diagnostic::default() }]
        } else {
            errors
        })
    }

    /// The type checker has passed the splice, so the switch is at fault, and no other host is known to serve.
    fn fault(&mut self, _loom: &Loom, _suspect: Suspect) -> Result<Fault> {
        Ok(Fault::Misplaced(Place::Spliced))
    }
}
