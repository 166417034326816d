//! Packs would-be survivors into few groups, so that each is in two that have no other member in common.

use std::cmp::Reverse;
use std::collections::HashSet;

/// Splits members into sets in which no two clash.
pub fn layers(members: Vec<usize>, clash: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut layers: Vec<Vec<usize>> = Vec::new();
    for member in members {
        match layers.iter_mut().find(|layer| !layer.iter().rev().any(|&other| clash(member, other))) {
            Some(layer) => layer.push(member),
            None => layers.push(vec![member]),
        }
    }
    layers
}

/// Packs members. Wide ones clash with most, so they choose first. Neighbours then go to different groups.
pub fn spread(mut members: Vec<usize>, clash: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let all = members.clone();
    let rivals = |member: usize| all.iter().filter(|&&other| clash(member, other)).count();
    members.sort_by_cached_key(|&member| (Reverse(rivals(member)), member.reverse_bits()));
    let groups = pack(members.len(), |one, other| clash(members[one], members[other]));
    groups.into_iter().map(|group| group.into_iter().map(|at| members[at]).collect()).collect()
}

/// Returns groups of indices below `count`. Members are the edges of a graph whose corners are the groups,
/// which takes about √(2·count) of them. Where that is no saving, each member is alone in one group.
fn pack(count: usize, clash: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let (mut groups, mut taken) = (Vec::<Vec<usize>>::new(), HashSet::new());
    for member in 0..count {
        let mut open = Vec::new();
        let mut corner = 0;
        let pair = loop {
            if corner == groups.len() {
                groups.push(Vec::new());
            }
            if !groups[corner].iter().any(|&other| clash(member, other)) {
                if let Some(&earlier) = open.iter().find(|&&earlier| !taken.contains(&(earlier, corner))) {
                    break (earlier, corner);
                }
                open.push(corner);
            }
            corner += 1;
        };
        taken.insert(pair);
        groups[pair.0].push(member);
        groups[pair.1].push(member);
    }
    // A run alone is proof enough, so such a member needs no second group.
    let mut alone = HashSet::new();
    groups.retain(|group| group.len() > 1 || group.first().is_some_and(|&member| alone.insert(member)));
    if groups.len() >= count { (0..count).map(|member| vec![member]).collect() } else { groups }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::pack;

    #[test]
    fn takes_far_fewer_runs_than_members() {
        assert_eq!(pack(276, |_, _| false).len(), 24);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn no_other_member_is_in_all_of_a_members_groups(sites in prop::collection::vec(0..40u8, 0..120)) {
            let groups = pack(sites.len(), |one, other| sites[one] == sites[other]);
            for member in 0..sites.len() {
                let own: Vec<_> = groups.iter().filter(|group| group.contains(&member)).collect();
                prop_assert!(!own.is_empty());
                for other in (0..sites.len()).filter(|&other| other != member) {
                    let shared = own.iter().filter(|group| group.contains(&other)).count();
                    prop_assert!(shared < own.len());
                    prop_assert!(shared == 0 || sites[member] != sites[other]);
                }
            }
        }
    }
}
