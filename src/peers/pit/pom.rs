//! The plugin's configuration, from a module's pom.xml and those of its parents in the folders above.

use std::collections::HashMap;
use std::iter::successors;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::{Captures, Regex};
use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value};

use crate::peers::keys::Keys;
use crate::peers::text_of;

const PLUGIN: &str = "pitest-maven";
/// Properties that name properties more deeply than this are in a cycle.
const DEEPEST: usize = 8;

pub fn find(dir: &Path) -> Option<PathBuf> {
    let has_plugin =
        |text: &str| text.contains(PLUGIN) && parse(text).is_ok_and(|pom| plugins(&pom).next().is_some());
    lineage(dir).find(|(_, text)| has_plugin(text)).map(|(path, _)| path)
}

/// A module's keys override its parent's, and those of a plugin's use override those that manage it.
pub fn configuration(dir: &Path) -> Result<Keys> {
    let texts: Vec<_> = lineage(dir).collect();
    let poms = texts.iter().rev().map(|(path, text)| parse(text).with_context(|| path.display().to_string()));
    let poms: Vec<Document> = poms.collect::<Result<_>>()?;

    let usual = [("basedir", "."), ("project.basedir", "."), ("project.build.directory", "target")];
    let mut properties: HashMap<String, &str> = usual.map(|(name, value)| (name.into(), value)).into();
    for project in poms.iter().map(Document::root_element) {
        let identity = child(project, "parent").into_iter().chain([project]).flat_map(elements);
        properties.extend(identity.map(|part| (format!("project.{}", name(part)), text(part))));
        let own = child(project, "properties").into_iter().flat_map(elements);
        properties.extend(own.map(|property| (name(property).to_owned(), text(property))));
    }
    let reference = Regex::new(r"\$\{([^}]*)\}")?;
    let expand = |text: &str| {
        let look_up = |found: &Captures| properties.get(&found[1]).copied().unwrap_or(&found[0]).to_owned();
        (0..DEEPEST).fold(text.to_owned(), |text, _| reference.replace_all(&text, look_up).into_owned())
    };

    let mut plugins: Vec<Node> = poms.iter().flat_map(plugins).collect();
    plugins.sort_by_key(|plugin| !plugin.ancestors().any(|outer| name(outer) == "pluginManagement"));
    let mut keys = Map::new();
    for plugin in plugins {
        let executions = child(plugin, "executions").into_iter().flat_map(elements);
        let blocks = [plugin].into_iter().chain(executions).filter_map(|owner| child(owner, "configuration"));
        keys.extend(blocks.flat_map(elements).map(|key| (name(key).to_owned(), value(key, &expand))));
    }
    Keys::new(Value::Object(keys))
}

/// A property that the build sets from outside is not known, and counts as not set.
fn value(key: Node, expand: &impl Fn(&str) -> String) -> Value {
    let items = elements(key).map(|item| (name(item).to_owned(), value(item, expand)));
    match (elements(key).next(), expand(text(key))) {
        (Some(_), _) if name(key) == "environmentVariables" => Value::Object(items.collect()),
        (Some(_), _) => items.map(|(_, item)| item).filter(|item| !item.is_null()).collect(),
        (None, text) if text.is_empty() || text.contains("${") => Value::Null,
        (None, text) => text.into(),
    }
}

fn lineage(dir: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    let read = |dir: &Path| Some((dir.join("pom.xml"), text_of(&dir.join("pom.xml")).ok()?));
    successors(read(dir), move |(path, text)| {
        text.contains("<parent>").then(|| read(path.parent()?.parent()?))?
    })
}

fn parse(text: &str) -> Result<Document<'_>, roxmltree::Error> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })
}

/// Those under `reporting` only show an earlier run.
fn plugins<'a>(pom: &'a Document) -> impl Iterator<Item = Node<'a, 'a>> {
    pom.descendants().filter(|node| {
        name(*node) == "plugin"
            && child(*node, "artifactId").is_some_and(|id| text(id) == PLUGIN)
            && node.ancestors().all(|outer| name(outer) != "reporting")
    })
}

fn elements<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(Node::is_element)
}

fn child<'a>(node: Node<'a, 'a>, wanted: &str) -> Option<Node<'a, 'a>> {
    elements(node).find(|child| name(*child) == wanted)
}

fn name<'a>(node: Node<'a, 'a>) -> &'a str {
    node.tag_name().name()
}

fn text<'a>(node: Node<'a, 'a>) -> &'a str {
    let mut texts = node.children().filter(Node::is_text).filter_map(|child| child.text()).map(str::trim);
    texts.find(|text| !text.is_empty()).unwrap_or_default()
}
