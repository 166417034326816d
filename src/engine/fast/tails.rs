//! A mutant that passes its likeliest killers will probably pass the long tail of the other tests that reach it.
//! Where there are many such, they face their tails together.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use super::session::Candidate;
use super::suite::{TestIndex, Unit};

/// A tail that takes less is not worth putting off.
const SHORTEST_TAIL: Duration = Duration::from_millis(30);
/// The head is this many tests, short of half the time; and at least this part of the time.
const HEAD_TESTS: usize = 16;
const HEAD_SHARE: u32 = 8;
/// Fewer mutants than this meet each other in too many of their groups.
const FEWEST_TOGETHER: usize = 24;

/// The tests that a mutant faces alone, likeliest killer first, and whether a tail is left.
pub fn split(unit: &Unit, candidate: &Candidate) -> (Vec<TestIndex>, bool) {
    let mut tests = unit.ranked(candidate.mutant, unit.tests_reaching(candidate.switch));
    let (total, mut so_far) = (unit.time_of(&tests), Duration::ZERO);
    let is_in_head = |(place, test): &(usize, &TestIndex)| {
        so_far += unit.time_of(&[**test]);
        so_far <= total / if *place < HEAD_TESTS { 2 } else { HEAD_SHARE }
    };
    let head = tests.iter().enumerate().take_while(is_in_head).count().max(1).min(tests.len());
    let has_tail = unit.time_of(&tests[head..]) >= SHORTEST_TAIL;
    tests.truncate(if has_tail { head } else { tests.len() });
    (tests, has_tail)
}

/// The usable tests that reach any of these: their neighbours' killers, then the rest in their own order.
pub fn tests_of(unit: &Unit, group: &[&Candidate]) -> Vec<TestIndex> {
    let reaching: BTreeSet<_> = group.iter().flat_map(|member| unit.tests_reaching(member.switch)).collect();
    let killers: HashSet<_> = group.iter().flat_map(|member| unit.nearby_killers(member.mutant)).collect();
    let mut tests =
        Vec::from_iter(reaching.into_iter().copied().filter(|&test| unit.standing(test).is_usable()));
    tests.sort_by_key(|test| !killers.contains(test));
    tests
}

pub fn are_worth_sharing(unit: &Unit, members: &[&Candidate], groups: &[Vec<&Candidate>]) -> bool {
    let time = |group: &[&Candidate]| unit.time_of(&tests_of(unit, group));
    members.len() >= FEWEST_TOGETHER
        && groups.iter().map(|group| time(group)).sum::<Duration>() * 3
            < members.chunks(1).map(time).sum::<Duration>() * 2
}
