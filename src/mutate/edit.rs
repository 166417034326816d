//! Carries out a rule's changes on a tree.

use super::dialect::Dialect;
use super::filters::{self, Filter};
use super::grouping::{Binding, Level};
use super::name::{BINARY, FUNCTION, LEFT, MISPARSED, Name, OPERATOR, RETURNS, RIGHT, UNARY};
use super::placing::{self, parenthesised, rewrite};
use super::query::Match;
use super::rule::{Action, Rule};
use super::template::{Piece, Template, spell};
use super::tree::{Id, Tree};
use crate::source::Span;

/// One replacement gives no more texts than this, though a tuple type's values multiply.
const MAX_TEXTS: usize = 64;
const COMMA: Name = Name::token(",");

pub struct Edit {
    /// The node that presets and skip rules judge it by.
    pub node: Id,
    pub span: Span,
    pub text: String,
    pub removed: Option<Span>,
}

pub struct Editor<'a> {
    pub tree: &'a Tree<'a>,
    pub dialect: &'a Dialect,
    /// A swap changes the token alone, even if the expression then groups otherwise.
    pub bare_swaps: bool,
}

impl<'a> Editor<'a> {
    /// The rule's edits at the nodes that `wanted` accepts.
    pub fn edits(&self, rule: &Rule, wanted: impl Fn(Id) -> bool) -> Vec<Edit> {
        let tree = self.tree;
        let mut edits = Vec::new();
        for found in
            rule.pattern.candidates(tree).into_iter().flat_map(|id| rule.pattern.matches_at(tree, id))
        {
            let (Some(node), Some(span)) = (found.nodes(rule.mutate).min(), self.span(&found, rule.mutate))
            else {
                continue;
            };
            let part = rule.part.and_then(|part| found.nodes(part).next());
            let removed = rule.removed.and_then(|removed| self.span(&found, removed));
            for change in &rule.changes {
                let made = match &change.action {
                    Action::Swap { from, to } => {
                        let tokens = self.tokens(part.unwrap_or(node), from);
                        tokens.filter(|_| wanted(node)).map(|token| self.swap(node, token, to)).collect()
                    }
                    _ if !wanted(node) => continue,
                    Action::Replace(template) => self.replace(node, &span, part, template, &found),
                    Action::Drop => vec![self.drop(node)],
                };
                edits.extend(made.into_iter().map(|edit| Edit { removed: removed.clone(), ..edit }));
            }
        }
        edits
    }

    /// From the first node of a capture to its last.
    fn span(&self, found: &Match, capture: usize) -> Option<Span> {
        let spans = found.nodes(capture).map(|id| self.tree.span(id));
        spans.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end))
    }

    /// The node itself if it reads as `text`, and its own tokens that do.
    fn tokens(&self, id: Id, text: &str) -> impl Iterator<Item = Id> {
        let tree = self.tree;
        let reads = move |id: &Id| {
            let own = tree.text(*id);
            own == text
                || own.as_bytes().first() == text.as_bytes().first()
                    && own.split_whitespace().eq(text.split(' '))
        };
        let itself = Some(id).filter(|&id| tree.descendants(id).len() <= 2).filter(reads);
        let own = tree.children(id).filter(move |&child| itself.is_none() && !tree.is_named(child));
        itself.into_iter().chain(own.filter(reads))
    }

    fn swap(&self, node: Id, token: Id, to: &str) -> Edit {
        let (tree, grouping) = (self.tree, &self.dialect.grouping);
        let swapped = (tree.span(token), to.to_owned());
        let within = |outer: Id, changes: &[_]| {
            (tree.span(outer), rewrite(&tree.file.text, tree.span(outer), changes))
        };
        let owner =
            tree.parent(token).filter(|&owner| !tree.is_named(token) && tree.is_any(owner, &[BINARY, UNARY]));
        let node = if node == token { owner.unwrap_or(node) } else { node };
        let operation =
            owner.filter(|&owner| tree.is(owner, BINARY) && tree.field(owner, OPERATOR) == Some(token));

        let new = grouping.named(Name::of(to));
        let operand = |field| operation.and_then(|operation| tree.field(operation, field));
        let changed = new.level != grouping.of(tree, operation.unwrap_or(node)).level;
        let clashes = operand(LEFT).is_some_and(|left| grouping.clashes(tree, left, new));
        let left = operand(LEFT).filter(|&left| clashes || grouping.of(tree, left).level < new.level);
        let right = operand(RIGHT).filter(|&right| changed && grouping.of(tree, right).level <= new.level);
        let loose = operation == Some(node) && !grouping.fits_at(tree, node, new);
        let regroups = loose || left.or(right).is_some();

        let (span, text) = if tree.is(node, MISPARSED) || self.bare_swaps && regroups && !clashes {
            let chain =
                tree.upwards(node).take_while(|&outer| tree.is_any(outer, &[BINARY, UNARY, MISPARSED]));
            within(chain.last().unwrap_or(node), &[swapped])
        } else {
            let wrapped = |id| (tree.span(id), parenthesised(tree.text(id)));
            let changes: Vec<_> =
                [left.map(wrapped), Some(swapped), right.map(wrapped)].into_iter().flatten().collect();
            let (span, text) = within(node, &changes);
            (span, if loose { parenthesised(&text) } else { text })
        };
        placing::place(tree, grouping, Edit { node, span, text, removed: None })
    }

    fn replace(
        &self,
        node: Id,
        span: &Span,
        part: Option<Id>,
        template: &Template,
        found: &Match,
    ) -> Vec<Edit> {
        let (tree, grouping) = (self.tree, &self.dialect.grouping);
        let target = part.unwrap_or(node);
        if tree.is(target, MISPARSED) && tree.parent(target).is_some_and(|parent| tree.is(parent, MISPARSED))
        {
            return Vec::new();
        }
        let fits = grouping.fits_at(tree, target, self.binding(template, found));
        let edit = |text: String| {
            let mut text = if fits { text } else { parenthesised(&text) };
            if let Some(part) = part {
                text = rewrite(&tree.file.text, span.clone(), &[(tree.span(part), text)]);
            }
            placing::place(tree, grouping, Edit { node, span: span.clone(), text, removed: None })
        };
        self.fill(template, found).into_iter().map(edit).collect()
    }

    fn drop(&self, node: Id) -> Edit {
        let tree = self.tree;
        let mut span = tree.span(node);
        let parent = tree.parent(node).unwrap_or(node);
        let mut later = tree.children_after(parent, Some(node));
        if let Some(comma) = later.next().filter(|&next| tree.is(next, COMMA)) {
            span.end = tree.span(comma).end;
        } else if let Some(comma) = tree.children(parent).take_while(|&child| child < node).last() {
            span.start = if tree.is(comma, COMMA) { tree.span(comma).start } else { span.start };
        }
        Edit { node, span, text: String::new(), removed: None }
    }

    fn binding(&self, template: &Template, found: &Match) -> Binding {
        let [Piece::Hole { capture, filter: None, .. }] = template.pieces[..] else {
            return template.binding;
        };
        found.nodes(capture).next().map_or(template.binding, |id| self.dialect.grouping.of(self.tree, id))
    }

    /// Every text that the template gives: a filter may have none, or several.
    fn fill(&self, template: &Template, found: &Match) -> Vec<String> {
        let choices = template.pieces.iter().map(|piece| match piece {
            Piece::Text(text) => vec![text.clone()],
            Piece::Hole { capture, filter, needs } => self.hole(found, *capture, *filter, *needs),
        });
        combinations(choices, "")
    }

    fn hole(&self, found: &Match, capture: usize, filter: Option<Filter>, needs: Level) -> Vec<String> {
        let text = &self.tree.file.text[self.span(found, capture).unwrap_or_default()];
        let word = |word| spell(word, &self.dialect.words).unwrap_or_default();
        let loose = |id| self.dialect.grouping.of(self.tree, id).level < needs;
        match filter {
            None if found.nodes(capture).any(loose) => vec![parenthesised(text)],
            None => vec![text.to_owned()],
            Some(Filter::Text(apply)) => apply(text),
            Some(Filter::Terminated) => vec![filters::terminated(text, word("statement-end"))],
            Some(Filter::Results) => found.nodes(capture).flat_map(|id| self.results(id)).collect(),
            Some(Filter::Values) => combinations(found.nodes(capture).map(|id| self.values(id)), ", "),
        }
    }

    /// Values of the type that the function around a node returns.
    fn results(&self, id: Id) -> Vec<String> {
        let function = self.tree.upwards(id).skip(1).find(|&outer| self.tree.is(outer, FUNCTION));
        let declared = function.and_then(|function| self.tree.field(function, RETURNS));
        declared.map_or_else(Vec::new, |declared| self.values(declared))
    }

    /// Values of the type that a node names.
    fn values(&self, id: Id) -> Vec<String> {
        let fitting =
            |rule: &'a Rule| Some((rule, rule.pattern.matches_at(self.tree, id).into_iter().next()?));
        let Some((rule, found)) = self.dialect.values.iter().find_map(fitting) else { return Vec::new() };
        let texts = rule.changes.iter().flat_map(|change| match &change.action {
            Action::Replace(template) => self.fill(template, &found),
            Action::Swap { .. } | Action::Drop => Vec::new(),
        });
        texts.collect()
    }
}

/// Every way to take one text from each choice, joined.
fn combinations(choices: impl Iterator<Item = Vec<String>>, separator: &str) -> Vec<String> {
    let extended = |starts: Vec<String>, ends: Vec<String>| {
        let joined =
            starts.iter().flat_map(|start| ends.iter().map(move |end| [start, separator, end].concat()));
        joined.take(MAX_TEXTS).collect()
    };
    choices.reduce(extended).unwrap_or_else(|| vec![String::new()])
}
