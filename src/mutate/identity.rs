//! Where a mutant is, by name, and its id: a hash of that and of what it changes, not of its position.

use std::collections::HashMap;
use std::sync::Arc;

use blake3::{Hash, Hasher};

use super::edit::Edit;
use super::name::{CLASS, FUNCTION, NAME, NAMED_VALUE, PARAMETERS};
use super::tree::{Id, Tree};

/// Hexadecimal digits: enough that a million mutants are unlikely to have two alike.
const LENGTH: usize = 12;

#[derive(Default)]
pub struct Identities {
    /// By innermost scope.
    places: HashMap<Option<Id>, Place>,
    /// For each node, how many before it in its place read the same. They count whether or not they have a
    /// mutant, so that an id does not depend on the choice of operators.
    twins: HashMap<Id, u32>,
    /// How many mutants so far had the same description: some presets keep duplicates.
    seen: HashMap<Hash, u32>,
}

#[derive(Clone)]
struct Place {
    name: Option<Arc<str>>,
    /// Of the file's name and the scopes' signatures, which tell overloads apart.
    hash: Hash,
}

impl Identities {
    /// The edit's id, and the name of its function.
    pub fn next(&mut self, tree: &Tree, edit: &Edit) -> (String, Option<Arc<str>>) {
        let place = self.place(tree, edit.node).clone();
        let change = hash([&tree.file.text[edit.span.clone()], &edit.text]);
        let mut hasher = Hasher::new();
        hasher.update(place.hash.as_bytes()).update(change.as_bytes());
        hasher.update(&self.twins_before(tree, edit.node).to_le_bytes());

        let earlier = self.seen.entry(hasher.finalize()).or_default();
        *earlier += 1;
        (hasher.update(&earlier.to_le_bytes()).finalize().to_hex()[..LENGTH].to_owned(), place.name)
    }

    fn place(&mut self, tree: &Tree, id: Id) -> &Place {
        let innermost = scopes(tree, id).next();
        self.places.entry(innermost).or_insert_with(|| Place::of(tree, innermost))
    }

    /// Counts for all nodes of the same kind at once.
    fn twins_before(&mut self, tree: &Tree, id: Id) -> u32 {
        if !self.twins.contains_key(&id) {
            let (kind, mut counts) = (tree.kind(id), HashMap::<_, u32>::new());
            for other in tree.all(&[kind]).into_iter().filter(|&other| tree.kind(other) == kind) {
                let count = counts.entry((self.place(tree, other).hash, tree.text(other))).or_default();
                self.twins.insert(other, *count);
                *count += 1;
            }
        }
        self.twins[&id]
    }
}

impl Place {
    fn of(tree: &Tree, innermost: Option<Id>) -> Self {
        let mut scopes: Vec<Id> = innermost.into_iter().flat_map(|id| scopes(tree, id)).collect();
        scopes.reverse();
        let texts =
            |field| scopes.iter().filter_map(move |&scope| tree.field(scope, field)).map(|id| tree.text(id));
        let mut names: Vec<&str> = texts(NAME).collect();
        // `a.f = function f() {}` names it twice.
        names.dedup();
        let name = names.join(".");
        let hash = hash([&*tree.file.name, &name].into_iter().chain(texts(PARAMETERS)));
        Self { name: (!name.is_empty()).then(|| name.into()), hash }
    }
}

/// The named classes and functions around a node, itself included.
pub fn name_of(tree: &Tree, id: Id) -> Option<Arc<str>> {
    Place::of(tree, Some(id)).name
}

fn scopes(tree: &Tree, id: Id) -> impl Iterator<Item = Id> {
    tree.upwards(id).filter(|&outer| tree.is_any(outer, &[FUNCTION, CLASS, NAMED_VALUE]))
}

/// White space is left out, so that neither line endings nor formatting change an id.
fn hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> Hash {
    let mut bytes = texts.into_iter().collect::<Vec<_>>().join("\0").into_bytes();
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    blake3::hash(&bytes)
}
