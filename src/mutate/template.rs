//! The text of a `#replace!`, with `{capture}`, `{capture|filter}` and `{word}` in it.

use std::collections::HashMap;

use super::filters::Filter;
use super::grouping::{Binding, Grouping, LOOSEST, Level, TIGHTEST};
use super::name::Name;
use super::query::Pattern;

/// How a language spells the shared words. `false` says that it has no such thing.
pub type Words = HashMap<String, Spelling>;

#[derive(Clone, serde::Deserialize)]
#[serde(untagged)]
pub enum Spelling {
    Text(String),
    Absent(serde::de::IgnoredAny),
}

const PREFIX: Name = Name::of("prefix");
const PREFIXES: [char; 4] = ['!', '-', '+', '~'];

pub struct Template {
    pub pieces: Vec<Piece>,
    pub binding: Binding,
}

pub enum Piece {
    Text(String),
    /// A node that binds more loosely than `needs` gets parentheses.
    Hole {
        capture: usize,
        filter: Option<Filter>,
        needs: Level,
    },
}

/// A shared word as the language spells it, if it can, and any other text as it is.
pub fn spell<'a>(text: &'a str, words: &'a Words) -> Option<&'a str> {
    match words.get(text) {
        Some(Spelling::Text(spelled)) => Some(spelled),
        Some(Spelling::Absent(_)) => None,
        None => Some(text),
    }
}

impl Template {
    /// `None` if it uses a word that the language does not have.
    pub fn new(
        text: &str,
        pattern: &Pattern,
        words: &Words,
        grouping: &Grouping,
    ) -> Result<Option<Self>, String> {
        let Some(text) = spell(text, words).and_then(|text| with_words(text, pattern, words)) else {
            return Ok(None);
        };
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (start, inside) in placeholders(&text) {
            let (name, filter) =
                inside.split_once('|').map_or((inside, None), |(name, filter)| (name, Some(filter)));
            let Some(capture) = pattern.capture(name) else { continue };
            let filter = filter.map(Filter::named).transpose()?;
            let (before, end) = (&text[done..start], start + inside.len() + 2);
            pieces.extend((!before.is_empty()).then(|| Piece::Text(before.to_owned())));
            pieces.push(Piece::Hole { capture, filter, needs: needs(before, &text[end..], grouping) });
            done = end;
        }
        pieces.extend((done < text.len()).then(|| Piece::Text(text[done..].to_owned())));
        Ok(Some(Self { pieces, binding: loosest(&text, grouping) }))
    }
}

/// Each `{...}` with no brace in it: where it starts, and what it holds.
fn placeholders(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let inside = |(start, _)| Some((start, text[start + 1..].split_once('}')?.0));
    text.match_indices('{').filter_map(inside).filter(|(_, inside)| !inside.contains('{'))
}

fn with_words(text: &str, pattern: &Pattern, words: &Words) -> Option<String> {
    let mut used =
        placeholders(text).filter(|(_, name)| words.contains_key(*name) && pattern.capture(name).is_none());
    used.try_fold(text.to_owned(), |text, (_, word)| {
        Some(text.replace(&format!("{{{word}}}"), spell(word, words)?))
    })
}

/// How tightly a node must bind to stand between these two texts.
fn needs(before: &str, after: &str, grouping: &Grouping) -> Level {
    let level = |word: Option<&str>| {
        word.map(|word| grouping.named(Name::of(word)).level).filter(|&own| own != TIGHTEST)
    };
    let from_left = if before.ends_with(PREFIXES) {
        grouping.named(PREFIX).level
    } else {
        level(before.split_whitespace().next_back()).map_or(LOOSEST, |level| level + 1)
    };
    let from_right = if after.starts_with(['.', '(', '[']) {
        grouping.named(PREFIX).level + 1
    } else {
        level(after.split_whitespace().next()).unwrap_or(LOOSEST)
    };
    from_left.max(from_right)
}

/// The loosest operator that stands outside all brackets and quotes.
fn loosest(text: &str, grouping: &Grouping) -> Binding {
    let (mut depth, mut quoted) = (0, false);
    let mut outside = text.to_owned();
    outside.retain(|next| {
        quoted ^= next == '"';
        depth += i32::from(!quoted && "([{".contains(next)) - i32::from(!quoted && ")]}".contains(next));
        depth == 0 && !quoted
    });
    let names = outside.split_whitespace().map(Name::of).chain(text.starts_with(PREFIXES).then_some(PREFIX));
    let bindings = names.map(|name| grouping.named(name));
    bindings.min_by_key(|binding| binding.level).unwrap_or_else(|| grouping.named(Name::of("")))
}
