//! What must be seen to tell why a mutant survived, and the probes that show it.
//!
//! A probe is one more arm of a switch: the original, with its values passed through the runtime. It is on
//! only in runs that give no verdict.

use std::collections::BTreeMap;

use regex::Regex;
use serde::Deserialize;

use super::arm;
use super::forms::{Forms, Host, any_holds, expand, pattern};
use super::plan::{Place, Plan};
use crate::explain::{Operation, Question, Value};
use crate::language::Language;
use crate::source::{Mutant, SourceFile, Span};

/// A probe copies its host, so a wider one than this is not worth it.
const WIDEST_HOST: usize = 400;

/// A language's `probes.toml`, and the words of its `words.toml` that spell constants.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Spellings {
    /// Code after which the rest of a host may not run.
    #[serde(deserialize_with = "pattern")]
    lazy: Option<Regex>,
    whole_division: bool,
    #[serde(skip)]
    words: toml::Table,
}

pub struct Probe {
    pub span: Span,
    pub arm: String,
}

impl Spellings {
    pub fn of(language: &Language) -> Result<Self, toml::de::Error> {
        Ok(Self { words: language.settings("words.toml")?, ..language.settings("probes.toml")? })
    }

    fn word(&self, key: &str) -> Option<&str> {
        self.words.get(key)?.as_str()
    }

    fn constant(&self, code: &str) -> Option<Value> {
        // A constant may be a member, as in `Boolean.TRUE`.
        let last_name = code.rsplit('.').next().filter(|_| !code.contains([' ', '(']))?;
        let is = |key| self.word(key).is_some_and(|word| word.eq_ignore_ascii_case(last_name));
        let named = [("true", Value::Bool(true)), ("false", Value::Bool(false)), ("null", Value::Null)];
        named.into_iter().find(|(key, _)| is(key)).map(|(_, value)| value).or_else(|| Value::number(code))
    }

    fn negates(&self, one: &str, other: &str) -> bool {
        let rest = self.word("not").and_then(|not| one.strip_prefix(not));
        rest.is_some_and(|rest| bare(rest) == other)
    }
}

/// Without blank space and the brackets around all of it.
fn bare(code: &str) -> &str {
    let code = code.trim();
    let is_balanced = |inner: &&str| {
        let step = |depth: u32, letter| match letter {
            '(' => Some(depth + 1),
            ')' => depth.checked_sub(1),
            _ => Some(depth),
        };
        inner.chars().try_fold(0, step).is_some()
    };
    code.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(is_balanced).map_or(code, bare)
}

impl Plan {
    pub fn question(&self, file: &SourceFile, index: usize) -> Option<Question> {
        let Place::Hosted { host, .. } = self.places[index] else { return None };
        let (host, mutant, spellings) =
            (&self.marks.hosts[host], &file.mutants[index], &Forms::of(file.language).spellings);
        let (old, new) = (bare(&file.text[mutant.span.clone()]), bare(&mutant.replacement));
        let before = &file.text[host.span.start..mutant.span.start];
        let runs_with_host = !spellings.lazy.as_ref().is_some_and(|lazy| lazy.is_match(before));
        let constants = spellings.constant(old).zip(spellings.constant(new));
        if let Some((from, to)) = constants {
            return (runs_with_host && from != to).then_some(Question::Changed { from, to });
        }
        if self.marks.literals.contains(&mutant.span) {
            return runs_with_host.then_some(Question::Rewritten);
        }
        if spellings.negates(old, new) || spellings.negates(new, old) {
            return runs_with_host.then_some(Question::Negated);
        }
        if let Some(to) = spellings.constant(new) {
            let is_condition = any_holds(&self.marks.conditions, &mutant.span);
            return Some(Question::Forced { code: old.into(), to, is_condition });
        }
        let (left, operator, right) = operands(&file.text, self.marks.probes.get(&mutant.span)?)?;
        let to = new.strip_prefix(left)?.strip_suffix(right)?.trim();
        let operation = |operator| Operation::named(operator, spellings.whole_division);
        let (from, to) = operation(operator).zip(operation(to)).filter(|(from, to)| from != to)?;
        Some(Question::Swapped { left: left.into(), right: right.into(), from, to })
    }

    /// The probes of one host, given its mutants: one for each span that a question is about.
    pub fn probes(&self, file: &SourceFile, host: usize, site: usize, mutants: &[usize]) -> Vec<Probe> {
        let own = &self.marks.hosts[host];
        let is_uncounted = any_holds(&self.marks.uncounted, &own.span);
        if own.form.apart || is_uncounted || own.span.len() > WIDEST_HOST || self.unprobed.contains(&host) {
            return Vec::new();
        }
        let needs_probe =
            |&&index: &&usize| self.question(file, index).is_some_and(|asked| asked.needs_probe());
        let by_span: BTreeMap<_, &Mutant> = (mutants.iter().filter(needs_probe))
            .map(|&index| &file.mutants[index])
            .map(|mutant| ((mutant.span.start, mutant.span.end), mutant))
            .collect();
        let probe = |mutant: &Mutant| {
            let probed =
                Mutant { replacement: self.probed(file, own, site, &mutant.span)?, ..mutant.clone() };
            let arm = arm::text(file, &self.tree, &self.marks.always, own, &probed)?;
            own.form.takes(&arm).then(|| Probe { span: mutant.span.clone(), arm })
        };
        by_span.into_values().filter_map(probe).collect()
    }

    fn probed(&self, file: &SourceFile, host: &Host, site: usize, span: &Span) -> Option<String> {
        let pair = self.marks.probes.get(span).and_then(|probe| Some((probe, operands(&file.text, probe)?)));
        let (template, (left, operator, right)) = match pair {
            Some((probe, operands)) => (&probe.form.text, operands),
            None => (host.form.probe.as_ref().filter(|_| host.span == *span)?, Default::default()),
        };
        let (mut text, site) = (String::new(), site.to_string());
        expand(template, &mut text, &mut |name, out| {
            let known = [
                ("site", site.as_str()),
                ("original", &file.text[span.clone()]),
                ("left", left),
                ("operator", operator),
                ("right", right),
            ];
            let value = known.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
            value.or_else(|| pair?.0.told(name)).map(|value| out.push_str(value)).is_some()
        });
        Some(text)
    }
}

/// The left operand, the operator and the right operand.
fn operands<'t>(text: &'t str, probe: &Host) -> Option<(&'t str, &'t str, &'t str)> {
    let side = |name| probe.with.iter().find(|with| with.0 == name).map(|with| with.1.clone());
    let (left, right) = (side("left")?, side("right")?);
    let operator = text[left.end..right.start].trim();
    Operation::named(operator, false).map(|_| (&text[left], operator, &text[right]))
}
