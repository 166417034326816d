//! Lets a grammar read syntax that is newer than it, as older syntax of the same length.

use std::sync::OnceLock;

use regex::bytes::Regex;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Disguise {
    /// A regular expression, whose first group is replaced.
    find: String,
    #[serde(rename = "as")]
    older: String,
    #[serde(skip)]
    regex: OnceLock<Regex>,
}

impl Disguise {
    pub fn apply(&self, mut text: Vec<u8>) -> Vec<u8> {
        let regex =
            self.regex.get_or_init(|| Regex::new(&self.find).expect("language.toml's patterns are valid"));
        let spans =
            Vec::from_iter(regex.captures_iter(&text).filter_map(|found| Some(found.get(1)?.range())));
        for span in spans {
            let mut older = self.older.bytes();
            text[span]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = older.next().unwrap_or(b' '));
        }
        text
    }
}
