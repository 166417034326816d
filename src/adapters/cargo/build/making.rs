//! Brings a tree up to date: each crate after those that it needs, on all cores.

use std::fs;
use std::path::PathBuf;
use std::sync::{OnceLock, mpsc};
use std::thread;

use anyhow::Result;
use parking_lot::Mutex;

use super::tree::Product;
use super::{Crate, Message, Mode, Tree, doctests, write_json};
use crate::adapters::cargo::weaving::words;
use crate::platform;

/// One call of [`Tree::make`].
struct Making<'a> {
    tree: &'a Tree<'a>,
    /// None where the crate, or one that it needs, has errors, and for a test program that holds no test.
    products: Vec<OnceLock<Option<Product>>>,
    messages: Mutex<Vec<Message>>,
    cores: (mpsc::SyncSender<()>, Mutex<mpsc::Receiver<()>>),
}

impl Tree<'_> {
    /// Compiles what is out of date, and returns the errors and the warnings that matter.
    pub fn make(&self, with_doctests: bool) -> Result<Vec<Message>> {
        fs::create_dir_all(&self.dir)?;
        self.make_runtime()?;
        // Other workers have the other cores.
        let (take, free) = mpsc::sync_channel(if self.base.is_some() { 2 } else { platform::cores() });
        let products = self.plan.crates.iter().map(|_| OnceLock::new()).collect();
        let making = &Making { tree: self, products, messages: Mutex::default(), cores: (take, free.into()) };
        let is_wanted = |known: &Crate| {
            self.mode == Mode::Woven
                || !known.denied.is_empty() && known.rustc.variable("CARGO_TARGET_TMPDIR").is_empty()
        };
        thread::scope(|scope| {
            for index in (0..self.plan.doctests.len()).filter(|_| with_doctests) {
                scope.spawn(move || making.doctests(index));
            }
            for (index, _) in self.plan.crates.iter().enumerate().filter(|(_, known)| is_wanted(known)) {
                scope.spawn(move || making.product(index));
            }
        });
        Ok(std::mem::take(&mut making.messages.lock()))
    }
}

impl Making<'_> {
    fn product(&self, index: usize) -> Option<&Product> {
        let make = || {
            let (tree, known) = (self.tree, &self.tree.plan.crates[index]);
            let needed = self.stamps(&known.needs)?;
            // A library's errors would all be found again in its unit tests.
            let is_twin = |other: &Crate| {
                !other.rustc.is_test() && other.rustc.crate_root() == known.rustc.crate_root()
            };
            if let Some(twin) = tree.plan.crates.iter().position(is_twin).filter(|_| known.rustc.is_test()) {
                let sources = &self.product(twin)?.sources;
                // A dependency's macro could write tests.
                if known.rustc.has("--test")
                    && known.rustc.externs().count() == 0
                    && !sources.iter().any(mentions_tests)
                {
                    return None;
                }
            }
            let product = match self.noting(tree.reuse(index, &needed))? {
                Some(product) => product,
                None => {
                    let compiled = self.noting(self.on_a_core(|| tree.compile(index, &needed)))?;
                    compiled.map_err(|errors| self.messages.lock().extend(errors)).ok()?
                }
            };
            self.messages.lock().extend(product.warnings.clone());
            self.noting(write_json(&tree.dir.join(format!("crate-{index}.json")), &product))?;
            Some(product)
        };
        self.products[index].get_or_init(make).as_ref()
    }

    fn doctests(&self, index: usize) -> Option<()> {
        let needed = self.stamps(&self.tree.plan.libraries_of(&self.tree.plan.doctests[index]))?;
        let errors = self.noting(self.on_a_core(|| doctests::make(self.tree, index, &needed)))?;
        self.messages.lock().extend(errors);
        Some(())
    }

    fn stamps(&self, crates: &[usize]) -> Option<String> {
        crates.iter().map(|&index| Some(self.product(index)?.stamp.as_str())).collect()
    }

    fn on_a_core<Value>(&self, work: impl FnOnce() -> Value) -> Value {
        let _ = self.cores.0.send(());
        let value = work();
        let _ = self.cores.1.lock().recv();
        value
    }

    fn noting<Value>(&self, result: Result<Value>) -> Option<Value> {
        result.map_err(|error| self.messages.lock().push(Message::error(format!("{error:#}")))).ok()
    }
}

fn mentions_tests(source: &PathBuf) -> bool {
    let mentions = |line: &str| {
        !line.trim_start().starts_with("//") && words(line).any(|word| word == "test" || word == "bench")
    };
    fs::read_to_string(source).map_or(true, |text| text.lines().any(mentions))
}
