//! A woven file cut into the functions whose runs are seen, and the rest. The cache's keys are made of these.

use super::Loom;
use super::forms::Host;
use crate::protocol::Site;
use crate::source::Span;

pub struct Outline<'a> {
    pub functions: Vec<Function<'a>>,
    /// The text between them.
    pub skeleton: Vec<&'a str>,
}

pub struct Function<'a> {
    /// Visited whenever it starts to run.
    pub entry: Site,
    pub span: Span,
    /// The name and the heading of one that stands free: it has no effect on code that does not name it.
    /// Its span then holds the heading, which is otherwise part of the skeleton.
    pub free: Option<(&'a str, &'a str)>,
}

impl<'a> Loom<'a> {
    pub fn outline(&self, file: usize) -> Outline<'a> {
        let (text, marks) = (&self.files[file].text, &self.plans[file].marks);
        let mut end = 0;
        let function = |(body, entry): (&Host, usize)| {
            // A default argument can be a function, with an entry of its own.
            let free = marks.free.get(&body.span).filter(|(whole, _)| whole.start >= end);
            end = free.map_or(body.span.end, |(whole, _)| whole.end);
            Function {
                entry: entry as Site,
                span: free.map_or(body.span.clone(), |(whole, _)| whole.clone()),
                free: free.map(|(whole, name)| (&text[name.clone()], &text[whole.start..body.span.start])),
            }
        };
        let functions: Vec<Function> =
            marks.entries.iter().zip(self.first_entries[file]..).map(function).collect();
        let starts = [0].into_iter().chain(functions.iter().map(|function| function.span.end));
        let ends = functions.iter().map(|function| function.span.start).chain([text.len()]);
        let skeleton = starts.zip(ends).map(|(start, end)| &text[start..end]).collect();
        Outline { functions, skeleton }
    }
}
