//! Which host each mutant of one file goes to.

use std::collections::HashSet;

use tree_sitter::Tree;

use super::arm;
use super::forms::{Forms, Marks, any_holds, holds};
use crate::source::{Facts, SourceFile};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// In a switch: an index into the plan's hosts, and the arm's text.
    Hosted { host: usize, arm: String },
    /// It has no switch, and is judged by splicing it alone.
    Spliced,
    /// Spliced alone it does not compile, with this message.
    Unbuildable(String),
    /// The compiler has shown that it gives the original's value.
    Inert,
    /// The compiler has shown that it gives the value of another mutant in its file, which is spliced.
    Like(usize),
    /// It is not to be judged.
    Unwanted,
}

pub struct Plan {
    pub tree: Tree,
    pub marks: Marks,
    /// For each host, the next one around it.
    parents: Vec<Option<usize>>,
    pub places: Vec<Place>,
    pub is_unwoven: bool,
    /// The hosts whose probes the compiler has rejected.
    pub unprobed: HashSet<usize>,
}

impl Plan {
    pub fn new(file: &SourceFile, facts: &Facts, wanted: impl Fn(usize) -> bool) -> Self {
        let tree = file.language.parse(&file.text);
        let marks = Forms::of(file.language).mark(&tree, &file.text, facts, 0..file.text.len());
        let mut parents: Vec<Option<usize>> = Vec::new();
        for (index, host) in marks.hosts.iter().enumerate() {
            let mut outer = std::iter::successors(index.checked_sub(1), |&at| parents[at]);
            let parent = outer.find(|&at| holds(&marks.hosts[at].span, &host.span));
            parents.push(parent);
        }
        let mut plan =
            Self { tree, marks, parents, places: Vec::new(), is_unwoven: false, unprobed: HashSet::new() };
        plan.places = (0..file.mutants.len())
            .map(|index| if wanted(index) { plan.first_place(file, index) } else { Place::Unwanted })
            .collect();
        plan
    }

    pub fn unweave(&mut self) {
        (self.marks, self.is_unwoven) = (Marks::default(), true);
        for place in self.places.iter_mut().filter(|place| matches!(place, Place::Hosted { .. })) {
            *place = Place::Spliced;
        }
    }

    fn first_place(&self, file: &SourceFile, index: usize) -> Place {
        let span = &file.mutants[index].span;
        if any_holds(&self.marks.unswitchable, span)
            || self.marks.anchors.iter().any(|anchor| holds(span, anchor))
        {
            return Place::Spliced;
        }
        let last_before =
            self.marks.hosts.partition_point(|host| host.span.start <= span.start).checked_sub(1);
        self.place_from(file, index, last_before)
    }

    /// The place in the next host out.
    pub fn next_place(&self, file: &SourceFile, index: usize) -> Place {
        match &self.places[index] {
            Place::Hosted { host, .. } => self.place_from(file, index, self.parents[*host]),
            other => other.clone(),
        }
    }

    fn place_from(&self, file: &SourceFile, index: usize, innermost: Option<usize>) -> Place {
        let mutant = &file.mutants[index];
        for at in std::iter::successors(innermost, |&at| self.parents[at]) {
            let host = &self.marks.hosts[at];
            if holds(&host.span, &mutant.span) {
                match arm::text(file, &self.tree, &self.marks.always, host, mutant) {
                    Some(arm) if host.form.takes(&arm) => return Place::Hosted { host: at, arm },
                    Some(_) => {}
                    None => break,
                }
            }
        }
        Place::Spliced
    }
}
