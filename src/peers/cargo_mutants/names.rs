//! A mutant as cargo-mutants describes it: `src/lib.rs:7:9: replace + with - in Type::method`.

use std::iter::successors;

use tree_sitter::{Node, Tree};

use crate::source::Span;

pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub tree: &'a Tree,
}

pub struct Description {
    pub name: String,
    /// For an operator, only its token.
    pub span: Span,
    pub replacement: String,
    pub function: Option<Function>,
}

pub struct Function {
    pub name: String,
    /// With its arrow, or empty.
    pub returns: String,
    pub span: Span,
}

impl Source<'_> {
    /// A mutant of a genre that it does not have is described by its whole text.
    pub fn describe(&self, span: &Span, replacement: &str, genre: &str) -> Description {
        let root = self.tree.root_node();
        let start = span.start + self.text[span.clone()].len() - self.text[span.clone()].trim_start().len();
        let node = root.named_descendant_for_byte_range(start, span.end).unwrap_or(root);
        let function = self.function(node);
        let (old, new) = (squashed(&self.text[span.clone()]), squashed(replacement));
        let known = match (genre, &function) {
            ("FnValue", Some(Function { name, returns, .. })) => {
                let (signature, value) =
                    (format!("{name} {returns}"), if new.is_empty() { "()" } else { &new });
                Some((
                    span.clone(),
                    value.to_owned(),
                    format!("replace {} with {value}", signature.trim_end()),
                ))
            }
            ("BinaryOperator", _) => self.swap(node, replacement),
            ("UnaryOperator", _) => Some((start..start + 1, String::new(), format!("delete {}", &old[..1]))),
            ("MatchArmGuard", _) => {
                Some((span.clone(), new.clone(), format!("replace match guard {old} with {new}")))
            }
            ("MatchArm", _) => self.dropped(start, "match_arm").and_then(|arm| {
                Some((
                    arm.byte_range(),
                    String::new(),
                    format!("delete match arm {}", self.field(arm, "pattern")?),
                ))
            }),
            ("StructField", _) => self.dropped_field(start, span),
            _ => None,
        };
        let plain =
            if new.is_empty() { format!("delete {old}") } else { format!("replace {old} with {new}") };
        let (span, replacement, change) = known.unwrap_or((span.clone(), replacement.into(), plain));
        let place =
            function.as_ref().filter(|_| genre != "FnValue").map(|function| format!(" in {}", function.name));
        let (line, column) = self.position(span.start);
        let name = format!("{}:{line}:{column}: {change}{}", self.name, place.unwrap_or_default());
        Description { name, span, replacement, function }
    }

    /// From 1, the column in characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line_start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        (self.text[..line_start].matches('\n').count() + 1, self.text[line_start..offset].chars().count() + 1)
    }

    /// A swap that regroups an expression spans all of it. Its token is the last that the new text does not end with.
    fn swap(&self, node: Node, replacement: &str) -> Option<(Span, String, String)> {
        let token = node.child_by_field_name("operator")?.byte_range();
        let rest = |from: usize| self.text[from..node.end_byte()].trim_start();
        let Some(head) = replacement.trim_end().strip_suffix(rest(token.end)).map(str::trim_end) else {
            return self.swap(node.child_by_field_name("right")?, replacement);
        };
        let (before, new) =
            head.split_at(head.trim_end_matches(|letter| "=!<>&|+-*/%^".contains(letter)).len());
        if new == &self.text[token.clone()] {
            return self.swap(node.child_by_field_name("left")?, before);
        }
        Some((token.clone(), new.into(), format!("replace {} with {new}", &self.text[token])))
    }

    fn dropped(&self, start: usize, kind: &str) -> Option<Node<'_>> {
        let first = self.tree.root_node().descendant_for_byte_range(start, start + 1);
        successors(first, Node::parent).find(|node| node.kind().ends_with(kind))
    }

    fn dropped_field(&self, start: usize, span: &Span) -> Option<(Span, String, String)> {
        let field = self.dropped(start, "field_initializer")?;
        let name = self.field(field, "field").unwrap_or_else(|| squashed(&self.text[field.byte_range()]));
        let owner = self.field(field.parent()?.parent()?, "name")?;
        Some((start..span.end, String::new(), format!("delete field {name} from struct {owner} expression")))
    }

    fn function(&self, node: Node) -> Option<Function> {
        let function = successors(Some(node), Node::parent).find(|outer| outer.kind() == "function_item")?;
        let name = |scope: Node| match scope.kind() {
            "function_item" | "mod_item" | "trait_item" => self.field(scope, "name"),
            "impl_item" => self.field(scope, "type").map(|owner| match self.field(scope, "trait") {
                Some(implemented) => format!("<impl {implemented} for {owner}>"),
                None => owner,
            }),
            _ => None,
        };
        let mut names: Vec<String> = successors(Some(function), Node::parent).filter_map(name).collect();
        names.reverse();
        let returns = self.field(function, "return_type").map(|returned| format!("-> {}", tight(&returned)));
        Some(Function {
            name: names.join("::"),
            returns: returns.unwrap_or_default(),
            span: function.byte_range(),
        })
    }

    fn field(&self, node: Node, name: &str) -> Option<String> {
        node.child_by_field_name(name).map(|child| squashed(&self.text[child.byte_range()]))
    }
}

fn squashed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// It prints `&'a [u8]` as `&'a[u8]`.
fn tight(declared: &str) -> String {
    let is_gap =
        |at: usize| declared[..at].ends_with(char::is_alphanumeric) && declared[at..].starts_with(" [");
    declared.char_indices().filter(|(at, _)| !is_gap(*at)).map(|(_, letter)| letter).collect()
}
