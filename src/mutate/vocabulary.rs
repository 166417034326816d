//! The names that one grammar gives its nodes and fields.

use std::collections::HashMap;
use std::iter::successors;

use serde::Deserialize;

use super::name::Name;
use crate::language::{Language, Reshaping};

pub struct Vocabulary {
    /// For each of the grammar's kind ids: its name, then those of its supertypes.
    pub kinds: Vec<Vec<Name>>,
    /// The kind ids that answer to a name.
    pub ids: HashMap<Name, Vec<u16>>,
    /// By the grammar's field id, which counts from 1.
    pub fields: Vec<Name>,
    /// By kind id.
    pub placements: Vec<Placement>,
}

/// How a node of the grammar enters the tree, by the `[tree]` table of `language.toml`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    Usual,
    Flat,
    /// Inside an added node of this kind.
    Wrapped(u16),
}

/// An entry of `node-types.json`.
#[derive(Deserialize)]
struct NodeType {
    #[serde(rename = "type")]
    name: String,
    named: bool,
    #[serde(default)]
    subtypes: Vec<NodeType>,
}

impl Vocabulary {
    pub fn of(language: &Language) -> Self {
        let grammar = language.grammar();
        let types: Vec<NodeType> =
            serde_json::from_str(language.node_types()).expect("a grammar's node types are JSON");
        let mut supertypes: HashMap<Name, Vec<Name>> = HashMap::new();
        for supertype in &types {
            for subtype in supertype.subtypes.iter().filter(|subtype| subtype.named) {
                supertypes.entry(Name::of(&subtype.name)).or_default().push(Name::of(&supertype.name));
            }
        }
        let above = |names: &Vec<Name>| {
            let above: Vec<Name> =
                names.iter().filter_map(|name| supertypes.get(name)).flatten().copied().collect();
            (!above.is_empty()).then_some(above)
        };

        let mut vocabulary =
            Self { kinds: Vec::new(), ids: HashMap::new(), fields: Vec::new(), placements: Vec::new() };
        for id in (0..=u16::MAX).take(grammar.node_kind_count()) {
            let text = grammar.node_kind_for_id(id).unwrap_or_default();
            let own = if grammar.node_kind_is_named(id) { Name::of(text) } else { Name::token(text) };
            let names: Vec<Name> = successors(Some(vec![own]), above).flatten().collect();
            for name in &names {
                vocabulary.ids.entry(*name).or_default().push(id);
            }
            vocabulary.kinds.push(names);
            let Reshaping { flat, wrapped } = language.reshaping();
            let is_in = |kinds: &[String]| kinds.iter().any(|kind| kind == text);
            vocabulary.placements.push(match wrapped.iter().find(|(_, kinds)| is_in(kinds)) {
                Some((wrapper, _)) => Placement::Wrapped(grammar.id_for_node_kind(wrapper, true)),
                None if is_in(flat) => Placement::Flat,
                None => Placement::Usual,
            });
        }
        let fields = (0..=u16::MAX).take(grammar.field_count() + 1);
        vocabulary.fields =
            fields.map(|id| Name::of(grammar.field_name_for_id(id).unwrap_or_default())).collect();
        vocabulary
    }
}
