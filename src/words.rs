//! Makes users' text fit to show, and counts fit to read.

use std::borrow::Cow;

/// One line that cannot move a cursor or reorder the text around it: such characters are spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |character: char| {
        character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\t' => shown.push_str("    "),
            _ if is_unsafe(character) => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown.into()
}

/// The same for a message of several lines, which may quote a runner's coloured output.
pub fn printable_lines(text: &str) -> String {
    console::strip_ansi_codes(text).lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// The first characters of a text, printable.
pub fn head(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", printable(&text[..cut])).into(),
        None => printable(text),
    }
}

/// The last characters of a text, printable.
pub fn tail(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth_back(most) {
        Some((cut, last_dropped)) => format!("…{}", printable(&text[cut + last_dropped.len_utf8()..])).into(),
        None => printable(text),
    }
}

/// "1 test", "2 tests".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Joins the first pieces, as many as fit in so many bytes, and counts them.
pub fn fitting(pieces: impl IntoIterator<Item = String>, most_bytes: usize) -> (String, usize) {
    let (mut joined, mut count) = (String::new(), 0);
    for piece in pieces {
        if joined.len() + piece.len() > most_bytes {
            break;
        }
        joined += &piece;
        count += 1;
    }
    (joined, count)
}

/// A Markdown list of the first items, which says how many are left out.
pub fn bullets(items: impl ExactSizeIterator<Item = String>, most_bytes: usize) -> String {
    let all = items.len();
    let (list, listed) = fitting(items.map(|item| format!("- {item}\n")), most_bytes);
    if listed < all { format!("{list}- and {} more\n", all - listed) } else { list }
}
