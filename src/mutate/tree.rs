//! A file's syntax tree, flat and without comments, whose nodes can be given shared kinds and fields.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::iter::successors;
use std::ops::Range;

use super::name::{DECLARED_NAME, FUNCTION, MEMBER_NAME, MODULE_WRAPPER, Name};
use super::vocabulary::{Placement, Vocabulary};
use crate::lines::Lines;
use crate::source::{SourceFile, Span};

/// A file that nests deeper is skipped. This bounds every walk up the tree.
pub const MAX_DEPTH: usize = 1000;

/// A node's place in source order, parents first.
pub type Id = usize;
const ROOT: Id = 0;

/// By outermost function, if any, and name.
type Declarations = HashMap<(Option<Id>, Name), Vec<Id>>;

struct Node {
    kind: u16,
    field: u16,
    named: bool,
    span: Span,
    parent: Id,
    /// The first node that is not in its subtree.
    after: Id,
    shared_kinds: Vec<Name>,
    shared_fields: Vec<(Name, Id)>,
}

pub struct Tree<'a> {
    pub file: &'a SourceFile,
    pub lines: Lines<'a>,
    pub comments: Vec<Span>,
    /// Where the grammar could not follow the text.
    pub errors: Vec<Id>,
    vocabulary: &'a Vocabulary,
    nodes: Vec<Node>,
    by_kind: Vec<Vec<Id>>,
    by_shared_kind: HashMap<Name, Vec<Id>>,
    declarations: OnceCell<Declarations>,
}

impl<'a> Tree<'a> {
    /// `None` if the file nests deeper than [`MAX_DEPTH`].
    pub fn parse(file: &'a SourceFile, vocabulary: &'a Vocabulary) -> Option<Self> {
        let parsed = file.language.parse(&file.text);
        let mut tree = Self {
            file,
            comments: Vec::new(),
            errors: Vec::new(),
            vocabulary,
            nodes: Vec::with_capacity(parsed.root_node().descendant_count()),
            by_kind: vec![Vec::new(); vocabulary.kinds.len()],
            by_shared_kind: HashMap::new(),
            declarations: OnceCell::new(),
            lines: Lines::new(&file.text),
        };
        // For each node that the cursor is in: its placement, the parent of its children, and its field.
        let (mut cursor, mut open) = (parsed.walk(), Vec::<(Placement, Id, u16)>::new());
        loop {
            let node = cursor.node();
            if node.is_extra() && !node.is_error() {
                tree.comments.push(node.byte_range());
            } else {
                let (above, mut parent, inherited) =
                    open.last().copied().unwrap_or((Placement::Usual, ROOT, 0));
                let inherits = above == Placement::Flat && node.is_named();
                let field = cursor.field_id().map_or(if inherits { inherited } else { 0 }, u16::from);
                let kind = if node.is_error() { 0 } else { node.kind_id() };
                let placement = vocabulary.placements[usize::from(kind)];
                if let Placement::Wrapped(wrapper) = placement {
                    parent = tree.push(node, wrapper, field, parent);
                }
                let id =
                    if placement == Placement::Flat { parent } else { tree.push(node, kind, field, parent) };
                if cursor.goto_first_child() {
                    open.push((placement, id, field));
                    if open.len() > MAX_DEPTH {
                        return None;
                    }
                    continue;
                }
                // A missing token that the grammar hides shows only in the node around it.
                tree.errors.extend(node.has_error().then_some(id));
            }
            while !cursor.goto_next_sibling() {
                let Some((placement, done, _)) = open.pop() else { return Some(tree) };
                cursor.goto_parent();
                match placement {
                    Placement::Usual => {}
                    Placement::Flat => continue,
                    Placement::Wrapped(_) => tree.nodes[done - 1].after = tree.nodes.len(),
                }
                tree.nodes[done].after = tree.nodes.len();
                let explained = tree.errors.last().is_some_and(|&error| error > done);
                let node = cursor.node();
                tree.errors.extend((node.is_error() || node.has_error() && !explained).then_some(done));
            }
        }
    }

    fn push(&mut self, node: tree_sitter::Node, kind: u16, field: u16, parent: Id) -> Id {
        let id = self.nodes.len();
        self.by_kind[usize::from(kind)].push(id);
        self.nodes.push(Node {
            kind,
            field,
            named: node.is_named(),
            span: node.byte_range(),
            parent,
            after: id + 1,
            shared_kinds: Vec::new(),
            shared_fields: Vec::new(),
        });
        id
    }

    pub fn add_kind(&mut self, id: Id, kind: Name) {
        if !self.is(id, kind) {
            self.nodes[id].shared_kinds.push(kind);
            self.by_shared_kind.entry(kind).or_default().push(id);
        }
    }

    pub fn add_field(&mut self, id: Id, field: Name, value: Id) {
        if !self.nodes[id].shared_fields.contains(&(field, value)) {
            self.nodes[id].shared_fields.push((field, value));
        }
    }

    pub fn span(&self, id: Id) -> Span {
        self.nodes[id].span.clone()
    }

    pub fn text(&self, id: Id) -> &'a str {
        &self.file.text[self.span(id)]
    }

    /// The last node that starts before an offset, and the first that does not.
    pub fn nodes_around(&self, offset: usize) -> (Option<Id>, Option<Id>) {
        let next = self.nodes.partition_point(|node| node.span.start < offset);
        (next.checked_sub(1), (next < self.nodes.len()).then_some(next))
    }

    /// The comments that speak of a node: those on their own lines just above it, and those on its first line.
    pub fn comments_on(&self, id: Id) -> impl Iterator<Item = &'a str> {
        let (text, start) = (self.file.text.as_str(), self.span(id).start);
        let (before, after) = self.comments.split_at(self.comments.partition_point(|own| own.start < start));
        let line = |at| self.lines.line(self.lines.number(at));
        let mut below = start;
        let above = before.iter().rev().take_while(move |own| {
            let gap = &text[own.end..std::mem::replace(&mut below, own.start)];
            gap.trim_start().is_empty() && text[line(own.start).start..own.start].trim_start().is_empty()
        });
        let beside = after.iter().take_while(move |own| own.start < line(start).end);
        above.chain(beside).map(move |own| &text[own.clone()])
    }

    pub fn is_named(&self, id: Id) -> bool {
        self.nodes[id].named
    }

    /// The grammar's own name for the node.
    pub fn kind(&self, id: Id) -> Name {
        self.vocabulary.kinds[usize::from(self.nodes[id].kind)][0]
    }

    pub fn is(&self, id: Id, kind: Name) -> bool {
        let node = &self.nodes[id];
        self.vocabulary.kinds[usize::from(node.kind)].contains(&kind) || node.shared_kinds.contains(&kind)
    }

    pub fn is_any(&self, id: Id, kinds: &[Name]) -> bool {
        kinds.iter().any(|kind| self.is(id, *kind))
    }

    /// Whether the node, or one around it, is of one of these kinds.
    pub fn is_within(&self, id: Id, kinds: &[Name]) -> bool {
        !kinds.is_empty() && self.upwards(id).any(|outer| self.is_any(outer, kinds))
    }

    /// The nodes of these kinds, in order.
    pub fn all(&self, kinds: &[Name]) -> Vec<Id> {
        let own = kinds.iter().filter_map(|kind| self.vocabulary.ids.get(kind)).flatten();
        let own = own.map(|&kind| &self.by_kind[usize::from(kind)]);
        let shared = kinds.iter().filter_map(|kind| self.by_shared_kind.get(kind));
        let mut ids: Vec<Id> = own.chain(shared).flatten().copied().collect();
        ids.sort();
        ids.dedup();
        ids
    }

    pub fn ids(&self) -> Range<Id> {
        ROOT..self.nodes.len()
    }

    pub fn parent(&self, id: Id) -> Option<Id> {
        (id != ROOT).then(|| self.nodes[id].parent)
    }

    /// The node, then those around it.
    pub fn upwards(&self, id: Id) -> impl Iterator<Item = Id> {
        successors(Some(id), |&inner| self.parent(inner))
    }

    pub fn descendants(&self, id: Id) -> Range<Id> {
        id + 1..self.nodes[id].after
    }

    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        self.children_after(id, None)
    }

    /// The children that follow `previous`, or all of them.
    pub fn children_after(&self, id: Id, previous: Option<Id>) -> impl Iterator<Item = Id> {
        let within = move |child: Id| (child < self.nodes[id].after).then_some(child);
        let first = previous.map_or(id + 1, |previous| self.nodes[previous].after);
        successors(within(first), move |&child| within(self.nodes[child].after))
    }

    /// Whether the grammar itself puts the node in this field of its parent.
    pub fn fills(&self, id: Id, field: Name) -> bool {
        self.vocabulary.fields[usize::from(self.nodes[id].field)] == field
    }

    pub fn shared_field(&self, id: Id, field: Name) -> impl Iterator<Item = Id> {
        self.nodes[id].shared_fields.iter().filter(move |(name, _)| *name == field).map(|(_, value)| *value)
    }

    /// The first node in a shared field or, failing that, in the grammar's field of that name.
    pub fn field(&self, id: Id, field: Name) -> Option<Id> {
        self.shared_field(id, field)
            .next()
            .or_else(|| self.children(id).find(|&child| self.fills(child, field)))
    }

    /// The outermost function around a node, other than one that wraps the whole module.
    pub fn outer_function(&self, id: Id) -> Option<Id> {
        self.upwards(id).filter(|&outer| self.is(outer, FUNCTION) && !self.is(outer, MODULE_WRAPPER)).last()
    }

    /// The declarations of the name that an expression starts with: those in its function, or else the file's.
    pub fn declarations(&self, id: Id) -> &[Id] {
        let declarations = self.declarations.get_or_init(|| {
            let mut all = Declarations::new();
            for name in self.all(&[DECLARED_NAME]) {
                all.entry((self.outer_function(name), Name::of(self.text(name)))).or_default().push(name);
            }
            all
        });
        let first_named = |&outer: &Id| self.children(outer).find(|&child| self.is_named(child));
        let name = Name::of(self.text(successors(Some(id), first_named).last().unwrap_or(id)));
        let in_scope = |scope| declarations.get(&(scope, name));
        in_scope(self.outer_function(id).filter(|_| !self.is(id, MEMBER_NAME)))
            .or_else(|| in_scope(None))
            .map_or(&[], Vec::as_slice)
    }
}
