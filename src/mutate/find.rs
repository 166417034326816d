//! The stages of finding one file's mutants: parse, label, edit, thin out, describe.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::Found;
use super::comments::{self, Requests};
use super::dialect::Dialect;
use super::edit::{Edit, Editor};
use super::identity::{self, Identities};
use super::name::{CLASS, FUNCTION, SKIP, STATE_WRITE};
use super::selection::{Choice, Compiled};
use super::tree::{Id, MAX_DEPTH, Tree};
use crate::peers;
use crate::source::{Mutant, SourceFile, Span};

/// An error is the reason to skip the whole file.
pub fn find(file: &SourceFile, choices: &[Choice], compiled: &Compiled) -> Result<Found, String> {
    let dialect = Dialect::of(file.language);
    let tree = Tree::parse(file, &dialect.vocabulary);
    let mut tree = tree.ok_or_else(|| format!("its syntax nests more than {MAX_DEPTH} levels deep"))?;
    if let Some(mark) = comments::generated_mark(&tree) {
        return Err(format!("it is generated: its header says \"{mark}\""));
    }
    for shape in dialect.shapes.iter().chain(&compiled.shapes) {
        shape.apply(&mut tree);
    }
    let skipped = skip_unreadable(&mut tree)?;

    let mut edits = distinct(&file.text, edits(&tree, dialect, compiled));
    edits.sort_by_key(|(_, edit)| (edit.span.start, Reverse(edit.span.end)));
    let requests = Requests::read(&tree);
    let notes = requests.unknown_names(choices);
    Ok(Found { mutants: describe(&tree, dialect, &requests, edits), skipped, notes })
}

/// Marks each function that the grammar cannot read, or else each member or top-level statement, and says so.
fn skip_unreadable(tree: &mut Tree) -> Result<Vec<String>, String> {
    let mut errors: Vec<Id> =
        tree.errors.iter().copied().filter(|&error| !tree.is_within(error, &[SKIP])).collect();
    errors.sort_unstable();
    let (mut parts, mut reasons) = (BTreeSet::new(), Vec::new());
    for error in errors {
        let line = tree.lines.number(tree.span(error).start);
        // A fault among the top-level statements leaves no telling where the next one starts.
        let holders = || tree.upwards(error).skip(1).filter(|&outer| tree.parent(outer).is_some());
        let is_member = |&outer: &Id| tree.upwards(outer).nth(2).is_some_and(|owner| tree.is(owner, CLASS));
        let part = holders().find(|&outer| tree.is(outer, FUNCTION));
        let part = part.or_else(|| holders().find(is_member)).or_else(|| holders().last());
        let part = part.ok_or_else(|| format!("it does not parse at line {line}"))?;
        if parts.insert(part) {
            let name = identity::name_of(tree, part);
            let name = name.map_or_else(|| "a statement".to_owned(), |name| format!("`{name}`"));
            reasons.push(format!("{name} does not parse at line {line}"));
        }
    }
    for part in parts {
        tree.add_kind(part, SKIP);
    }
    Ok(reasons)
}

fn edits<'a>(tree: &Tree, dialect: &Dialect, compiled: &'a Compiled) -> Vec<(&'a Choice, Edit)> {
    let (mut edits, mut overlooked) = (Vec::new(), HashMap::new());
    for (choice, rule) in &compiled.rules {
        let Choice { preset, take, .. } = choice;
        if *overlooked.entry(&preset.name).or_insert_with(|| peers::preset_overlooks(&preset.name, tree.file))
        {
            continue;
        }
        let wanted = |id| take.wants_node(tree, id) && preset.wants_node(tree, id);
        let made = Editor { tree, dialect, bare_swaps: preset.bare_swaps }.edits(rule, wanted);
        edits.extend(made.into_iter().filter(|edit| take.wants_text(&edit.text)).map(|edit| (choice, edit)));
    }
    edits
}

/// Drops the edits that give the original program, or the same one as an earlier edit.
fn distinct<'a>(text: &str, mut edits: Vec<(&'a Choice, Edit)>) -> Vec<(&'a Choice, Edit)> {
    let (mut programs, mut removals) = (HashSet::new(), HashSet::new());
    edits.retain(|(choice, edit)| {
        let changes = edit.text.trim() != &text[edit.span.clone()];
        let is_new = programs.insert(difference(text, edit))
            && edit.removed.clone().is_none_or(|removed| removals.insert(removed));
        (changes || choice.preset.keeps_unchanged) && (is_new || choice.preset.unthinned)
    });
    edits
}

/// An edit without the bytes at either end that it leaves as they were.
fn difference(text: &str, edit: &Edit) -> (Span, Vec<u8>) {
    let (old, new) = (&text.as_bytes()[edit.span.clone()], edit.text.as_bytes());
    let same = |(one, other): &(&u8, &u8)| one == other;
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    (edit.span.start + head..edit.span.end - tail, new[head..new.len() - tail].to_vec())
}

fn describe(tree: &Tree, dialect: &Dialect, requests: &Requests, edits: Vec<(&Choice, Edit)>) -> Vec<Mutant> {
    let text = &tree.file.text;
    let editor = Editor { tree, dialect, bare_swaps: false };
    let mut proofs = HashMap::new();
    for rule in &dialect.equivalents {
        let proof = rule.pattern.setting("reason").unwrap_or_default();
        proofs.extend(editor.edits(rule, |_| true).iter().map(|edit| (difference(text, edit), proof)));
    }
    let writers: HashSet<Id> =
        tree.all(&[STATE_WRITE]).into_iter().filter_map(|id| tree.outer_function(id)).collect();

    let mut identities = Identities::default();
    let mutants = edits.into_iter().map(|(choice, edit)| {
        let changed = difference(text, &edit);
        let proof = proofs.get(&changed).filter(|_| !choice.preset.unthinned);
        let (id, function) = identities.next(tree, &edit);
        Mutant {
            id,
            function,
            operator: Arc::clone(&choice.name),
            ignored: requests
                .reason(choice, edit.span.start)
                .or(proof.map(|proof| format!("equivalent: {proof}"))),
            stateful: !writers.is_empty()
                && tree.outer_function(edit.node).is_some_and(|own| writers.contains(&own)),
            span: edit.span,
            replacement: edit.text,
        }
    });
    mutants.collect()
}
