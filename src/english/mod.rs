//! Reading a request: tokens, the lexicon, and the record of which words have been accounted for.

pub mod clause;
mod dictionary;
mod form;
pub mod index;
pub mod lexicon;
pub mod negation;
pub mod period;
pub mod quantity;
mod sentence;
mod token;
mod typo;
mod words;

pub use dictionary::is_word;
pub use form::{Concept, is_form, is_inflection_of, is_plural_of};
pub use sentence::{Mention, Sentence, bits, end, reword};
pub use token::{Token, tokenise};
pub use typo::correct;
pub use words::{Cursor, Window, Words};
