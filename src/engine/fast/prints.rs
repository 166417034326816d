//! Digests of the parts of a project that a verdict can rest on: each function, each test, and all the rest.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use rayon::prelude::*;

use super::suite::{KnownTest, Unit};
use crate::adapters::Adapter;
use crate::protocol::Site;
use crate::store::Inputs;
use crate::weave::{Function, Loom, Outline};

pub struct Prints {
    /// Of everything but the woven files' functions and the test files.
    pub ground: u64,
    /// By entry.
    pub functions: HashMap<Site, u64>,
    /// For each unit: of the functions that run outside its tests, and of each test with those that it runs.
    pub units: Vec<(u64, Vec<u64>)>,
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '$')
}

/// The headings of the functions that stand free, by name. Each is part of whatever code names it, so a new
/// function changes nothing for the rest.
struct Headings<'a>(HashMap<&'a str, u64>);

impl Headings<'_> {
    fn with(&self, text: &str) -> u64 {
        digest((text, BTreeSet::from_iter(words(text).filter_map(|word| self.0.get(word)))))
    }
}

impl Prints {
    pub fn new(loom: &Loom, units: &[Unit], inputs: &Inputs, adapter: &dyn Adapter) -> Self {
        let outlines: Vec<Outline> = (0..loom.files.len()).map(|file| loom.outline(file)).collect();
        let place = |path: &'_ Path| digest(path.strip_prefix(&inputs.top).unwrap_or(path));
        let mut headings = Headings(HashMap::new());
        for (name, heading) in outlines.iter().flat_map(|outline| &outline.functions).filter_map(|it| it.free)
        {
            let known = headings.0.entry(name).or_default();
            *known = digest((*known, heading));
        }

        let woven = || loom.files.par_iter().zip(&outlines);
        let (headings, place) = (&headings, &place);
        let functions: HashMap<Site, u64> = woven()
            .flat_map_iter(|(file, outline)| {
                outline.functions.iter().map(move |Function { entry, span, .. }| {
                    (*entry, digest((place(&file.path), headings.with(&file.text[span.clone()]))))
                })
            })
            .collect();
        let skeletons: HashMap<&Path, u64> = woven()
            .map(|(file, outline)| {
                let lines = outline.skeleton.iter().flat_map(|piece| piece.lines());
                let code = Vec::from_iter(lines.filter(|line| !line.trim().is_empty())).join("\n");
                (file.path.as_path(), headings.with(&code))
            })
            .collect();

        let all_tests = || units.iter().flat_map(|unit| &unit.tests);
        let paths: BTreeSet<&Path> = all_tests().map(|test| test.file.as_path()).collect();
        let read = |path| Some((path, String::from_utf8_lossy(&fs::read(path).ok()?).into_owned()));
        let mut texts: BTreeMap<&Path, String> = paths.into_par_iter().filter_map(read).collect();
        texts.retain(|path, text| skeletons.contains_key(path) || !adapter.affects_other_tests(text));
        let test_files = with_those_named(&texts, headings);

        let in_ground =
            inputs.files.iter().filter_map(|(path, content)| match skeletons.get(path.as_path()) {
                Some(skeleton) => Some((place(path), *skeleton)),
                None => {
                    (!texts.contains_key(path.as_path())).then(|| (place(path), digest(content.as_bytes())))
                }
            });
        // A function that is named only by a helper of the tests.
        let helpers = inputs.files.par_iter().map(|(path, _)| path.as_path());
        let helpers = helpers.filter(|path| !skeletons.contains_key(path) && !texts.contains_key(path));
        let helpers = helpers.filter(|path| crate::language::Language::of(path).is_some());
        let helpers: Vec<u64> = helpers.filter_map(read).map(|(_, text)| headings.with(&text)).collect();
        let ground = digest((inputs.manner.as_bytes(), Vec::from_iter(in_ground), helpers));

        let free: HashSet<(&str, Site)> = (outlines.iter().flat_map(|outline| &outline.functions))
            .filter_map(|function| Some((function.free?.0, function.entry)))
            .collect();
        let of_entries = |entries: &mut dyn Iterator<Item = &Site>| {
            digest(BTreeSet::from_iter(entries.map(|entry| functions.get(entry))))
        };
        let of_test = |test: &KnownTest| {
            // A test that is a function of a woven file is among those that it runs.
            let name = words(&test.name).last().unwrap_or_default();
            let is_function = skeletons.contains_key(test.file.as_path())
                && test.entered.iter().any(|&entry| free.contains(&(name, entry)));
            let file = test_files.get(test.file.as_path()).filter(|_| !is_function);
            digest((&test.name, file, of_entries(&mut test.entered.iter())))
        };
        let of_unit = |unit: &Unit| {
            (of_entries(&mut unit.entered_outside.iter()), unit.tests.par_iter().map(of_test).collect())
        };
        Self { ground, units: units.iter().map(of_unit).collect(), functions }
    }
}

/// Each test file's digest, with those of the others that it may import.
fn with_those_named<'a>(texts: &BTreeMap<&'a Path, String>, headings: &Headings) -> HashMap<&'a Path, u64> {
    let stem = |path: &'a Path| path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    let mut by_first_word = HashMap::<&str, Vec<&Path>>::new();
    for &path in texts.keys() {
        by_first_word.entry(words(stem(path)).next().unwrap_or_default()).or_default().push(path);
    }
    let read = |(&path, text): (&&'a Path, &String)| {
        let likely =
            HashSet::<&str>::from_iter(words(text)).into_iter().filter_map(|word| by_first_word.get(word));
        let named: Vec<&Path> =
            likely.flatten().copied().filter(|other| text.contains(stem(other))).collect();
        (path, (headings.with(text), named))
    };
    let files: HashMap<&Path, (u64, Vec<&Path>)> = texts.par_iter().map(read).collect();
    let closure = |&path: &&'a Path| {
        let (mut found, mut unread) = (BTreeSet::from([path]), vec![path]);
        while let Some(next) = unread.pop() {
            unread.extend(files[next].1.iter().filter(|other| found.insert(other)));
        }
        (path, digest(Vec::from_iter(found.iter().map(|path| files[path].0))))
    };
    texts.keys().map(closure).collect()
}
