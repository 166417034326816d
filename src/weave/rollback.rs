//! Takes out the switches that a compiler rejects.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;

use super::forms::holds;
use super::{Loom, Place, Woven};
use crate::source::Span;
use crate::verdict::MutantRef;

/// A compiler's error.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    /// The index of a woven file and a span of the text that was compiled, if the error is in one.
    pub place: Option<(usize, Span)>,
    /// Other places that it names, such as where a value was moved.
    pub related: Vec<(usize, Span)>,
    /// The compiler's name for this kind of error.
    pub code: String,
    pub message: String,
}

/// A mutant that may be the cause of an error.
#[derive(Clone, Copy)]
pub struct Suspect<'a> {
    pub mutant: MutantRef,
    pub error: &'a Diagnostic,
    /// Whether the error lies in the mutant's own arm.
    pub in_arm: bool,
}

/// What is wrong with a suspect, and so where it goes.
pub enum Fault {
    /// It fails when spliced too, with this message.
    Mutant(String),
    /// The error is the compiler's answer to a question, and shows that it belongs here.
    Misplaced(Place),
    /// Its switch: it retreats to the next host.
    Switch,
    /// Not known: it retreats to its widest host, where an arm is most like the splice.
    Unknown,
    /// No switch can stand anywhere in its widest host.
    Region,
}

pub trait Compiler {
    /// Compiles the project with these texts, one for each of the loom's files, and returns the errors.
    fn compile(&mut self, texts: &[String]) -> Result<Vec<Diagnostic>>;

    fn fault(&mut self, loom: &Loom, suspect: Suspect) -> Result<Fault>;
}

/// Repeats the build until it passes, and ends with the final woven text compiled. A mutant becomes
/// `Unbuildable` only if it fails when spliced. The inner error says why no weaving builds.
pub fn settle(loom: &mut Loom, compiler: &mut dyn Compiler) -> Result<Result<(), String>> {
    loop {
        let woven: Vec<Woven> = (0..loom.files.len()).into_par_iter().map(|file| loom.weave(file)).collect();
        let texts: Vec<String> = woven.iter().map(|woven| woven.text.clone()).collect();
        let mut errors = compiler.compile(&texts)?;
        if errors.is_empty() {
            return Ok(Ok(()));
        }
        errors.retain(|error| !error.place.as_ref().is_some_and(|place| drop_probes_at(loom, &woven, place)));
        let Some(first) = errors.first() else { continue };

        let suspects = suspects(loom, &woven, &errors);
        if suspects.is_empty() {
            if let Some(error) = compiler.compile(&originals(loom))?.into_iter().next() {
                return Ok(Err(error.message));
            }
            match file_at_fault(loom, &texts, first, compiler)? {
                Some(file) => loom.unweave(file),
                None => return Ok(Err(first.message.clone())),
            }
        }
        for suspect in suspects {
            if loom.host(suspect.mutant).is_some() {
                let fault = compiler.fault(loom, suspect)?;
                remove(loom, suspect.mutant, fault);
            }
        }
    }
}

/// Moves a mutant to its widest host, and says whether it moved.
pub fn widen(loom: &mut Loom, mutant: MutantRef) -> bool {
    let mut moved = false;
    while let wider @ Place::Hosted { .. } =
        loom.plans[mutant.file].next_place(&loom.files[mutant.file], mutant.index)
    {
        loom.take_out(mutant, wider);
        moved = true;
    }
    moved
}

/// Returns whether the place is in a probe.
fn drop_probes_at(loom: &mut Loom, woven: &[Woven], (file, span): &(usize, Span)) -> bool {
    let site = woven[*file].sites.iter().find(|site| site.probes.iter().any(|probe| holds(probe, span)));
    let plan = &mut loom.plans[*file];
    if let Some(&Place::Hosted { host, .. }) = site.map(|site| &plan.places[site.arms[0].0]) {
        plan.unprobed.insert(host);
    }
    site.is_some()
}

fn originals(loom: &Loom) -> Vec<String> {
    loom.files.iter().map(|file| file.text.clone()).collect()
}

fn remove(loom: &mut Loom, mutant: MutantRef, fault: Fault) {
    match fault {
        Fault::Mutant(message) => loom.take_out(mutant, Place::Unbuildable(message)),
        Fault::Misplaced(place) => loom.take_out(mutant, place),
        Fault::Switch => loom.retreat(mutant),
        Fault::Unknown if widen(loom, mutant) => {}
        Fault::Unknown => loom.take_out(mutant, Place::Spliced),
        Fault::Region => {
            let span = &loom.files[mutant.file].mutants[mutant.index].span;
            for neighbour in region(loom, mutant.file, span) {
                loom.take_out(neighbour, Place::Spliced);
            }
        }
    }
}

/// The mutants with a switch in the widest hosts that touch a span of the original text.
fn region(loom: &Loom, file: usize, span: &Span) -> Vec<MutantRef> {
    let hosts = loom.plans[file].marks.hosts.iter().map(|host| &host.span);
    let touching = hosts.filter(|host| host.start <= span.end && span.start <= host.end).cloned();
    let Some(whole) = touching.reduce(|all, host| all.start.min(host.start)..all.end.max(host.end)) else {
        return Vec::new();
    };
    let mutants = (0..loom.files[file].mutants.len()).map(|index| MutantRef { file, index });
    mutants.filter(|&mutant| loom.host(mutant).is_some_and(|(_, host)| holds(&whole, &host))).collect()
}

/// Each mutant once. An error in an arm can cause others nearby, so those wait for the next round.
fn suspects<'a>(loom: &Loom, woven: &[Woven], errors: &'a [Diagnostic]) -> Vec<Suspect<'a>> {
    let mut suspects = BTreeMap::new();
    let mut vague = Vec::new();
    for error in errors {
        match error.place.as_ref().and_then(|place| arm_at(woven, place)) {
            Some(mutant) => drop(suspects.entry(mutant).or_insert(Suspect { mutant, error, in_arm: true })),
            None => vague.push(error),
        }
    }
    let in_arms: Vec<MutantRef> = suspects.keys().copied().collect();
    for error in vague {
        let around = error.place.as_ref().map_or_else(Vec::new, |(file, span)| {
            region(loom, *file, &same_lines(&woven[*file].text, span, &loom.files[*file].text))
        });
        if around.iter().all(|mutant| in_arms.binary_search(mutant).is_err()) {
            for mutant in likeliest(loom, woven, error, around) {
                suspects.entry(mutant).or_insert(Suspect { mutant, error, in_arm: false });
            }
        }
    }
    suspects.into_values().collect()
}

fn arm_at(woven: &[Woven], (file, span): &(usize, Span)) -> Option<MutantRef> {
    let mut arms = woven[*file].sites.iter().flat_map(|site| &site.arms);
    arms.find(|(_, arm)| holds(arm, span)).map(|&(index, _)| MutantRef { file: *file, index })
}

/// The likeliest causes of an error that lies in no arm, given the mutants of its region.
fn likeliest(loom: &Loom, woven: &[Woven], error: &Diagnostic, around: Vec<MutantRef>) -> Vec<MutantRef> {
    let named = error.related.iter().filter_map(|place| arm_at(woven, place)).collect();
    let at_switch = error.place.iter().chain(&error.related).flat_map(|(file, span)| {
        let sites = woven[*file].sites.iter().filter(|site| holds(&site.whole, span));
        sites
            .filter(|site| site.original == *span || !holds(&site.original, span))
            .flat_map(|site| &site.arms)
            .map(|&(index, _)| MutantRef { file: *file, index })
    });
    // Code that is taken away can leave a jump or an assignment missing far from its own switch.
    let deletions = around.iter().copied().filter(|mutant| {
        !loom.files[mutant.file].mutants[mutant.index].replacement.contains(char::is_alphanumeric)
            && loom.plans[mutant.file].next_place(&loom.files[mutant.file], mutant.index) != Place::Spliced
    });
    let ranks: [Vec<MutantRef>; 3] = [named, at_switch.collect(), deletions.collect()];
    ranks.into_iter().find(|rank| !rank.is_empty()).unwrap_or(around)
}

/// The lines of `original` that have the numbers of a span's lines in `woven`.
fn same_lines(woven: &str, span: &Span, original: &str) -> Span {
    let line = |at: usize| woven.bytes().take(at).filter(|&byte| byte == b'\n').count();
    let start = |line: usize| original.split_inclusive('\n').take(line).map(str::len).sum::<usize>();
    start(line(span.start))..start(line(span.end) + 1).saturating_sub(1)
}

/// The woven file that causes an error which no switch explains: the one it lies in, or else by halving.
fn file_at_fault(
    loom: &Loom,
    texts: &[String],
    error: &Diagnostic,
    compiler: &mut dyn Compiler,
) -> Result<Option<usize>> {
    let changed: Vec<usize> = (0..texts.len()).filter(|&file| texts[file] != loom.files[file].text).collect();
    if let Some((file, _)) = error.place.as_ref().filter(|(file, _)| changed.contains(file)) {
        return Ok(Some(*file));
    }
    // The build passes with the first `passing` of them woven, and fails with the first `failing`.
    let (mut passing, mut failing) = (0, changed.len());
    while passing + 1 < failing {
        let middle = passing.midpoint(failing);
        let mut mixed = originals(loom);
        for &file in &changed[..middle] {
            mixed[file].clone_from(&texts[file]);
        }
        *(if compiler.compile(&mixed)?.is_empty() { &mut passing } else { &mut failing }) = middle;
    }
    Ok(changed.get(passing).copied())
}
