//! Keeps new text from running into the text around it.

use super::edit::Edit;
use super::grouping::Grouping;
use super::name::{BARE_START, FOLLOWS_OPEN_STATEMENT};
use super::query::LazyRegex;
use super::tree::Tree;
use crate::source::Span;

pub fn parenthesised(text: &str) -> String {
    format!("({text})")
}

/// The text of `span` with these changes, which are in order.
pub fn rewrite(text: &str, span: Span, changes: &[(Span, String)]) -> String {
    let (mut out, mut done) = (String::with_capacity(span.len() + 4), span.start);
    let mut append = |piece: &str| out.extend([gap(&out, piece), piece]);
    for (changed, new) in changes {
        append(&text[done..changed.start]);
        append(new);
        done = changed.end;
    }
    append(&text[done..span.end]);
    out
}

/// A space if two texts would otherwise make one token where they meet, as `return` and `x`, or `-` and `-x`.
fn gap(before: &str, after: &str) -> &'static str {
    let is_word = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let fuse = match (before.chars().next_back(), after.chars().next()) {
        (Some('/'), Some('*')) | (Some('<'), Some('-')) => true,
        (Some(last), Some(first)) => {
            is_word(last) && is_word(first) || last == first && "+-*/&|<>".contains(last)
        }
        _ => false,
    };
    if fuse { " " } else { "" }
}

/// Makes an edit safe where it stands: at the start of a statement, and between its neighbouring tokens.
pub fn place(tree: &Tree, grouping: &Grouping, mut edit: Edit) -> Edit {
    let (text, start) = (&tree.file.text, edit.span.start);
    let led = |kind| {
        let outer = tree.upwards(edit.node).skip_while(|&outer| tree.span(outer).start > start);
        outer.take_while(|&outer| tree.span(outer).start == start).find(|&outer| tree.is(outer, kind))
    };
    let starts =
        |hazard: &Option<LazyRegex>, text: &str| hazard.as_ref().is_some_and(|regex| regex.is_match(text));

    if led(BARE_START).is_some() && starts(&grouping.misread_at_start, &edit.text) {
        edit.text = parenthesised(&edit.text);
    }
    if let Some(statement) = led(FOLLOWS_OPEN_STATEMENT)
        && starts(&grouping.continues_statement, &edit.text)
    {
        let end = tree.span(statement).end.max(edit.span.end);
        edit.text = rewrite(text, start..end, &[(edit.span, format!(";{}", edit.text))]);
        edit.span = start..end;
    }
    edit.text.push_str(gap(&edit.text, &text[edit.span.end..]));
    edit.text.insert_str(0, gap(&text[..start], &edit.text));
    edit
}
