//! What the compiler says, cut down to what rollback needs.

use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use serde::{Deserialize, Serialize};

use super::invocation::tidied;
use crate::source::Span;

/// Lints that are errors unless a project allows them, and that a mutant can set off.
const DENIED_BY_DEFAULT: [&str; 3] = ["unconditional_panic", "arithmetic_overflow", "overflowing_literals"];

pub type Location = (PathBuf, Span);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Message {
    pub is_error: bool,
    pub code: String,
    pub text: String,
    pub place: Option<Location>,
    pub related: Vec<Location>,
}

impl Message {
    /// Our own code for a function that holds a switch and that the compiler has to evaluate.
    pub const EVALUATED: &str = "evaluated";

    pub fn evaluated(place: Location) -> Self {
        let text = "a switch is reached while compiling".into();
        Self { is_error: true, code: Self::EVALUATED.into(), text, place: Some(place), related: Vec::new() }
    }

    pub fn error(text: String) -> Self {
        Self { is_error: true, text, ..Self::default() }
    }

    /// From one line of the compiler's JSON output.
    pub fn read(line: &str, dir: &Path) -> Vec<Self> {
        let Ok(Diagnostic { message, code, level, spans, children, .. }) = serde_json::from_str(line) else {
            return Vec::new();
        };
        let code = code.map(|code| code.code).unwrap_or_default();
        let locate = |span: &DiagnosticSpan| {
            let outermost =
                std::iter::successors(Some(span), |span| span.expansion.as_ref().map(|from| &from.span));
            let span = outermost.last().unwrap_or(span);
            (tidied(&dir.join(&span.file_name)), span.byte_start as usize..span.byte_end as usize)
        };
        let notes = || children.iter().filter(|child| child.level == DiagnosticLevel::Note);
        if code == "E0080" && notes().any(|note| is_runtime_frame(&note.message)) {
            let frames = notes().filter(|note| note.message.starts_with("inside"));
            return frames.flat_map(|frame| &frame.spans).map(locate).map(Self::evaluated).collect();
        }
        let is_error = matches!(level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
            || DENIED_BY_DEFAULT.contains(&code.as_str());
        if spans.is_empty() && (!is_error || message.starts_with("aborting due to")) {
            return Vec::new();
        }
        let place = spans.iter().find(|span| span.is_primary).map(locate);
        let related = spans.iter().chain(notes().flat_map(|note| &note.spans)).map(locate);
        let related = related.filter(|other| Some(other) != place.as_ref()).collect();
        vec![Self { is_error, code, text: message, place, related }]
    }
}

pub fn is_runtime_frame(note: &str) -> bool {
    note.contains("inside `at`") || note.contains("inside `polymut_rt::at`")
}
