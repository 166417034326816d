//! Packs mutants into few groups that can be on together.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::source::Span;

/// For each member, the others whose spans in the same file overlap its own.
pub struct Rivals(Vec<Vec<usize>>);

impl Rivals {
    pub fn new(places: impl IntoIterator<Item = (usize, Span)>) -> Self {
        let mut places: Vec<_> = places.into_iter().enumerate().collect();
        places.sort_by_key(|(_, (file, span))| (*file, span.start));
        let mut rivals = vec![Vec::new(); places.len()];
        for (at, (one, (file, span))) in places.iter().enumerate() {
            let later = places[at + 1..].iter();
            for (other, _) in
                later.take_while(|(_, (its_file, its))| its_file == file && its.start < span.end)
            {
                rivals[*one].push(*other);
                rivals[*other].push(*one);
            }
        }
        Self(rivals)
    }

    pub fn of(&self, member: usize) -> &[usize] {
        &self.0[member]
    }

    /// Splits the members into sets that hold no rivals.
    pub fn layers(&self) -> Vec<Vec<usize>> {
        let (mut layers, mut layer_of) = (Vec::<Vec<usize>>::new(), Vec::new());
        for (member, rivals) in self.0.iter().enumerate() {
            let taken: HashSet<usize> =
                rivals.iter().filter_map(|&rival| layer_of.get(rival).copied()).collect();
            let layer = (0..layers.len()).find(|layer| !taken.contains(layer)).unwrap_or(layers.len());
            layers.resize(layers.len().max(layer + 1), Vec::new());
            layers[layer].push(member);
            layer_of.push(layer);
        }
        layers
    }

    /// Puts each member in two groups that have no other in common, nor two rivals, one in each. In one of the two
    /// it is the only one of its family. Where that is no saving, each member is alone in one group.
    /// Another `seed` gives them other company.
    pub fn pairs_of_groups(&self, families: &[Option<usize>], seed: u8) -> Vec<Vec<usize>> {
        let (count, mut sizes) = (families.len(), HashMap::<usize, usize>::new());
        families.iter().flatten().for_each(|&family| *sizes.entry(family).or_default() += 1);
        // The hardest to place choose first, and neighbours are scattered.
        let mut members = Vec::from_iter(0..count);
        members.sort_by_cached_key(|&member| {
            let kin = families[member].map(|family| sizes[&family]);
            (
                Reverse((self.0[member].len(), kin)),
                BuildHasherDefault::<DefaultHasher>::new().hash_one((seed, member)),
            )
        });
        let mut graph = Graph::default();
        members.into_iter().for_each(|member| graph.add(member, families[member], &self.0[member]));
        // A run alone is proof enough, so such a member needs no second group.
        let (mut groups, mut alone) = (graph.groups, HashSet::new());
        groups.retain(|group| group.len() > 1 || group.first().is_some_and(|&member| alone.insert(member)));
        if groups.len() >= count { (0..count).map(|member| vec![member]).collect() } else { groups }
    }
}

/// Members are its edges and groups its corners, so that n members with no rivals take about √(2n) groups.
#[derive(Default)]
struct Graph {
    groups: Vec<Vec<usize>>,
    corners_of: HashMap<usize, [usize; 2]>,
    neighbours: Vec<Vec<usize>>,
    /// For each corner, the earlier ones with which it shares no member and no pair of rivals.
    open: Vec<Vec<usize>>,
    /// The corners that a family is in, and whether one member has it to itself.
    held: HashMap<(usize, usize), bool>,
}

impl Graph {
    fn add(&mut self, member: usize, family: Option<usize>, rivals: &[usize]) {
        let theirs: Vec<usize> =
            rivals.iter().filter_map(|rival| self.corners_of.get(rival)).flatten().copied().collect();
        // A corner next to a rival's would put the two on both sides of the edge between.
        let mut is_barred = vec![false; self.groups.len() + 2];
        for &corner in theirs.iter().flat_map(|corner| self.neighbours[*corner].iter().chain([corner])) {
            is_barred[corner] = true;
        }
        let ends = loop {
            match self.find(family, &is_barred) {
                Some(ends) => break ends,
                None => {
                    self.open.push(Vec::from_iter(0..self.groups.len()));
                    self.groups.push(Vec::new());
                    self.neighbours.push(Vec::new());
                }
            }
        };
        for (corner, other, is_own) in [(ends[0], ends[1], true), (ends[1], ends[0], false)] {
            self.groups[corner].push(member);
            self.neighbours[corner].push(other);
            self.held.extend(family.map(|family| ((family, corner), is_own)));
            for &linked in theirs.iter().chain([&other]) {
                self.open[corner.max(linked)].retain(|&earlier| earlier != corner.min(linked));
            }
        }
        self.corners_of.insert(member, ends);
    }

    /// The corner that a member would have without its family, and the other.
    fn find(&self, family: Option<usize>, is_barred: &[bool]) -> Option<[usize; 2]> {
        let holding = |corner: usize| self.held.get(&(family?, corner)).copied();
        let corners = self.open.iter().enumerate().filter(|(later, _)| !is_barred[*later]);
        let mut pairs = corners.flat_map(|(later, open)| {
            let open = open.iter().filter(|&&earlier| !is_barred[earlier]);
            open.flat_map(move |&earlier| [[later, earlier], [earlier, later]])
        });
        pairs.find(|&[own, shared]| holding(own).is_none() && holding(shared) != Some(true))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Rivals;

    #[test]
    fn takes_far_fewer_runs_than_members() {
        let rivals = Rivals::new((0..276).map(|at| (0, at..at + 1)));
        assert_eq!(rivals.pairs_of_groups(&[None; 276], 0).len(), 24);
    }

    #[test]
    fn layers_hold_each_member_once_and_part_only_rivals() {
        let rivals = Rivals::new([(0, 0..5), (0, 2..3), (0, 5..6), (1, 0..5)]);
        assert_eq!(rivals.layers(), [vec![0, 2, 3], vec![1]]);
    }

    #[test]
    fn a_few_members_run_alone() {
        let rivals = Rivals::new((0..3).map(|at| (0, at..at + 1)));
        assert_eq!(rivals.pairs_of_groups(&[None; 3], 0), [[0], [1], [2]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn no_one_place_is_in_all_of_a_members_groups_and_one_has_none_of_its_family(
            members in prop::collection::vec((prop::option::of(0..20usize), 0..150usize, 1..4usize), 0..100),
        ) {
            let span = |member: usize| members[member].1..members[member].1 + members[member].2;
            let clash = |one: usize, other: usize| span(one).start < span(other).end && span(other).start < span(one).end;
            let families: Vec<_> = members.iter().map(|member| member.0).collect();
            let rivals = Rivals::new((0..members.len()).map(|member| (0, span(member))));
            let groups = rivals.pairs_of_groups(&families, 0);
            for group in groups.iter().chain(&rivals.layers()) {
                prop_assert!(group.iter().all(|&one| group.iter().all(|&other| one == other || !clash(one, other))));
            }
            for (member, family) in families.iter().enumerate() {
                let own: Vec<_> = groups.iter().filter(|group| group.contains(&member)).collect();
                let is_kin = |other: &usize| *other != member && family.is_some() && families[*other] == *family;
                prop_assert!(own.iter().any(|group| !group.iter().any(is_kin)));
                for &other in own[0].iter().filter(|&&other| other != member) {
                    prop_assert!(own.iter().any(|group| !group.iter().any(|&rival| clash(other, rival))));
                }
            }
        }
    }
}
