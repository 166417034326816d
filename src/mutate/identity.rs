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
    /// How many mutants so far had the same description.
    seen: HashMap<Hash, u32>,
    /// By innermost scope.
    places: HashMap<Option<Id>, Place>,
}

struct Place {
    name: Option<Arc<str>>,
    /// Of the file's name and the scopes' signatures, which tell overloads apart.
    hash: Hash,
}

impl Identities {
    /// The edit's id, and the name of its function. Edits must come in order of position.
    pub fn next(&mut self, tree: &Tree, edit: &Edit) -> (String, Option<Arc<str>>) {
        let innermost = scopes(tree, edit.node).next();
        let place = self.places.entry(innermost).or_insert_with(|| Place::of(tree, innermost));
        let change = hash([&tree.file.text[edit.span.clone()], &edit.text]);
        let mut hasher = Hasher::new();
        hasher.update(place.hash.as_bytes()).update(change.as_bytes());

        let earlier = self.seen.entry(hasher.finalize()).or_default();
        *earlier += 1;
        (hasher.update(&earlier.to_le_bytes()).finalize().to_hex()[..LENGTH].to_owned(), place.name.clone())
    }
}

impl Place {
    fn of(tree: &Tree, innermost: Option<Id>) -> Self {
        let mut scopes: Vec<Id> = innermost.into_iter().flat_map(|id| scopes(tree, id)).collect();
        scopes.reverse();
        let texts =
            |field| scopes.iter().filter_map(move |&scope| tree.field(scope, field)).map(|id| tree.text(id));
        let name = texts(NAME).collect::<Vec<_>>().join(".");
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
