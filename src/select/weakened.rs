//! The mutants that a diff puts in doubt without touching their lines: those whose killer it changes.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use tree_sitter::Node;

use super::Changes;
use super::patch::Edit;
use crate::config::Settings;
use crate::language::Language;
use crate::report::model::Model;
use crate::store::Memories;
use crate::verdict::{Status, Test};
use crate::words::counted;

impl Changes {
    /// Asks the cache what the changed tests have killed.
    pub(super) fn find_doubted(&mut self, settings: &Settings) {
        // Shards must agree on the mutants, and their caches need not.
        if settings.shard.is_some_and(|shard| shard.count > 1) || !settings.only.is_empty() {
            return;
        }
        let changed = Vec::from_iter(self.edits.keys().map(|name| settings.dir.join(name)));
        let mut is_changed = HashMap::<Test, bool>::new();
        for (file, id, killer) in Memories::kills_around(&changed, settings) {
            let Ok(name) = file.strip_prefix(&settings.dir) else { continue };
            if *is_changed.entry(killer).or_insert_with_key(|killer| self.changes(killer, &settings.dir)) {
                self.doubted.get_mut().entry(name.to_string_lossy().into_owned()).or_default().insert(id);
            }
        }
    }

    fn changes(&self, test: &Test, dir: &Path) -> bool {
        let is_test_file =
            |name: &Path| Language::of(name).is_some_and(|language| !language.is_production(name));
        let Some((edit, language)) =
            self.edits.get(&*test.file.to_string_lossy()).zip(Language::of(&test.file))
        else {
            // A diff gives only the new name of a file that it moves.
            return !dir.join(&test.file).exists()
                && self.edits.keys().any(|name| is_test_file(name.as_ref()));
        };
        is_test_file(&test.file) || changes_function(edit, language, &dir.join(&test.file), &test.name)
    }

    /// Leaves in the report only those of the doubted mutants that are no longer detected, so that the others do
    /// not raise the score of the change.
    pub fn drop_redetected(&self, model: &mut Model) {
        let (doubted, mut judged, mut lost) = (self.doubted.lock(), 0, 0);
        for (name, ids) in doubted.iter() {
            let Some(file) = model.files.get_mut(name) else { continue };
            let is_doubted = |id: &String| ids.contains(id);
            judged += file.mutants.iter().filter(|mutant| is_doubted(&mutant.id)).count();
            file.mutants.retain(|mutant| {
                let is_lost = is_doubted(&mutant.id) && mutant.status.is_undetected();
                lost += usize::from(is_lost);
                is_lost || !is_doubted(&mutant.id) || mutant.status == Status::Pending
            });
        }
        model.files.retain(|_, file| !file.mutants.is_empty());
        if judged > 0 {
            let judged = counted(judged, "mutant");
            model
                .notes
                .push(format!("the diff changes tests that killed {judged}; no longer detected: {lost}"));
        }
    }
}

/// For a test that stands among production code: a function of its name, or else an example in a comment.
fn changes_function(edit: &Edit, language: &Language, path: &Path, test: &str) -> bool {
    let new = fs::read_to_string(path).unwrap_or_default();
    let name =
        test.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default();
    let [old, new] = [edit.undo(&new), new].map(|text| {
        let (tree, mut named, mut prose) = (language.parse(&text), Vec::new(), HashSet::new());
        visit(tree.root_node(), &mut |node| {
            let lines = || text[node.byte_range()].lines().map(|line| line.trim().to_owned());
            if node.child_by_field_name("name").is_some_and(|own| &text[own.byte_range()] == name)
                && node.child_by_field_name("body").is_some()
            {
                named.extend(lines());
            } else if node.kind().contains("comment") || node.kind() == "string" {
                prose.extend(lines());
            }
        });
        (named, prose)
    });
    old.0 != new.0 || old.0.is_empty() && !old.1.is_subset(&new.1)
}

fn visit<'t>(node: Node<'t>, see: &mut dyn FnMut(Node<'t>)) {
    see(node);
    node.named_children(&mut node.walk()).for_each(|child| visit(child, see));
}
