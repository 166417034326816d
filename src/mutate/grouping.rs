//! How tightly things bind in one language, from its `grouping.toml`, and so where parentheses are needed.

use std::collections::HashMap;
use std::iter::successors;

use serde::{Deserialize, Deserializer};

use super::name::{BINARY, MISPARSED, Name, OPERATOR};
use super::query::LazyRegex;
use super::tree::{Id, Tree};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Grouping {
    /// Written as rows of operators and kinds of node, the loosest first.
    #[serde(deserialize_with = "levels")]
    precedence: HashMap<Name, Level>,
    /// An operand and an operator that cannot meet without parentheses, whatever their levels.
    #[serde(default)]
    apart: Vec<(Name, Name)>,
    /// Text that a `bare_start` node cannot start with.
    pub misread_at_start: Option<LazyRegex>,
    /// Text that would continue a statement with no semicolon on the line before.
    pub continues_statement: Option<LazyRegex>,
}

pub type Level = usize;
pub const LOOSEST: Level = 0;
pub const TIGHTEST: Level = Level::MAX;

/// The outermost operator of an expression, or the kind of its node.
#[derive(Clone, Copy)]
pub struct Binding {
    pub name: Name,
    pub level: Level,
}

fn levels<'de, D: Deserializer<'de>>(from: D) -> Result<HashMap<Name, Level>, D::Error> {
    let rows = Vec::<Vec<Name>>::deserialize(from)?.into_iter().zip(LOOSEST + 1..);
    Ok(rows.flat_map(|(row, level)| row.into_iter().map(move |name| (name, level))).collect())
}

impl Grouping {
    pub fn named(&self, name: Name) -> Binding {
        Binding { name, level: self.precedence.get(&name).copied().unwrap_or(TIGHTEST) }
    }

    pub fn of(&self, tree: &Tree, id: Id) -> Binding {
        let operator = tree.is(id, BINARY).then(|| tree.field(id, OPERATOR)).flatten();
        let by_operator = operator.map(|operator| self.named(Name::of(tree.text(operator))));
        let binding =
            by_operator.filter(|own| own.level != TIGHTEST).unwrap_or_else(|| self.named(tree.kind(id)));
        if tree.is(id, MISPARSED) { Binding { level: LOOSEST, ..binding } } else { binding }
    }

    /// Whether text that binds as `new` can stand in the node's place with no parentheses.
    pub fn fits_at(&self, tree: &Tree, id: Id, new: Binding) -> bool {
        let Some(parent) = tree.parent(id).filter(|_| new.level != TIGHTEST) else { return true };
        let (outer, own, around) = (self.of(tree, parent), tree.span(id), tree.span(parent));
        let needed = match (own.start == around.start, own.end == around.end) {
            _ if outer.level == TIGHTEST => LOOSEST,
            (false, true) if tree.is(parent, BINARY) => outer.level + 1,
            (false, false) => LOOSEST,
            _ => outer.level,
        };
        new.level >= needed.min(self.of(tree, id).level) && !self.apart.contains(&(new.name, outer.name))
    }

    /// Whether a node ends in something that the operator `new` cannot follow.
    pub fn clashes(&self, tree: &Tree, id: Id, new: Binding) -> bool {
        let mut trailing = successors(Some(id), |&outer| tree.children(outer).last());
        trailing.any(|inner| self.apart.contains(&(self.of(tree, inner).name, new.name)))
    }
}
