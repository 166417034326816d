//! A language's switch forms: `switches.scm` and `switches.toml`, compiled once. See docs/switches.md.

use std::collections::{HashMap, HashSet};
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use serde::{Deserialize, Deserializer};
use tree_sitter::{Node, Query, QueryCursor, StreamingIterator, Tree};

use super::predicates;
use super::probe::Spellings;
use crate::language::Language;
use crate::source::{Facts, Span};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Form {
    pub text: String,
    #[serde(default)]
    pub arm: String,
    /// Its arms are not woven: they keep their lines, and the adapter swaps them in.
    #[serde(default)]
    pub apart: bool,
    /// What shows the value of a whole host.
    pub probe: Option<String>,
    #[serde(default, deserialize_with = "pattern")]
    when: Option<Regex>,
    #[serde(default, deserialize_with = "pattern")]
    unless: Option<Regex>,
}

pub fn pattern<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Regex>, D::Error> {
    Regex::new(&String::deserialize(from)?).map(Some).map_err(serde::de::Error::custom)
}

impl Form {
    pub fn takes(&self, mutant: &str) -> bool {
        self.when.as_ref().is_none_or(|when| when.is_match(mutant))
            && !self.unless.as_ref().is_some_and(|unless| unless.is_match(mutant))
    }
}

#[derive(Clone)]
pub struct Host {
    pub span: Span,
    /// What the form's text replaces: the whole span, or the `@stand` inside it.
    pub stand: Span,
    /// The name and span of each `@with.NAME` in its match.
    pub with: Vec<(&'static str, Span)>,
    /// What the compiler's facts about its span give to names in the form.
    pub told: Vec<(String, String)>,
    pub form: &'static Form,
    pub name: &'static str,
    pub pattern: usize,
}

impl Host {
    pub fn told(&self, name: &str) -> Option<&str> {
        self.told.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }
}

/// What `switches.scm` captures in one text.
#[derive(Default)]
pub struct Marks {
    /// Outer before inner, by position.
    pub hosts: Vec<Host>,
    pub always: Vec<Host>,
    pub first: Option<Host>,
    /// The bodies of the outermost functions, in order.
    pub entries: Vec<Host>,
    /// By its body, the span and the name of a function that stands free.
    pub free: HashMap<Span, (Span, Span)>,
    pub probes: HashMap<Span, Host>,
    pub literals: HashSet<Span>,
    pub conditions: Vec<Span>,
    pub uncounted: Vec<Span>,
    pub unswitchable: Vec<Span>,
    pub anchors: Vec<Span>,
    pub verbatim: Vec<Span>,
    pub escaped: Vec<Span>,
    pub terminated: Vec<Span>,
    /// The blank space in `@markup` that holds a line break, and what it amounts to.
    pub folds: Vec<(Span, &'static str)>,
}

pub struct Forms {
    query: Query,
    forms: HashMap<String, Form>,
    pub spellings: Spellings,
}

pub fn holds(outer: &Span, inner: &Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl Forms {
    pub fn of(language: &'static Language) -> &'static Self {
        static ALL: LazyLock<HashMap<&str, OnceLock<Forms>>> = LazyLock::new(|| {
            Language::all().iter().map(|language| (language.name, OnceLock::new())).collect()
        });
        ALL[language.name].get_or_init(|| {
            let query = Query::new(&language.grammar(), &language.data("switches.scm").join("\n"))
                .unwrap_or_else(|error| panic!("{}/switches.scm: {error}", language.name));
            let forms = language.data("switches.toml").into_iter().flat_map(|text| {
                toml::from_str::<HashMap<String, Form>>(&text)
                    .unwrap_or_else(|error| panic!("{}/switches.toml: {error}", language.name))
            });
            let spellings = Spellings::of(language)
                .unwrap_or_else(|error| panic!("{}/probes.toml: {error}", language.name));
            Self { query, forms: forms.collect(), spellings }
        })
    }

    /// The marks of the nodes that touch `within`.
    pub fn mark(&'static self, tree: &Tree, text: &str, facts: &Facts, within: Span) -> Marks {
        let (mut marks, mut fixed, mut firsts) = (Marks::default(), Vec::new(), Vec::new());
        let (mut live, mut uncounted) = (Vec::new(), Vec::new());
        let mut cursor = QueryCursor::new();
        let mut matches =
            cursor.set_byte_range(within).matches(&self.query, tree.root_node(), text.as_bytes());
        while let Some(found) = matches.next() {
            if !predicates::hold(&self.query, found, facts) {
                continue;
            }
            let mut captures: Vec<u32> = found.captures().iter().map(|capture| capture.index).collect();
            captures.sort_unstable();
            captures.dedup();
            let captured = |name: &str| {
                let capture = self.query.capture_index_for_name(name)?;
                found.nodes_for_capture_index(capture).next().map(|node| node.byte_range())
            };
            for capture in captures {
                let spans = found.nodes_for_capture_index(capture).map(|node| node.byte_range());
                let Some(span) = spans.reduce(|first, last| first.start..last.end) else { continue };
                let name = self.query.capture_names()[capture as usize];
                let (kind, form) = name.split_once('.').unwrap_or((name, ""));
                let host = |span: Span| {
                    let (name, form) =
                        self.forms.get_key_value(form).unwrap_or_else(|| panic!("@{name} has no form"));
                    let stand = captured("stand").unwrap_or(span.clone());
                    let with = found.captures().iter().filter_map(|capture| {
                        let name = self.query.capture_names()[capture.index as usize];
                        Some((name.strip_prefix("with.")?, capture.node.byte_range()))
                    });
                    let told = facts.values(&span);
                    Host { span, stand, with: with.collect(), told, form, name, pattern: found.pattern_index }
                };
                match kind {
                    "switch" => marks.hosts.push(host(span)),
                    "always" => marks.always.push(host(span)),
                    "first" => firsts.push(host(span)),
                    "entry" => marks.entries.push(host(span)),
                    "free" => {
                        let parts = captured("with.body").zip(captured("with.name"));
                        marks.free.extend(parts.map(|(body, name)| (body, (span, name))));
                    }
                    "probe" => drop(marks.probes.insert(span.clone(), host(span))),
                    "literal" => drop(marks.literals.insert(span)),
                    "condition" => marks.conditions.push(span),
                    "fixed" => fixed.push(span),
                    "live" => live.push(span),
                    "uncounted" => uncounted.push(span),
                    "unswitchable" => marks.unswitchable.push(span),
                    "anchor" => marks.anchors.push(span),
                    "verbatim" => marks.verbatim.push(span),
                    "escaped" => marks.escaped.push(span),
                    "markup" => marks
                        .folds
                        .extend(found.nodes_for_capture_index(capture).flat_map(|node| folds(node, text))),
                    "terminated" => marks.terminated.push(span),
                    _ => {}
                }
            }
        }
        fixed.extend(marks.unswitchable.iter().cloned());
        let widest_fixed = outermost(fixed.clone());
        marks.uncounted = outermost(uncounted);
        let nearest = |spans: &[Span], inner: &Span| {
            spans.iter().filter(|span| holds(span, inner)).map(Span::len).min().unwrap_or(usize::MAX)
        };
        let is_live = |span: &Span| !live.is_empty() && nearest(&live, span) < nearest(&fixed, span);
        for wraps in [&mut marks.always, &mut marks.entries] {
            wraps.retain(|wrap| !any_holds(&marks.uncounted, &wrap.span));
        }
        for hosts in [&mut marks.hosts, &mut marks.always, &mut marks.entries] {
            hosts.retain(|host| !any_holds(&widest_fixed, &host.span) || is_live(&host.span));
            hosts.sort_by_key(|host| (host.span.start, std::cmp::Reverse((host.span.end, host.pattern))));
            hosts.dedup_by(|one, other| one.span == other.span && one.name == other.name);
        }
        marks.entries.dedup_by(|inner, outer| holds(&outer.span, &inner.span));
        marks.conditions = outermost(marks.conditions);
        marks.unswitchable = outermost(marks.unswitchable);
        marks.first = firsts.into_iter().min_by_key(|host| (host.span.start, host.pattern));
        marks
    }
}

/// In the text between a node's tags, blank space with a line break is nothing beside a tag, and else one space.
fn folds(node: Node, text: &str) -> Vec<(Span, &'static str)> {
    static BREAK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[ \t]*[\r\n][ \t\r\n]*").expect("the pattern is valid"));
    let tags: Vec<Node> = node.children(&mut node.walk()).filter(|child| child.child_count() > 0).collect();
    let between = tags.windows(2).map(|pair| pair[0].end_byte()..pair[1].start_byte());
    let in_text = |Span { start, end }| {
        BREAK.find_iter(&text[start..end]).map(move |found| {
            let blank = start + found.start()..start + found.end();
            let is_inner = start < blank.start && blank.end < end;
            (blank, if is_inner { " " } else { "" })
        })
    };
    between.flat_map(in_text).collect()
}

/// The spans that no other holds, in order.
fn outermost(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    spans.dedup_by(|later, kept| holds(kept, later));
    spans
}

/// Whether one of these ordered, disjoint spans holds `inner`.
pub fn any_holds(spans: &[Span], inner: &Span) -> bool {
    let after = spans.partition_point(|span| span.start <= inner.start);
    after > 0 && holds(&spans[after - 1], inner)
}

/// Appends `template` with its `{name}`s filled in by `fill`, which says whether it knew the name.
pub fn expand(template: &str, out: &mut String, fill: &mut dyn FnMut(&str, &mut String) -> bool) {
    let mut pieces = template.split('{');
    out.push_str(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_once('}') {
            Some((name, rest)) if fill(name, out) => out.push_str(rest),
            _ => out.extend(["{", piece]),
        }
    }
}
