//! Gives a tree's nodes their shared kinds and fields, by the captures of a query.

use super::name::Name;
use super::query::Pattern;
use super::tree::Tree;

/// Captures on a pattern's outer node are kinds, and make the inner ones its fields.
/// With none there, the inner captures are kinds. Those that start with `_` only serve predicates.
pub struct Shape {
    pub pattern: Pattern,
    kinds: Vec<(usize, Name)>,
    fields: Vec<(usize, Name)>,
    /// Inner nodes go first, for a kind that spreads to the nodes around it.
    upward: bool,
}

impl Shape {
    pub fn new(pattern: Pattern) -> Self {
        let public = pattern.captures.iter().enumerate().filter(|(_, name)| !name.starts_with('_'));
        let (outer, inner): (Vec<_>, Vec<_>) = public
            .map(|(index, name)| (index, Name::of(name)))
            .partition(|(index, _)| pattern.captures_root(*index));
        let (kinds, fields) = if outer.is_empty() { (inner, Vec::new()) } else { (outer, inner) };
        Self { upward: pattern.setting("upward").is_some(), pattern, kinds, fields }
    }

    /// The kinds and fields that it can give.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.kinds.iter().chain(&self.fields).map(|(_, name)| *name)
    }

    pub fn apply(&self, tree: &mut Tree) {
        let mut candidates = self.pattern.candidates(tree);
        if self.upward {
            candidates.reverse();
        }
        for root in candidates {
            for found in self.pattern.matches_at(tree, root) {
                for &(capture, kind) in &self.kinds {
                    found.nodes(capture).for_each(|id| tree.add_kind(id, kind));
                }
                for &(capture, field) in &self.fields {
                    found.nodes(capture).for_each(|id| tree.add_field(root, field, id));
                }
            }
        }
    }
}
