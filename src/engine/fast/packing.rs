//! Packs would-be survivors into few groups, so that each is in two that have no other member in common.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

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

/// Packs members, no two of which clash. Those of large families choose first.
pub fn spread<Family: Eq + Hash>(
    mut members: Vec<usize>,
    family: impl Fn(usize) -> Option<Family>,
) -> Vec<Vec<usize>> {
    let mut sizes = HashMap::<_, usize>::new();
    members.iter().for_each(|&member| *sizes.entry(family(member)).or_default() += 1);
    members.sort_by_cached_key(|&member| {
        (Reverse(family(member).map(|own| sizes[&Some(own)])), member.reverse_bits())
    });
    let groups = pack(&Vec::from_iter(members.iter().map(|&member| family(member))));
    groups.into_iter().map(|group| group.into_iter().map(|at| members[at]).collect()).collect()
}

/// Returns groups of indices into `families`. Members are the edges of a graph whose corners are the groups,
/// which takes about √(2·count) of them. In one of its two, a member is the only one of its family. Where that is
/// no saving, each member is alone in one group.
fn pack<Family: Eq + Hash>(families: &[Option<Family>]) -> Vec<Vec<usize>> {
    let (count, mut groups, mut taken) = (families.len(), Vec::<Vec<usize>>::new(), HashSet::new());
    // The corners that a family is in, and whether one member has it to itself.
    let mut held = HashMap::<(&Family, usize), bool>::new();
    let mut first_open = 0;
    for (member, family) in families.iter().enumerate() {
        let holding = |corner: usize| held.get(&(family.as_ref()?, corner)).copied();
        let fits = |&(own, shared): &(usize, usize)| {
            holding(own).is_none()
                && holding(shared) != Some(true)
                && !taken.contains(&(own.min(shared), own.max(shared)))
        };
        first_open = (first_open..)
            .find(|&later| (0..later).any(|earlier| !taken.contains(&(earlier, later))))
            .unwrap_or(0);
        let mut pairs = (first_open..)
            .flat_map(|later| (0..later).flat_map(move |earlier| [(later, earlier), (earlier, later)]));
        let (own, shared) = pairs.find(fits).expect("there is no end of corners");
        taken.insert((own.min(shared), own.max(shared)));
        groups.resize(groups.len().max(own.max(shared) + 1), Vec::new());
        for (corner, is_own) in [(own, true), (shared, false)] {
            groups[corner].push(member);
            held.extend(family.as_ref().map(|family| ((family, corner), is_own)));
        }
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
        assert_eq!(pack::<u8>(&[None; 276]).len(), 24);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn no_other_member_is_in_all_of_a_members_groups_and_one_has_none_of_its_family(
            families in prop::collection::vec(prop::option::of(0..20u8), 0..120),
        ) {
            let groups = pack(&families);
            for (member, family) in families.iter().enumerate() {
                let own: Vec<_> = groups.iter().filter(|group| group.contains(&member)).collect();
                let is_kin = |other: &usize| *other != member && family.is_some() && families[*other] == *family;
                prop_assert!(own.iter().any(|group| !group.iter().any(is_kin)));
                for other in (0..families.len()).filter(|&other| other != member) {
                    prop_assert!(own.iter().any(|group| !group.contains(&other)));
                }
            }
        }
    }
}
