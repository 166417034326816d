//! The little that must be known of a build before Maven runs: its modules, encodings and snapshots.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use quick_xml::events::Event;

/// More parents than this, or properties that name properties, mean a cycle.
const DEEPEST: usize = 16;

/// The elements that hold text, by their paths below the root. Maven reports what is malformed.
pub struct Xml(Vec<(String, String)>);

impl Xml {
    pub fn parse(bytes: &[u8]) -> Self {
        let source = String::from_utf8_lossy(bytes);
        let mut reader = quick_xml::Reader::from_str(&source);
        let (mut open, mut text, mut found) = (Vec::<String>::new(), String::new(), Vec::new());
        loop {
            match reader.read_event() {
                Ok(Event::Start(tag)) => {
                    open.push(tag.local_name().as_ref().to_owned());
                    text.clear();
                }
                Ok(Event::Text(part)) => text.push_str(&part),
                Ok(Event::End(_)) => {
                    if !text.trim().is_empty() {
                        found.push((open.get(1..).unwrap_or_default().join("/"), text.trim().to_owned()));
                    }
                    open.pop();
                    text.clear();
                }
                Ok(Event::Eof) | Err(_) => return Self(found),
                Ok(_) => {}
            }
        }
    }

    fn of_pom(path: &Path) -> Option<Self> {
        fs::read(path).ok().map(|bytes| Self::parse(&bytes))
    }

    pub fn first(&self, path: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == path).map(|(_, text)| text.as_str())
    }

    fn ending<'a>(&'a self, end: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(path, _)| path.ends_with(end)).map(|(_, text)| text.as_str())
    }

    /// The folders of its modules, those in profiles too.
    fn modules(&self, dir: &Path) -> Vec<PathBuf> {
        let listed = self.ending("modules/module").chain(self.ending("subprojects/subproject"));
        listed.filter_map(|module| dir.join(module.trim_end_matches("pom.xml")).canonicalize().ok()).collect()
    }

    fn parent(&self, dir: &Path, repository: &Path) -> Option<(Self, PathBuf)> {
        let (artifact, version) =
            (self.first("parent/artifactId")?, self.first("parent/version").unwrap_or_default());
        let near = dir.join(self.first("parent/relativePath").unwrap_or("..").trim_end_matches("pom.xml"));
        let far =
            repository.join(self.first("parent/groupId")?.replace('.', "/")).join(artifact).join(version);
        let beside =
            Self::of_pom(&near.join("pom.xml")).filter(|pom| pom.first("artifactId") == Some(artifact));
        Some((beside.or_else(|| Self::of_pom(&far.join(format!("{artifact}-{version}.pom"))))?, near))
    }

    fn compiler_encoding(&self) -> Option<&str> {
        let mut plugin = "";
        self.0.iter().find_map(|(path, text)| {
            if path.ends_with("plugin/artifactId") {
                plugin = text;
            }
            (plugin == "maven-compiler-plugin" && path.ends_with("configuration/encoding"))
                .then_some(text.as_str())
        })
    }
}

/// One module, with its parents.
pub struct Pom {
    pub dir: PathBuf,
    pub encoding: Option<&'static Encoding>,
    pub may_have_tests: bool,
    /// The groups that it names, if it names a snapshot.
    pub groups: Vec<String>,
}

impl Pom {
    /// The project in `dir` and all its modules.
    pub fn reactor(dir: &Path, repository: &Path) -> Vec<Self> {
        let (mut poms, mut open) = (Vec::<Self>::new(), vec![dir.to_owned()]);
        while let Some(dir) = open.pop() {
            if let Some(xml) =
                Xml::of_pom(&dir.join("pom.xml")).filter(|_| poms.iter().all(|pom| pom.dir != dir))
            {
                open.extend(xml.modules(&dir));
                poms.push(Self::new(xml, dir, repository));
            }
        }
        poms
    }

    fn new(xml: Xml, dir: PathBuf, repository: &Path) -> Self {
        let chain = std::iter::successors(Some((xml, dir.clone())), |(xml, dir)| xml.parent(dir, repository));
        let chain: Vec<Xml> = chain.take(DEEPEST).map(|(xml, _)| xml).collect();
        let entries = || chain.iter().rev().flat_map(|xml| &xml.0);
        let properties: HashMap<&str, &str> = entries()
            .filter_map(|(path, text)| Some((path.strip_prefix("properties/")?, text.as_str())))
            .collect();
        let named =
            chain.iter().find_map(Xml::compiler_encoding).unwrap_or("${project.build.sourceEncoding}");
        let value = |text: &&str| properties.get(text.strip_prefix("${")?.strip_suffix('}')?).copied();
        let label = std::iter::successors(Some(named), value).take(DEEPEST).last().unwrap_or_default();
        let has_snapshot = entries().any(|(_, text)| text.ends_with("-SNAPSHOT"));
        let groups = chain
            .iter()
            .filter(|_| has_snapshot)
            .flat_map(|xml| xml.ending("dependency/groupId").chain(xml.first("groupId")));
        Self {
            may_have_tests: dir.join("src/test").exists()
                || entries().any(|(path, text)| {
                    path.ends_with("testSourceDirectory")
                        || path.contains("dependenciesToScan")
                        || text == "add-test-source"
                }),
            encoding: Encoding::for_label(label.as_bytes()),
            groups: groups.map(str::to_owned).collect(),
            dir,
        }
    }
}

/// The folder above `dir` whose pom.xml lists it as a module.
pub fn aggregator(dir: &Path) -> Option<PathBuf> {
    let lists = |above: &&Path| {
        Xml::of_pom(&above.join("pom.xml"))
            .is_some_and(|xml| xml.modules(above).iter().any(|module| module == dir))
    };
    dir.ancestors().skip(1).find(lists).map(PathBuf::from)
}
