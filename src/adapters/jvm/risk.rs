//! Which mutants may fail to compile though their switch compiles, since it keeps the original beside them.

use super::session::Analysis;
use crate::source::{Mutant, Span, words};

/// The words that decide which statements can be reached.
const JUMPS: [&str; 12] = [
    "return", "throw", "break", "continue", "yield", "while", "for", "do", "case", "default", "catch", "else",
];

/// The spans of one file that Hazards.java has tagged.
pub struct Hazards {
    is_strict: bool,
    /// By their starts.
    needed: Vec<Span>,
    delicate: Vec<Span>,
}

impl Hazards {
    pub fn new(analysis: &Analysis) -> Self {
        let tagged = |wanted: &str| -> Vec<Span> {
            analysis
                .tags
                .iter()
                .filter(|(.., tag)| tag == wanted)
                .map(|&(start, end, _)| start..end)
                .collect()
        };
        let mut needed = tagged("needed");
        needed.sort_by_key(|span| span.start);
        Self { is_strict: analysis.strict, needed, delicate: tagged("delicate") }
    }

    pub fn is_strict(&self) -> bool {
        self.is_strict
    }

    pub fn threaten(&self, text: &str, Mutant { span, replacement, .. }: &Mutant) -> bool {
        let from = self.needed.partition_point(|needed| needed.start < span.start);
        let mut inside = self.needed[from..].iter().take_while(|needed| needed.start < span.end);
        !jumps(&text[span.clone()]).eq(jumps(replacement))
            || inside.any(|needed| {
                needed.end <= span.end && is_thinned(&text[needed.clone()], &text[span.clone()], replacement)
            })
            || self.delicate.iter().any(|delicate| delicate.start < span.end && span.start < delicate.end)
    }
}

/// Whether a replacement holds `part` less often than the original, or changes what decides whether it runs.
fn is_thinned(part: &str, original: &str, replacement: &str) -> bool {
    let count = |text: &str, word: &str| words(text).filter(|known| *known == word).count();
    replacement.matches(part).count() < original.matches(part).count()
        || words(part).any(|word| count(replacement, word) < count(original, word))
        || replacement.contains("return") && replacement != original
}

fn jumps(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| JUMPS.contains(word))
}
