//! The units of tests, and what the baseline saw each test reach.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::guess::Streak;
use super::standing::{Replay, Standing};
use crate::protocol::{Reach, Reply, Site, Switch};
use crate::verdict::{MutantRef, TestId};

/// An index into a unit's tests.
pub type TestIndex = u32;

/// The sites in functions that write state which outlives a call, each with its file and function.
pub type Stateful = HashMap<Site, (usize, Option<Arc<str>>)>;

pub struct Unit {
    pub name: String,
    /// In the runner's own order.
    pub tests: Vec<KnownTest>,
    by_key: HashMap<String, TestIndex>,
    pub reaching: HashMap<Site, Vec<TestIndex>>,
    /// Sites reached outside any one test.
    pub outside: HashSet<Site>,
    /// Sites whose visits depend on what ran before: memoised, lazy or order-dependent code.
    pub unsteady: HashSet<Site>,
    /// The entries of the functions that run outside any one test, and of those that its tests run.
    pub entered_outside: HashSet<Site>,
    pub entered: HashSet<Site>,
    /// As a test's, for all of it.
    pub size: u64,
    pub took: Duration,
    /// The shortest fresh run of a few tests so far, which is nearly all loading.
    pub load: Mutex<Option<Duration>>,
    pub streak: Mutex<Streak>,
    pub killers: Mutex<BTreeMap<MutantRef, TestIndex>>,
    flaky: Mutex<Vec<String>>,
}

pub struct KnownTest {
    pub id: TestId,
    pub key: String,
    pub name: String,
    /// The user's own, absolute; empty where the runner does not say.
    pub file: PathBuf,
    /// The entries of the functions that it runs, in order.
    pub entered: Vec<Site>,
    pub micros: u64,
    /// The most often that it does any one thing: its turns, or its visits to a site.
    pub size: u64,
    pub fingerprint: u64,
    pub standing: Mutex<Standing>,
}

impl KnownTest {
    /// A mutant can make its work quadratic, and still pass.
    pub fn room(&self) -> u64 {
        self.size.saturating_pow(2)
    }
}

pub fn fingerprint(reach: &Reach) -> u64 {
    let hash = |visit| {
        let mut hasher = DefaultHasher::new();
        Hash::hash(visit, &mut hasher);
        hasher.finish()
    };
    reach.iter().map(hash).fold(0, u64::wrapping_add)
}

impl Unit {
    /// From a run in order and a run in reverse. Tests get their ids and files later.
    pub fn new(
        name: String,
        first: &Reply,
        took: Duration,
        second: Option<&Reply>,
        stateful: &Stateful,
    ) -> Self {
        let passes = || [Some(first), second].into_iter().flatten();
        let outside = passes().flat_map(|pass| &pass.outside).map(|&(site, _)| site).collect();
        let mut entered_outside: HashSet<Site> =
            passes().flat_map(|pass| pass.entered.iter().flatten().copied()).collect();
        let again: HashMap<_, _> =
            second.iter().flat_map(|pass| &pass.tests).map(|test| (&test.key, test)).collect();
        let (mut tests, mut reaching, mut unsteady) =
            (Vec::new(), HashMap::<_, Vec<_>>::new(), HashSet::<Site>::new());
        for (test, index) in first.tests.iter().zip(0..) {
            let mut standing = Standing { passes: 1, ..Standing::default() };
            for &(site, _) in &test.reach {
                reaching.entry(site).or_default().push(index);
                standing.is_suspect |= stateful.contains_key(&site);
            }
            let mut micros = test.micros;
            match again.get(&test.key) {
                Some(again) if again.passed => {
                    (standing.passes, micros) = (2, micros.min(again.micros));
                    if fingerprint(&again.reach) != fingerprint(&test.reach) {
                        standing.is_suspect = true;
                        let (one, other): (HashSet<_>, HashSet<_>) =
                            (test.reach.iter().collect(), again.reach.iter().collect());
                        unsteady.extend(one.symmetric_difference(&other).map(|(site, _)| site));
                    }
                }
                Some(_) => {
                    standing =
                        Standing { strikes: 2, is_suspect: true, is_doubted: true, ..Standing::default() }
                }
                None => standing.is_suspect = true,
            }
            let (key, name, fingerprint) = (test.key.clone(), test.name.clone(), fingerprint(&test.reach));
            let entered = BTreeSet::from_iter(test.entered.iter().copied());
            if let Some(again) = again.get(&test.key) {
                // What one test runs for all, such as filling a cache, the others rest on too.
                entered_outside
                    .extend(entered.symmetric_difference(&again.entered.iter().copied().collect()));
            }
            tests.push(KnownTest {
                id: 0,
                key,
                name,
                micros,
                file: PathBuf::new(),
                entered: entered.into_iter().collect(),
                size: test.reach.iter().map(|&(_, visits)| visits).fold(test.turns, u64::max),
                fingerprint,
                standing: standing.into(),
            });
        }
        // A cache shows as a path that only some calls take. Other state, such as a counter, shows in no path.
        let caches: HashSet<_> = unsteady.iter().filter_map(|site| stateful.get(site)).collect();
        let counting = stateful.iter().filter(|(_, function)| !caches.contains(function));
        for &test in counting.filter_map(|(site, _)| reaching.get(site)).flatten() {
            tests[test as usize].standing.get_mut().replay = Replay::Impossible;
        }
        let by_key = tests.iter().map(|test| test.key.clone()).zip(0..).collect();
        let (killers, flaky, load, streak) = Default::default();
        let in_tests: u64 = tests.iter().map(|test| test.size).sum();
        let most_outside = first.outside.iter().map(|&(_, visits)| visits).max().unwrap_or_default();
        Self {
            entered_outside,
            entered: tests.iter().flat_map(|test| test.entered.iter().copied()).collect(),
            name,
            tests,
            by_key,
            reaching,
            outside,
            unsteady,
            size: first.turns.max(in_tests + most_outside),
            took,
            load,
            streak,
            killers,
            flaky,
        }
    }

    pub fn test(&self, index: TestIndex) -> &KnownTest {
        &self.tests[index as usize]
    }

    pub fn standing(&self, index: TestIndex) -> Standing {
        *self.test(index).standing.lock()
    }

    pub fn time_of(&self, tests: &[TestIndex]) -> Duration {
        Duration::from_micros(tests.iter().map(|&test| self.test(test).micros).sum())
    }

    pub fn time_in_tests(&self) -> Duration {
        Duration::from_micros(self.tests.iter().map(|test| test.micros).sum())
    }

    pub fn find(&self, key: &str) -> Option<TestIndex> {
        self.by_key.get(key).copied()
    }

    pub fn reaches(&self, site: Site) -> bool {
        self.reaching.contains_key(&site) || self.outside.contains(&site) || self.unsteady.contains(&site)
    }

    pub fn tests_reaching(&self, switch: Option<Switch>) -> &[TestIndex] {
        switch.and_then(|Switch(site, _)| self.reaching.get(&site)).map_or(&[], Vec::as_slice)
    }

    pub fn reaches_nothing(&self) -> bool {
        self.reaching.is_empty() && self.outside.is_empty()
    }

    pub fn flaky_keys(&self) -> Vec<String> {
        self.flaky.lock().clone()
    }

    pub fn mark_flaky(&self, index: TestIndex) {
        if !std::mem::replace(&mut self.test(index).standing.lock().is_flaky, true) {
            self.flaky.lock().push(self.test(index).key.clone());
        }
    }

    pub fn record_whole_pass(&self) {
        for mut standing in self.tests.iter().map(|test| test.standing.lock()) {
            standing.passes += 1;
            standing.whole_passes += 1;
        }
    }
}
