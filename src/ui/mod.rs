//! What the user sees and is asked. All text from outside passes through [`escape`] on its way here.

mod effects;
mod explain;
mod json;
mod preview;
mod terminal;
mod text;
mod undo;

pub use explain::{annotations, explanation};
pub use json::json;
pub use preview::{hint, not_run, preview};
pub use terminal::{Terminal, View};
pub use text::{count, escape, print, report, size, use_colour, warn};
pub use undo::{restoration, snapshots};
