//! One pattern of an operator with its directives, spelled for one language.

use super::grouping::Grouping;
use super::query::{Call, Fault, Pattern};
use super::template::{Template, Words, spell};

pub struct Rule {
    pub pattern: Pattern,
    /// The nodes that a mutant spans.
    pub mutate: usize,
    /// The one node among them that changes, if not all do.
    pub part: Option<usize>,
    /// The code that the mutant does away with. Two mutants that remove the same code are one.
    pub removed: Option<usize>,
    pub changes: Vec<Change>,
}

pub struct Change {
    /// As the directive has it, for presets to choose by: `true`, or `+ -` for a swap.
    pub label: String,
    pub action: Action,
}

pub enum Action {
    Replace(Template),
    Swap {
        from: String,
        to: String,
    },
    /// Takes an element out of a list, with its comma.
    Drop,
}

impl Rule {
    pub fn new(pattern: Pattern, words: &Words, grouping: &Grouping) -> Result<Self, Fault> {
        let fault = |message| Fault::new(pattern.at, message);
        let mutate =
            pattern.capture("mutate").ok_or_else(|| fault("this pattern captures nothing as @mutate"))?;
        if pattern.directives.iter().all(|call| call.name == "set!") {
            return Err(fault("this pattern has no #replace!, #swap! or #drop!"));
        }
        let mut changes = Vec::new();
        for call in &pattern.directives {
            changes.extend(
                read(call, &pattern, words, grouping).map_err(|message| Fault::new(call.at, message))?,
            );
        }
        Ok(Self {
            mutate,
            part: pattern.capture("part"),
            removed: pattern.capture("removed"),
            changes,
            pattern,
        })
    }
}

fn read(call: &Call, pattern: &Pattern, words: &Words, grouping: &Grouping) -> Result<Vec<Change>, String> {
    let change = |label: &str, action| Change { label: label.to_owned(), action };
    match (call.name.as_str(), &call.texts()[..]) {
        ("replace!", [text]) => {
            let template = Template::new(text, pattern, words, grouping)?;
            Ok(Vec::from_iter(template.map(|template| change(text, Action::Replace(template)))))
        }
        ("swap!", [from, targets @ ..]) if !targets.is_empty() => {
            let swap = |to: &&str| {
                let action =
                    Action::Swap { from: spell(from, words)?.to_owned(), to: spell(to, words)?.to_owned() };
                Some(change(&format!("{from} {to}"), action))
            };
            Ok(targets.iter().filter_map(swap).collect())
        }
        ("drop!", []) => Ok(vec![change("drop", Action::Drop)]),
        ("set!", _) => Ok(Vec::new()),
        ("replace!", _) => Err("#replace! takes one text".to_owned()),
        ("swap!", _) => Err("#swap! takes a token and what it becomes".to_owned()),
        ("drop!", _) => Err("#drop! takes no text".to_owned()),
        (other, _) => Err(format!("#{other} is none of #replace!, #swap! and #drop!")),
    }
}
