//! Runs the tests that reach survivors once more, with probes on, to learn why they survive.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::session::{Candidate, Part, Session, passed};
use super::suite::{TestIndex, Unit};
use super::worker::Worker;
use crate::engine::queue;
use crate::explain::{Evidence, Values};
use crate::protocol::{Request, Sample, Switch};
use crate::verdict::{Gap, MutantRef};
use crate::weave::Inquiry;

/// Tests that take longer than this together are worth sharing among the workers.
const WORTH_SHARING: Duration = Duration::from_millis(50);

struct Errand<'a> {
    unit: &'a Unit,
    on: Vec<Switch>,
    tests: Vec<TestIndex>,
}

#[derive(Default)]
struct Seen<'a> {
    samples: Vec<(&'a str, Values)>,
    has_failed: bool,
}

impl Session<'_> {
    pub fn explain(
        &self,
        workers: &mut [Worker],
        survivors: &[&Candidate],
    ) -> Result<HashMap<MutantRef, (Gap, String)>> {
        let by_mutant: HashMap<MutantRef, &Candidate> = survivors.iter().map(|&it| (it.mutant, it)).collect();
        let (files, loom) = (BTreeSet::from_iter(by_mutant.keys().map(|mutant| mutant.file)), self.loom);
        let inquiries: Vec<Inquiry> = files
            .into_par_iter()
            .flat_map_iter(|file| loom.inquiries(file, |mutant| by_mutant.contains_key(&mutant)))
            .collect();
        let mut probes: Vec<(Switch, &Candidate)> =
            inquiries.iter().filter_map(|it| Some((it.probe?, by_mutant[&it.mutant]))).collect();
        probes.sort_by_key(|(Switch(site, arm), _)| (*site, *arm));
        probes.dedup_by_key(|(switch, _)| *switch);
        let seen = self.observe(workers, &probes)?;

        let answer = |Inquiry { mutant, question, probe }: &Inquiry| {
            let (candidate, seen) = (by_mutant[mutant], probe.and_then(|probe| seen.get(&probe)));
            let Switch(site, _) = candidate.switch?;
            let (mut reaching, mut is_complete) = (Vec::new(), seen.is_some_and(|seen| !seen.has_failed));
            for unit in self.units.iter().filter(|unit| unit.reaches(site)) {
                let tests = unit.reaching.get(&site).map_or(&[][..], Vec::as_slice);
                reaching.extend(tests.iter().map(|&test| unit.test(test).name.as_str()));
                is_complete &= !candidate.is_loading_in(unit)
                    && !unit.unsteady.contains(&site)
                    && tests.iter().all(|&test| unit.standing(test).is_usable());
            }
            let samples = seen.map(|seen| seen.samples.clone()).unwrap_or_default();
            Some((*mutant, question.answer(&Evidence { reaching, samples, is_complete })?))
        };
        Ok(inquiries.iter().filter_map(answer).collect())
    }

    fn observe(
        &self,
        workers: &mut [Worker],
        probes: &[(Switch, &Candidate)],
    ) -> Result<HashMap<Switch, Seen<'_>>> {
        let lanes: Vec<_> = self.units.iter().map(|unit| errands(unit, probes, self.workers)).collect();
        let answers = queue::drain(workers, lanes, |worker, errand| {
            let part = Part { unit: errand.unit, fresh: false, tests: Some(&errand.tests) };
            let request = Request { on: errand.on.clone(), observe: true, ..self.request(part) };
            let answer = self.ask(worker, &request)?;
            // Some tests pass only once in a load.
            let answer =
                if passed(&answer) { answer } else { self.ask(worker, &Request { fresh: true, ..request })? };
            Ok((answer, errand))
        })?;
        let mut seen = HashMap::<Switch, Seen>::new();
        for (answer, Errand { unit, on, tests }) in answers {
            let has_passed = passed(&answer) && answer.as_ref().is_ok_and(|reply| reply.ran >= tests.len());
            on.iter().for_each(|&switch| seen.entry(switch).or_default().has_failed |= !has_passed);
            let Ok(reply) = answer else { continue };
            let switches: HashMap<_, _> = on.iter().map(|&switch| (switch.0, switch)).collect();
            for Sample(site, key, left, right, result) in reply.samples {
                let Some(own) = switches.get(&site).and_then(|switch| seen.get_mut(switch)) else { continue };
                match key.filter(|key| Some(key) != reply.test.as_ref()).and_then(|key| unit.find(&key)) {
                    Some(test) => own.samples.push((&unit.test(test).name, Values { left, right, result })),
                    None => own.has_failed = true,
                }
            }
        }
        // The same test is named, whichever worker was first.
        seen.values_mut().for_each(|seen| seen.samples.sort_by_key(|(test, _)| *test));
        Ok(seen)
    }
}

/// A probe hides the sites inside its host, so those are seen in another run.
fn errands<'a>(unit: &'a Unit, probes: &[(Switch, &Candidate)], workers: usize) -> Vec<Errand<'a>> {
    let reached: Vec<_> = probes.iter().filter(|(switch, _)| unit.reaching.contains_key(&switch.0)).collect();
    let mut errands = Vec::new();
    for layer in Candidate::rivals(reached.iter().map(|probe| probe.1)).layers() {
        let on: Vec<Switch> = layer.iter().map(|&at| reached[at].0).collect();
        let reaching: BTreeSet<TestIndex> =
            on.iter().flat_map(|switch| &unit.reaching[&switch.0]).copied().collect();
        let tests = Vec::from_iter(reaching.into_iter().filter(|&test| unit.standing(test).is_usable()));
        let shares = if unit.time_of(&tests) > WORTH_SHARING { workers } else { 1 };
        let parts = tests.chunks(tests.len().div_ceil(shares).max(1));
        errands.extend(parts.map(|tests| Errand { unit, on: on.clone(), tests: tests.into() }));
    }
    errands
}
