//! What a line can hold that is wrong, or that lies outside the subset.

pub const MAX_LINE_BYTES: usize = 64 * 1024;
pub const MAX_STAGES: usize = 256;
/// How deep commands may lie inside one another.
pub const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    #[error("the line holds no command")]
    Empty,
    #[error("the line is longer than {MAX_LINE_BYTES} bytes; put it in a script")]
    TooLong,
    #[error("the line has more than {MAX_STAGES} commands; put it in a script")]
    TooManyStages,
    #[error("commands are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("{0} is missing")]
    Expected(&'static str),
    #[error("the line holds the control or invisible character U+{:04X}; retype it", u32::from(*.0))]
    Hidden(char),
    #[error("the line holds bytes that are not UTF-8; spell them as escapes, such as $'\\xff'")]
    NotUtf8,
    #[error("a line break separates two commands; join them with && or give one at a time")]
    LineBreak,
    #[error("{0} is never closed")]
    Unclosed(&'static str),
    #[error("the line ends in a lone backslash")]
    LoneBackslash,
    #[error("a command is missing beside {0}")]
    MissingCommand(&'static str),
    #[error("a redirect names no file")]
    MissingTarget,
    #[error("a ) closes nothing; quote it if it is an argument")]
    StrayParenthesis,
}

/// Valid shell whose meaning OTerminus does not work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Construct {
    #[error("a command substitution")]
    Substitution,
    #[error("a process substitution")]
    ProcessSubstitution,
    #[error("shell arithmetic")]
    Arithmetic,
    #[error("a parameter expansion")]
    Parameter,
    #[error("a brace expansion")]
    Braces,
    #[error("a wildcard that shells read differently")]
    Wildcard,
    #[error("a ~ that shells read differently")]
    Tilde,
    #[error("an unusual escape in $'…'")]
    Escape,
    #[error("a loop")]
    Loop,
    #[error("a conditional")]
    Conditional,
    #[error("a subshell, group or function")]
    Group,
    #[error("a background job")]
    Background,
    #[error("a here-document or here-string")]
    HereText,
    #[error("an unusual redirect")]
    Descriptor,
    #[error("a ! that recalls history")]
    History,
    #[error("a # that your shell takes for a word, not a comment,")]
    Hash,
    #[error("a word that zsh expands for its leading =")]
    Equals,
    #[error("a redirect that zsh adds to a pipe or to another")]
    Multios,
    #[error("a backslash that your shell's echo reads")]
    EchoEscape,
    #[error("an argument that `set -k` makes an assignment")]
    Keyword,
    #[error("a cd that your shell's settings may send elsewhere")]
    OtherFolder,
}
