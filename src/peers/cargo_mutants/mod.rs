//! cargo-mutants: `.cargo/mutants.toml`. `#[mutants::skip]` is in grammars/rust/skip.scm.

mod modules;
pub mod names;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::keys::Keys;
use super::{Imported, Peer, text_of};
use crate::config::{Exclusion, Matcher};

pub const PEER: Peer = Peer {
    name: "cargo-mutants",
    language: "rust",
    preset: "cargo-mutants",
    marker: None,
    disabling: Some("mutants::skip"),
    find,
    read,
    overlooks: |file| modules::is_declared_in_macro(&file.path, file.language),
    name_of: Some(|file, tree, mutant| {
        let source = names::Source { name: &file.name, text: &file.text, tree };
        source.describe(&mutant.span, &mutant.replacement, &mutant.operator).name
    }),
};

const HARMLESS: &str = "build_timeout_multiplier copy_target copy_vcs emit_diffs gitignore minimum_test_timeout \
    sharding timeout_multiplier";

fn find(dir: &Path) -> Option<PathBuf> {
    Some(dir.join(".cargo/mutants.toml")).filter(|path| path.is_file())
}

fn read(_: &Path, path: &Path) -> Result<Imported> {
    let (mut keys, mut imported) = (Keys::of_toml(&text_of(path)?, &[])?, Imported::with_preset(PEER.preset));
    imported.mutate = keys.list("examine_globs")?.iter().map(|own| glob(own)).collect();
    if imported.mutate.is_empty() {
        imported.mutate.push("**/*.rs".into());
    }
    imported.mutate.extend(keys.list("exclude_globs")?.iter().map(|own| format!("!{}", glob(own))));

    let examined = imported.any_of("examine_re", keys.list("examine_re")?);
    let excluded = imported.any_of("exclude_re", keys.list("exclude_re")?);
    imported.exclude = by_name(examined, excluded);
    let calls: Vec<_> =
        keys.list("skip_calls")?.iter().map(|name| format!("^{}$", regex::escape(name))).collect();
    imported.exclude.extend(Matcher::any_of(&calls).map(|call| Exclusion { call: Some(call), ..of_rust() }));
    if keys.value("skip_calls_defaults")? == Some(false) {
        imported.unsupported.push("skip_calls_defaults".into());
    }

    tests(&mut keys, &mut imported)?;
    // It fails when any mutant is missed.
    imported.thresholds.insert("break", 100.0);
    let folder = Path::new(&keys.value::<String>("output")?.unwrap_or_default()).join("mutants.out");
    imported.report("html", None);
    imported.report("cargo-mutants", Some(folder.to_string_lossy().into()));
    keys.finish(HARMLESS, &mut imported);
    Ok(imported)
}

fn tests(keys: &mut Keys, imported: &mut Imported) -> Result<()> {
    let is_nextest = keys.value::<String>("test_tool")?.is_some_and(|tool| tool == "nextest");
    let mut options = Vec::new();
    let profile = if is_nextest { "--cargo-profile" } else { "--profile" };
    options.extend(keys.value::<String>("profile")?.map(|name| format!("{profile}={name}")));
    for (key, flag) in [("no_default_features", "--no-default-features"), ("all_features", "--all-features")]
    {
        options.extend(keys.is_on(key)?.then(|| flag.to_owned()));
    }
    options.extend(keys.list("features")?.iter().map(|features| format!("--features={features}")));
    options.extend([keys.list("additional_cargo_args")?, keys.list("additional_cargo_test_args")?].concat());

    let is_workspace = keys.is_on("test_workspace")?;
    let named = keys.list("test_package")?.into_iter().filter(|_| !is_workspace);
    let mut packages: Vec<String> = named.map(|name| format!("--package={name}")).collect();
    if options.is_empty() && packages.is_empty() && !is_workspace && !is_nextest {
        return Ok(());
    }
    if packages.is_empty() {
        packages.push("--workspace".into());
    }
    let start = if is_nextest { "cargo nextest run" } else { "cargo test" };
    imported.test_with(&[start.split(' ').map(String::from).collect(), packages, options].concat())
}

/// A glob with no slash matches a name in any folder.
pub(super) fn glob(own: &str) -> String {
    if own.contains('/') { own.into() } else { format!("**/{own}") }
}

pub(super) fn by_name(examined: Option<Matcher>, excluded: Option<Matcher>) -> Vec<Exclusion> {
    let unwanted = examined.map(Matcher::negated).into_iter().chain(excluded);
    unwanted.map(|name| Exclusion { name: Some(name), ..of_rust() }).collect()
}

fn of_rust() -> Exclusion {
    Exclusion { language: Some(PEER.language.into()), ..Exclusion::default() }
}

pub fn package_of(file: &Path) -> Option<String> {
    file.ancestors().find_map(|folder| {
        let manifest: toml::Table = text_of(&folder.join("Cargo.toml")).ok()?.parse().ok()?;
        Some(manifest.get("package")?.get("name")?.as_str()?.to_owned())
    })
}
