//! The predicates of a pattern. Each also has a `not-` form.

use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;

use super::{Argument, Call, Fault, Match, Mention};
use crate::mutate::name::Name;
use crate::mutate::tree::{Id, Tree};

pub struct Condition {
    capture: usize,
    wanted: bool,
    check: Check,
}

enum Check {
    OneOf(Vec<String>),
    SameText(usize),
    Matches(LazyRegex),
    Commented(LazyRegex),
    Fact(Vec<String>),
    Related(Relation, Vec<Name>),
}

/// Whether a node has some relative of one of these kinds.
type Relation = fn(&Tree, Id, &[Name]) -> bool;

/// Compiled on first use, since most never meet a node in a small job.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct LazyRegex {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl LazyRegex {
    pub fn is_match(&self, text: &str) -> bool {
        let compile = || Regex::new(&self.source).unwrap_or_else(|error| panic!("{error}"));
        self.compiled.get_or_init(compile).is_match(text)
    }
}

impl Condition {
    pub fn new(call: &Call, mentions: &mut Vec<Mention>) -> Result<Self, Fault> {
        let fault = |message: &str| Fault::new(call.at, format!("#{} {message}", call.name));
        let (wanted, name) = call.name.strip_prefix("not-").map_or((true, &*call.name), |name| (false, name));
        let [Argument::Capture(capture), second, ..] = &call.arguments[..] else {
            return Err(fault("takes a capture and at least one more argument"));
        };
        let words: Vec<String> = call.texts().into_iter().map(str::to_owned).collect();
        let check = match (name, second) {
            ("eq?", Argument::Capture(other)) => Check::SameText(*other),
            ("eq?" | "any-of?", _) => Check::OneOf(words),
            ("fact?", _) => Check::Fact(words),
            ("match?" | "comment?", Argument::Text(source)) => {
                regex_syntax::parse(source).map_err(|error| fault(&format!("has a {error}")))?;
                let regex = LazyRegex { source: source.clone(), compiled: OnceLock::new() };
                if name == "match?" { Check::Matches(regex) } else { Check::Commented(regex) }
            }
            (_, Argument::Capture(_)) => return Err(fault("takes a capture and then text")),
            _ => {
                let relation = relation(name).ok_or_else(|| fault("is not a known predicate"))?;
                let kinds = words.iter().map(|word| Name::of(word)).collect();
                mentions.extend(words.into_iter().map(|text| Mention {
                    at: call.at,
                    name: Name::of(&text),
                    text,
                }));
                Check::Related(relation, kinds)
            }
        };
        Ok(Self { capture: *capture, wanted, check })
    }

    pub fn tests_facts(&self) -> bool {
        matches!(self.check, Check::Fact(_))
    }

    pub fn holds(&self, tree: &Tree, found: &Match) -> bool {
        let passes = |id| match &self.check {
            Check::OneOf(texts) => texts.iter().any(|text| text == tree.text(id)),
            Check::SameText(other) => found.nodes(*other).all(|other| tree.text(other) == tree.text(id)),
            Check::Matches(regex) => regex.is_match(tree.text(id)),
            Check::Commented(regex) => tree.comments_on(id).any(|comment| regex.is_match(comment)),
            Check::Fact(tags) => tags.iter().any(|tag| tree.file.facts.holds(&tree.span(id), tag)),
            Check::Related(relation, kinds) => relation(tree, id, kinds),
        };
        found.nodes(self.capture).all(|id| passes(id) == self.wanted)
    }
}

fn relation(name: &str) -> Option<Relation> {
    Some(match name {
        "kind?" => |tree, id, kinds| tree.is_any(id, kinds),
        "parent?" => |tree, id, kinds| tree.parent(id).is_some_and(|parent| tree.is_any(parent, kinds)),
        "inside?" => |tree, id, kinds| tree.parent(id).is_some_and(|parent| tree.is_within(parent, kinds)),
        "nearest?" => |tree, id, kinds| {
            let nearest = tree.upwards(id).skip(1).find(|&outer| tree.is_any(outer, kinds));
            nearest.is_some_and(|nearest| tree.is(nearest, kinds[0]))
        },
        "child?" => |tree, id, kinds| tree.children(id).any(|child| tree.is_any(child, kinds)),
        "contains?" => |tree, id, kinds| tree.descendants(id).any(|inner| tree.is_any(inner, kinds)),
        "declared?" => |tree, id, kinds| {
            let declarations = tree.declarations(id);
            !declarations.is_empty() && declarations.iter().all(|&name| tree.is_any(name, kinds))
        },
        _ => return None,
    })
}
