//! Writes a planned file out as woven text.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::iter::Peekable;

use super::forms::{Host, expand};
use super::plan::{Place, Plan};
use super::probe::Probe;
use crate::source::{SourceFile, Span};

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
    pub probes: Vec<Span>,
}

/// The first number of a file's switches, and of its entries. What has none is left out.
#[derive(Clone, Copy, Default)]
pub struct Numbering {
    pub switches: Option<usize>,
    pub entries: Option<usize>,
}

struct Wrap<'a> {
    host: &'a Host,
    site: usize,
    arms: Vec<(usize, &'a str)>,
    probes: Vec<Probe>,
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

pub fn render(
    file: &SourceFile,
    plan: &Plan,
    first: Numbering,
    variables: &HashMap<String, String>,
) -> Woven {
    let (text, marks) = (file.text.as_str(), &plan.marks);
    let armless = |host, site| Wrap { host, site, arms: Vec::new(), probes: Vec::new() };
    let mut wraps: Vec<Wrap> = marks.first.iter().chain(&marks.always).map(|host| armless(host, 0)).collect();
    if let Some(first) = first.entries {
        wraps.extend(marks.entries.iter().zip(first..).map(|(host, site)| armless(host, site)));
    }
    if let Some(first) = first.switches {
        wraps.extend(members(plan).into_iter().map(|(host, arms)| {
            let (site, mutants) = (first + arms[0].0, Vec::from_iter(arms.iter().map(|arm| arm.0)));
            Wrap { host: &marks.hosts[host], site, arms, probes: plan.probes(file, host, site, &mutants) }
        }));
    }
    wraps.sort_by_key(|wrap| (wrap.host.stand.start, Reverse(wrap.host.stand.end)));

    let mut renderer = Renderer { text, variables, wraps: wraps.into_iter().peekable(), sites: Vec::new() };
    let mut out = String::with_capacity(2 * text.len());
    renderer.span(0..text.len(), &mut out);
    Woven { text: out, sites: renderer.sites }
}

struct Renderer<'a> {
    text: &'a str,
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

    fn wrap(&mut self, Wrap { host, site, arms, probes }: &Wrap, out: &mut String) {
        let (text, variables) = (self.text, self.variables);
        let shared = |name: &str, out: &mut String| match name {
            "site" => write!(out, "{site}").is_ok(),
            "count" => write!(out, "{}", arms.len()).is_ok(),
            _ => {
                let captured = host.with.iter().find(|with| with.0 == name).map(|with| &text[with.1.clone()]);
                captured
                    .or(host.told(name))
                    .or(variables.get(name).map(String::as_str))
                    .map(|value| out.push_str(value))
                    .is_some()
            }
        };
        let arm = |number: usize, mutant: &str, out: &mut String| {
            let start = out.len();
            expand(&host.form.arm, out, &mut |name, out| match name {
                "mutant" => out.write_str(mutant).is_ok(),
                "arm" => write!(out, "{number}").is_ok(),
                _ => shared(name, out),
            });
            start..out.len()
        };
        let mut woven =
            WovenSite { whole: out.len()..0, original: 0..0, arms: Vec::new(), probes: Vec::new() };
        expand(&host.form.text, out, &mut |name, out| {
            let start = out.len();
            match name {
                "original" => {
                    self.span(host.stand.clone(), out);
                    woven.original = start..out.len();
                }
                "arms" => {
                    for (&(index, mutant), number) in arms.iter().zip(1..) {
                        woven.arms.push((index, arm(number, mutant, out)));
                    }
                    for (probe, number) in probes.iter().zip(arms.len() + 1..) {
                        woven.probes.push(arm(number, &probe.arm, out));
                    }
                }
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
