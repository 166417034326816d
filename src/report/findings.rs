//! Undetected mutants in groups that one new test is likely to kill, the most useful first.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use super::change::Change;
use super::model::{File, Gap, Model, Mutant, Position, TestNames};
use crate::lines::Lines;
use crate::verdict::{Status, TestId};
use crate::words::{counted, head, printable};

const MOST_TESTS: usize = 3;
const MOST_CHARACTERS: usize = 120;

pub struct Finding<'a> {
    pub path: &'a str,
    /// In order of position, and all of one status.
    pub mutants: Vec<&'a Mutant>,
    file: &'a File,
    lines: Rc<Lines<'a>>,
    end: Position,
}

/// What the ratchet does not know comes first; then the larger group; then survivors, which a coverage
/// report would not have shown.
pub fn ranked(model: &Model) -> Vec<Finding<'_>> {
    let files = model.files.iter().filter(|(_, file)| file.tally().undetected() > 0);
    let mut findings: Vec<_> = files.flat_map(|(path, file)| grouped(path, file)).collect();
    findings.sort_by_key(|finding| {
        (finding.lead().known, Reverse(finding.mutants.len()), finding.is_unreached())
    });
    findings
}

fn grouped<'a>(path: &'a str, file: &'a File) -> Vec<Finding<'a>> {
    let lines = Rc::new(Lines::new(&file.source));
    let mut findings: Vec<Finding> = Vec::new();
    // The latest finding of each kind, which the next such mutant may join.
    let mut open: HashMap<(Status, bool), usize> = HashMap::new();
    for mutant in &file.mutants {
        if is_reached(mutant) {
            open.retain(|(status, _), _| *status != Status::NoCoverage);
        }
        if !mutant.status.is_undetected() {
            continue;
        }
        let (kind, end) = ((mutant.status, mutant.known), mutant.location.end);
        match open.get(&kind).map(|&index| &mut findings[index]).filter(|finding| finding.takes(mutant)) {
            Some(finding) => {
                finding.mutants.push(mutant);
                finding.end = finding.end.max(end);
            }
            None => {
                open.insert(kind, findings.len());
                findings.push(Finding { path, mutants: vec![mutant], file, lines: Rc::clone(&lines), end });
            }
        }
    }
    findings
}

fn is_reached(mutant: &Mutant) -> bool {
    matches!(mutant.status, Status::Killed | Status::Timeout | Status::Survived)
}

impl<'a> Finding<'a> {
    /// The first and outermost of its mutants.
    pub fn lead(&self) -> &'a Mutant {
        self.mutants[0]
    }

    pub fn last_line(&self) -> usize {
        self.end.line
    }

    pub fn is_unreached(&self) -> bool {
        self.lead().status == Status::NoCoverage
    }

    pub fn change(&'a self, mutant: &'a Mutant) -> Change<'a> {
        Change::new(&self.lines, mutant)
    }

    /// "3 surviving mutants in Cart.total, lines 4-9".
    pub fn headline(&self) -> String {
        self.headline_with(str::to_owned)
    }

    /// `quote` marks up the function's name.
    pub fn headline_with(&self, quote: fn(&str) -> String) -> String {
        let known = if self.lead().known { "known " } else { "" };
        let kind = if self.is_unreached() { "unreached" } else { "surviving" };
        let what = counted(self.mutants.len(), &format!("{known}{kind} mutant"));
        let function =
            self.lead().function.as_ref().map(|name| format!(" in {}", quote(&head(name, MOST_CHARACTERS))));
        let (first, last) = (self.lead().location.start.line, self.end.line);
        let lines = if first == last { format!("line {first}") } else { format!("lines {first}-{last}") };
        format!("{what}{}, {lines}", function.unwrap_or_default())
    }

    /// The tests to extend: of those that run this code, or else the nearest code, the ones that detect
    /// most in its function.
    pub fn closest_tests(&self) -> Vec<TestId> {
        let lead = self.lead();
        let distance = |other: &&Mutant| {
            (other.function != lead.function, other.location.start.line.abs_diff(lead.location.start.line))
        };
        let others = self.file.mutants.iter().filter(|other| !other.covered_by.is_empty());
        let Some(nearest) =
            std::iter::once(lead).filter(|_| !lead.covered_by.is_empty()).chain(others).min_by_key(distance)
        else {
            return Vec::new();
        };
        let mut kills = HashMap::<TestId, usize>::new();
        for other in self.file.mutants.iter().filter(|other| other.function == nearest.function) {
            other.killed_by.iter().for_each(|test| *kills.entry(*test).or_default() += 1);
        }
        let mut tests = nearest.covered_by.to_vec();
        tests.sort_by_key(|test| Reverse(kills.get(test)));
        tests.truncate(MOST_TESTS);
        tests
    }

    /// Survivors belong together if they share a line or lie inside another. So does all that is unreached
    /// in one stretch of a function.
    fn takes(&self, mutant: &Mutant) -> bool {
        let is_in_function = match (self.lead().function.as_deref(), mutant.function.as_deref()) {
            (Some(outer), Some(own)) => {
                own.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            }
            (outer, own) => outer == own,
        };
        mutant.location.start.line <= self.end.line || self.is_unreached() && is_in_function
    }
}

impl Mutant {
    /// `file:line:column`, printable.
    pub fn place(&self, path: &str) -> String {
        let Position { line, column } = self.location.start;
        format!("{}:{line}:{column}", printable(path))
    }

    /// What is known of why the tests miss it, on one printable line.
    pub fn why(&self, tests: &TestNames) -> Option<String> {
        let reason = self.status_reason.as_ref().map(|reason| match self.gap {
            Some(gap @ (Gap::Input | Gap::Assertion)) => {
                format!("{} gap: {}", gap.label(), head(reason, 2 * MOST_CHARACTERS))
            }
            _ => head(reason, 2 * MOST_CHARACTERS).into_owned(),
        });
        let reach = (!self.covered_by.is_empty()).then(|| {
            let named = tests.of(&self.covered_by).take(MOST_TESTS);
            let mut named: Vec<_> = named.map(|name| head(name, MOST_CHARACTERS)).collect();
            named.extend((self.covered_by.len() > MOST_TESTS).then_some("…".into()));
            format!("reached by {}: {}", counted(self.covered_by.len(), "test"), named.join("; "))
        });
        [reason, reach].into_iter().flatten().reduce(|reason, reach| format!("{reason}; {reach}"))
    }
}
