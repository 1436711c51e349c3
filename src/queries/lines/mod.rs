//! The lines of text files: looking at them, searching them and changing them.

mod action;
pub mod compared;
mod edit;
mod part;
mod pipeline;
mod place;
mod replace;
mod search;
mod sed;
mod setting;
mod view;

pub use action::Edit;
pub use search::Search;
pub use view::View;
