//! The folders and files of a report, as the rows of a tree with a tally on each.

use crate::report::model::Model;
use crate::report::score::Tally;

pub struct Node<'a> {
    /// A folder's ends with a slash.
    pub path: &'a str,
    pub parent: &'a str,
    /// What it adds to its parent's path. A folder that holds only another shares a row with it.
    pub name: &'a str,
    pub depth: usize,
    pub tally: Tally,
}

impl Node<'_> {
    pub fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }
}

/// Each folder comes before what it holds.
pub fn nodes(model: &Model) -> Vec<Node<'_>> {
    let files: Vec<_> = model.files.iter().map(|(path, file)| (path.as_str(), file.tally())).collect();
    let mut nodes = Vec::new();
    add_children(&files, 0, 0, &mut nodes);
    nodes
}

/// `files` are sorted, and the first `parent` bytes of their paths are the same folder.
fn add_children<'a>(files: &[(&'a str, Tally)], parent: usize, depth: usize, nodes: &mut Vec<Node<'a>>) {
    let child = |path: &'a str| path[parent..].split_inclusive('/').next();
    for group in files.chunk_by(|(left, _), (right, _)| child(left) == child(right)) {
        let (first, last) = (group[0].0, group[group.len() - 1].0);
        let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
        let folder = folders.find(|folder| folder.len() > parent && last.starts_with(folder));
        let path = folder.unwrap_or(first);
        nodes.push(Node {
            path,
            parent: &path[..parent],
            name: &path[parent..],
            depth,
            tally: group.iter().map(|(_, tally)| *tally).sum(),
        });
        if folder.is_some() {
            add_children(group, path.len(), depth + 1, nodes);
        }
    }
}
