//! Digests of the parts of a project that a verdict can rest on: each function, each test, and all the rest.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use rayon::prelude::*;

use super::circles::circles;
use super::suite::{KnownTest, Unit};
use crate::adapters::Adapter;
use crate::language::Language;
use crate::protocol::Site;
use crate::source::words;
use crate::store::Inputs;
use crate::weave::{Function, Loom, Outline};

pub struct Prints<'a> {
    /// Of everything but the woven files' functions and the test files.
    pub ground: u64,
    /// By entry.
    pub functions: HashMap<Site, u64>,
    /// For each unit: of the functions that run outside its tests, and of each test with those that it runs.
    pub units: Vec<(u64, Vec<u64>)>,
    pub outlines: Vec<Outline<'a>>,
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The headings of the functions that stand free, by name. Each is part of whatever code names it, so a new
/// function changes nothing for the rest.
struct Headings<'a>(HashMap<&'a str, u64>);

impl<'a> Headings<'a> {
    fn of(outlines: &[Outline<'a>]) -> Self {
        let mut headings = HashMap::<&str, u64>::new();
        for (name, heading) in outlines.iter().flat_map(|it| &it.functions).filter_map(|it| it.free) {
            let known = headings.entry(name).or_default();
            *known = digest((*known, heading));
        }
        Self(headings)
    }

    fn with(&self, text: &str) -> u64 {
        digest((text, BTreeSet::from_iter(words(text).filter_map(|word| self.0.get(word)))))
    }
}

impl<'a> Prints<'a> {
    pub fn new(loom: &Loom<'a>, units: &[Unit], inputs: &Inputs, adapter: &dyn Adapter) -> Self {
        let outlines: Vec<Outline> = (0..loom.files.len()).map(|file| loom.outline(file)).collect();
        let (headings, woven) = (&Headings::of(&outlines), || loom.files.par_iter().zip(&outlines));
        let functions: HashMap<Site, u64> = woven()
            .flat_map_iter(|(file, outline)| {
                outline.functions.iter().map(move |Function { entry, span, .. }| {
                    (*entry, digest((inputs.place(&file.path), headings.with(&file.text[span.clone()]))))
                })
            })
            .collect();
        let skeletons: HashMap<&Path, u64> = woven()
            .map(|(file, outline)| {
                let pieces =
                    outline.skeleton.iter().map(|piece| piece.trim_start_matches(['\r', '\n']).trim_end());
                let code = Vec::from_iter(pieces.filter(|piece| !piece.is_empty())).join("\n");
                (file.path.as_path(), headings.with(&code))
            })
            .collect();

        let (ground, test_files) = ground_and_test_files(units, inputs, adapter, headings, &skeletons);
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
        Self { ground, units: units.iter().map(of_unit).collect(), functions, outlines }
    }
}

/// A file of tests has a digest of its own, shared with those that it may import or be imported by. If one of
/// them is anything more than tests, they are all part of the ground.
fn ground_and_test_files<'i>(
    units: &[Unit],
    inputs: &'i Inputs,
    adapter: &dyn Adapter,
    headings: &Headings,
    skeletons: &HashMap<&Path, u64>,
) -> (u64, HashMap<&'i Path, u64>) {
    let with_tests: HashSet<&Path> =
        units.iter().flat_map(|unit| &unit.tests).map(|test| test.file.as_path()).collect();
    let read = |(path, _): &'i (std::path::PathBuf, _)| {
        let path = path.as_path();
        let is_production = Language::of(path)?.is_production(inputs.place(path));
        let text = String::from_utf8_lossy(&fs::read(path).ok()?).into_owned();
        let is_only_tests =
            with_tests.contains(path) && !is_production && !adapter.affects_other_tests(&text);
        Some((path, text, is_only_tests))
    };
    let unwoven: Vec<(&Path, String, bool)> = inputs
        .files
        .par_iter()
        .filter(|(path, _)| !skeletons.contains_key(path.as_path()))
        .filter_map(read)
        .collect();
    let prints: Vec<u64> = unwoven.par_iter().map(|(_, text, _)| headings.with(text)).collect();
    let mut test_files = HashMap::new();
    for circle in circles(&unwoven).into_iter().filter(|circle| circle.iter().all(|&file| unwoven[file].2)) {
        let print = digest(Vec::from_iter(circle.iter().map(|&file| prints[file])));
        test_files.extend(circle.iter().map(|&file| (unwoven[file].0, print)));
    }

    let code: HashMap<&Path, u64> = unwoven.iter().map(|file| file.0).zip(prints).collect();
    let rest = inputs.files.iter().filter(|(path, _)| !test_files.contains_key(path.as_path())).map(
        |(path, content)| {
            let known = skeletons.get(path.as_path()).or(code.get(path.as_path()));
            (inputs.place(path), known.copied().unwrap_or_else(|| digest(content.as_bytes())))
        },
    );
    let ground = digest((inputs.manner.as_bytes(), Vec::from_iter(rest)));
    // A test in a woven file, such as an example in its comments, rests on all of that file.
    let woven = inputs.files.iter().filter(|(path, _)| skeletons.contains_key(path.as_path()));
    test_files.extend(woven.map(|(path, content)| (path.as_path(), digest(content.as_bytes()))));
    (ground, test_files)
}
