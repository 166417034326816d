//! `mutations.xml`, as PIT writes it.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use quick_xml::escape::escape;

use super::Report;
use super::change::Change;
use super::output::Sink;
use crate::language::Language;
use crate::lines::Lines;
use crate::peers::pit::PEER;
use crate::peers::pit::names::{Source, mutator_class};
use crate::verdict::Status;
use crate::words::printable;

pub fn write(Report { model, .. }: &Report, out: &mut Sink) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<mutations partial="true">"#)?;
    let tests = model.test_names();
    for (name, file) in &model.files {
        let (path, lines) = (Path::new(name), Lines::new(&file.source));
        let tree = Language::of(path)
            .filter(|language| language.is(PEER.language))
            .map(|java| java.parse(&file.source));
        let java = tree.as_ref().map(|tree| Source { text: &file.source, tree });
        // In the place of an instruction's index, which tells the mutants of one method apart.
        let mut indexes = HashMap::<_, usize>::new();
        for mutant in &file.mutants {
            let Some((detected, status)) = status(mutant.status) else { continue };
            let (class, method, descriptor) = match &java {
                Some(java) => {
                    let place = java.place(&lines.span(mutant.location));
                    (place.class.clone(), place.method, java.descriptor(&place))
                }
                None => {
                    let module = path.with_extension("").to_string_lossy().replace('/', ".");
                    (module, mutant.function.as_deref().unwrap_or("<clinit>"), "()V".into())
                }
            };
            let index = indexes.entry((class.clone(), method, descriptor.clone())).or_default();
            *index += 1;
            let tried = mutant.covered_by.len();
            write!(out, "<mutation detected='{detected}' status='{status}' numberOfTestsRun='{tried}'>")?;
            element(out, "sourceFile", &path.file_name().unwrap_or_default().to_string_lossy())?;
            element(out, "mutatedClass", &class)?;
            element(out, "mutatedMethod", method)?;
            element(out, "methodDescription", &descriptor)?;
            element(out, "lineNumber", &mutant.location.start.line.to_string())?;
            element(out, "mutator", &mutator_class(&mutant.mutator_name))?;
            write!(out, "<indexes><index>{index}</index></indexes><blocks><block>0</block></blocks>")?;
            element(out, "killingTest", tests.of(&mutant.killed_by).next().unwrap_or_default())?;
            element(out, "description", &Change::new(&lines, mutant).sentence())?;
            writeln!(out, "</mutation>")?;
        }
    }
    writeln!(out, "</mutations>")
}

/// Readers of this file count every mutant in it, so those that our score leaves out are not written.
fn status(status: Status) -> Option<(bool, &'static str)> {
    match status {
        Status::Killed => Some((true, "KILLED")),
        Status::Timeout => Some((true, "TIMED_OUT")),
        Status::Survived => Some((false, "SURVIVED")),
        Status::NoCoverage => Some((false, "NO_COVERAGE")),
        Status::Pending => Some((false, "NOT_STARTED")),
        Status::CompileError | Status::RuntimeError | Status::Ignored => None,
    }
}

fn element(out: &mut Sink, name: &str, text: &str) -> io::Result<()> {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    if text.is_empty() { write!(out, "<{name}/>") } else { write!(out, "<{name}>{}</{name}>", escape(&text)) }
}
