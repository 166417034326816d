//! cargo-mutants finds files by their `mod` lines, and does not look inside a macro such as `cfg_if!`.

use std::fs;
use std::path::Path;

use crate::language::Language;

pub fn is_declared_in_macro(path: &Path, rust: &Language) -> bool {
    let module =
        if path.ends_with("mod.rs") { path.parent().unwrap_or(path) } else { &path.with_extension("") };
    let (Some(folder), Some(name)) = (module.parent(), module.file_name()) else { return false };
    let line = format!("mod {};", name.display());
    let parents = ["mod.rs", "lib.rs", "main.rs"].map(|name| folder.join(name));
    let mut hidden = Vec::new();
    for parent in parents.into_iter().chain([folder.with_extension("rs")]).filter(|parent| parent != path) {
        let Some(text) = fs::read_to_string(&parent).ok().filter(|text| text.contains(&line)) else {
            continue;
        };
        let tree = rust.parse(&text);
        for (at, _) in text.match_indices(&line) {
            let holder = tree.root_node().descendant_for_byte_range(at, at + line.len());
            match holder.map(|node| node.kind()) {
                Some("token_tree") => hidden.push(true),
                // Nothing declares a crate's root.
                Some("mod_item") => hidden.push(
                    !parent.ends_with("lib.rs")
                        && !parent.ends_with("main.rs")
                        && is_declared_in_macro(&parent, rust),
                ),
                _ => {}
            }
        }
    }
    !hidden.is_empty() && !hidden.contains(&false)
}
