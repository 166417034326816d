//! `[[exclude]]`: mutants that are left out by their operator, their line, a call around them or their name.

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Leaves out the mutants for which all of its keys hold.
#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Exclusion {
    /// Only in this language, such as `java`.
    pub language: Option<String>,
    /// The operator's name, as reports show it.
    pub operator: Option<Matcher>,
    /// The line on which the mutant starts.
    pub line: Option<Matcher>,
    /// The name of any call that the mutant is inside.
    pub call: Option<Matcher>,
    /// In Java `a.b.Class::method`, and in Rust `src/lib.rs:7:9: replace + with - in Type::method`.
    pub name: Option<Matcher>,
    /// With a reason they stay in the report, as `Ignored`.
    pub reason: Option<String>,
}

/// A regular expression that must match some of the text or, after a `!`, must not.
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct Matcher {
    regex: Regex,
    wanted: bool,
}

impl Matcher {
    /// `None` for no regex, or a broken one.
    pub fn any_of(sources: &[String]) -> Option<Self> {
        let is_plain = |source: &str| !source.starts_with('!') && !source.contains("(?");
        let apart = |source: &String| if is_plain(source) { source.clone() } else { format!("(?:{source})") };
        let source = sources.iter().map(apart).reduce(|all, next| format!("{all}|{next}"))?;
        Self::try_from(source).ok()
    }

    pub fn negated(self) -> Self {
        Self { wanted: !self.wanted, ..self }
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text) == self.wanted
    }
}

impl TryFrom<String> for Matcher {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, regex::Error> {
        let negated = text.strip_prefix('!');
        Ok(Self { regex: Regex::new(negated.unwrap_or(&text))?, wanted: negated.is_none() })
    }
}

impl From<Matcher> for String {
    fn from(matcher: Matcher) -> Self {
        format!("{}{}", if matcher.wanted { "" } else { "!" }, matcher.regex)
    }
}

impl Exclusion {
    /// Why it cannot be meant as it is.
    pub fn fault(&self) -> Option<String> {
        let unknown = self.language.as_ref().filter(|name| crate::language::Language::named(name).is_none());
        let is_bare = [&self.operator, &self.line, &self.call, &self.name].iter().all(|key| key.is_none());
        let bare = is_bare.then(|| "it has none of `operator`, `line`, `call` and `name`".to_owned());
        unknown.map(|name| format!("there is no language `{name}`")).or(bare)
    }
}
