//! Splits source into pieces to colour, by the grammars' own highlight queries.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use tree_sitter_highlight::{HighlightConfiguration, HighlightEvent, Highlighter};

use crate::language::Language;
use crate::report::model::{File, Model};
use crate::source::Span;

/// The captures that the style sheet has a class for.
const CLASSES: [&str; 8] = ["comment", "constant", "function", "keyword", "number", "string", "tag", "type"];
/// A larger file is not worth the wait, and is shown plain.
const MOST_BYTES: usize = 1 << 20;

pub struct Palette<'a>(HashMap<&'a str, HighlightConfiguration>);

pub struct Piece {
    pub span: Span,
    pub class: Option<&'static str>,
}

impl<'a> Palette<'a> {
    /// Compiles the queries of the report's languages, and no other: each takes tens of milliseconds.
    pub fn new(model: &'a Model) -> Self {
        let names: HashSet<&str> = model.files.values().map(|file| file.language.as_str()).collect();
        Self(names.into_par_iter().filter_map(|name| Some((name, configuration(name)?))).collect())
    }

    /// Covers the whole source, in order.
    pub fn pieces(&self, file: &File) -> Vec<Piece> {
        let configuration = self.0.get(file.language.as_str()).filter(|_| file.source.len() <= MOST_BYTES);
        (configuration.zip(Language::named(&file.language)))
            .and_then(|(configuration, language)| {
                highlighted(configuration, &language.code(&file.source)).ok()
            })
            .unwrap_or_else(|| vec![Piece { span: 0..file.source.len(), class: None }])
    }
}

fn configuration(name: &str) -> Option<HighlightConfiguration> {
    let language = Language::named(name)?;
    let mut configuration =
        HighlightConfiguration::new(language.grammar(), name, &language.highlights(), "", "").ok()?;
    configuration.configure(&CLASSES);
    Some(configuration)
}

fn highlighted(
    configuration: &HighlightConfiguration,
    source: &str,
) -> Result<Vec<Piece>, tree_sitter_highlight::Error> {
    let (mut pieces, mut open) = (Vec::new(), Vec::new());
    for event in Highlighter::new().highlight(configuration, source.as_bytes(), None, None, |_| None)? {
        match event? {
            HighlightEvent::HighlightStart(highlight) => open.push(CLASSES[highlight.0]),
            HighlightEvent::HighlightEnd => drop(open.pop()),
            HighlightEvent::Source { start, end } => {
                pieces.push(Piece { span: start..end, class: open.last().copied() })
            }
        }
    }
    Ok(pieces)
}
