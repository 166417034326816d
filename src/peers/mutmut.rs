//! mutmut: `[tool.mutmut]` in pyproject.toml, or else `[mutmut]` in setup.cfg.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use configparser::ini::Ini;
use serde_json::Value;

use super::keys::Keys;
use super::{Imported, Peer, globs, has_line, text_of};
use crate::config::{Exclusion, Matcher};

pub const PEER: Peer = Peer {
    name: "mutmut",
    language: "python",
    preset: "mutmut",
    marker: Some((
        "pragma:",
        r"pragma:.*?no mutate[: ]*(?:(?:start|(?<on>end)|(?<block>block))\b|(?<own_line>))",
    )),
    disabling: Some("pragma:.*no mutate"),
    find,
    read,
    overlooks: |_| false,
    name_of: None,
};

const HARMLESS: &str = "also_copy backup cache_invalidation_exclude cache_invalidation_files debug \
    dependency_tracking_depth forkserver_warmup log_file_path log_to_file max_forkserver_restarts \
    on_dependency_change preload_modules preload_modules_file process_isolation pytest_add_cli_args_clean_run \
    pytest_add_cli_args_stats_run simple_output timeout_constant timeout_multiplier track_dependencies \
    use_git_change_detection use_setproctitle";

fn find(dir: &Path) -> Option<PathBuf> {
    let places = [("pyproject.toml", "[tool.mutmut]"), ("setup.cfg", "[mutmut]")];
    let paths = places.map(|(name, header)| (dir.join(name), header));
    paths.into_iter().find(|(path, header)| has_line(path, &[header])).map(|(path, _)| path)
}

fn read(dir: &Path, path: &Path) -> Result<Imported> {
    let text = text_of(path)?;
    let mut keys =
        if path.ends_with("setup.cfg") { ini(text)? } else { Keys::of_toml(&text, &["tool", "mutmut"])? };
    let mut imported = Imported::with_preset(PEER.preset);
    imported.report("html", None);
    scope(dir, &mut keys, &mut imported)?;

    // `string` stands for `string.wrap` and its kin.
    let types = keys.words("disable_mutation_types")?;
    let types: Vec<_> = types.iter().map(|name| format!(r"^{}(\.|$)", regex::escape(name))).collect();
    let lines = keys.list("do_not_mutate_patterns")?;
    let rule = Exclusion { language: Some(PEER.language.into()), ..Exclusion::default() };
    let by_line = imported.any_of("do_not_mutate_patterns", lines);
    imported.exclude.extend(by_line.map(|line| Exclusion { line: Some(line), ..rule.clone() }));
    imported.exclude.extend(Matcher::any_of(&types).map(|name| Exclusion { operator: Some(name), ..rule }));

    let options =
        [keys.list("pytest_add_cli_args")?, keys.list("pytest_add_cli_args_test_selection")?].concat();
    let arguments = [options, keys.words("tests_dir")?].concat();
    if !arguments.is_empty() {
        imported.test_with(
            &[&["python", "-m", "pytest", "-q", "-x"].map(String::from), &arguments[..]].concat(),
        )?;
    }
    // Before version 3, the whole command.
    imported.test_command = keys.value("runner")?.or(imported.test_command);
    keys.allow("max_stack_depth", "-1");
    keys.finish(HARMLESS, &mut imported);
    Ok(imported)
}

fn scope(dir: &Path, keys: &mut Keys, imported: &mut Imported) -> Result<()> {
    let given = [keys.words("source_paths")?, keys.words("paths_to_mutate")?];
    let sources =
        given.into_iter().find(|paths| !paths.is_empty()).unwrap_or_else(|| vec![guess_source(dir)]);
    let only = keys.list("only_mutate")?;
    if only.is_empty() {
        imported.mutate.extend(sources.iter().map(|path| globs::files_in(dir, path, "py")));
    }
    for pattern in only {
        let glob = globs::of_fnmatch(&pattern);
        if pattern.starts_with('*') {
            let folders = sources.iter().map(|source| source.trim_end_matches('/'));
            imported.mutate.extend(folders.map(|folder| format!("{}/{glob}", globset::escape(folder))));
        } else {
            imported.mutate.push(glob);
        }
    }
    let left_out = keys.list("do_not_mutate")?.into_iter().map(|pattern| globs::of_fnmatch(&pattern));
    let by_name = keys.words("paths_to_exclude")?.into_iter().map(|name| format!("**/{name}"));
    imported.mutate.extend(left_out.chain(by_name).map(|glob| format!("!{glob}")));
    // It holds a copy of the source.
    let copy = keys.value::<String>("mutants_dir")?.filter(|folder| !folder.starts_with('.'));
    imported.mutate.extend(copy.map(|folder| format!("!{}", globset::escape(&folder))));
    Ok(())
}

fn guess_source(dir: &Path) -> String {
    let name = dir.file_name().unwrap_or_default().to_string_lossy();
    let own =
        [name.to_string(), name.replace(['-', ' '], "_"), name.replace(['-', ' '], ""), format!("{name}.py")];
    let mut guesses = ["lib".into(), "src".into()].into_iter().chain(own);
    guesses.find(|path| dir.join(path).exists()).unwrap_or_else(|| ".".into())
}

/// A value of several lines is a list.
fn ini(text: String) -> Result<Keys> {
    let mut parser = Ini::new();
    parser.set_multiline(true);
    parser.set_inline_comment_symbols(Some(&[]));
    let sections = parser.read(text).map_err(|error| anyhow!(error))?;
    let entries = sections.get("mutmut").into_iter().flatten().map(|(key, text)| {
        let lines = text.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| !line.is_empty());
        let value = match lines.collect::<Vec<_>>()[..] {
            [] => Value::Null,
            [one] => one.into(),
            ref several => several.into(),
        };
        (key.clone(), value)
    });
    Keys::new(Value::Object(entries.collect()))
}
