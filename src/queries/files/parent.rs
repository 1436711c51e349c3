//! Folders that must exist before a command runs.

use crate::queries::prelude::*;

/// Makes sure that the folder which is to hold `path` exists before `line` runs.
pub fn with_parent(path: &Named, line: impl Into<Line>, w: &Words) -> Line {
    match path.parent().filter(|parent| w.ground().kind(parent).is_none()) {
        Some(parent) => Line::from(cmd("mkdir -p").arg(path::word(parent))).and(line),
        None => line.into(),
    }
}

pub fn into_folder(folder: &Named, line: impl Into<Line>) -> Line {
    match folder.kind {
        None => Line::from(cmd("mkdir -p").arg(folder)).and(line),
        Some(_) => line.into(),
    }
}
