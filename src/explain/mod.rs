//! Says why a mutant survived, from the values that the original had. docs/gaps.md describes the answers.

mod value;

use serde::{Deserialize, Serialize};

pub use value::{Operation, Value};

use crate::verdict::Gap;
use crate::words::{counted, head};

const MOST_SEEN: usize = 4;
const MOST_CHARACTERS: usize = 60;

/// How a mutant differs from the original, where that can be told from values.
#[derive(Debug)]
pub enum Question {
    /// One constant for another.
    Changed {
        from: Value,
        to: Value,
    },
    /// One string or other literal for another.
    Rewritten,
    Negated,
    /// A constant for an expression. In a condition only its truth counts.
    Forced {
        code: String,
        to: Value,
        is_condition: bool,
    },
    Swapped {
        left: String,
        right: String,
        from: Operation,
        to: Operation,
    },
}

/// One evaluation of the original. An expression that is no operator's has only a result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Values {
    pub left: Value,
    pub right: Value,
    pub result: Value,
}

/// What the tests showed of one mutant's place.
pub struct Evidence<'a> {
    /// The names of the tests that reach it. With none, it runs outside any test.
    pub reaching: Vec<&'a str>,
    /// Each with its test's name.
    pub samples: Vec<(&'a str, Values)>,
    /// The samples stand for every evaluation in every test.
    pub is_complete: bool,
}

impl Question {
    pub fn needs_probe(&self) -> bool {
        matches!(self, Self::Forced { .. } | Self::Swapped { .. })
    }

    /// None rather than a guess.
    pub fn answer(&self, evidence: &Evidence) -> Option<(Gap, String)> {
        let unnoticed = |change: String, test: Option<&str>| {
            let place = test.map_or("outside any test, and all".into(), |test| format!("in {test}, which"));
            Some((Gap::Assertion, format!("this {change} {place} still passed")))
        };
        let first = evidence.reaching.first().copied();
        match self {
            Self::Changed { from, to } => return unnoticed(format!("changed {from} to {to}"), first),
            Self::Rewritten => return unnoticed("changed a value".into(), first),
            Self::Negated => return unnoticed("gave the opposite value".into(), first),
            Self::Forced { .. } | Self::Swapped { .. } => {}
        }
        let mut is_always_same = evidence.is_complete && !evidence.samples.is_empty();
        for (test, values) in &evidence.samples {
            match self.outcomes(values).and_then(|(old, new)| Some((old, new, old.equals(new)?))) {
                Some((old, new, false)) => return unnoticed(format!("changed {old} to {new}"), Some(test)),
                Some(_) => {}
                None => is_always_same = false,
            }
        }
        let reach = match evidence.reaching.len() {
            1 => "1 test reaches this, and it never".to_owned(),
            count => format!("{} reach this, and none", counted(count, "test")),
        };
        is_always_same.then(|| (Gap::Input, format!("{reach} has {}", self.missing_input(evidence))))
    }

    /// The original's value and the mutant's.
    fn outcomes(&self, &Values { left, right, result }: &Values) -> Option<(Value, Value)> {
        match *self {
            Self::Forced { to: to @ Value::Bool(_), is_condition: true, .. } => {
                Some((Value::Bool(result.truth()?), to))
            }
            Self::Forced { to, .. } => Some((result, to)),
            Self::Swapped { from, to, .. } if from.is_opposite_of(to) => {
                let Value::Bool(truth) = result else { return None };
                Some((result, Value::Bool(!truth)))
            }
            // Working out the original too shows that these are its operands, and that it means what we think.
            Self::Swapped { from, to, .. } if from.apply(left, right)?.is_about(result)? => {
                from.apply(left, right).zip(to.apply(left, right))
            }
            _ => None,
        }
    }

    fn missing_input(&self, evidence: &Evidence) -> String {
        match self {
            Self::Forced { code, to: Value::Bool(truth), .. } => format!("{} {}", quoted(code), !truth),
            Self::Forced { code, to, .. } => format!("{} other than {to}", quoted(code)),
            Self::Swapped { left, right, from, to } => {
                let wanted = match (from, to) {
                    (Operation::Comparison(from), Operation::Comparison(to)) => {
                        let names = ["below", "equal to", "above"].into_iter().enumerate();
                        let differing = names.filter(|&(at, _)| from[at] != to[at]).map(|(_, name)| name);
                        format!(
                            "{} {} {}",
                            quoted(left),
                            Vec::from_iter(differing).join(" or "),
                            quoted(right)
                        )
                    }
                    _ => format!("values of {} and {} at which it differs", quoted(left), quoted(right)),
                };
                format!("{wanted} (seen: {})", seen(evidence, left, right))
            }
            _ => String::new(),
        }
    }
}

/// The operands that are not constants, the nearest to equal first chosen.
fn seen(evidence: &Evidence, left: &str, right: &str) -> String {
    let numbers =
        |values: &Values| [values.left, values.right].map(|side| side.as_number().unwrap_or_default());
    let distance = |values: &Values| (numbers(values)[0] - numbers(values)[1]).abs();
    let by_size = |one: &Values, other: &Values| {
        numbers(one).partial_cmp(&numbers(other)).unwrap_or(std::cmp::Ordering::Equal)
    };
    let mut all: Vec<Values> = evidence.samples.iter().map(|(_, values)| *values).collect();
    all.sort_by(|one, other| distance(one).total_cmp(&distance(other)).then(by_size(one, other)));
    all.dedup();
    let more = if all.len() > MOST_SEEN { ", …" } else { "" };
    all.truncate(MOST_SEEN);
    all.sort_by(by_size);
    let shown = |values: &Values| match (Value::number(left), Value::number(right)) {
        (None, Some(_)) => values.left.to_string(),
        (Some(_), None) => values.right.to_string(),
        _ => format!("{} and {}", values.left, values.right),
    };
    Vec::from_iter(all.iter().map(shown)).join(", ") + more
}

fn quoted(code: &str) -> String {
    let one_line = Vec::from_iter(code.split_whitespace()).join(" ");
    match Value::number(code) {
        Some(_) => one_line,
        None => format!("`{}`", head(&one_line, MOST_CHARACTERS)),
    }
}
