//! Sorts the text given to psql, mysql or sqlite3 by the worst that it can do.

use super::Cursor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sql {
    Reads,
    Writes,
    Discards,
    /// It may reach outside the database.
    Unclear,
}

const READS: &str = "select with values table show describe desc explain use begin commit end";
const WRITES: &str = "insert create grant revoke alter vacuum analyze analyse reindex comment set rollback \
    start optimize flush refresh rename call kill pragma update delete drop truncate replace merge";
const CHANGES: &str = "insert into create alter grant lock";
const DISCARDS: &str = "delete drop truncate update merge";
const ESCAPES: &str = "program outfile dumpfile writefile edit load_extension fts3_tokenizer lo_export";
/// The words that may stand before a bracket in a statement that only reads. Any other function might write.
const PURE: &str = "select from where and or not in as on join using exists any all values over filter by \
    having when then else union with is like between distinct explain count sum avg min max abs round floor \
    ceil length lower upper trim substr substring replace concat coalesce nullif ifnull cast extract date time \
    datetime strftime now date_trunc date_format to_char age version database current_database group_concat \
    string_agg array_agg json_agg json_extract row_number rank lag lead random rand typeof pg_size_pretty \
    pg_database_size pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size sqlite_version";
const READING_PRAGMAS: &str = "table_info table_xinfo table_list index_list index_info foreign_key_list \
    foreign_key_check integrity_check quick_check database_list compile_options page_count";
/// The clients' own commands that only print.
const PRINTS: &str = ".tables .schema .fullschema .indexes .indices .databases .dump .headers .header .mode \
    .show .dbinfo .width .separator \\l \\list \\x \\conninfo \\z \\sf \\sv \\timing";

pub fn check(text: &str) -> Sql {
    let text = text.trim();
    if text.starts_with(['.', '\\']) {
        let name = text.split_whitespace().next().unwrap_or_default().trim_end_matches('+');
        let describes = name.strip_prefix("\\d").is_some_and(|rest| rest.len() < 4);
        let is_one = !text[1..].contains(['\n', '\\', '`']);
        return if is_one && (describes || has(PRINTS, name)) { Sql::Reads } else { Sql::Unclear };
    }
    let Some(tokens) = tokens(text.strip_suffix("\\G").unwrap_or(text)) else { return Sql::Unclear };
    tokens.split(|token| token == ";").map(statement).max().unwrap_or(Sql::Reads)
}

fn statement(tokens: &[String]) -> Sql {
    let [first, rest @ ..] = tokens else { return Sql::Reads };
    let holds = |list| tokens.iter().any(|token| has(list, token));
    let is_name = |token: &str| token.starts_with(|c: char| c.is_alphabetic() || "_\"".contains(c));
    let calls_unknown =
        tokens.windows(2).any(|pair| pair[1] == "(" && is_name(&pair[0]) && !has(PURE, &pair[0]));
    match first.as_str() {
        _ if holds(ESCAPES) || !(has(READS, first) || has(WRITES, first)) => Sql::Unclear,
        "vacuum" if holds("into") => Sql::Unclear,
        "show" => Sql::Reads,
        "pragma" if rest.first().is_some_and(|name| has(READING_PRAGMAS, name)) => Sql::Reads,
        "grant" | "revoke" => Sql::Writes,
        _ if holds(DISCARDS)
            || tokens.iter().take(3).any(|token| token == "replace") && first != "select" =>
        {
            Sql::Discards
        }
        _ if has(WRITES, first) || holds(CHANGES) || calls_unknown => Sql::Writes,
        _ => Sql::Reads,
    }
}

/// Lower-case words and single signs, with each quoted text as its quote. `None` where the three dialects
/// would not agree on where a text or a comment ends.
fn tokens(text: &str) -> Option<Vec<String>> {
    if text.contains(['\\', '#']) || ["--", "/*", "$$"].iter().any(|sign| text.contains(sign)) {
        return None;
    }
    let (mut cursor, mut tokens) = (Cursor(text), Vec::new());
    loop {
        cursor.take_while(char::is_whitespace);
        let word = cursor.take_while(|c| c.is_alphanumeric() || c == '_');
        if !word.is_empty() {
            tokens.push(word.to_lowercase());
            continue;
        }
        match cursor.next() {
            None => return Some(tokens),
            Some('$') => return None,
            Some('[') if cursor.0.split(']').next().is_some_and(|name| name.contains(['\'', '"', '`'])) => {
                return None;
            }
            Some(quote @ ('\'' | '"' | '`')) => {
                let inside = cursor.take_while(|c| c != quote).to_lowercase();
                cursor.next()?;
                // A quoted name can be a function's.
                let is_escape = quote != '\'' && has(ESCAPES, &inside);
                tokens.push(if is_escape {
                    inside
                } else if quote == '\'' {
                    "'".into()
                } else {
                    "\"".into()
                });
            }
            Some(sign) => tokens.push(sign.into()),
        }
    }
}

fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|own| own == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_sorted_by_the_worst_that_it_can_do() {
        for (sql, texts) in [
            (
                Sql::Reads,
                &[
                    "SELECT count(*) FROM t WHERE a IN (1) AND b = 'drop; it''s';",
                    ".schema t",
                    "\\dt+",
                    "show create table t\\G",
                    "pragma table_info(t)",
                ][..],
            ),
            (
                Sql::Writes,
                &[
                    "insert into t values (1)",
                    "select setval('s', 1)",
                    "select 1 into t",
                    "create table t(a)",
                    "grant delete on t to u",
                ],
            ),
            (
                Sql::Discards,
                &[
                    "select 1; DROP TABLE t",
                    "with x as (delete from t returning *) select 1",
                    "explain analyze update t set a = 1",
                    "insert or replace into t values (1)",
                ],
            ),
            (
                Sql::Unclear,
                &[
                    ".shell ls",
                    "\\! ls",
                    "system ls",
                    "select writefile('a', 'b')",
                    "select \"writefile\"('a', 'b')",
                    "select 'a",
                    "select 1 /*! ; drop table t */",
                    "select 1;\n.shell ls",
                    "\\d `ls`",
                    "vacuum into 'b'",
                ],
            ),
        ] {
            texts.iter().for_each(|text| assert_eq!(check(text), sql, "{text}"));
        }
    }
}
