//! Cosmic Ray: `[cosmic-ray]` in a TOML file of any name. Its pragma is mutmut's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::Regex;

use super::keys::Keys;
use super::{Imported, Peer, globs, has_line, text_of};

pub const PEER: Peer = Peer {
    name: "Cosmic Ray",
    language: "python",
    // It has none: its operators put every other operator in a token's place, and ours a chosen few.
    preset: "",
    marker: None,
    disabling: None,
    find,
    read,
    overlooks: |_| false,
    name_of: None,
};

/// Our operators, each with some of those of Cosmic Ray that it stands for.
const OPERATORS: [(&str, [&str; 2]); 13] = [
    ("arithmetic", ["ReplaceBinaryOperator_Add_Sub", "ReplaceBinaryOperator_Mul_Div"]),
    ("bitwise", ["ReplaceBinaryOperator_BitAnd_BitOr", "ReplaceBinaryOperator_BitOr_BitAnd"]),
    ("shift", ["ReplaceBinaryOperator_LShift_RShift", "ReplaceBinaryOperator_RShift_LShift"]),
    ("boundary", ["ReplaceComparisonOperator_Lt_LtE", "ReplaceComparisonOperator_Gt_GtE"]),
    ("negate-comparison", ["ReplaceComparisonOperator_Eq_NotEq", "ReplaceComparisonOperator_Lt_GtE"]),
    ("reverse-comparison", ["ReplaceComparisonOperator_Lt_Gt", "ReplaceComparisonOperator_Gt_Lt"]),
    ("sign", ["ReplaceUnaryOperator_Delete_USub", "ReplaceUnaryOperator_USub_UAdd"]),
    ("remove-not", ["ReplaceUnaryOperator_Delete_Not"; 2]),
    ("insert-not", ["AddNot"; 2]),
    ("boolean", ["ReplaceTrueWithFalse", "ReplaceFalseWithTrue"]),
    ("logical", ["ReplaceAndWithOr", "ReplaceOrWithAnd"]),
    ("loop-exit", ["ReplaceBreakWithContinue", "ReplaceContinueWithBreak"]),
    ("number", ["NumberReplacer"; 2]),
];

fn find(dir: &Path) -> Option<PathBuf> {
    let paths = fs::read_dir(dir).ok()?.flatten().map(|entry| entry.path());
    let tables = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    tables.filter(|path| has_line(path, &["[cosmic-ray]"])).min()
}

fn read(dir: &Path, path: &Path) -> Result<Imported> {
    let (mut keys, mut imported) = (Keys::of_toml(&text_of(path)?, &["cosmic-ray"])?, Imported::default());
    imported
        .warnings
        .push("polymut makes the kinds of mutant that Cosmic Ray makes, but fewer of each".into());
    imported.report("html", None);
    imported.mutate.extend(keys.list("module-path")?.iter().map(|path| globs::files_in(dir, path, "py")));
    imported.mutate.extend(keys.list("excluded-modules")?.iter().map(|glob| format!("!{glob}")));
    imported.test_command = keys.value("test-command")?;
    imported.test_under(keys.value("timeout")?, BTreeMap::new());

    let mut filters = keys.section("filters")?;
    let mut kept = OPERATORS.to_vec();
    for source in filters.section("operators-filter")?.list("exclude-operators")? {
        let regex = Regex::new(&format!("^(?:{source})")).ok();
        let covers = |(_, names): &(&str, [&str; 2])| {
            regex
                .as_ref()
                .is_some_and(|regex| names.iter().all(|name| regex.is_match(&format!("core/{name}"))))
        };
        if !OPERATORS.iter().any(covers) {
            imported.unsupported.push(format!("exclude-operators: {source}"));
        }
        kept.retain(|operator| !covers(operator));
    }
    imported.operators = kept.into_iter().map(|(ours, _)| ours.into()).collect();
    filters.finish("", &mut imported);
    keys.finish("distributor execution-engine python-version cloning", &mut imported);
    Ok(imported)
}
