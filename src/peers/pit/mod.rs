//! PIT: the block of `pitest-maven` in pom.xml. Its annotations are in grammars/java/skip.scm.

mod mutators;
pub mod names;
mod pom;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::keys::Keys;
use super::{Imported, Peer};
use crate::adapters::maven;
use crate::config::{Exclusion, Matcher};

pub const PEER: Peer = Peer {
    name: "PIT",
    language: "java",
    preset: "pit",
    marker: None,
    disabling: Some(r"@[\w.]*\b(?:Generated|DoNotMutate|CoverageIgnore)\b"),
    find: pom::find,
    read,
    overlooks: |_| false,
    name_of: Some(|file, tree, mutant| {
        let place = names::Source { text: &file.text, tree }.place(&mutant.span);
        format!("{}::{}", place.class, place.method)
    }),
};

const HARMLESS: &str = "crossModule detectInlinedCode exportLineCoverage failWhenNoMutations fullMutationMatrix \
    historyInputFile historyOutputFile inputEncoding mutationUnitSize outputEncoding parseSurefireArgLine \
    parseSurefireConfig projectBase testPlugin timeoutConstant timeoutFactor timestampedReports useClasspathJar \
    useSlf4j verbose verbosity withHistory";

fn read(dir: &Path, _: &Path) -> Result<Imported> {
    let (mut keys, mut imported) = (pom::configuration(dir)?, Imported::with_preset(PEER.preset));
    imported.mutate.push("**/*.java".into());
    let mut names = |key, before, after| {
        let regexes = keys.words(key)?.into_iter().map(|glob| format!("{before}{}{after}", regex_of(&glob)));
        anyhow::Ok(imported.any_of(key, regexes.collect()))
    };
    let targets = names("targetClasses", "^", "::")?.map(Matcher::negated);
    let (classes, methods) = (names("excludedClasses", "^", "::")?, names("excludedMethods", "::", "$")?);
    let by_name = |name| Exclusion { name: Some(name), ..of_java() };
    imported.out_of_scope.extend(targets.into_iter().chain(classes).map(by_name));
    imported.exclude.extend(methods.map(by_name));

    mutators::choose(&keys.words("mutators")?, &mut imported);
    tests(dir, &mut keys, &mut imported)?;
    gates(&mut keys, &mut imported)?;
    reports(&mut keys, &mut imported)?;
    imported.jobs = keys.value("threads")?;
    keys.allow("mutationEngine", "gregor");
    keys.finish(HARMLESS, &mut imported);
    Ok(imported)
}

fn of_java() -> Exclusion {
    Exclusion { language: Some(PEER.language.into()), ..Exclusion::default() }
}

/// In its globs `*` matches dots too, `**.` is any packages or none, and `~` starts a regex.
fn regex_of(glob: &str) -> String {
    match glob.strip_prefix('~') {
        Some(regex) => format!("(?:{})", regex.trim_start_matches('^').trim_end_matches('$')),
        None => {
            let parts =
                glob.split("**.").map(|part| regex::escape(part).replace(r"\*", ".*").replace(r"\?", "."));
            parts.collect::<Vec<_>>().join(r"(?:.*\.)?")
        }
    }
}

fn tests(dir: &Path, keys: &mut Keys, imported: &mut Imported) -> Result<()> {
    let (mut targets, excluded) = (keys.words("targetTests")?, keys.words("excludedTestClasses")?);
    // Surefire's own choice of classes is the better one, where the globs leave none out.
    let wanted =
        Matcher::any_of(&targets.iter().map(|glob| format!("^{}$", regex_of(glob))).collect::<Vec<_>>());
    if excluded.is_empty()
        && wanted.is_some_and(|wanted| test_classes(dir).all(|class| wanted.is_match(&class)))
    {
        targets.clear();
    }
    let of_files = |glob: &String| format!(r"%regex[{}\.class]", regex_of(glob).replace(r"\.", "/"));
    let classes: Vec<String> = targets
        .iter()
        .map(of_files)
        .chain(excluded.iter().map(|glob| format!("!{}", of_files(glob))))
        .collect();

    let mut options = Vec::new();
    if !classes.is_empty() {
        options.extend([
            format!("-Dtest={}", classes.join(",")),
            "-Dsurefire.failIfNoSpecifiedTests=false".into(),
        ]);
    }
    for (key, property) in [("includedGroups", "groups"), ("excludedGroups", "excludedGroups")] {
        let groups = keys.words(key)?.join(",");
        options.extend((!groups.is_empty()).then(|| format!("-D{property}={groups}")));
    }
    if !options.is_empty() {
        imported.test_with(&[maven::default_words(dir), options].concat())?;
    }
    let (mut variables, mut env) = (keys.section("environmentVariables")?, BTreeMap::new());
    for name in variables.names() {
        env.insert(name.clone(), variables.value(&name)?.unwrap_or_default());
    }
    imported.test_under(None, env);
    Ok(())
}

/// The dotted names of the classes under any `src/test/java`.
fn test_classes(dir: &Path) -> impl Iterator<Item = String> {
    ignore::Walk::new(dir).flatten().filter_map(|entry| {
        let (_, inside) = entry.path().to_str()?.rsplit_once("/src/test/java/")?;
        Some(inside.strip_suffix(".java")?.replace('/', "."))
    })
}

fn gates(keys: &mut Keys, imported: &mut Imported) -> Result<()> {
    // It rounds the score before it compares, but never up to 100.
    let scale = 10_f64.powi(keys.value::<i32>("thresholdPrecision")?.unwrap_or_default() + 1);
    if let Some(percent) = keys.value::<f64>("mutationThreshold")?.filter(|percent| *percent > 0.0) {
        let least = if percent < 100.0 { ((percent * scale).round() - 5.0) / scale } else { percent };
        imported.thresholds.insert("break", least);
    }
    match keys.value::<i64>("maxSurviving")? {
        Some(0) => _ = imported.thresholds.insert("break", 100.0),
        Some(1..) => imported.unsupported.push("maxSurviving".into()),
        _ => {}
    }
    keys.allow("coverageThreshold", "0");
    keys.allow("testStrengthThreshold", "0");
    Ok(())
}

fn reports(keys: &mut Keys, imported: &mut Imported) -> Result<()> {
    let folder = keys.value("reportsDirectory")?.unwrap_or_else(|| "target/pit-reports".to_owned());
    let formats = Some(keys.words("outputFormats")?).filter(|formats| !formats.is_empty());
    imported.report("json", None);
    for format in formats.unwrap_or_else(|| vec!["HTML".into()]) {
        match format.to_uppercase().as_str() {
            "HTML" => imported.report("html", Some(format!("{folder}/index.html"))),
            "XML" => imported.report("pit-xml", Some(format!("{folder}/mutations.xml"))),
            _ => imported.warnings.push(format!("polymut has no `{format}` reporter")),
        }
    }
    Ok(())
}
