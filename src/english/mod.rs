//! Reading a request: tokens, the lexicon, and the record of which words have been accounted for.

pub mod clause;
mod dictionary;
pub mod index;
pub mod lexicon;
pub mod negation;
mod paraphrase;
pub mod period;
pub mod quantity;
mod sentence;
mod token;
mod typo;
mod words;

pub use dictionary::is_word;
pub use paraphrase::reword;
pub use sentence::{Concept, Mention, Sentence, bits, end, is_form, is_inflection_of, is_plural_of};
pub use token::{Token, tokenise};
pub use typo::correct;
pub use words::{Cursor, Window, Words};
