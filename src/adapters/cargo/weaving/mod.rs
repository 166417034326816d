//! Builds the woven project, and tells the mutants that do not compile from the switches that do not.

mod doubts;
mod lints;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use super::build::{Location, Message, Mode, Plan};
use crate::scratch::Sandbox;
use crate::source::{SourceFile, Span};
use crate::verdict::MutantRef;
use crate::weave::rollback::{self, Compiler, Diagnostic, Fault, Suspect};
use crate::weave::{Loom, Place};
pub use lints::{Linted, denied_lints};

/// Errors that no switch can cause: they are about the mutant's own operator, names, patterns or constants.
const OWN_ERRORS: [&str; 19] = [
    "E0004",
    "E0015",
    "E0061",
    "E0063",
    "E0267",
    "E0268",
    "E0368",
    "E0369",
    "E0423",
    "E0425",
    "E0433",
    "E0599",
    "E0600",
    "E0608",
    "E0614",
    "E0615",
    "unconditional_panic",
    "arithmetic_overflow",
    "overflowing_literals",
];

struct Rustc<'a> {
    sandbox: &'a Sandbox,
    files: &'a [SourceFile],
    indices: HashMap<PathBuf, usize>,
    /// By file.
    denied: &'a [&'a [String]],
    /// The first mutant to give each value to a constant.
    values: HashMap<(usize, Span, String), usize>,
    mode: Mode,
    /// From the last build.
    warnings: Vec<Diagnostic>,
}

/// The inner error says why no weaving builds.
pub fn build(
    sandbox: &Sandbox,
    plan: &Plan,
    loom: &mut Loom,
    linted: &mut Linted,
) -> Result<Result<(), String>> {
    let paths = loom.files.iter().map(|file| sandbox.path_of(file)).collect::<Result<Vec<_>>>()?;
    let mut denied = Vec::new();
    for (file, path) in paths.iter().enumerate() {
        let holders = plan.crates.iter().filter(|known| path.starts_with(known.rustc.package()));
        let package = holders.map(|known| known.rustc.package()).max_by_key(|dir| dir.as_os_str().len());
        let crates: Vec<_> =
            plan.crates.iter().filter(|known| Some(known.rustc.package()) == package).collect();
        denied.push(crates.first().map_or(&[][..], |known| &known.denied));
        if plan.script_sources.contains(path) {
            loom.unweave(file);
            (0..loom.files[file].mutants.len())
                .for_each(|index| loom.take_out(MutantRef { file, index }, Place::Unwanted));
        } else if crates.iter().any(|known| known.is_for_macros) {
            loom.unweave(file);
        }
    }
    doubts::place(loom);

    let indices = paths.into_iter().zip(0..).collect();
    let (files, values, warnings) = (loom.files, HashMap::new(), Vec::new());
    let mut rustc = Rustc { sandbox, files, indices, denied: &denied, values, mode: Mode::Woven, warnings };
    if denied.iter().any(|lints| !lints.is_empty()) {
        // Where some mutants are sure to be taken out, the first build would be wasted.
        if denied.iter().any(|lints| lints::watch_usage(lints)) {
            rustc.mode = Mode::Checked;
        }
        if let Err(why) = rollback::settle(loom, &mut rustc)? {
            return Ok(Err(why));
        }
        let at_risk = lints::at_risk(loom, &denied, &rustc.warnings);
        rustc.mode = Mode::Linted;
        if let Err(why) = lints::take_out_offenders(loom, at_risk, linted, &mut rustc)? {
            return Ok(Err(why));
        }
        rustc.mode = Mode::Woven;
    }
    rollback::settle(loom, &mut rustc)
}

impl Rustc<'_> {
    fn locate(&self, (path, span): &Location) -> Option<(usize, Span)> {
        let file = *self.indices.get(path)?;
        let mark = if self.files[file].has_bom { '\u{feff}'.len_utf8() } else { 0 };
        Some((file, span.start.saturating_sub(mark)..span.end.saturating_sub(mark)))
    }

    fn diagnostic(&self, message: Message) -> Diagnostic {
        let related: Vec<_> = message.related.iter().filter_map(|place| self.locate(place)).collect();
        let place = message.place.and_then(|place| self.locate(&place));
        Diagnostic { place, related, code: message.code, message: message.text }
    }
}

impl Compiler for Rustc<'_> {
    fn compile(&mut self, texts: &[String]) -> Result<Vec<Diagnostic>> {
        for (file, text) in self.files.iter().zip(texts) {
            self.sandbox.write(file, text)?;
        }
        let mut make = super::own_job(self.sandbox, "make")?;
        make.arg(serde_json::to_string(&self.mode)?);
        let (finished, json) = self.sandbox.capture(make)?;
        let messages = if finished.passed() {
            serde_json::from_str(&json)?
        } else {
            vec![Message::error(finished.output)]
        };
        let (errors, warnings): (Vec<Message>, _) =
            messages.into_iter().partition(|message| message.is_error);
        if std::env::var_os("POLYMUT_TRACE").is_some() {
            eprintln!("trace build {} us, {} errors", finished.elapsed.as_micros(), errors.len());
            for Message { code, text, place, .. } in &errors {
                eprintln!("trace   {code} {text} {place:?}");
            }
        }
        self.warnings = warnings.into_iter().map(|message| self.diagnostic(message)).collect();
        Ok(errors.into_iter().map(|message| self.diagnostic(message)).collect())
    }

    fn fault(&mut self, loom: &Loom, Suspect { mutant, error, in_arm }: Suspect) -> Result<Fault> {
        let (form, host) = loom.host(mutant).unwrap_or_default();
        let lacks_operator = error.code == "E0277"
            && ["cannot add", "cannot subtract", "cannot multiply", "cannot divide", "cannot calculate"]
                .iter()
                .any(|start| error.message.starts_with(start));
        Ok(if error.code == Message::EVALUATED {
            Fault::Region
        } else if in_arm && form == "constant" && error.code == "E0080" {
            match error.message.split_once("polymut: ") {
                Some((_, "same")) => Fault::Misplaced(Place::Inert),
                // Under denied lints, one way to write a value can fail where another does not.
                Some((_, value)) if self.denied[mutant.file].is_empty() => {
                    let first = *self.values.entry((mutant.file, host, value.into())).or_insert(mutant.index);
                    Fault::Misplaced(if first == mutant.index { Place::Spliced } else { Place::Like(first) })
                }
                None if error.message.starts_with("attempt to") => Fault::Mutant(error.message.clone()),
                _ => Fault::Unknown,
            }
        } else if in_arm && (form == "body" || lacks_operator || OWN_ERRORS.contains(&error.code.as_str())) {
            Fault::Mutant(error.message.clone())
        } else {
            Fault::Unknown
        })
    }
}

/// The names and keywords in some code, in order.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    let runs = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    runs.filter(|word| word.starts_with(|letter: char| !letter.is_numeric()))
}
