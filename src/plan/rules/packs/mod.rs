//! The rules, a subject to a file. `precedence` orders the packs.

pub mod layout;
pub mod link;
pub mod navigate;
pub mod shell;

pub mod backup;
pub mod create;
pub mod dates;
pub mod inspect;
pub mod network;
pub mod project;
pub mod values;

use crate::queries::prelude;
