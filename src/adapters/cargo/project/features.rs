//! Which of a package's features a test run turns on, as far as the manifests tell.

use std::collections::HashSet;

use toml::{Table, Value};

use super::{TestCommand, Workspace, strings, tables};

pub struct Features {
    surely: HashSet<String>,
    /// None for all.
    possibly: Option<HashSet<String>>,
}

impl Features {
    pub fn of(package: &Table, workspace: &Workspace, command: &TestCommand) -> Self {
        let is_local =
            |table: &&Table| table.contains_key("path") || table.get("workspace").is_some_and(Value::is_bool);
        let all_tables = workspace.manifests.values().flat_map(tables);
        let dependencies: Vec<&Table> = all_tables.filter(is_local).collect();
        let others = workspace.manifests.values().filter(|other| *other != package);
        let forwarded = others.filter_map(|other| other.get("features")?.as_table()).flat_map(Table::values);
        let named = named_in(command);

        let mut possible: Vec<&str> = forwarded.flat_map(|list| strings(Some(list))).collect();
        possible.retain(|entry| entry.contains('/'));
        possible.extend(dependencies.iter().flat_map(|dependency| strings(dependency.get("features"))));
        possible.extend(&named);
        let mut sure = if workspace.manifests.len() == 1 { named } else { Vec::new() };
        let has_defaults = !command.has("--no-default-features");
        if has_defaults || workspace.manifests.len() > 1 {
            possible.push("default");
        }
        let declines = |dependency: &&Table| dependency.keys().any(|key| key.starts_with("default"));
        if has_defaults && !dependencies.iter().any(declines) {
            sure.push("default");
        }
        // `a/b` turns on b in the package a, and the optional dependency a in this one.
        let possibly =
            implied(package, possible.into_iter().flat_map(|entry| entry.split('/')).collect(), true);
        Self {
            surely: implied(package, sure, false),
            possibly: (!command.has("--all-features")).then_some(possibly),
        }
    }

    /// None when it cannot be told.
    pub fn is_on(&self, name: &str) -> Option<bool> {
        if self.surely.contains(name) {
            return Some(true);
        }
        self.possibly.as_ref().filter(|possibly| !possibly.contains(name)).map(|_| false)
    }
}

fn named_in(command: &TestCommand) -> Vec<&str> {
    let (mut options, mut lists) = (command.options(), Vec::new());
    while let Some(option) = options.next() {
        match ["--features", "-F"].iter().find_map(|name| option.strip_prefix(name)) {
            Some("") => lists.extend(options.next()),
            list => lists.extend(list),
        }
    }
    lists.into_iter().flat_map(|list| list.split([',', ' ', '='])).collect()
}

fn implied<'a>(package: &'a Table, mut unread: Vec<&'a str>, through_dependencies: bool) -> HashSet<String> {
    let mut found = HashSet::new();
    while let Some(name) = unread.pop() {
        if found.insert(name.to_owned()) {
            let entries = strings(package.get("features").and_then(|features| features.get(name)));
            let entries = entries.filter(|entry| through_dependencies || !entry.contains('/'));
            unread.extend(entries.flat_map(|entry| entry.split('/').next()));
        }
    }
    found
}
