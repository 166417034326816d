//! The tests that reach each mutant, held once for the whole page. Its script lists them on demand.

use std::collections::{BTreeMap, HashMap};
use std::ptr;

use serde::Serialize;

use crate::report::model::{Model, Mutant};
use crate::verdict::TestId;
use crate::words::printable;

/// What all lists together may hold. Past it, the longest are cut short.
const MOST_IDS: usize = 2_000_000;

#[derive(Serialize)]
pub struct Reach<'a> {
    names: BTreeMap<TestId, String>,
    lists: Vec<&'a [TestId]>,
    /// An index into `lists`, by the address of a list that mutants share.
    #[serde(skip)]
    indices: HashMap<usize, usize>,
}

impl<'a> Reach<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (mut lists, mut indices) = (Vec::new(), HashMap::new());
        for mutant in model.mutants() {
            indices.entry(address(mutant)).or_insert_with(|| {
                lists.push(&*mutant.covered_by);
                lists.len() - 1
            });
        }
        let longest = longest_affordable(lists.iter().map(|list| list.len()).collect());
        lists.iter_mut().for_each(|list| *list = &list[..list.len().min(longest)]);
        let names = model.tests().map(|(_, test)| (test.id, printable(&test.name).into_owned())).collect();
        Self { names, lists, indices }
    }

    pub fn index(&self, mutant: &Mutant) -> usize {
        self.indices[&address(mutant)]
    }

    pub fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }
}

fn address(mutant: &Mutant) -> usize {
    ptr::from_ref(&*mutant.covered_by).addr()
}

/// The length at which to cut lists of these lengths, so that short ones leave their share to the long.
fn longest_affordable(mut lengths: Vec<usize>) -> usize {
    lengths.sort_unstable();
    let mut room = MOST_IDS;
    for (index, &length) in lengths.iter().enumerate() {
        let share = room / (lengths.len() - index);
        if length > share {
            return share;
        }
        room -= length;
    }
    usize::MAX
}
