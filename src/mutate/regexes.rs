//! Small changes to a regular expression, in the syntax that the languages' engines have in common.

/// One change for each anchor, class, quantifier and look-around. `backslash` is how the source writes one.
pub fn mutations(pattern: &str, backslash: &str) -> Vec<String> {
    let mut mutations = Vec::new();
    let (mut at, mut in_class) = (0, false);
    while at < pattern.len() {
        let rest = &pattern[at..];
        let (length, replacement) = match rest.strip_prefix(backslash) {
            Some(escaped) => escape(escaped, backslash),
            None if in_class => {
                in_class = !rest.starts_with(']');
                (rest.ceil_char_boundary(1), None)
            }
            None => {
                in_class = rest.starts_with('[');
                let (length, replacement) = element(rest);
                (length, replacement.map(str::to_owned))
            }
        };
        mutations.extend(replacement.map(|new| [&pattern[..at], &new, &rest[length..]].concat()));
        at += length;
    }
    // `//` would start a comment.
    mutations.retain(|mutation| !mutation.is_empty());
    mutations
}

/// The length of an escape, and its opposite if it is a class like `\d`.
fn escape(escaped: &str, backslash: &str) -> (usize, Option<String>) {
    let Some(letter) = escaped.chars().next().filter(|_| !escaped.starts_with(backslash)) else {
        return (backslash.len() + backslash.len().min(escaped.len()), None);
    };
    let braced = "pPux".contains(letter) && escaped[1..].starts_with('{');
    let length = escaped.find('}').filter(|_| braced).map_or(letter.len_utf8(), |end| end + 1);
    let opposite =
        if letter.is_lowercase() { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() };
    let is_class = "dDsSwW".contains(letter) || braced && "pP".contains(letter);
    (backslash.len() + length, is_class.then(|| format!("{backslash}{opposite}{}", &escaped[1..length])))
}

/// The length of what `rest` starts with, outside a class, and what that becomes.
fn element(rest: &str) -> (usize, Option<&'static str>) {
    const OPPOSITES: [(&str, &str); 8] = [
        ("^", ""),
        ("$", ""),
        ("[^", "["),
        ("[", "[^"),
        ("(?=", "(?!"),
        ("(?!", "(?="),
        ("(?<=", "(?<!"),
        ("(?<!", "(?<="),
    ];
    if let Some((from, to)) = OPPOSITES.into_iter().find(|(from, _)| rest.starts_with(from)) {
        (from.len(), Some(to))
    } else if let Some(length) = quantifier(rest) {
        (length + usize::from(rest[length..].starts_with(['?', '+'])), Some(""))
    } else {
        (if rest.starts_with("(?") { 2 } else { rest.ceil_char_boundary(1) }, None)
    }
}

fn quantifier(rest: &str) -> Option<usize> {
    if rest.starts_with(['*', '+', '?']) {
        return Some(1);
    }
    let (bounds, _) = rest.strip_prefix('{')?.split_once('}')?;
    let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
    (least.parse::<u32>().is_ok() && (most.is_empty() || most.parse::<u32>().is_ok()))
        .then_some(bounds.len() + 2)
}
