//! Where a mutant is, in the JVM's names, as far as its own file shows them.

use std::iter::successors;

use tree_sitter::{Node, Tree};

use super::mutators::USUAL;
use crate::source::Span;

const MUTATORS: &str = "org.pitest.mutationtest.engine.gregor.mutators";

/// The classes of `java.lang` that signatures often name, other than its exceptions and errors.
const BUILT_IN: &str = "Appendable AutoCloseable Boolean Byte CharSequence Character Class ClassLoader Cloneable \
    Comparable Double Enum Exception Float Integer Iterable Long Number Object Readable Runnable RuntimeException \
    Short String StringBuffer StringBuilder Thread Throwable Void";

pub struct Source<'a> {
    pub text: &'a str,
    pub tree: &'a Tree,
}

pub struct Place<'a> {
    /// Dotted, with `$` before a nested class.
    pub class: String,
    pub method: &'a str,
    member: Option<Node<'a>>,
}

/// The class of the mutator that has this name. Any other operator keeps its own.
pub fn mutator_class(operator: &str) -> String {
    let usual = USUAL.iter().find(|(name, _)| *name == operator).map(|(_, class)| class.to_string());
    let removal =
        operator.strip_prefix("REMOVE_CONDITIONALS").map(|kind| format!("RemoveConditionalMutator{kind}"));
    usual.or(removal).map_or_else(|| operator.to_owned(), |class| format!("{MUTATORS}.{class}"))
}

impl<'a> Source<'a> {
    pub fn place(&self, span: &Span) -> Place<'a> {
        let root = self.tree.root_node();
        let node = root.descendant_for_byte_range(span.start, span.end).unwrap_or(root);
        let is_body = |node: Node| {
            ["class_body", "interface_body", "enum_body", "enum_body_declarations"].contains(&node.kind())
        };
        let member = successors(Some(node), Node::parent).find(|node| node.parent().is_some_and(is_body));
        let method = member.map_or("<init>", |member| match member.kind() {
            "method_declaration" => self.field(member, "name"),
            "static_initializer" | "enum_constant" | "constant_declaration" => "<clinit>",
            "field_declaration" if self.of(member).split_whitespace().any(|word| word == "static") => {
                "<clinit>"
            }
            _ => "<init>",
        });
        let class = member.and_then(class_around).map(|class| self.class_name(class)).unwrap_or_default();
        Place { class, method, member }
    }

    /// Such as `(Ljava/lang/String;I)V`.
    pub fn descriptor(&self, place: &Place) -> String {
        let member = place.member.filter(|member| member.child_by_field_name("parameters").is_some());
        let Some(member) = member else { return "()V".into() };
        let mut descriptor = "(".to_owned();
        for parameter in member.child_by_field_name("parameters").into_iter().flat_map(children) {
            let is_spread = parameter.kind() == "spread_parameter";
            let spread =
                || children(parameter).find(|child| child.kind() != "modifiers").filter(|_| is_spread);
            if let Some(declared) = parameter.child_by_field_name("type").or_else(spread) {
                let dimensions =
                    self.field(parameter, "dimensions").matches('[').count() + usize::from(is_spread);
                descriptor += &("[".repeat(dimensions) + &self.erased(declared));
            }
        }
        let returned =
            member.child_by_field_name("type").map_or("V".into(), |returned| self.erased(returned));
        format!("{descriptor}){returned}")
    }

    fn erased(&self, declared: Node) -> String {
        let text = self.of(declared);
        let name = text.split(['<', '[']).next().unwrap_or_default().trim();
        let arrays = "[".repeat(text.rsplit('>').next().unwrap_or_default().matches('[').count());
        let primitives = ["void", "boolean", "byte", "char", "short", "int", "long", "float", "double"];
        match primitives.iter().position(|primitive| *primitive == name) {
            Some(index) => arrays + &"VZBCSIJFD"[index..=index],
            None => format!("{arrays}L{};", self.resolve(name, declared).replace('.', "/")),
        }
    }

    fn resolve(&self, name: &str, at: Node) -> String {
        if name.contains('.') && name.starts_with(char::is_lowercase) {
            return binary_name(name);
        }
        let (first, nested) = name.split_at(name.find('.').unwrap_or(name.len()));
        let scopes = || successors(Some(at), Node::parent);
        let is_it = |node: &Node| {
            children(*node).any(|own| own.kind().ends_with("identifier") && self.of(own) == first)
        };
        let variables =
            scopes().filter_map(|scope| scope.child_by_field_name("type_parameters")).flat_map(children);
        if variables.into_iter().any(|variable| is_it(&variable)) {
            return "java.lang.Object".into();
        }
        let declared = scopes().flat_map(children).find(|node| is_class(*node) && is_it(node));
        let imports = children(self.tree.root_node()).filter(|node| node.kind() == "import_declaration");
        let mut imported = imports.filter_map(|import| import.named_child(0)).map(|path| self.of(path));
        let known = declared.map(|class| self.class_name(class));
        let known =
            known.or_else(|| imported.find(|path| path.rsplit('.').next() == Some(first)).map(binary_name));
        let package =
            if BUILT_IN.split(' ').any(|own| own == first) { "java.lang.".into() } else { self.package() };
        known.unwrap_or(package + first) + &nested.replace('.', "$")
    }

    fn class_name(&self, class: Node) -> String {
        let Some(outer) = class_around(class) else { return self.package() + self.field(class, "name") };
        if class.kind().ends_with("_declaration") {
            return format!("{}${}", self.class_name(outer), self.field(class, "name"));
        }
        format!("{}${}", self.class_name(outer), anonymous_before(outer, class.start_byte()) + 1)
    }

    /// With a dot after it, or empty.
    fn package(&self) -> String {
        let line = children(self.tree.root_node()).find(|node| node.kind() == "package_declaration");
        let name = line.and_then(|line| children(line).find(|child| child.kind().ends_with("identifier")));
        name.map(|name| format!("{}.", self.of(name))).unwrap_or_default()
    }

    fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| self.of(child))
    }

    fn of(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }
}

/// By convention, the first capital starts the class.
fn binary_name(dotted: &str) -> String {
    let (package, class) = dotted.split_at(dotted.find(char::is_uppercase).unwrap_or(dotted.len()));
    package.to_owned() + &class.replace('.', "$")
}

/// A named class is its declaration, and an anonymous one its body.
fn is_class(node: Node) -> bool {
    let is_named = |node: Node| {
        ["class", "interface", "enum", "record"]
            .iter()
            .any(|kind| node.kind().strip_suffix("_declaration") == Some(kind))
    };
    is_named(node) || node.kind() == "class_body" && !node.parent().is_some_and(is_named)
}

fn class_around(node: Node) -> Option<Node> {
    successors(node.parent(), Node::parent).find(|outer| is_class(*outer))
}

/// How many of a class's own anonymous classes start before an offset.
fn anonymous_before(node: Node, offset: usize) -> usize {
    let count = |child: Node| match is_class(child) {
        true => usize::from(child.kind() == "class_body"),
        false => anonymous_before(child, offset),
    };
    children(node).take_while(|child| child.start_byte() < offset).map(count).sum()
}

fn children(node: Node) -> impl Iterator<Item = Node> {
    successors(node.named_child(0), Node::next_named_sibling)
}
