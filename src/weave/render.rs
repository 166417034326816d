//! Writes a planned file out as woven text.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::iter::Peekable;

use super::forms::{Host, expand};
use super::plan::{Place, Plan};
use crate::source::Span;

pub struct Woven {
    pub text: String,
    /// Inner before outer.
    pub sites: Vec<WovenSite>,
}

/// Where one switch stands in the woven text.
pub struct WovenSite {
    pub whole: Span,
    pub original: Span,
    /// Each mutant's index in its file, and its whole arm.
    pub arms: Vec<(usize, Span)>,
}

struct Wrap<'a> {
    host: &'a Host,
    arms: Vec<(usize, &'a str)>,
}

/// The mutants in each host that has any. A site's number comes from its first mutant's index, so that no
/// file's text depends on what happens in another.
pub fn members(plan: &Plan) -> BTreeMap<usize, Vec<(usize, &str)>> {
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for (index, place) in plan.places.iter().enumerate() {
        if let Place::Hosted { host, arm } = place {
            members.entry(*host).or_default().push((index, arm.as_str()));
        }
    }
    members
}

pub fn render(text: &str, plan: &Plan, first_site: usize, variables: &HashMap<String, String>) -> Woven {
    let constant =
        plan.marks.first.iter().chain(&plan.marks.always).map(|host| Wrap { host, arms: Vec::new() });
    let switches = members(plan).into_iter().map(|(host, arms)| Wrap { host: &plan.marks.hosts[host], arms });
    let mut wraps: Vec<Wrap> = constant.chain(switches).collect();
    wraps.sort_by_key(|wrap| (wrap.host.stand.start, Reverse(wrap.host.stand.end)));

    let mut renderer =
        Renderer { text, first_site, variables, wraps: wraps.into_iter().peekable(), sites: Vec::new() };
    let mut out = String::with_capacity(2 * text.len());
    renderer.span(0..text.len(), &mut out);
    Woven { text: out, sites: renderer.sites }
}

struct Renderer<'a> {
    text: &'a str,
    first_site: usize,
    variables: &'a HashMap<String, String>,
    wraps: Peekable<std::vec::IntoIter<Wrap<'a>>>,
    sites: Vec<WovenSite>,
}

impl Renderer<'_> {
    fn span(&mut self, span: Span, out: &mut String) {
        let mut done = span.start;
        while let Some(wrap) = self.wraps.next_if(|wrap| wrap.host.stand.start < span.end) {
            assert!(wrap.host.stand.end <= span.end, "two hosts overlap in switches.scm");
            out.push_str(&self.text[done..wrap.host.stand.start]);
            self.wrap(&wrap, out);
            done = wrap.host.stand.end;
        }
        out.push_str(&self.text[done..span.end]);
    }

    fn wrap(&mut self, Wrap { host, arms }: &Wrap, out: &mut String) {
        let site = self.first_site + arms.first().map_or(0, |(index, _)| *index);
        let (text, variables) = (self.text, self.variables);
        let shared = |name: &str, out: &mut String| match name {
            "site" => write!(out, "{site}").is_ok(),
            "count" => write!(out, "{}", arms.len()).is_ok(),
            _ => {
                let captured = host.with.iter().find(|with| with.0 == name).map(|with| &text[with.1.clone()]);
                captured
                    .or(variables.get(name).map(String::as_str))
                    .map(|value| out.push_str(value))
                    .is_some()
            }
        };
        let mut woven = WovenSite { whole: out.len()..0, original: 0..0, arms: Vec::new() };
        expand(&host.form.text, out, &mut |name, out| {
            let start = out.len();
            match name {
                "original" => {
                    self.span(host.stand.clone(), out);
                    woven.original = start..out.len();
                }
                "arms" => woven.arms.extend(arms.iter().zip(1..).map(|((index, mutant), number)| {
                    let start = out.len();
                    expand(&host.form.arm, out, &mut |name, out| match name {
                        "mutant" => out.write_str(mutant).is_ok(),
                        "arm" => write!(out, "{number}").is_ok(),
                        _ => shared(name, out),
                    });
                    (*index, start..out.len())
                })),
                _ => return shared(name, out),
            }
            true
        });
        if !arms.is_empty() {
            woven.whole.end = out.len();
            self.sites.push(woven);
        }
    }
}
