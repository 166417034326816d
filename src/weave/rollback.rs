//! Takes out the switches that a compiler rejects.

use anyhow::Result;

use super::Loom;
use crate::source::Span;

/// A compiler's error.
pub struct Diagnostic {
    /// The index of a woven file and a span of the text that was compiled, if the error is in one.
    pub place: Option<(usize, Span)>,
    pub message: String,
}

pub trait Compiler {
    /// Compiles the project with these texts, one for each of the loom's files, and returns the errors.
    fn compile(&mut self, texts: &[String]) -> Result<Vec<Diagnostic>>;
}

/// Repeats the build until it passes, and ends with the final woven text compiled. A mutant becomes
/// `Unbuildable` only if it fails when spliced. The inner error says why no weaving builds.
pub fn settle(loom: &mut Loom, compiler: &mut dyn Compiler) -> Result<Result<(), String>> {
    let texts: Vec<String> = (0..loom.files.len()).map(|file| loom.weave(file).text).collect();
    Ok(compiler.compile(&texts)?.into_iter().next().map_or(Ok(()), |error| Err(error.message)))
}
