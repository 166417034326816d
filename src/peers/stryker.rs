//! StrykerJS: `stryker.conf.json` in its every spelling.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::keys::Keys;
use super::{Imported, Peer, globs, text_of};
use crate::assets::{self, Adapters};
use crate::config::{Exclusion, Matcher};
use crate::platform;
use crate::process::stdout_of;

pub const PEER: Peer = Peer {
    name: "Stryker",
    language: "javascript",
    preset: "stryker",
    marker: Some((
        "Stryker ",
        r"^Stryker (?:disable|(?<on>restore))(?<next_code> next-line)? (?<names>[a-zA-Z, ]+)(?::(?<reason>.*))?",
    )),
    disabling: Some("Stryker disable"),
    find,
    read,
    overlooks: |_| false,
    name_of: None,
};

const USUAL_FILES: &str = "{src,lib}/**/*.{js,mjs,cjs,jsx,ts,mts,cts,tsx,vue,svelte}";

const HARMLESS: &str = "$schema allowEmpty appendPlugins checkerNodeArgs cleanTempDir coverageAnalysis dashboard \
    disableBail disableTypeChecks dryRunTimeoutMinutes eventReporter fileLogLevel force incremental incrementalFile \
    inPlace logLevel maxTestRunnerReuse packageManager plugins symlinkNodeModules tempDirName timeoutFactor \
    timeoutMS tsconfigFile typescriptChecker warnings commandRunner mochaOptions jest vitest karma cucumber tap \
    jasmineConfigFile htmlReporter jsonReporter";

fn find(dir: &Path) -> Option<PathBuf> {
    let stems = ["stryker.conf", "stryker.config", ".stryker.conf", ".stryker.config"];
    let names = stems.iter().flat_map(|stem| ["json", "js", "mjs", "cjs"].map(|end| format!("{stem}.{end}")));
    names.map(|name| dir.join(name)).find(|path| path.is_file())
}

fn read(dir: &Path, path: &Path) -> Result<Imported> {
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    let json = if is_json { text_of(path)? } else { evaluate(dir, path)? };
    let (mut keys, mut imported) =
        (Keys::new(serde_json::from_str(&json)?)?, Imported::with_preset(PEER.preset));
    scope(&mut keys, &mut imported)?;
    tests(&mut keys, &mut imported)?;
    reports(&mut keys, &mut imported)?;

    let mut mutator = keys.section("mutator")?;
    for name in mutator.list("excludedMutations")? {
        let operator = Matcher::any_of(&[format!("^{}$", regex::escape(&name))]);
        let reason = Some(format!("{name} is among the excluded mutations"));
        imported.exclude.push(Exclusion { operator, reason, ..Exclusion::default() });
    }
    mutator.finish("plugins", &mut imported);
    imported.ignore_static = keys.is_on("ignoreStatic")?.then_some(true);

    let mut thresholds = keys.section("thresholds")?;
    for name in ["high", "low", "break"] {
        imported.thresholds.extend(thresholds.value(name)?.map(|percent| (name, percent)));
    }
    let jobs = keys.value::<String>("concurrency")?.map(|jobs| match jobs.strip_suffix('%') {
        Some(share) => share.parse().map(|share: usize| ((platform::cores() * share + 50) / 100).max(1)),
        None => jobs.parse(),
    });
    let most = keys.value("maxConcurrentTestRunners")?.filter(|most| *most < platform::cores());
    imported.jobs = jobs.transpose().context("`concurrency` is neither a number nor a percentage")?.or(most);
    keys.finish(HARMLESS, &mut imported);
    Ok(imported)
}

/// A JavaScript config's default export, as JSON.
fn evaluate(dir: &Path, path: &Path) -> Result<String> {
    let script = assets::text::<Adapters>("node/print-export.cjs").context("an embedded file is missing")?;
    let mut node = Command::new("node");
    node.args(["--input-type=commonjs", "--eval", &script]).arg(path).current_dir(dir);
    Ok(stdout_of(&mut node)?.lines().next_back().unwrap_or_default().into())
}

fn scope(keys: &mut Keys, imported: &mut Imported) -> Result<()> {
    let patterns = keys.list("mutate")?;
    if patterns.iter().all(|pattern| pattern.starts_with('!')) {
        imported.mutate.push(USUAL_FILES.into());
    }
    for pattern in patterns {
        let (mark, rest) = pattern.strip_prefix('!').map_or(("", &*pattern), |rest| ("!", rest));
        let (files, range) = rest.split_once(':').unwrap_or((rest, ""));
        match globs::of_minimatch(files) {
            Some((glob, left_out)) if mark.is_empty() || left_out.is_none() => {
                if mark.is_empty() && is_excluded(&glob, &imported.mutate) {
                    imported.unsupported.push(format!("mutate: {pattern}, after a pattern that excludes it"));
                }
                // An exclusion takes the whole file, whatever its range.
                let range = if mark.is_empty() { our_range(range)? } else { String::new() };
                imported.mutate.push(format!("{mark}{glob}{range}"));
                imported.mutate.extend(left_out.map(|glob| format!("!{glob}")));
            }
            _ => imported.unsupported.push(format!("mutate: {pattern}")),
        }
    }
    for pattern in keys.list("ignorePatterns")? {
        let anywhere = if pattern.trim_end_matches('/').contains('/') { "" } else { "**/" };
        match globs::of_minimatch(pattern.trim_start_matches('/')) {
            Some((glob, None)) if !pattern.starts_with('!') && glob != "**" => {
                imported.mutate.push(format!("!{anywhere}{glob}"));
            }
            _ => imported.unsupported.push(format!("ignorePatterns: {pattern}")),
        }
    }
    Ok(())
}

/// To Stryker the last pattern that matches decides. Here any exclusion does.
fn is_excluded(glob: &str, earlier: &[String]) -> bool {
    let mut exclusions =
        earlier.iter().filter_map(|pattern| globset::Glob::new(pattern.strip_prefix('!')?).ok());
    exclusions.any(|exclusion| exclusion.compile_matcher().is_match(glob))
}

/// Its columns count from 0.
fn our_range(range: &str) -> Result<String> {
    let edge = |edge: &str| match edge.split_once(':') {
        Some((line, column)) => column.parse().map(|column: usize| format!("{line}:{}", column + 1)),
        None => Ok(edge.to_owned()),
    };
    let edges: Result<Vec<_>, _> = range.split('-').map(edge).collect();
    let edges = edges.with_context(|| format!("`mutate` cannot have the range {range}"))?.join("-");
    Ok(if range.is_empty() { edges } else { format!(":{edges}") })
}

/// Its runners do not go by the package's `test` script. Where it has no command of its own, ours is found as usual.
fn tests(keys: &mut Keys, imported: &mut Imported) -> Result<()> {
    let runner = keys.value("testRunner")?.unwrap_or_else(|| "command".to_owned());
    let mut words = match runner.as_str() {
        "mocha" => mocha(keys.section("mochaOptions")?, keys.list("testFiles")?, imported)?,
        "jest" => jest(keys.section("jest")?, imported)?,
        "vitest" => vitest(keys.section("vitest")?, imported)?,
        "command" => {
            imported.test_command = keys.section("commandRunner")?.value("command")?;
            Vec::new()
        }
        other => {
            imported
                .warnings
                .push(format!("polymut has no {other} runner, so `npm test` judges each mutant"));
            Vec::new()
        }
    };
    if !words.is_empty() {
        // Jest and Vitest take paths, and no globs.
        let files = keys.list("testFiles")?;
        match files.iter().any(|file| file.contains(['*', '{', '(', '!'])) {
            true => imported.unsupported.push("testFiles".into()),
            false => words.extend(files),
        }
        imported.test_with(&words)?;
        let flags = keys.list("testRunnerNodeArgs")?.join(" ");
        if let Some(command) = imported.test_command.as_mut().filter(|_| !flags.is_empty()) {
            *command = format!("NODE_OPTIONS={} {command}", shlex::try_quote(&flags)?);
        }
    }
    if let Some(build) = keys.value::<String>("buildCommand")?.filter(|build| !build.is_empty()) {
        let test = imported.test_command.as_deref().unwrap_or("npm test");
        imported.test_command = Some(format!("{build} && {test}"));
    }
    Ok(())
}

fn mocha(mut options: Keys, test_files: Vec<String>, imported: &mut Imported) -> Result<Vec<String>> {
    let mut words = vec!["mocha".to_owned()];
    for name in ["require", "ignore", "file", "extension", "config", "package", "ui", "grep"] {
        words.extend(options.list(name)?.into_iter().flat_map(|value| [format!("--{name}"), value]));
    }
    for name in ["no-config", "no-package", "async-only"] {
        words.extend(options.is_on(name)?.then(|| format!("--{name}")));
    }
    let own = [options.list("spec")?, options.list("files")?].concat();
    words.extend(if test_files.is_empty() { own } else { test_files });
    options.finish("no-opts", imported);
    Ok(words)
}

fn jest(mut options: Keys, imported: &mut Imported) -> Result<Vec<String>> {
    // Only `react-scripts test`, the package's own script, knows such a project's config.
    let is_own = options.value::<String>("projectType")?.is_none_or(|kind| kind == "custom");
    let mut words = Vec::new();
    if is_own {
        words.extend(["jest", "--coverage=false"].map(String::from));
        words.extend(options.value::<String>("configFile")?.map(|file| format!("--config={file}")));
        let mut config = options.section("config")?;
        words.extend(config.value::<String>("testEnvironment")?.map(|name| format!("--env={name}")));
        config.finish("collectCoverage coverageReporters reporters verbose silent notify bail", imported);
    }
    options.finish("enableFindRelatedTests", imported);
    Ok(words)
}

fn vitest(mut options: Keys, imported: &mut Imported) -> Result<Vec<String>> {
    let mut words = Vec::from(["vitest", "run", "--coverage.enabled=false"].map(String::from));
    for (key, flag) in [("configFile", "--config"), ("dir", "--dir")] {
        words.extend(options.value(key)?.into_iter().flat_map(|value| [flag.to_owned(), value]));
    }
    options.finish("related", imported);
    Ok(words)
}

fn reports(keys: &mut Keys, imported: &mut Imported) -> Result<()> {
    let is_given = keys.names().iter().any(|name| name == "reporters");
    let reporters = if is_given { keys.list("reporters")? } else { vec!["html".into()] };
    imported.report("json", keys.section("jsonReporter")?.value("fileName")?);
    for reporter in reporters {
        match reporter.as_str() {
            "html" => {
                let path = keys.section("htmlReporter")?.value("fileName")?;
                imported.report("html", path.or_else(|| Some("reports/mutation/mutation.html".into())));
            }
            "json" | "clear-text" | "progress" | "progress-append-only" | "dots" => {}
            other => imported.warnings.push(format!("polymut has no `{other}` reporter")),
        }
    }
    let mut text = keys.section("clearTextReporter")?;
    imported.text.mutants = text.value("reportMutants")?.filter(|is_on: &bool| !is_on);
    imported.text.table = text.value("reportScoreTable")?.filter(|is_on: &bool| !is_on);
    let colors = [text.value("allowColor")?, keys.value("allowConsoleColors")?];
    imported.text.color = colors.contains(&Some(false)).then_some(false);
    Ok(())
}
