//! A source file as text, with what a compiler knows of it and its mutants.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::Encoding;

use crate::language::Language;

/// Byte offsets into a file's text.
pub type Span = Range<usize>;

pub struct SourceFile {
    /// As reports show it: relative to the folder that polymut runs in, with forward slashes.
    pub name: String,
    /// The user's own file, absolute.
    pub path: PathBuf,
    pub language: &'static Language,
    /// Decoded, with no byte order mark.
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_bom: bool,
    pub facts: Facts,
    /// In order of position.
    pub mutants: Vec<Mutant>,
}

#[derive(Clone, Debug)]
pub struct Mutant {
    pub id: String,
    /// The name that reports show.
    pub operator: Arc<str>,
    pub span: Span,
    pub replacement: String,
    /// The named classes and functions around it, such as `Cart.total`.
    pub function: Option<Arc<str>>,
    /// Why it is not judged.
    pub ignored: Option<String>,
    /// Its function writes a module-level or static variable, so tests that reach it can affect each other.
    pub stateful: bool,
}

/// What a compiler says of spans, as tags that queries test with `#fact?` and `#not-fact?`.
#[derive(Clone, Debug, Default)]
pub struct Facts(HashMap<Span, Vec<String>>);

/// What lies between the letters that no name can hold. Some are empty.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '$')
}

impl Mutant {
    /// Its span, widened so that splices which touch, and could read as one word, overlap.
    pub fn with_next_byte(&self) -> Span {
        self.span.start..self.span.end + 1
    }
}

impl Facts {
    pub fn add(&mut self, span: Span, tag: String) {
        self.0.entry(span).or_default().push(tag);
    }

    /// The names and values of a span's tags that read `NAME=VALUE`.
    pub fn values(&self, span: &Span) -> Vec<(String, String)> {
        let pairs = self.0.get(span).into_iter().flatten().filter_map(|tag| tag.split_once('='));
        pairs.map(|(name, value)| (name.into(), value.into())).collect()
    }

    /// A `tag` that ends in `*` stands for any with that start.
    pub fn holds(&self, span: &Span, tag: &str) -> bool {
        let fits =
            |known: &String| tag.strip_suffix('*').map_or(known == tag, |start| known.starts_with(start));
        self.0.get(span).is_some_and(|tags| tags.iter().any(fits))
    }
}

impl SourceFile {
    /// A UTF-8 file that is already in memory.
    pub fn from_text(name: &str, language: &'static Language, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            path: name.into(),
            language,
            text: text.to_owned(),
            encoding: encoding_rs::UTF_8,
            has_bom: false,
            facts: Facts::default(),
            mutants: Vec::new(),
        }
    }

    /// The whole text with one mutant in place.
    pub fn spliced(&self, mutant: &Mutant) -> String {
        [&self.text[..mutant.span.start], &mutant.replacement, &self.text[mutant.span.end..]].concat()
    }

    /// The whole text with these of its mutants in place. None overlaps another.
    pub fn spliced_all(&self, indices: impl Iterator<Item = usize>) -> String {
        let (mut text, mut mutants) =
            (self.text.clone(), Vec::from_iter(indices.map(|index| &self.mutants[index])));
        mutants.sort_by_key(|mutant| Reverse(mutant.span.start));
        mutants.into_iter().for_each(|mutant| text.replace_range(mutant.span.clone(), &mutant.replacement));
        text
    }

    /// `text` as this file is saved.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let bom = if self.has_bom { "\u{feff}" } else { "" };
        [bom.as_bytes(), &self.encoding.encode(text).0].concat()
    }
}
