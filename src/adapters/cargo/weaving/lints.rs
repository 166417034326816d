//! Lints that a project makes errors of. Beside a switch the original still uses every name, so only a splice
//! shows whether a mutant leaves one unused. Splices are checked many at a time, one to a function.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::words;
use crate::adapters::cargo::build::Invocation;
use crate::source::{Mutant, SourceFile, Span};
use crate::verdict::MutantRef;
use crate::weave::rollback::{Compiler, Diagnostic};
use crate::weave::{Loom, Place};

/// The mutants whose splice has been checked, each with its error. It outlasts one build.
pub type Linted = HashMap<MutantRef, Option<String>>;

static DENIAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\s*#!?\[[^\]]*?\b(?:deny|forbid)\s*\(([^)]*)").expect("it is valid"));

/// Lints about declarations, which neither a switch nor a mutant sets off.
static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
    let names = "clippy::|rustdoc::|missing_|unsafe_|non_|nonstandard_style|unreachable_pub|unexpected_cfgs|deprecated\
        |elided_|bare_trait_objects|private_|unnameable_types|unstable_features|unused_lifetimes|rust_2018_idioms";
    Regex::new(&format!("^({names})")).expect("it is valid")
});

/// What a package's attributes and flags deny. Where in the package they hold is left to the compiler.
pub fn denied_lints(crates: &[&Invocation]) -> Vec<String> {
    let own = || crates.iter().filter(|rustc| rustc.variable("CARGO_TARGET_TMPDIR").is_empty());
    let flags = own()
        .flat_map(|rustc| ["-D", "--deny", "-F", "--forbid"].into_iter().flat_map(|flag| rustc.values(flag)));
    let mut denied: BTreeSet<String> = flags.map(|name| name.replace('-', "_")).collect();
    let folders: BTreeSet<_> =
        own().filter_map(|rustc| Some(rustc.crate_root().parent()?.to_owned())).collect();
    let files = folders
        .iter()
        .filter(|folder| !folder.ends_with("examples"))
        .flat_map(walkdir::WalkDir::new)
        .flatten();
    for file in files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs")) {
        for denial in DENIAL.captures_iter(&fs::read_to_string(file.path()).unwrap_or_default()) {
            let code = denial[1].lines().filter_map(|line| line.split("//").next());
            denied.extend(code.flat_map(|line| line.split(',')).map(|name| name.trim().to_owned()));
        }
    }
    denied
        .into_iter()
        .filter(|name| !name.is_empty() && !name.contains('=') && !HARMLESS.is_match(name))
        .collect()
}

/// Whether any of these lints looks further than the code that a mutant changes.
pub fn watch_usage(denied: &[String]) -> bool {
    let far_sighted = [
        "warnings",
        "unused",
        "dead_code",
        "unused_imports",
        "unused_variables",
        "unused_mut",
        "unused_assignments",
        "unused_macros",
        "unused_labels",
        "unused_unsafe",
        "unused_parens",
        "unreachable_code",
        "while_true",
        "unconditional_recursion",
    ];
    denied.iter().any(|name| far_sighted.contains(&name.as_str()))
}

/// The mutants that could set off a denied lint. `denied` is by file, and `warnings` are about the woven text.
pub fn at_risk(loom: &Loom, denied: &[&[String]], warnings: &[Diagnostic]) -> Vec<MutantRef> {
    let mut warned = HashSet::new();
    for (file, denied) in denied.iter().enumerate().filter(|(_, denied)| !denied.is_empty()) {
        let denials = warnings.iter().filter(|warning| watch_usage(denied) || denied.contains(&warning.code));
        let places: Vec<&(usize, Span)> =
            denials.flat_map(|warning| &warning.place).filter(|at| at.0 == file).collect();
        let arms = loom.weave(file).sites.into_iter().flat_map(|site| site.arms);
        let arms = arms.filter(|(_, arm)| places.iter().any(|(_, span)| arm.contains(&span.start)));
        warned.extend(arms.map(|(index, _)| MutantRef { file, index }));
    }
    let is_at_risk = |(mutant, place): &(MutantRef, &Place)| {
        let (file, denied) = (&loom.files[mutant.file], denied[mutant.file]);
        match place {
            Place::Hosted { .. } => {
                warned.contains(mutant)
                    || watch_usage(denied) && !keeps_usage(file, &file.mutants[mutant.index])
            }
            Place::Spliced | Place::Inert => !denied.is_empty(),
            _ => false,
        }
    };
    loom.places().filter(is_at_risk).map(|(mutant, _)| mutant).collect()
}

/// Whether a mutant has the original's names and brackets, and reads what that assigns to.
fn keeps_usage(file: &SourceFile, mutant: &Mutant) -> bool {
    let (old, new) = (&file.text[mutant.span.clone()], mutant.replacement.as_str());
    let brackets = |code: &str| code.matches(['(', '{']).count();
    let assignments = |code: &str| code.split_whitespace().filter(|token| *token == "=").count();
    let is_text =
        old.starts_with('"') && old.ends_with('"') && old.matches('"').count() == 2 && new.starts_with('"');
    is_text
        || words(old).eq(words(new)) && brackets(old) == brackets(new) && assignments(old) == assignments(new)
}

/// Marks the mutants that fail when spliced. The inner error is what fails with none.
pub fn take_out_offenders(
    loom: &mut Loom,
    at_risk: Vec<MutantRef>,
    linted: &mut Linted,
    compiler: &mut dyn Compiler,
) -> Result<Result<(), String>> {
    let unchecked = at_risk.iter().copied().filter(|mutant| !linted.contains_key(mutant));
    let (files, mut groups) = (loom.files, groups(loom, unchecked.collect()));
    let originals = || files.iter().map(|file| file.text.clone()).collect::<Vec<_>>();
    if !groups.is_empty()
        && let Some(error) = compiler.compile(&originals())?.into_iter().next()
    {
        return Ok(Err(error.message));
    }
    while let Some(mut group) = groups.pop() {
        // Later ones first, so that each span is still right; then each function's place in the new text.
        group.sort_by_key(|(mutant, _)| *mutant);
        let mut texts = originals();
        for (mutant, _) in group.iter().rev() {
            let Mutant { span, replacement, .. } = &files[mutant.file].mutants[mutant.index];
            texts[mutant.file].replace_range(span.clone(), replacement);
        }
        let errors = compiler.compile(&texts)?;
        let (mut growth, before) = (HashMap::<usize, isize>::new(), group.len());
        group.retain(|(mutant, body)| {
            let (grown, own) =
                (growth.entry(mutant.file).or_default(), &files[mutant.file].mutants[mutant.index]);
            let start = body.start.saturating_add_signed(*grown);
            *grown += own.replacement.len() as isize - own.span.len() as isize;
            let function = start..body.end.saturating_add_signed(*grown);
            let is_own = |error: &&Diagnostic| {
                let is_inside =
                    |(file, span): &(usize, Span)| *file == mutant.file && function.contains(&span.start);
                before == 1 || error.code != "dead_code" && error.place.as_ref().is_some_and(is_inside)
            };
            let error = errors.iter().find(is_own);
            linted.insert(*mutant, error.map(|error| error.message.clone()));
            error.is_none()
        });
        // The rest are cleared only by a check that passes, since one kind of error hides others.
        if !errors.is_empty() && !group.is_empty() {
            if group.len() == before {
                groups.push(group.split_off(before / 2));
            }
            groups.push(group);
        }
    }
    for mutant in at_risk {
        if let Some(message) = &linted[&mutant] {
            loom.take_out(mutant, Place::Unbuildable(message.clone()));
        }
    }
    Ok(Ok(()))
}

/// Groups with at most one mutant from each function, each with that function's span. Any other is alone.
fn groups(loom: &Loom, mutants: Vec<MutantRef>) -> Vec<Vec<(MutantRef, Span)>> {
    let (mut groups, mut alone) = (Vec::<Vec<_>>::new(), Vec::new());
    let (mut trees, mut taken) = (HashMap::new(), HashMap::new());
    for mutant in mutants {
        let (file, span) = (&loom.files[mutant.file], &loom.files[mutant.file].mutants[mutant.index].span);
        let tree = trees.entry(mutant.file).or_insert_with(|| file.language.parse(&file.text));
        let function = super::doubts::outermost_function(tree, span);
        match function.filter(|_| loom.host(mutant).is_some()).map(|function| function.byte_range()) {
            Some(function) => {
                let rank: &mut usize = taken.entry((mutant.file, function.start)).or_default();
                groups.resize_with(groups.len().max(*rank + 1), Vec::new);
                groups[*rank].push((mutant, function));
                *rank += 1;
            }
            None => alone.push(vec![(mutant, span.clone())]),
        }
    }
    groups.extend(alone);
    groups
}
