//! What a change does to ease its own gate. Each may be right, and a reviewer should see it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use regex::RegexSet;
use serde::Deserialize;

use super::Changes;
use super::patch::Edit;
use crate::config::{FILE, Thresholds};
use crate::language::Language;
use crate::mutate::generated_mark_in;
use crate::peers::PEERS;
use crate::words::head;

/// The keys of polymut.toml that decide what is judged, and by what.
const DECIDING_KEYS: [&str; 6] =
    ["mutate", "exclude", "operators", "ignore-static", "test-command", "project"];
/// A mark of generated code counts in a header, which is taken to be this many lines.
const HEADER_LINES: usize = 20;
const MOST_CHARACTERS: usize = 120;

#[derive(Default, Deserialize)]
struct Config {
    #[serde(default)]
    thresholds: Thresholds,
    #[serde(flatten)]
    others: toml::Table,
}

/// A sentence for each.
pub fn of(changes: &Changes, dir: &Path) -> Vec<String> {
    let mut found = changes.edits.get(FILE).map(|edit| in_config(edit, dir)).unwrap_or_default();
    if !changes.touched().is_empty() {
        let patterns = PEERS.iter().filter_map(|peer| peer.disabling).chain(["polymut: *disable"]);
        let disabling = RegexSet::new(patterns).expect("the patterns are valid");
        for (name, edit) in changes.edits.iter().filter(|(name, _)| *name != FILE) {
            let moved: HashSet<&str> = edit.removed.values().map(|line| line.trim()).collect();
            let is_source = Language::of(Path::new(name)).is_some();
            let added = edit.added.iter().filter(|(number, line)| {
                let is_header = is_source && **number <= HEADER_LINES;
                (disabling.is_match(line) || is_header && generated_mark_in(line).is_some())
                    && !moved.contains(line.trim())
            });
            found.extend(added.map(|(number, line)| {
                format!("{name}:{number} disables mutants: {}", head(line.trim(), MOST_CHARACTERS))
            }));
        }
    }
    found
}

fn in_config(edit: &Edit, dir: &Path) -> Vec<String> {
    let bytes = fs::read(dir.join(FILE)).unwrap_or_default();
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let [old, new]: [Config; 2] =
        [&edit.undo(&text), &*text].map(|text| toml::from_str(text).unwrap_or_default());

    let lowered = |subject: &str, old: f64, new: Option<f64>| match new {
        Some(new) => (new < old).then(|| format!("lowers {subject} from {old} to {new}")),
        None => Some(format!("removes {subject}, which was {old}")),
    };
    let (before, after) = (&old.thresholds, &new.thresholds);
    let whole = match before.break_at {
        Some(least) => lowered("the threshold", least, after.break_at),
        None => lowered("the score to reach", before.goal(), Some(after.goal())),
    };
    let paths = before.paths.iter().filter_map(|path| {
        let now = after.paths.iter().find(|other| other.pattern == path.pattern);
        lowered(&format!("the threshold of {}", path.pattern), path.break_at, now.map(|now| now.break_at))
    });
    let ratchet = (before.ratchet.is_some() && before.ratchet != after.ratchet)
        .then(|| "changes \"ratchet\"".to_owned());
    let keys = DECIDING_KEYS.into_iter().filter(|key| old.others.get(*key) != new.others.get(*key));
    let deeds =
        whole.into_iter().chain(paths).chain(ratchet).chain(keys.map(|key| format!("changes \"{key}\"")));
    deeds.map(|deed| format!("{FILE} {deed}")).collect()
}
