//! Finds the mutants of a text, and shows them.

use std::fs;
use std::path::{Path, PathBuf};

use polymut::language::Language;
use polymut::mutate::{Catalogue, Found};
use polymut::source::{Mutant, SourceFile};
use polymut::weave::Loom;

pub fn catalogue(operators: &str) -> Catalogue {
    let names: Vec<String> = operators.split(',').map(str::to_owned).collect();
    Catalogue::select(&names, &root()).unwrap()
}

pub fn root() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

pub fn file(name: &str, text: &str) -> SourceFile {
    SourceFile::from_text(name, Language::of(Path::new(name)).unwrap(), text)
}

/// One file for each language, which between them give every operator something to do.
pub fn samples() -> Vec<SourceFile> {
    let mut paths: Vec<_> = fs::read_dir(root().join("tests/operators/samples")).unwrap().flatten().collect();
    paths.sort_by_key(fs::DirEntry::file_name);
    let read = |entry: &fs::DirEntry| {
        file(entry.file_name().to_str().unwrap(), &fs::read_to_string(entry.path()).unwrap())
    };
    paths.iter().map(read).collect()
}

pub fn find(operators: &str, file: &SourceFile) -> Found {
    catalogue(operators).find(file)
}

/// `line: old => new`, with long spans cut short.
pub fn describe(file: &SourceFile, mutant: &Mutant) -> String {
    let short = |text: &str| {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.len() > 100 { format!("{} ...", &text[..text.floor_char_boundary(60)]) } else { text }
    };
    let line = file.text[..mutant.span.start].matches('\n').count() + 1;
    let ignored = mutant.ignored.as_ref().map(|reason| format!("  [{reason}]")).unwrap_or_default();
    let (old, new) = (short(&file.text[mutant.span.clone()]), short(&mutant.replacement));
    format!("{line}: {old}  =>  {}{ignored}", if new.is_empty() { "(nothing)" } else { &new })
}

/// Each mutant as the whole text with it in place.
pub fn mutated(operators: &str, name: &str, text: &str) -> Vec<String> {
    let file = file(name, text);
    let found = find(operators, &file);
    assert_eq!(found.skipped, [""; 0]);
    found.mutants.iter().map(|mutant| file.spliced(mutant)).collect()
}

pub fn with_mutants(operators: &str, file: SourceFile) -> SourceFile {
    SourceFile { mutants: find(operators, &file).mutants, ..file }
}

pub fn loom(files: &[SourceFile]) -> Loom<'_> {
    let mut loom = Loom::new(files, |_| true);
    loom.define("runtime", "'runtime'".into());
    loom.define("load", "load()".into());
    loom
}
