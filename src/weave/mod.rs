//! Weaving: puts a project's mutants into its text as run-time switches. See docs/switches.md.

mod arm;
mod forms;
mod outline;
mod plan;
mod predicates;
mod probe;
mod render;
pub mod rollback;

use std::cell::LazyCell;
use std::collections::HashMap;

use rayon::prelude::*;

pub use outline::{Function, Outline};
pub use plan::Place;
use plan::Plan;
use render::Numbering;
pub use render::{Woven, WovenSite};

use crate::explain::Question;
use crate::protocol::{Site, Switch};
use crate::source::{Facts, SourceFile, Span};
use crate::verdict::MutantRef;

/// A project's files, and the place of each mutant in their woven text.
pub struct Loom<'a> {
    pub files: &'a [SourceFile],
    plans: Vec<Plan>,
    first_sites: Vec<usize>,
    /// The sites that only note the start of a function come after all the switches.
    first_entries: Vec<usize>,
    variables: HashMap<String, String>,
}

/// A mutant's switch, and the span of the original text that it replaces.
#[derive(Clone, Debug)]
pub struct Hosted {
    pub mutant: MutantRef,
    pub switch: Switch,
    pub span: Span,
}

pub struct Inquiry {
    pub mutant: MutantRef,
    pub question: Question,
    /// The arm that shows the original's values, if there can be one.
    pub probe: Option<Switch>,
}

impl<'a> Loom<'a> {
    pub fn new(files: &'a [SourceFile], wanted: impl Fn(MutantRef) -> bool + Sync) -> Self {
        let plan = |(file, source): (usize, &SourceFile)| {
            Plan::new(source, &source.facts, |index| wanted(MutantRef { file, index }))
        };
        let plans: Vec<Plan> = files.par_iter().enumerate().map(plan).collect();
        let first_sites = running_totals(0, files.iter().map(|file| file.mutants.len()));
        let entries = plans.iter().map(|plan| plan.marks.entries.len());
        let first_entries = running_totals(first_sites[files.len()], entries);
        Self { files, plans, first_sites, first_entries, variables: HashMap::new() }
    }

    /// Gives `{name}` a value in the language's templates.
    pub fn define(&mut self, name: &str, value: String) {
        self.variables.insert(name.to_owned(), value);
    }

    /// Places the mutants again, now that the compiler's facts are known. A file with none is unwoven.
    pub fn learn(&mut self, facts: impl Fn(&SourceFile) -> Option<Facts> + Sync) {
        self.plans.par_iter_mut().zip(self.files).for_each(|(plan, file)| {
            match facts(file).filter(|_| !plan.is_unwoven) {
                Some(facts) => *plan = Plan::new(file, &facts, |index| plan.places[index] != Place::Unwanted),
                None => plan.unweave(),
            }
        });
    }

    /// Every site's number is below this.
    pub fn sites(&self) -> usize {
        self.first_entries[self.files.len()]
    }

    /// Every switch's number is below this, and no entry's.
    pub fn first_entry(&self) -> Site {
        self.first_entries[0] as Site
    }

    pub fn places(&self) -> impl Iterator<Item = (MutantRef, &Place)> {
        self.plans.iter().enumerate().flat_map(|(file, plan)| {
            plan.places.iter().enumerate().map(move |(index, place)| (MutantRef { file, index }, place))
        })
    }

    pub fn place(&self, mutant: MutantRef) -> &Place {
        &self.plans[mutant.file].places[mutant.index]
    }

    /// The name of the form that a mutant's switch has, and its host's span.
    pub fn host(&self, mutant: MutantRef) -> Option<(&'static str, Span)> {
        let Place::Hosted { host, .. } = self.place(mutant) else { return None };
        let host = &self.plans[mutant.file].marks.hosts[*host];
        Some((host.name, host.span.clone()))
    }

    /// Takes a mutant out of its switch.
    pub fn take_out(&mut self, mutant: MutantRef, place: Place) {
        self.plans[mutant.file].places[mutant.index] = place;
    }

    /// Moves a mutant to the next host out, or out of the switches when there is none.
    pub fn retreat(&mut self, mutant: MutantRef) {
        let place = self.plans[mutant.file].next_place(&self.files[mutant.file], mutant.index);
        self.take_out(mutant, place);
    }

    /// Leaves a file as its author wrote it, with no loop counter either.
    pub fn unweave(&mut self, file: usize) {
        self.plans[file].unweave();
    }

    /// Whether a file's woven text can differ from its own.
    pub fn is_woven(&self, file: usize) -> bool {
        let marks = &self.plans[file].marks;
        marks.first.is_some()
            || !marks.always.is_empty()
            || !marks.hosts.is_empty()
            || !marks.entries.is_empty()
    }

    pub fn weave(&self, file: usize) -> Woven {
        self.render(file, Some(self.first_sites[file]))
    }

    /// A file with its loop counters and entries, but no switch.
    pub fn bare(&self, file: usize) -> String {
        self.render(file, None).text
    }

    fn render(&self, file: usize, switches: Option<usize>) -> Woven {
        let numbering = Numbering { switches, entries: Some(self.first_entries[file]) };
        render::render(&self.files[file], &self.plans[file], numbering, &self.variables)
    }

    /// A file with these of its mutants spliced in, and loop counters but no switch.
    pub fn splice(&self, mutants: &[MutantRef]) -> String {
        let file = &self.files[mutants[0].file];
        let text = file.spliced_all(mutants.iter().map(|mutant| mutant.index));
        if !self.is_woven(mutants[0].file) {
            return text;
        }
        let spliced = SourceFile::from_text(&file.name, file.language, &text);
        let plan = Plan::new(&spliced, &spliced.facts, |_| false);
        render::render(&spliced, &plan, Numbering::default(), &self.variables).text
    }

    /// For those of a file's mutants that are wanted, what would explain their survival.
    pub fn inquiries(&self, file: usize, is_wanted: impl Fn(MutantRef) -> bool) -> Vec<Inquiry> {
        let (source, plan, mut inquiries) = (&self.files[file], &self.plans[file], Vec::new());
        for (host, members) in render::members(plan) {
            let mutants: Vec<usize> = members.iter().map(|member| member.0).collect();
            let site = self.first_sites[file] + mutants[0];
            let probes = LazyCell::new(|| plan.probes(source, host, site, &mutants));
            for &index in mutants.iter().filter(|&&index| is_wanted(MutantRef { file, index })) {
                let Some(question) = plan.question(source, index) else { continue };
                let place = probes.iter().position(|probe| probe.span == source.mutants[index].span);
                let probe = place.map(|place| Switch(site as Site, (mutants.len() + place + 1) as u32));
                inquiries.push(Inquiry { mutant: MutantRef { file, index }, question, probe });
            }
        }
        inquiries
    }

    /// Every mutant that has a switch.
    pub fn hosted(&self) -> Vec<Hosted> {
        let mut hosted = Vec::new();
        for (file, plan) in self.plans.iter().enumerate() {
            for (host, members) in render::members(plan) {
                let site = (self.first_sites[file] + members[0].0) as Site;
                hosted.extend(members.iter().zip(1..).map(|(&(index, _), arm)| Hosted {
                    mutant: MutantRef { file, index },
                    switch: Switch(site, arm),
                    span: plan.marks.hosts[host].span.clone(),
                }));
            }
        }
        hosted
    }
}

fn running_totals(start: usize, counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut totals = vec![start];
    counts.for_each(|count| totals.push(totals[totals.len() - 1] + count));
    totals
}
