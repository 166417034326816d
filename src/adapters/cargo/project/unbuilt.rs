//! Ignores the mutants in code that `cfg` is sure to turn off.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tree_sitter::Node;

use super::cfg::Conditions;
use super::{TestCommand, Workspace};
use crate::language::Language;
use crate::source::{SourceFile, Span};

/// The conditional parts of one file.
#[derive(Default)]
struct Outline {
    /// What is turned off, with the condition.
    off: Vec<(Span, String)>,
    /// The name and place of each `mod name;`.
    modules: Vec<(String, usize)>,
}

pub fn ignore_unbuilt(workspace: &Workspace, command: &TestCommand, files: &mut [SourceFile]) {
    let mut packages = HashMap::<_, (_, Vec<&mut SourceFile>)>::new();
    for file in files {
        if let Some((dir, manifest)) = workspace.package_of(&file.path) {
            packages.entry(dir).or_insert((manifest, Vec::new())).1.push(file);
        }
    }
    packages.into_par_iter().for_each(|(dir, (manifest, files))| {
        let (conditions, language) = (Conditions::of(dir, manifest, workspace, command), files[0].language);
        let mut package = Package { dir, conditions, language, outlines: HashMap::new() };
        for file in files {
            let whole = package.module_condition(&file.path);
            let outline = package.outline(&file.path);
            for mutant in file.mutants.iter_mut().filter(|mutant| mutant.ignored.is_none()) {
                let condition = whole.as_deref().or_else(|| outline.condition_of(&mutant.span));
                mutant.ignored = condition.map(|condition| format!("not built: `{condition}` is off"));
            }
        }
    });
}

struct Package<'a> {
    dir: &'a Path,
    conditions: Conditions,
    language: &'static Language,
    outlines: HashMap<PathBuf, Outline>,
}

impl Package<'_> {
    fn outline(&mut self, path: &Path) -> &Outline {
        self.outlines.entry(path.into()).or_insert_with(|| {
            let (text, mut outline) = (fs::read_to_string(path).unwrap_or_default(), Outline::default());
            let text = text.trim_start_matches('\u{feff}');
            if text.contains("cfg") || text.contains("mod ") {
                outline.read(self.language.parse(text).root_node(), text, &self.conditions);
            }
            outline
        })
    }

    /// The condition that turns off a whole file, if every `mod` line that names it is off.
    fn module_condition(&mut self, path: &Path) -> Option<String> {
        let module = if path.ends_with("mod.rs") { path.parent()?.into() } else { path.with_extension("") };
        let (folder, name) =
            (module.parent().filter(|folder| folder.starts_with(self.dir))?, module.file_name()?);
        let inside = ["mod.rs", "lib.rs", "main.rs"].map(|name| folder.join(name));
        let mut condition = None;
        for parent in inside.into_iter().chain([folder.with_extension("rs")]).filter(|parent| parent != path)
        {
            let outline = self.outline(&parent);
            let lines = outline.modules.iter().filter(|(declared, _)| name == declared.as_str());
            let conditions: Vec<_> =
                lines.map(|&(_, at)| outline.condition_of(&(at..at)).map(String::from)).collect();
            for own in conditions {
                condition = Some(own.or_else(|| self.module_condition(&parent))?);
            }
        }
        condition
    }
}

impl Outline {
    fn condition_of(&self, inner: &Span) -> Option<&str> {
        let around = self.off.iter().find(|(span, _)| span.start <= inner.start && inner.end <= span.end);
        around.map(|(_, condition)| condition.as_str())
    }

    fn read(&mut self, node: Node, text: &str, conditions: &Conditions) {
        let words = |node: Node| text[node.byte_range()].split_whitespace().collect::<Vec<_>>().join(" ");
        match node.kind() {
            "mod_item" if node.child_by_field_name("body").is_none() => {
                self.modules
                    .extend(node.child_by_field_name("name").map(|name| (words(name), name.start_byte())));
            }
            "attribute" if node.named_child(0).is_some_and(|name| words(name) == "cfg") => {
                let arguments = node.child_by_field_name("arguments");
                if arguments.is_some_and(|arguments| conditions.list(arguments, text) == [Some(false)]) {
                    self.off.extend(governed_by(node).map(|span| (span, words(node))));
                }
            }
            "token_tree" => return,
            _ => {}
        }
        for child in node.named_children(&mut node.walk()) {
            self.read(child, text, conditions);
        }
    }
}

fn governed_by(attribute: Node) -> Option<Span> {
    let holder = attribute.parent()?.parent()?;
    if holder.kind() != "attributes" {
        return Some(holder.byte_range());
    }
    let owner = holder.parent()?;
    Some(match owner.kind() {
        // In these the attributes are the siblings of what they govern.
        "array_expression"
        | "tuple_expression"
        | "field_declaration_list"
        | "ordered_field_declaration_list"
        | "type_parameters"
        | "struct_pattern" => holder.next_named_sibling()?.byte_range(),
        _ => owner
            .parent()
            .filter(|parent| parent.kind() == "expression_statement")
            .unwrap_or(owner)
            .byte_range(),
    })
}
