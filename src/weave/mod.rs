//! Weaving: puts a project's mutants into its text as run-time switches. See docs/switches.md.

mod arm;
mod forms;
mod plan;
mod render;
pub mod rollback;

use std::collections::HashMap;

use rayon::prelude::*;

pub use plan::Place;
use plan::Plan;
pub use render::{Woven, WovenSite};

use crate::protocol::{Site, Switch};
use crate::source::{Facts, SourceFile, Span};
use crate::verdict::MutantRef;

/// A project's files, and the place of each mutant in their woven text.
pub struct Loom<'a> {
    pub files: &'a [SourceFile],
    plans: Vec<Plan>,
    first_sites: Vec<usize>,
    variables: HashMap<String, String>,
}

/// A mutant's switch, and the span of the original text that it replaces.
#[derive(Clone, Debug)]
pub struct Hosted {
    pub mutant: MutantRef,
    pub switch: Switch,
    pub span: Span,
}

impl<'a> Loom<'a> {
    pub fn new(files: &'a [SourceFile], wanted: impl Fn(MutantRef) -> bool + Sync) -> Self {
        let plan = |(file, source): (usize, &SourceFile)| {
            Plan::new(source, &source.facts, |index| wanted(MutantRef { file, index }))
        };
        let mut first_sites = vec![0];
        for file in files {
            first_sites.push(first_sites[first_sites.len() - 1] + file.mutants.len());
        }
        Self {
            files,
            plans: files.par_iter().enumerate().map(plan).collect(),
            first_sites,
            variables: HashMap::new(),
        }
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
        self.first_sites[self.files.len()]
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
        marks.first.is_some() || !marks.always.is_empty() || !marks.hosts.is_empty()
    }

    pub fn weave(&self, file: usize) -> Woven {
        render::render(&self.files[file].text, &self.plans[file], self.first_sites[file], &self.variables)
    }

    /// A file with one mutant spliced in, and loop counters but no switch.
    pub fn splice(&self, mutant: MutantRef) -> String {
        let file = &self.files[mutant.file];
        let text = file.spliced(&file.mutants[mutant.index]);
        if !self.is_woven(mutant.file) {
            return text;
        }
        let spliced = SourceFile::from_text(&file.name, file.language, &text);
        render::render(&text, &Plan::new(&spliced, &spliced.facts, |_| false), 0, &self.variables).text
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
