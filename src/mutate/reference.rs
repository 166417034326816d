//! The list of operators and presets, from their own files: as text for the terminal, and as the page in `docs/`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use super::operator::Operator;
use super::preset::Preset;
use super::selection::expand;
use crate::language::Language;

const PAGE_OPENING: &str = "# Operators

This page is made from the headers of the files in `operators/`, as is the output of `polymut operators`.
[presets.md](presets.md) says what each preset leaves out, and [writing-operators.md](writing-operators.md) how to add an operator.
";

/// One operator as its header describes it.
pub struct Entry {
    pub name: String,
    /// With none, it applies to all. A language has what its parent has.
    pub languages: Vec<String>,
    family: String,
    about: String,
    example: String,
    /// Those that take some of its mutants.
    presets: Vec<String>,
}

pub fn entries() -> Vec<Entry> {
    let operators: Vec<Arc<Operator>> = Operator::built_in().into_iter().map(Arc::new).collect();
    let mut takers = BTreeMap::<String, Vec<String>>::new();
    for (name, preset) in presets().filter(|(name, _)| name != "all") {
        for choice in expand(preset, &operators) {
            takers.entry(choice.operator.name.clone()).or_default().push(name.clone());
        }
    }
    let entry = |operator: &Arc<Operator>| {
        let about: Vec<&str> = operator.header().take_while(|line| !line.starts_with("Example: ")).collect();
        let mut presets = takers.remove(&operator.name).unwrap_or_default();
        presets.dedup();
        Entry {
            name: operator.name.clone(),
            languages: languages(operator),
            family: operator.family.clone(),
            about: about.join(" "),
            example: operator.labelled("Example: ").to_owned(),
            presets,
        }
    };
    operators.iter().map(entry).collect()
}

/// Those that it is limited to, without the ones that only inherit from them.
fn languages(operator: &Operator) -> Vec<String> {
    let named = operator.languages();
    let is_in =
        |name: &&str| !named.is_empty() && Language::named(name).is_some_and(|it| it.is_among(&named));
    let first_in = Language::all()
        .iter()
        .filter(|language| language.lineage().into_iter().find(is_in) == Some(language.name));
    first_in.map(|language| language.name.to_owned()).collect()
}

pub fn text() -> String {
    let mut out = String::from("presets\n");
    for (name, preset) in presets() {
        _ = writeln!(out, "  {name:18}{}", preset.about);
    }
    for family in entries().chunk_by(|one, other| one.family == other.family) {
        _ = writeln!(out, "\n{}", family[0].family);
        for entry @ Entry { name, about, example, .. } in family {
            let presets: String = entry.presets.iter().flat_map(|preset| [", ", preset]).collect();
            _ = writeln!(
                out,
                "  {name} (for {}; in all{presets})\n    {about}\n    {example}",
                entry.scope()
            );
        }
    }
    out
}

pub fn page() -> String {
    let mut out = format!("{PAGE_OPENING}\n## Presets\n\n| preset | takes |\n| --- | --- |\n");
    for (name, preset) in presets() {
        _ = writeln!(out, "| `{name}` | {} |", preset.about);
    }
    for family in entries().chunk_by(|one, other| one.family == other.family) {
        _ = writeln!(out, "\n## The `{}` family\n", family[0].family);
        out.push_str("| operator | what it does | example | languages | presets besides `all` |\n");
        out.push_str("| --- | --- | --- | --- | --- |\n");
        for entry @ Entry { name, about, example, presets, .. } in family {
            let cells = [&format!("`{name}`"), about, example, &entry.scope(), &presets.join(", ")];
            _ = writeln!(out, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
        }
    }
    out
}

impl Entry {
    fn scope(&self) -> String {
        if self.languages.is_empty() { "every language".to_owned() } else { self.languages.join(", ") }
    }
}

fn presets() -> impl Iterator<Item = (String, Preset)> {
    Preset::names().into_iter().filter_map(|name| Preset::named(&name).map(|preset| (name, preset)))
}
