//! Finds every way in which a pattern fits a node, by backtracking.

use super::{Children, Match, Pattern, Step, Test};
use crate::mutate::name::Name;
use crate::mutate::tree::{Id, Tree};

/// What is left to match once a step has.
type Then<'a> = &'a mut dyn FnMut(&mut Match);

impl Pattern {
    /// The nodes at which it might match, in order.
    pub fn candidates(&self, tree: &Tree) -> Vec<Id> {
        self.root.kinds().map_or_else(|| tree.ids().collect(), |kinds| tree.all(&kinds))
    }

    pub fn matches_at(&self, tree: &Tree, id: Id) -> Vec<Match> {
        let mut matches = Vec::new();
        self.root.fit(tree, id, &mut Match::default(), &mut |found| {
            if self.conditions.iter().all(|condition| condition.holds(tree, found)) {
                matches.push(found.clone());
            }
        });
        matches
    }
}

impl Step {
    /// The kinds that it can match, unless it matches any.
    fn kinds(&self) -> Option<Vec<Name>> {
        match &self.test {
            Test::Anything => None,
            Test::Node { kind, .. } => kind.map(|kind| vec![kind]),
            Test::Either(steps) => Some(steps.iter().map(Self::kinds).collect::<Option<Vec<_>>>()?.concat()),
        }
    }

    fn fit(&self, tree: &Tree, id: Id, found: &mut Match, then: Then) {
        let then = &mut |found: &mut Match| {
            let before = found.0.len();
            found.0.extend(self.captures.iter().map(|&capture| (capture, id)));
            then(found);
            found.0.truncate(before);
        };
        match &self.test {
            Test::Anything => then(found),
            Test::Either(steps) => {
                for step in steps.iter().filter(|step| step.may_stand_at(tree, id)) {
                    step.fit(tree, id, found, then);
                }
            }
            Test::Node { kind, children } => {
                if kind.map_or(tree.is_named(id), |kind| tree.is(id, kind))
                    && children.absent_fields.iter().all(|&field| tree.field(id, field).is_none())
                {
                    Siblings { tree, parent: id, children }.fit(0, None, found, then);
                }
            }
        }
    }

    fn may_stand_at(&self, tree: &Tree, id: Id) -> bool {
        self.field.is_none_or(|field| tree.fills(id, field))
    }
}

/// The children of one node, and what they must be.
struct Siblings<'a> {
    tree: &'a Tree<'a>,
    parent: Id,
    children: &'a Children,
}

impl Siblings<'_> {
    /// Fits the steps from `index` on to the children after `previous`.
    fn fit(&self, index: usize, previous: Option<Id>, found: &mut Match, then: Then) {
        let Self { tree, parent, children } = *self;
        let Some(step) = children.steps.get(index) else {
            if !children.anchored || tree.children_after(parent, previous).all(|child| !tree.is_named(child))
            {
                then(found);
            }
            return;
        };
        if step.repeated {
            return self.fit_run(index, previous, found, then);
        }
        let mut fitted = false;
        let mut fit_at = |id, previous| {
            step.fit(tree, id, found, &mut |found| {
                fitted = true;
                self.fit(index + 1, previous, found, then);
            });
        };
        // A shared field may lie deeper than the children, so it has no place in their order.
        let mut shared = step.field.into_iter().flat_map(|field| tree.shared_field(parent, field)).peekable();
        if shared.peek().is_some() {
            shared.for_each(|id| fit_at(id, previous));
        } else {
            for child in tree.children_after(parent, previous) {
                if step.may_stand_at(tree, child) {
                    fit_at(child, Some(child));
                }
                if step.anchored && tree.is_named(child) {
                    break;
                }
            }
        }
        if step.optional && !fitted {
            self.fit(index + 1, previous, found, then);
        }
    }

    /// A repeated step takes the first run of children that fit it, whole.
    fn fit_run(&self, index: usize, previous: Option<Id>, found: &mut Match, then: Then) {
        let (tree, step) = (self.tree, &self.children.steps[index]);
        let (mut run, mut last) = (found.clone(), None);
        for child in tree.children_after(self.parent, previous) {
            let mut first = None;
            if step.may_stand_at(tree, child) {
                step.fit(tree, child, &mut Match::default(), &mut |own| _ = first.get_or_insert(own.clone()));
            }
            if let Some(own) = first {
                run.0.extend(own.0);
                last = Some(child);
            } else if tree.is_named(child) && (last.is_some() || step.anchored) {
                break;
            }
        }
        if last.is_some() || step.optional {
            self.fit(index + 1, last.or(previous), &mut run, then);
        }
    }
}
