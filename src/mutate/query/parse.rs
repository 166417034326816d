//! Reads a query's text into patterns.

use std::mem::take;

use super::conditions::Condition;
use super::{Argument, Call, Children, Fault, Mention, Pattern, Step, Test};
use crate::language::Language;
use crate::mutate::name::Name;

const MAX_NESTING: usize = 50;

pub fn parse(text: &str) -> Result<Vec<Pattern>, Fault> {
    let mut reader = Reader { text, ..Reader::default() };
    let mut patterns = Vec::new();
    while reader.peek().is_some() {
        patterns.push(reader.pattern()?);
    }
    Ok(patterns)
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    captures: Vec<String>,
    calls: Vec<Call>,
    mentions: Vec<Mention>,
}

impl<'a> Reader<'a> {
    fn pattern(&mut self) -> Result<Pattern, Fault> {
        let at = self.at;
        let root = self.step()?;
        let (mut conditions, mut directives, mut languages) = (Vec::new(), Vec::new(), Vec::new());
        for call in take(&mut self.calls) {
            if call.name.ends_with('!') {
                directives.push(call);
            } else if call.name == "language?" {
                if let Some(unknown) = call.texts().into_iter().find(|name| !Language::is_known(name)) {
                    return Err(Fault::new(call.at, format!("there is no language `{unknown}`")));
                }
                languages.extend(call.texts().into_iter().map(str::to_owned));
            } else {
                conditions.push(Condition::new(&call, &mut self.mentions)?);
            }
        }
        let (captures, mentions) = (take(&mut self.captures), take(&mut self.mentions));
        Ok(Pattern { at, root, captures, conditions, languages, directives, mentions })
    }

    fn step(&mut self) -> Result<Step, Fault> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(self.fault("the pattern is nested too deeply"));
        }
        let mut step = match self.peek() {
            Some('(') => self.node_or_group()?,
            Some('[') => self.alternatives()?,
            Some('"') => {
                let (at, text) = (self.at, self.string()?);
                let name = Name::token(&text);
                self.mentions.push(Mention { at, text, name });
                Step::new(Test::Node { kind: Some(name), children: Children::default() })
            }
            _ => self.wildcard_or_field()?,
        };
        self.depth -= 1;
        loop {
            if self.eat('@') {
                let name = self.word("a capture's name")?;
                let known = self.captures.iter().position(|capture| capture == name);
                step.captures.push(known.unwrap_or(self.captures.len()));
                self.captures.extend(known.is_none().then(|| name.to_owned()));
            } else if let Some(mark) = ['?', '*', '+'].into_iter().find(|&mark| self.eat(mark)) {
                (step.optional, step.repeated) = (mark != '+', mark != '?');
            } else {
                return Ok(step);
            }
        }
    }

    fn wildcard_or_field(&mut self) -> Result<Step, Fault> {
        let at = self.at;
        let Some(field) = self.name("a pattern")? else { return Ok(Step::new(Test::Anything)) };
        if !self.eat(':') {
            return Err(Fault::new(at, "expected `(kind)` or `field:`"));
        }
        Ok(Step { field: Some(field), ..self.step()? })
    }

    fn alternatives(&mut self) -> Result<Step, Fault> {
        self.eat('[');
        let mut steps = Vec::new();
        while !self.eat(']') {
            steps.push(self.step()?);
        }
        Ok(Step::new(Test::Either(steps)))
    }

    fn node_or_group(&mut self) -> Result<Step, Fault> {
        let at = self.at;
        self.eat('(');
        if !matches!(self.peek(), Some('(' | '[' | '"')) {
            let mut kind = self.name("a kind of node")?;
            if self.eat('/') {
                kind = self.name("a kind of node")?;
            }
            return Ok(Step::new(Test::Node { kind, children: self.children(at)? }));
        }
        let mut children = self.children(at)?;
        match children.steps.len() {
            1 => Ok(children.steps.remove(0)),
            // Siblings are the children of any node.
            2.. if self.depth == 1 => Ok(Step::new(Test::Node { kind: None, children })),
            _ => Err(Fault::new(at, "these parentheses must hold exactly one node")),
        }
    }

    /// Reads up to the `)` that closes the one at `opened`.
    fn children(&mut self, opened: usize) -> Result<Children, Fault> {
        let mut children = Children::default();
        while !self.eat(')') {
            if self.peek().is_none() {
                return Err(Fault::new(opened, "this `(` is never closed"));
            } else if self.eat('.') {
                children.anchored = true;
            } else if self.eat('!') {
                children.absent_fields.extend(self.name("a field")?);
            } else if let Some(call) = self.call()? {
                self.calls.push(call);
            } else {
                children.steps.push(Step { anchored: take(&mut children.anchored), ..self.step()? });
            }
        }
        Ok(children)
    }

    fn call(&mut self) -> Result<Option<Call>, Fault> {
        let at = self.at;
        if !(self.eat('(') && self.eat('#')) {
            self.at = at;
            return Ok(None);
        }
        let mut name = self.word("a predicate")?.to_owned();
        name.extend(['?', '!'].into_iter().find(|&mark| self.eat(mark)));
        let mut arguments = Vec::new();
        while !self.eat(')') {
            arguments.push(self.argument()?);
        }
        Ok(Some(Call { at, name, arguments }))
    }

    fn argument(&mut self) -> Result<Argument, Fault> {
        let at = self.at;
        if self.peek() == Some('"') {
            return self.string().map(Argument::Text);
        }
        if !self.eat('@') {
            return Ok(Argument::Text(self.word("an argument or `)`")?.to_owned()));
        }
        let name = self.word("a capture's name")?;
        let capture = self.captures.iter().position(|capture| capture == name);
        capture
            .map(Argument::Capture)
            .ok_or_else(|| Fault::new(at, format!("nothing is captured as @{name}")))
    }

    fn string(&mut self) -> Result<String, Fault> {
        let mut text = String::new();
        let mut rest = self.text[self.at + 1..].chars();
        loop {
            match rest.next() {
                None | Some('\n') => return Err(self.fault("this string is never closed")),
                Some('"') => break,
                Some('\\') => text.extend(rest.next().map(|escaped| match escaped {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                })),
                Some(other) => text.push(other),
            }
        }
        self.at = self.text.len() - rest.as_str().len();
        Ok(text)
    }

    /// A kind or a field, or `None` for `_`.
    fn name(&mut self, expected: &str) -> Result<Option<Name>, Fault> {
        let text = self.word(expected)?;
        let mention = Mention { at: self.at - text.len(), text: text.to_owned(), name: Name::of(text) };
        Ok((text != "_").then(|| self.mentions.push_mut(mention).name))
    }

    fn word(&mut self, expected: &str) -> Result<&'a str, Fault> {
        self.peek();
        let rest = &self.text[self.at..];
        let word = rest.split(|next: char| !next.is_alphanumeric() && !"_-.".contains(next)).next();
        let word =
            word.filter(|word| !word.is_empty()).ok_or_else(|| self.fault(format!("expected {expected}")))?;
        self.at += word.len();
        Ok(word)
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    /// The next character, after white space and comments.
    fn peek(&mut self) -> Option<char> {
        let mut rest = self.text[self.at..].trim_start();
        while rest.starts_with(';') {
            rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
        }
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.at, message)
    }
}

impl Step {
    fn new(test: Test) -> Self {
        Self { test, field: None, anchored: false, optional: false, repeated: false, captures: Vec::new() }
    }
}
