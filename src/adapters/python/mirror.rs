//! A sandbox's own virtual environment: links to all that is installed, except that editable installs and
//! scripts lead to the copy. It needs no variable, so it also holds in a child process that is given none.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::interpreter::Interpreter;
use crate::platform::symlink;
use crate::scratch::Sandbox;

pub struct Mirror<'a> {
    interpreter: &'a Interpreter,
    sandbox: &'a Sandbox,
    prefix: PathBuf,
}

impl<'a> Mirror<'a> {
    /// An environment inside the project keeps its place, where a Makefile or a test may look for it.
    pub fn of(interpreter: &'a Interpreter, sandbox: &'a Sandbox) -> Self {
        let link = sandbox.counterpart(&interpreter.prefix).filter(|place| {
            place.parent().is_some_and(|folder| folder.canonicalize().is_ok_and(|real| real == folder))
                && (place.is_symlink() || place.join("pyvenv.cfg").is_file())
        });
        Self { interpreter, sandbox, prefix: link.unwrap_or_else(|| sandbox.home.join("environment")) }
    }

    pub fn library(&self) -> PathBuf {
        self.prefix.join(&self.interpreter.library_in_prefix)
    }

    pub fn make(&self) -> io::Result<()> {
        let Interpreter { home, prefix, libraries, .. } = self.interpreter;
        if self.prefix.is_symlink() {
            fs::remove_file(&self.prefix)?;
        }
        fs::create_dir_all(self.library())?;
        let settings = format!("home = {}\ninclude-system-site-packages = false\n", home.display());
        fs::write(self.prefix.join("pyvenv.cfg"), settings)?;
        for (index, library) in libraries.iter().enumerate() {
            let place =
                if index == 0 { self.library() } else { self.prefix.join(format!("library-{index}")) };
            self.packages(library, &place)?;
            if index > 0 {
                let line = format!("import site; site.addsitedir({})\n", literal(&place));
                fs::write(self.library().join(format!("~library-{index}.pth")), line)?;
            }
        }
        self.scripts()?;
        if prefix.join("lib64").is_symlink() {
            link(Path::new("lib"), &self.prefix.join("lib64"))?;
        }
        entries(prefix).try_for_each(|(path, name)| link(&path, &self.prefix.join(name)))
    }

    /// The variables of an activated environment, and others that could lead to the user's files.
    pub fn variables(&self) -> Result<Vec<(OsString, OsString)>, env::JoinPathsError> {
        let paths =
            |name| self.sandbox.variable(name).map(|list| env::split_paths(&list).collect::<Vec<_>>());
        let search = [self.prefix.join("bin")].into_iter().chain(paths("PATH").unwrap_or_default());
        let imports =
            paths("PYTHONPATH").into_iter().flatten().map(|path| self.in_copy(&path).unwrap_or(path));
        let variables: [(&str, OsString); 6] = [
            ("PATH", env::join_paths(search)?),
            ("PYTHONPATH", env::join_paths(imports)?),
            // Bytecode must be where it can be removed with its source.
            ("PYTHONPYCACHEPREFIX", "".into()),
            ("VIRTUAL_ENV", self.prefix.clone().into()),
            ("UV_PROJECT_ENVIRONMENT", self.prefix.clone().into()),
            ("UV_NO_SYNC", "1".into()),
        ];
        let is_needed =
            |(name, value): &(&str, OsString)| !value.is_empty() || self.sandbox.variable(name).is_some();
        Ok(variables.into_iter().filter(is_needed).map(|(name, value)| (name.into(), value)).collect())
    }

    fn packages(&self, library: &Path, place: &Path) -> io::Result<()> {
        fs::create_dir_all(place)?;
        for (path, name) in entries(library) {
            let (mirrored, text) = (place.join(&name), name.to_string_lossy());
            let is_list = text.ends_with(".pth") || text.ends_with(".egg-link");
            if text == "__pycache__" {
                self.packages(&path, &mirrored)?;
            } else if is_list || text.starts_with('_') && text.ends_with(".py") {
                fs::write(mirrored, self.redirected(&fs::read(&path)?, is_list.then_some(library)))?;
            } else {
                let target = path.read_link().ok().and_then(|target| self.in_copy(&library.join(target)));
                symlink(target.unwrap_or(path), mirrored)?;
            }
        }
        Ok(())
    }

    /// Redirects the quoted paths of an import hook, and the lines of a list that start from `base`.
    fn redirected(&self, text: &[u8], base: Option<&Path>) -> Vec<u8> {
        static PATH: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?mR)^([/.].*)$|'(/[^'\n]*)'|"(/[^"\n]*)""#).unwrap());
        let redirect = |found: &Captures| {
            let path = String::from_utf8_lossy(found.extract::<1>().1[0]).into_owned();
            let new = if found.get(1).is_some() {
                let path = base.map(|base| base.join(path.trim_end()));
                path.map(|path| self.in_copy(&path).unwrap_or(path).to_string_lossy().into_owned())
            } else {
                self.in_copy(Path::new(&path)).map(|path| literal(&path))
            };
            new.map_or_else(|| found[0].to_vec(), String::into_bytes)
        };
        PATH.replace_all(text, redirect).into_owned()
    }

    /// A module's path may lack its `.py`, so only its folder need exist.
    fn in_copy(&self, path: &Path) -> Option<PathBuf> {
        let by_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.is_absolute().then_some(())?;
        self.sandbox.counterpart(&path.canonicalize().ok().or_else(by_folder)?)
    }

    fn scripts(&self) -> io::Result<()> {
        static SHEBANG: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r#"^#!(?:/bin/sh\n'''exec' ["']?)?(/[^\n"']*/)python[\d.]*(?:\n|["']? "\$0" "\$@"\n' '''\n)"#,
            )
            .unwrap()
        });
        let Interpreter { executable, scripts, version, .. } = self.interpreter;
        let bin = self.prefix.join("bin");
        fs::create_dir_all(&bin)?;
        let minor: Vec<&str> = version.split('.').take(2).collect();
        for name in ["python", "python3", &format!("python{}", minor.join("."))] {
            symlink(executable.canonicalize()?, bin.join(name))?;
        }
        let own = executable.parent().and_then(|folder| folder.canonicalize().ok());
        for (path, name) in scripts.iter().flat_map(|folder| entries(folder)) {
            let (mirrored, mut start) = (bin.join(name), Vec::new());
            let _ = File::open(&path).and_then(|file| file.take(1024).read_to_end(&mut start));
            let is_ours =
                |line: &Captures| Path::new(&*String::from_utf8_lossy(&line[1])).canonicalize().ok() == own;
            match SHEBANG.captures(&start).filter(is_ours).filter(|_| !mirrored.exists()) {
                Some(line) => {
                    // pip's way to name an interpreter whose path has a space: a script for both sh and Python.
                    let python = bin.join("python").to_string_lossy().replace('\'', r#"'"'"'"#);
                    let header = format!("#!/bin/sh\n'''exec' '{python}' \"$0\" \"$@\"\n' '''\n");
                    fs::write(&mirrored, [header.as_bytes(), &fs::read(&path)?[line[0].len()..]].concat())?;
                    fs::set_permissions(&mirrored, fs::metadata(&path)?.permissions())?;
                }
                None => link(&path, &mirrored)?,
            }
        }
        Ok(())
    }
}

/// A path as a Python string, in ASCII.
pub fn literal(path: &Path) -> String {
    let escape = |letter: char| match letter {
        ' '..='~' if !"\"\\".contains(letter) => letter.to_string(),
        _ => format!("\\U{:08x}", u32::from(letter)),
    };
    format!("\"{}\"", path.to_string_lossy().chars().map(escape).collect::<String>())
}

fn entries(folder: &Path) -> impl Iterator<Item = (PathBuf, OsString)> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| (entry.path(), entry.file_name()))
}

/// Links, unless the place is taken.
fn link(target: &Path, place: &Path) -> io::Result<()> {
    if place.symlink_metadata().is_ok() { Ok(()) } else { symlink(target, place) }
}
