//! Which files may import a file of tests, judged by whether they spell its name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use crate::source::words;

/// Takes each file's path, its text and whether it is one of tests. Returns sets of indices, each in order: a
/// file of tests is in one set with every file that names it.
pub fn circles(files: &[(&Path, String, bool)]) -> Vec<Vec<usize>> {
    let mut by_stem = HashMap::<&str, Vec<usize>>::new();
    for (index, (path, ..)) in files.iter().enumerate().filter(|(_, file)| file.2) {
        by_stem
            .entry(path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default())
            .or_default()
            .push(index);
    }
    let mut by_first_word = HashMap::<&str, Vec<&str>>::new();
    by_stem
        .keys()
        .for_each(|stem| by_first_word.entry(words(stem).next().unwrap_or_default()).or_default().push(stem));
    let named_by = |(_, text, _): &(&Path, String, bool)| -> Vec<&str> {
        let likely =
            HashSet::<&str>::from_iter(words(text)).into_iter().filter_map(|word| by_first_word.get(word));
        likely.flatten().copied().filter(|stem| text.contains(stem)).collect()
    };
    let named: Vec<Vec<&str>> = files.par_iter().map(named_by).collect();

    let mut leaders = Vec::from_iter(0..files.len());
    for (file, stems) in named.iter().enumerate() {
        for stem in stems {
            // Once namesakes are joined, one stands for all.
            let namesakes = by_stem.get_mut(stem).expect("it came from there");
            for &other in namesakes.iter() {
                let (one, other) = (leader(&mut leaders, file), leader(&mut leaders, other));
                leaders[one] = other;
            }
            namesakes.truncate(1);
        }
    }
    let mut circles = BTreeMap::<usize, Vec<usize>>::new();
    (0..files.len()).for_each(|file| circles.entry(leader(&mut leaders, file)).or_default().push(file));
    circles.into_values().collect()
}

fn leader(leaders: &mut [usize], mut file: usize) -> usize {
    while leaders[file] != file {
        leaders[file] = leaders[leaders[file]];
        file = leaders[file];
    }
    file
}
