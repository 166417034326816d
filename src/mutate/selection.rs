//! From the names that a user gives to the operators that they stand for.

use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use super::dialect::Dialect;
use super::operator::Operator;
use super::preset::{Preset, Take};
use super::query;
use super::rule::Rule;
use super::shapes::Shape;
use crate::language::Language;
use crate::problem::Problem;

/// One operator, as a preset takes it.
#[derive(Clone)]
pub struct Choice {
    /// The name that reports show.
    pub name: Arc<str>,
    pub operator: Arc<Operator>,
    pub preset: Arc<Preset>,
    pub take: Arc<Take>,
}

/// The choices that apply to one language, ready to match.
pub struct Compiled {
    pub shapes: Vec<Shape>,
    pub rules: Vec<(Choice, Rule)>,
}

pub fn select(names: &[String], dir: &Path) -> Result<Vec<Choice>, Problem> {
    let operators: Vec<Arc<Operator>> = Operator::built_in().into_iter().map(Arc::new).collect();
    let names = names.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
    let (removed, mut added): (Vec<&str>, Vec<&str>) = names.partition(|name| name.starts_with('-'));
    if added.is_empty() {
        added.push("default");
    }

    let mut choices = Vec::new();
    for (index, name) in added.iter().enumerate() {
        if !added[..index].contains(name) {
            choices.extend(resolve(name, dir, &operators)?);
        }
    }
    let all_chosen = choices.clone();
    for name in removed.iter().map(|name| &name[1..]) {
        if all_chosen.iter().any(|choice| choice.answers_to(name)) {
            choices.retain(|choice| !choice.answers_to(name));
        } else {
            let unwanted = resolve(name, dir, &operators)?;
            choices.retain(|choice| unwanted.iter().all(|other| other.operator.name != choice.operator.name));
        }
    }
    if choices.is_empty() {
        return Err(Problem::usage(
            "the list of operators removes all that it adds",
            "remove fewer, or add a preset",
        ));
    }
    Ok(choices)
}

fn resolve(name: &str, dir: &Path, operators: &[Arc<Operator>]) -> Result<Vec<Choice>, Problem> {
    let alone = |operator: &Arc<Operator>| {
        let mut preset = Preset::default();
        preset.take.push(Take::whole(&operator.name));
        expand(preset, std::slice::from_ref(operator))
    };
    if Path::new(name).extension().is_some_and(|extension| extension == "scm") {
        return Ok(alone(&Arc::new(Operator::read(Path::new(name), dir)?)));
    }
    let preset = Preset::named(name).map(|preset| expand(preset, operators));
    preset.or_else(|| operators.iter().find(|operator| operator.name == name).map(alone)).ok_or_else(|| {
        let known = Preset::names().into_iter().chain(operators.iter().map(|operator| operator.name.clone()));
        let next = format!("did you mean `{}`? `polymut operators` lists them all", nearest(name, known));
        Problem::usage(format!("there is no operator or preset `{name}`"), next)
    })
}

pub fn nearest(name: &str, known: impl IntoIterator<Item = String>) -> String {
    known.into_iter().min_by_key(|known| strsim::damerau_levenshtein(known, name)).unwrap_or_default()
}

pub fn expand(mut preset: Preset, operators: &[Arc<Operator>]) -> Vec<Choice> {
    let mut takes = take(&mut preset.take);
    for operator in operators.iter().filter(|operator| preset.families.contains(&operator.family)) {
        if !takes.iter().any(|take| take.operators.contains(&operator.name)) {
            takes.push(Take::whole(&operator.name));
        }
    }
    let preset = Arc::new(preset);
    let mut choices = Vec::new();
    for take in takes.into_iter().map(Arc::new) {
        for name in &take.operators {
            let operator = operators.iter().find(|operator| operator.name == *name);
            choices.push(Choice {
                name: take.name.as_deref().unwrap_or(name).into(),
                operator: Arc::clone(
                    operator.unwrap_or_else(|| panic!("a preset takes the unknown `{name}`")),
                ),
                preset: Arc::clone(&preset),
                take: Arc::clone(&take),
            });
        }
    }
    choices
}

impl Choice {
    pub fn answers_to(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name) || self.operator.name.eq_ignore_ascii_case(name)
    }

    fn rules(&self, language: &Language) -> Vec<Rule> {
        let mut words = Dialect::of(language).words.clone();
        words.extend(self.preset.words.clone());
        let Operator { name, query, .. } = &*self.operator;
        let mut rules = self
            .operator
            .rules(language, &words)
            .unwrap_or_else(|fault| panic!("{}", fault.located(name, query)));
        rules.retain_mut(|Rule { pattern, changes, .. }| {
            changes.retain(|change| self.take.wants_change(&change.label, pattern.setting("variant")));
            !changes.is_empty()
        });
        rules
    }
}

impl Compiled {
    pub fn new(choices: &[Choice], language: &Language) -> Self {
        let applies = |choice: &&Choice| {
            language.is_among(&choice.preset.languages)
                && language.is_among(&choice.take.languages)
                && language.is_among(&choice.operator.languages())
        };
        let choices: Vec<&Choice> = choices.iter().filter(applies).collect();
        let mut queries: Vec<&str> = choices.iter().map(|choice| choice.preset.shapes.as_str()).collect();
        queries.dedup();
        let shapes = queries.into_iter().flat_map(|text| {
            let shapes = query::compile(text, language, |pattern| Ok(Shape::new(pattern)));
            shapes.unwrap_or_else(|fault| panic!("{}", fault.located("a preset", text)))
        });
        let rules = choices
            .iter()
            .flat_map(|&choice| choice.rules(language).into_iter().map(|rule| (choice.clone(), rule)));
        Self { shapes: shapes.collect(), rules: rules.collect() }
    }

    pub fn tests_facts(&self) -> bool {
        let of_rules = self.rules.iter().map(|(_, rule)| &rule.pattern);
        of_rules.chain(self.shapes.iter().map(|shape| &shape.pattern)).any(query::Pattern::tests_facts)
    }
}
