//! Switches on statements, which the worker applies by replacing whole lines of a function.

use std::collections::BTreeMap;
use std::iter::successors;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use tree_sitter::{Node, Tree};

use crate::protocol::{Site, Switch};
use crate::scratch::Sandbox;
use crate::source::Span;
use crate::verdict::MutantRef;
use crate::weave::{Loom, Place};

/// The `apart` forms of grammars/python/switches.toml.
const FORMS: [&str; 3] = ["before", "after", "header"];

/// As `Arm` in adapters/python/_polymut/swaps.py has it. Lines count from 0, and ends are exclusive.
#[derive(Serialize)]
pub struct Statement {
    path: PathBuf,
    arms: Vec<String>,
    host: [usize; 2],
    function: [usize; 2],
    headers: String,
}

pub fn host_of(loom: &Loom, mutant: MutantRef) -> Option<Span> {
    loom.host(mutant).filter(|(form, _)| FORMS.contains(form)).map(|(_, span)| span)
}

/// Moves the mutants whose statement is unfit, in its file's text, to a wider host.
pub fn retreat_while(loom: &mut Loom, is_unfit: impl Fn(&str, &Span) -> bool) {
    let mutants: Vec<MutantRef> = loom.places().map(|(mutant, _)| mutant).collect();
    for mutant in mutants {
        let text = &loom.files[mutant.file].text;
        while host_of(loom, mutant).is_some_and(|host| is_unfit(text, &host)) {
            loom.retreat(mutant);
        }
    }
}

pub fn fills_its_lines(text: &str, host: &Span) -> bool {
    let before = text[..host.start].rsplit('\n').next().unwrap_or_default();
    let after = text[host.end..].split('\n').next().unwrap_or_default().trim();
    before.trim_start_matches([' ', '\t']).is_empty() && (after.is_empty() || after.starts_with('#'))
}

pub fn describe(loom: &Loom, sandbox: &Sandbox) -> Result<BTreeMap<Site, Statement>> {
    let (mut statements, mut trees) = (BTreeMap::new(), BTreeMap::<usize, Tree>::new());
    for hosted in loom.hosted() {
        let (Some(span), Place::Hosted { arm, .. }) =
            (host_of(loom, hosted.mutant), loom.place(hosted.mutant))
        else {
            continue;
        };
        let (file, Switch(site, _)) = (&loom.files[hosted.mutant.file], hosted.switch);
        let tree = trees.entry(hosted.mutant.file).or_insert_with(|| file.language.parse(&file.text));
        let path = pathdiff::diff_paths(sandbox.path_of(file)?, &sandbox.dir).unwrap_or_default();
        let statement =
            statements.entry(site).or_insert_with(|| Statement::at(path, tree, &file.text, &span));
        statement.arms.push(arm.clone());
    }
    Ok(statements)
}

impl Statement {
    fn at(path: PathBuf, tree: &Tree, text: &str, span: &Span) -> Self {
        let host =
            tree.root_node().descendant_for_byte_range(span.start, span.end).unwrap_or(tree.root_node());
        let functions =
            successors(host.parent(), Node::parent).filter(|node| node.kind() == "function_definition");
        let function = functions.last().unwrap_or(host);
        let function =
            function.parent().filter(|node| node.kind() == "decorated_definition").unwrap_or(function);
        let blocks = successors(Some(function), Node::parent).filter(|node| node.kind() == "block");
        let header = |owner: Node| {
            let indent = &text[owner.start_byte() - owner.start_position().column..owner.start_byte()];
            match owner.child_by_field_name("name").filter(|_| owner.kind() == "class_definition") {
                Some(name) => format!("{indent}class {}:\n", &text[name.byte_range()]),
                None => format!("{indent}if __name__:\n"),
            }
        };
        let headers = blocks
            .filter_map(|block| block.parent())
            .fold(String::new(), |inner, owner| header(owner) + &inner);
        let lines = |node: Node| [node.start_position().row, node.end_position().row + 1];
        Self { path, arms: Vec::new(), host: lines(host), function: lines(function), headers }
    }
}
