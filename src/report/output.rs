//! Streams a report to a file or to standard output.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IntoInnerError, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::problem::Problem;

/// A concrete type, so that each of a report's many small writes is a copy and no call.
pub type Sink<'a> = BufWriter<&'a mut dyn Write>;

const BUFFER_BYTES: usize = 1 << 16;

/// Replaces a file in one step: a reader finds the old report or the new one, whole.
pub fn to_file(path: &Path, render: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<()> {
    replace(path, render).map_err(|error| {
        let next = "choose a folder that can be written and has room, with --out";
        Problem::usage(format!("cannot write {}", path.display()), next).cause(error.to_string()).into()
    })
}

/// A reader that stops early, as `head` does, is no failure.
pub fn to_stdout(render: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<()> {
    match stream(&mut io::stdout().lock(), render) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

fn replace(path: &Path, render: impl FnOnce(&mut Sink) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Made by `File`, it has the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    stream(draft.as_file_mut(), render)?;
    draft.persist(path)?;
    Ok(())
}

fn stream(to: &mut dyn Write, render: impl FnOnce(&mut Sink) -> io::Result<()>) -> io::Result<()> {
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, to);
    render(&mut sink)?;
    sink.into_inner().map_err(IntoInnerError::into_error)?.flush()
}
