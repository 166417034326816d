//! Reuses verdicts from before an edit, where nothing that they rest on has changed.

use std::collections::{HashMap, HashSet};

use super::groups::Waiting;
use super::prints::{Prints, digest};
use super::session::{Candidate, Session};
use super::suite::{TestIndex, Unit};
use crate::protocol::{Site, Switch};
use crate::store::{Memory, Past};
use crate::verdict::{Basis, Judges, MutantRef, Status, TestId, Verdict};

pub struct Recall<'a> {
    session: &'a Session<'a>,
    past: &'a Past<'a>,
    prints: Prints<'a>,
    present: HashSet<u64>,
    /// For each unit, of all its tests.
    wholes: Vec<u64>,
    /// The unit and the place of each test.
    places: HashMap<TestId, (usize, TestIndex)>,
}

/// Survivors whose own tests are as they were.
pub struct Survivors<'c> {
    pub verdicts: Vec<(&'c Candidate, Verdict)>,
    /// In these units other tests have changed, and might now notice what a mutant leaves behind.
    pub doubted: Waiting<'c>,
}

impl<'a> Recall<'a> {
    pub fn new(session: &'a Session<'a>, past: &'a Past<'a>, prints: Prints<'a>) -> Self {
        let in_unit = |(index, unit): (usize, &'a Unit)| {
            unit.tests.iter().zip(0..).map(move |(test, place)| (test.id, (index, place)))
        };
        Self {
            session,
            past,
            present: prints.functions.values().copied().collect(),
            wholes: prints.units.iter().map(digest).collect(),
            places: session.units.iter().enumerate().flat_map(in_unit).collect(),
            prints,
        }
    }

    /// Settles the kills that still stand. Of any other, the killer is tried first.
    pub fn recall<'c>(&self, candidates: &[&'c Candidate]) -> Survivors<'c> {
        let Session { units, ledger, .. } = self.session;
        let mut survivors = Survivors { verdicts: Vec::new(), doubted: vec![Vec::new(); units.len()] };
        let ids = ledger.test_ids();
        for &candidate in candidates {
            let Some(memory) = self.memory(candidate.mutant) else { continue };
            let killer = memory.killer.as_ref().and_then(|test| ids.get(test)).copied();
            if let Some(&(unit, test)) = killer.and_then(|killer| self.places.get(&killer)) {
                units[unit].record_killer(candidate.mutant, test);
            }
            let Some((old, Switch(site, _))) = memory.basis.as_ref().zip(candidate.switch) else { continue };
            let new = self.basis(candidate, old.judges, killer, old.detours.clone());
            let Some(new) = new.filter(|new| new.digest == old.digest) else { continue };
            if !new.detours.iter().all(|function| self.present.contains(function)) {
                continue;
            }
            let verdict =
                Verdict { reused: true, killed_by: Vec::from_iter(killer), ..memory.verdict.clone() };
            if verdict.status == Status::Survived {
                let reaching = (0..units.len()).filter(|&unit| units[unit].reaches(site));
                for unit in reaching.filter(|_| new.units != old.units) {
                    survivors.doubted[unit].push(candidate);
                }
                survivors.verdicts.push((candidate, verdict));
            } else {
                ledger.settle(candidate.mutant, verdict);
            }
            ledger.rest_on(candidate.mutant, Some(new));
        }
        survivors
    }

    /// Tells the ledger what each new verdict rests on.
    pub fn remember(&self, candidates: &[Candidate]) {
        let Session { ledger, footprints, .. } = self.session;
        for candidate in candidates {
            let Some(footprint) = candidate.switch.map(|switch| footprints.of(switch)) else { continue };
            let verdict = ledger.verdict(candidate.mutant);
            let killer = verdict.killed_by.first().copied();
            let judges = match verdict.status {
                _ if verdict.reused => continue,
                _ if footprint.is_partial => None,
                Status::Killed | Status::Timeout if killer.is_some() && killer == footprint.lone_killer => {
                    Some(if verdict.status == Status::Killed { Judges::Killer } else { Judges::Reaching })
                }
                // A reason is a compiler's, whose view no trial shows.
                Status::Killed | Status::Timeout if verdict.reason.is_none() => Some(Judges::Units),
                Status::Survived => Some(Judges::Reaching),
                _ => None,
            };
            let detours = footprint.detours.iter().map(|entry| self.prints.functions.get(entry).copied());
            let basis = judges
                .zip(detours.collect())
                .and_then(|(judges, detours)| self.basis(candidate, judges, killer, detours));
            ledger.rest_on(candidate.mutant, basis);
        }
    }

    fn memory(&self, MutantRef { file, index }: MutantRef) -> Option<&'a Memory> {
        self.past.memories.get(&self.session.loom.files[file].mutants[index].id)
    }

    fn basis(
        &self,
        candidate: &Candidate,
        judges: Judges,
        killer: Option<TestId>,
        detours: Vec<u64>,
    ) -> Option<Basis> {
        let (Switch(site, _), units) = (candidate.switch?, &self.session.units);
        let reaching = || units.iter().enumerate().filter(|(_, unit)| unit.reaches(site));
        let wholes = digest(Vec::from_iter(reaching().map(|(index, _)| self.wholes[index])));
        let tests = match judges {
            Judges::Units => wholes,
            Judges::Reaching => {
                digest(Vec::from_iter(reaching().map(|(index, _)| self.reaching(index, candidate, site))))
            }
            Judges::Killer => {
                let &(index, test) = self.places.get(&killer?)?;
                let (outside, tests) = &self.prints.units[index];
                let is_sound = units[index].reaches(site) && units[index].standing(test).stands_alone();
                is_sound.then(|| digest((outside, tests[test as usize])))?
            }
        };
        let digest = digest((self.prints.ground, self.own_function(candidate), tests));
        Some(Basis { judges, digest, units: wholes, detours })
    }

    fn reaching(&self, index: usize, candidate: &Candidate, site: Site) -> u64 {
        let (unit, (outside, tests)) = (&self.session.units[index], &self.prints.units[index]);
        match unit.reaching.get(&site) {
            Some(reaching) if !candidate.needs_own_run_in(unit) && !candidate.is_loading_in(unit) => {
                let sum = reaching.iter().map(|&test| tests[test as usize]).fold(0, u64::wrapping_add);
                digest((outside, sum))
            }
            _ => self.wholes[index],
        }
    }

    /// A mutant's arm can stand in place of its function's entry.
    fn own_function(&self, candidate: &Candidate) -> Option<u64> {
        let functions = &self.prints.outlines[candidate.mutant.file].functions;
        let first = functions.partition_point(|function| function.span.end <= candidate.span.start);
        let inside =
            functions[first..].iter().take_while(|function| function.span.start < candidate.span.end);
        inside.map(|function| self.prints.functions[&function.entry]).reduce(u64::wrapping_add)
    }
}
