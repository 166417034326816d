//! The filters of `{capture|filter}`: the replacements that have to be computed from a literal.

use super::regexes;

/// What the `padded` filter writes.
const FILLER: &str = "XX";

#[derive(Clone, Copy)]
pub enum Filter {
    Text(fn(&str) -> Vec<String>),
    /// A statement with the language's terminator.
    Terminated,
    /// The values of a type, by the language's `values.scm`.
    Values,
    /// The values that the function around the node could return.
    Results,
}

impl Filter {
    pub fn named(name: &str) -> Result<Self, String> {
        Ok(Self::Text(match name {
            "terminated" => return Ok(Self::Terminated),
            "values" => return Ok(Self::Values),
            "results" => return Ok(Self::Results),
            "plus-one" => |text| Vec::from_iter(Number::read(text).and_then(Number::plus_one)),
            "small" => |text| Vec::from_iter(Number::read(text).and_then(Number::small)),
            "no-items" => |text| Vec::from_iter(no_items(text)),
            "no-text" => |text| in_quotes(text, |_| vec![String::new()]),
            "padded" => |text| in_quotes(text, |inside| vec![format!("{FILLER}{inside}{FILLER}")]),
            "lower" => |text| in_quotes(text, |inside| recased(inside, str::to_lowercase)),
            "upper" => |text| in_quotes(text, |inside| recased(inside, str::to_uppercase)),
            "opening" => |text| Vec::from_iter(quoted(text).map(|(opening, ..)| opening.to_owned())),
            "closing" => |text| Vec::from_iter(quoted(text).map(|(.., closing)| closing.to_owned())),
            "regex" => |text| regexes::mutations(text, r"\"),
            "raw-regex" => |text| in_quotes(text, |inside| regexes::mutations(inside, r"\")),
            "escaped-regex" => |text| in_quotes(text, |inside| regexes::mutations(inside, r"\\")),
            _ => return Err(format!("there is no filter `{name}`")),
        }))
    }
}

pub fn terminated(statement: &str, end: &str) -> String {
    [statement.strip_suffix(end).unwrap_or(statement), end].concat()
}

/// `list(1, 2)` as `list()`.
fn no_items(text: &str) -> Option<String> {
    let closing = text.chars().next_back()?;
    let opening = ['(', '[', '{'][")]}".find(closing)?];
    Some(format!("{}{closing}", &text[..=text.find(opening)?]))
}

/// A string literal as its opening (any prefix and the quotes), its content and its closing.
fn quoted(text: &str) -> Option<(&str, &str, &str)> {
    let start = text.find(['"', '\'', '`'])?;
    let quote = &text[start..=start];
    let quotes = if text[start..].starts_with(&quote.repeat(3)) { 3 } else { 1 };
    let (opening, rest) = text.split_at(start + quotes);
    let (inside, closing) = rest.split_at_checked((rest.rfind(quote)? + 1).checked_sub(quotes)?)?;
    Some((opening, inside, closing))
}

fn in_quotes(text: &str, change: impl Fn(&str) -> Vec<String>) -> Vec<String> {
    let Some((opening, inside, closing)) = quoted(text) else { return Vec::new() };
    change(inside).iter().map(|inside| [opening, inside, closing].concat()).collect()
}

/// The text in another case, if that differs. The letter after a backslash stays as it is.
fn recased(text: &str, recase: fn(&str) -> String) -> Vec<String> {
    let (mut out, mut rest) = (String::new(), text);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let (letter, after) = escaped.split_at(escaped.ceil_char_boundary(1));
        out.extend([&recase(plain), "\\", letter]);
        rest = after;
    }
    out.push_str(&recase(rest));
    Vec::from_iter((out != text).then_some(out))
}

/// A numeric literal in any of the languages.
struct Number<'a> {
    prefix: &'a str,
    radix: u32,
    digits: &'a str,
    /// Its type, such as `L`, `n` or `_u8`.
    suffix: &'a str,
}

impl<'a> Number<'a> {
    /// From here up, a number is large.
    const LARGE: f64 = 100.0;

    fn read(text: &'a str) -> Option<Self> {
        let (radix, prefix) = match text.to_ascii_lowercase().as_bytes() {
            [b'0', b'x', ..] => (16, 2),
            [b'0', b'o', ..] => (8, 2),
            [b'0', b'b', ..] => (2, 2),
            [b'0', rest @ ..]
                if !rest.is_empty() && rest.iter().all(|digit| (b'0'..b'8').contains(digit)) =>
            {
                (8, 1)
            }
            _ => (10, 0),
        };
        let (prefix, rest) = text.split_at(prefix);
        let is_digit =
            |next: char| next.is_digit(radix) || next == '_' || radix == 10 && ".eE+-".contains(next);
        let digits = rest.split(|next| !is_digit(next)).next()?.trim_end_matches('_');
        let suffix = &rest[digits.len()..];
        (!suffix.contains(['.', 'p', 'P'])).then_some(Self { prefix, radix, digits, suffix })
    }

    fn is_whole(&self) -> bool {
        self.radix != 10 || !self.digits.contains(['.', 'e', 'E'])
    }

    fn whole(&self) -> Option<u128> {
        u128::from_str_radix(&self.digits.replace('_', ""), self.radix).ok()
    }

    #[expect(clippy::cast_precision_loss, reason = "only its size matters")]
    fn real(&self) -> Option<f64> {
        if self.is_whole() { Some(self.whole()? as f64) } else { self.digits.replace('_', "").parse().ok() }
    }

    fn plus_one(self) -> Option<String> {
        if !self.is_whole() {
            let value = self.real()?;
            return (value + 1.0 > value).then(|| format!("{:?}{}", value + 1.0, self.suffix));
        }
        let next = self.whole()?.checked_add(1)?;
        let width = self.digits.replace('_', "").len();
        let mut digits = match self.radix {
            2 => format!("{next:0width$b}"),
            8 => format!("{next:0width$o}"),
            16 if self.digits.contains(char::is_uppercase) => format!("{next:0width$X}"),
            16 => format!("{next:0width$x}"),
            _ => next.to_string(),
        };
        for (at, _) in self.digits.rmatch_indices('_') {
            digits.insert(digits.len() + at + 1 - self.digits.len(), '_');
        }
        Some([self.prefix, &digits, self.suffix].concat())
    }

    fn small(self) -> Option<String> {
        let one = if self.is_whole() { "1" } else { "1.0" };
        (self.real()? >= Self::LARGE).then(|| [self.prefix, one, self.suffix].concat())
    }
}
