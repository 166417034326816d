//! Points the plan's commands at one tree's products and one sandbox's sources.

use std::path::Path;

use super::invocation::moved;
use super::{Invocation, Plan, Tree};

impl Tree<'_> {
    /// One of the plan's commands, with this tree's products and this sandbox's sources.
    pub fn adapt(&self, invocation: &Invocation) -> Invocation {
        let ours = |path: &str| moved(Path::new(path), &self.plan.target, &self.dir);
        let mut adapted = invocation.clone().moved(&self.plan.home, self.home);
        for (name, value) in &mut adapted.env {
            if name.starts_with("CARGO_BIN_EXE_") || name.starts_with("NEXTEST_BIN_EXE_") {
                *value = ours(value).display().to_string();
            } else if name.ends_with("_LIBRARY_PATH") {
                let folders =
                    value.split(':').filter(|folder| Path::new(folder).starts_with(&self.plan.target));
                *value =
                    folders.map(|folder| format!("{}:", ours(folder).display())).collect::<String>() + value;
            }
        }
        Invocation { program: moved(&adapted.program, &self.plan.target, &self.dir), ..adapted }
    }

    /// As [`Self::adapt`], for the compiler and rustdoc.
    pub fn adapt_compiler(&self, invocation: &Invocation) -> Invocation {
        let ours = |path: &str| moved(Path::new(path), &self.plan.target, &self.dir);
        let mut adapted = self.adapt(invocation);
        let mut added = Vec::from(Plan::runtime_arguments(&self.plan.folder));
        let mut option = String::new();
        for word in &mut adapted.arguments {
            let own = match (option.as_str(), word.split_once('=')) {
                ("--out-dir", _) => ours(word).display().to_string(),
                ("--extern", Some((name, path))) => match self.plan.library(Path::new(path)) {
                    Some(index) if self.only_checks(index) => {
                        format!("{name}={}", ours(path).with_extension("rmeta").display())
                    }
                    Some(_) => format!("{name}={}", ours(path).display()),
                    None => word.clone(),
                },
                ("-L", Some(("dependency", path))) => {
                    added.push(format!("-Ldependency={}", ours(path).display()));
                    word.clone()
                }
                (_, Some(("--json", _))) => "--json=diagnostic-short,artifacts".into(),
                _ => word.clone(),
            };
            option = std::mem::replace(word, own);
        }
        adapted.arguments.extend(added);
        adapted
    }
}
