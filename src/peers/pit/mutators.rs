//! PIT's mutators and their groups, as the names of the presets `pit` and `pit-conditionals`.

use std::collections::BTreeSet;

use super::of_java;
use crate::config::{Exclusion, Matcher};
use crate::peers::Imported;

/// Those of the `pit` preset, each with its class.
pub const USUAL: [(&str, &str); 11] = [
    ("CONDITIONALS_BOUNDARY", "ConditionalsBoundaryMutator"),
    ("NEGATE_CONDITIONALS", "NegateConditionalsMutator"),
    ("MATH", "MathMutator"),
    ("INCREMENTS", "IncrementsMutator"),
    ("INVERT_NEGS", "InvertNegsMutator"),
    ("VOID_METHOD_CALLS", "VoidMethodCallMutator"),
    ("TRUE_RETURNS", "returns.BooleanTrueReturnValsMutator"),
    ("FALSE_RETURNS", "returns.BooleanFalseReturnValsMutator"),
    ("PRIMITIVE_RETURNS", "returns.PrimitiveReturnsMutator"),
    ("EMPTY_RETURNS", "returns.EmptyObjectReturnValsMutator"),
    ("NULL_RETURNS", "returns.NullReturnValsMutator"),
];

const REMOVALS: [&str; 4] = [
    "REMOVE_CONDITIONALS_EQUAL_ELSE",
    "REMOVE_CONDITIONALS_ORDER_ELSE",
    "REMOVE_CONDITIONALS_EQUAL_IF",
    "REMOVE_CONDITIONALS_ORDER_IF",
];

pub fn choose(names: &[String], imported: &mut Imported) {
    let (removed, added): (Vec<_>, Vec<_>) = names.iter().partition(|name| name.starts_with('-'));
    let mut chosen = members(if added.is_empty() { "OLD_DEFAULTS" } else { "" });
    for name in added {
        let own = members(name);
        match name.as_str() {
            "STRONGER" => imported.unsupported.push("mutators: EXPERIMENTAL_SWITCH, of STRONGER".into()),
            "ALL" => {
                imported.unsupported.push("mutators: ALL, beyond STRONGER and NEGATE_CONDITIONALS".into())
            }
            _ if own.is_empty() => imported.unsupported.push(format!("mutators: {name}")),
            _ => {}
        }
        chosen.extend(own);
    }
    for name in removed {
        chosen = &chosen - &members(&name[1..]);
    }
    let mut made = members("OLD_DEFAULTS");
    if !chosen.is_subset(&made) {
        imported.operators.push("pit-conditionals".into());
        made.extend(REMOVALS);
    }
    let unwanted: Vec<String> = made.difference(&chosen).map(|name| format!("^{name}$")).collect();
    imported
        .exclude
        .extend(Matcher::any_of(&unwanted).map(|name| Exclusion { operator: Some(name), ..of_java() }));
}

/// `DEFAULTS` by name is not what it takes by default.
fn members(group: &str) -> BTreeSet<&'static str> {
    let is_member = |name: &&str| match group {
        "ALL" => true,
        "OLD_DEFAULTS" => !REMOVALS.contains(name),
        "DEFAULTS" => *name != "NEGATE_CONDITIONALS" && !name.ends_with("_IF"),
        "STRONGER" => *name != "NEGATE_CONDITIONALS",
        "RETURNS" => name.ends_with("_RETURNS"),
        "REMOVE_CONDITIONALS" => REMOVALS.contains(name),
        _ => *name == group,
    };
    USUAL.into_iter().map(|(name, _)| name).chain(REMOVALS).filter(is_member).collect()
}
