//! A command line that needs no shell, as words.

use anyhow::Result;

pub type Variables = Vec<(String, String)>;

/// The leading `NAME=value` words, and the rest. None for what only a shell can run.
pub fn split(text: &str) -> Option<(Variables, Vec<String>)> {
    let mut quote = None;
    for letter in text.trim().chars() {
        match (quote, letter) {
            (None, '\'' | '"') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            (None, '&' | '|' | ';' | '<' | '>' | '\n') | (None | Some('"'), '$' | '`') => return None,
            _ => {}
        }
    }
    let mut words = shlex::split(text)?.into_iter().peekable();
    let assignments = std::iter::from_fn(|| words.next_if(|word| word.contains('=')));
    let env =
        assignments.filter_map(|word| word.split_once('=').map(|(name, value)| (name.into(), value.into())));
    Some((env.collect(), words.collect()))
}

pub fn join<'a>(env: &Variables, words: impl IntoIterator<Item = &'a str>) -> Result<String> {
    let mut text = String::new();
    for (name, value) in env {
        text += &format!("{name}={} ", shlex::try_quote(value)?);
    }
    Ok(text + &shlex::try_join(words)?)
}
