//! A config's keys, whatever its syntax. Each is taken out as it is read, so that the rest can be named.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use serde_json::{Map, Value};

use super::Imported;

pub struct Keys {
    /// The sections around it, each with a dot after it.
    prefix: String,
    map: Map<String, Value>,
}

impl Keys {
    pub fn new(value: Value) -> Result<Self> {
        let Value::Object(map) = value else { bail!("it does not hold keys and values") };
        Ok(Self { prefix: String::new(), map })
    }

    pub fn of_toml(text: &str, sections: &[&str]) -> Result<Self> {
        let top = Self::new(toml::from_str(text)?)?;
        let inner = sections.iter().try_fold(top, |mut outer, name| outer.section(name))?;
        Ok(Self { prefix: String::new(), ..inner })
    }

    pub fn section(&mut self, key: &str) -> Result<Self> {
        let map = match self.take(key) {
            None => Map::new(),
            Some(Value::Object(map)) => map,
            Some(other) => bail!("`{}{key}` must hold keys and values, not {other}", self.prefix),
        };
        Ok(Self { prefix: format!("{}{key}.", self.prefix), map })
    }

    /// A text, number or boolean. XML and INI files spell all three as text.
    pub fn value<T: FromStr<Err: Display>>(&mut self, key: &str) -> Result<Option<T>> {
        let Some(value) = self.take(key) else { return Ok(None) };
        let text = self.spelled(key, value)?;
        text.parse().map(Some).map_err(|error| anyhow!("`{}{key}` cannot be {text}: {error}", self.prefix))
    }

    pub fn is_on(&mut self, key: &str) -> Result<bool> {
        Ok(self.value(key)?.unwrap_or_default())
    }

    /// One value stands for a list of one.
    pub fn list(&mut self, key: &str) -> Result<Vec<String>> {
        let items = match self.take(key) {
            Some(Value::Array(items)) => items,
            one => Vec::from_iter(one),
        };
        items.into_iter().map(|item| self.spelled(key, item)).collect()
    }

    /// A list whose items may also be parted by commas.
    pub fn words(&mut self, key: &str) -> Result<Vec<String>> {
        let items = self.list(key)?;
        let words = items.iter().flat_map(|item| item.split(',')).map(str::trim);
        Ok(words.filter(|word| !word.is_empty()).map(String::from).collect())
    }

    pub fn names(&self) -> Vec<String> {
        self.map.keys().cloned().collect()
    }

    /// Passes over a key that has the value with which it does nothing.
    pub fn allow(&mut self, key: &str, idle: &str) {
        self.map.retain(|own, value| own != key || value.to_string().trim_matches('"') != idle);
    }

    /// Names the keys that are left and turned on, but for these, which change no mutant, verdict or gate.
    pub fn finish(self, harmless: &str, imported: &mut Imported) {
        let is_off = |value: &Value| {
            ["null", "false", r#""false""#, r#""""#, "[]", "{}"]
                .contains(&value.to_string().to_lowercase().as_str())
        };
        let is_harmless =
            |key: &str| harmless.split_whitespace().any(|own| own == key) || key.ends_with("_comment");
        let left = self.map.iter().filter(|(key, value)| !is_harmless(key) && !is_off(value));
        imported.unsupported.extend(left.map(|(key, _)| format!("{}{key}", self.prefix)));
    }

    fn take(&mut self, key: &str) -> Option<Value> {
        self.map.remove(key).filter(|value| !value.is_null())
    }

    fn spelled(&self, key: &str, value: Value) -> Result<String> {
        match value {
            Value::String(text) => Ok(text),
            Value::Array(_) | Value::Object(_) => bail!("`{}{key}` cannot hold {value}", self.prefix),
            other => Ok(other.to_string()),
        }
    }
}
