//! The columns of a data file, learnt from its beginning.

use serde_json::Value;

use super::path::Named;
use super::quantity::{number, ordinal};
use crate::english::lexicon::COLUMN;
use crate::english::{Concept, Cursor, Token, is_form, is_plural_of};
use crate::ground::Ground;

const SAMPLE_ROWS: usize = 200;
const MAX_COLUMNS: usize = 64;
/// The fields of a web server's access log, by position.
const ACCESS_LOG: [(usize, Concept); 5] = [
    (0, "ip+/client+/visitor+/host+/address+, ip/client address+/ip+"),
    (5, "method+/verb+, http/request method+"),
    (6, "url+/path+/page+/endpoint+/route+/uri+, request/requested path+/url+"),
    (8, "status+/code+, status/response/http code+, http status+ code+?"),
    (9, "byte+/size+/bandwidth, response size+, bytes sent/served/transferred"),
];
const LEVELS: [&str; 7] = ["INFO", "WARN", "WARNING", "ERROR", "DEBUG", "TRACE", "FATAL"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    Separated {
        separator: char,
        has_header: bool,
    },
    Spaced,
    /// An array of objects at this jq path.
    Json(String),
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: String,
    aliases: Option<Concept>,
    pub values: Vec<String>,
}

impl Column {
    pub fn is_numeric(&self) -> bool {
        !self.values.is_empty()
            && self.values.iter().all(|value| value.is_empty() || value.parse::<f64>().is_ok())
    }

    /// Numbers that it makes sense to add up, unlike ids and status codes.
    pub fn is_measure(&self) -> bool {
        let is_label = self.name.to_lowercase().ends_with("id") || self.aliases == Some(ACCESS_LOG[3].1);
        self.is_numeric() && !is_label
    }

    /// What people call a log's column of dates or of times.
    fn moment(&self) -> Option<Concept> {
        let first = self.values.first()?;
        let is_time =
            first.contains(':') && first.parse::<jiff::civil::Time>().is_ok() && !first.contains('-');
        let is_date =
            !first.contains(':') && first.contains('-') && first.parse::<jiff::civil::Date>().is_ok();
        is_time.then_some("time/timestamp+").or(is_date.then_some("date+"))
    }

    pub fn has_repeats(&self) -> bool {
        self.values.iter().enumerate().any(|(at, value)| self.values[..at].contains(value))
    }
}

pub struct Table {
    pub format: Format,
    pub columns: Vec<Column>,
}

impl Table {
    pub fn of(file: &Named, ground: &Ground) -> Option<Self> {
        let sample = ground.sample(&file.path).unwrap_or_default();
        if file.ends_with(&[".json"]) {
            return Self::of_json(&serde_json::from_str(&sample).ok()?);
        }
        let first = sample.lines().next().unwrap_or_default();
        let separator = match file.path.rsplit('.').next() {
            Some("csv") if first.contains(';') && !first.contains(',') => ';',
            Some("csv") => ',',
            Some("tsv") => '\t',
            _ if first.matches(':').count() > 2 && !first.contains(' ') => ':',
            _ => return Some(Self::of_spaced(&sample)),
        };
        // A quoted field may hold the separator, which `cut` and `awk` cannot tell.
        let rows =
            (!sample.contains('"')).then(|| sample.lines().map(|row| row.split(separator).collect()))?;
        let mut columns = columns(rows);
        let is_title =
            |column: &Column| column.values.first().is_some_and(|cell| cell.parse::<f64>().is_err());
        let has_header = separator != ':' && !columns.is_empty() && columns.iter().all(is_title);
        for column in columns.iter_mut().filter(|_| has_header) {
            column.name = column.values.remove(0);
        }
        Some(Self { format: Format::Separated { separator, has_header }, columns })
    }

    fn of_spaced(sample: &str) -> Self {
        let mut columns = columns(sample.lines().map(|row| row.split_whitespace().collect()));
        let opens = |at: usize, sign| {
            columns
                .get(at)
                .and_then(|column| column.values.first())
                .is_some_and(|cell| cell.starts_with(sign))
        };
        let is_access_log = opens(3, '[') && opens(5, '"');
        for (at, column) in columns.iter_mut().enumerate() {
            let is_level =
                column.values.iter().all(|value| LEVELS.contains(&value.trim_matches(['[', ']', ':'])));
            let field = ACCESS_LOG.iter().find(|&&(place, _)| is_access_log && place == at);
            column.aliases = field
                .map(|&(_, aliases)| aliases)
                .or(is_level.then_some("level+/severity+, log level+"))
                .or_else(|| column.moment());
        }
        Self { format: Format::Spaced, columns }
    }

    fn of_json(value: &Value) -> Option<Self> {
        let is_records = |value: &&Value| value.get(0).is_some_and(Value::is_object);
        let (root, records) = match value {
            Value::Object(fields) if fields.len() == 1 => {
                fields.iter().map(|(key, value)| (jq_key(key), value)).next()?
            }
            _ => (String::new(), value),
        };
        let records = Some(records).filter(is_records)?.as_array()?;
        let column = |name: &String| {
            let cells = records.iter().take(SAMPLE_ROWS).filter_map(|record| record.get(name));
            let values =
                cells.map(|cell| cell.as_str().map_or_else(|| cell.to_string(), Into::into)).collect();
            Column { name: name.clone(), aliases: None, values }
        };
        let columns = records.first()?.as_object()?.keys().take(MAX_COLUMNS).map(column).collect();
        Some(Self { format: Format::Json(root), columns })
    }

    /// The column of status codes, in a web server's log.
    pub fn status(&self) -> Option<usize> {
        self.columns.iter().position(|column| column.aliases == Some(ACCESS_LOG[3].1))
    }

    pub fn has_header(&self) -> bool {
        matches!(self.format, Format::Separated { has_header: true, .. })
    }

    pub fn column(&self, at: usize) -> Option<&Column> {
        self.columns.get(at)
    }

    pub fn is_numeric(&self, at: usize) -> bool {
        self.column(at).is_some_and(Column::is_numeric)
    }

    pub fn is_measure(&self, at: usize) -> bool {
        self.column(at).is_none_or(Column::is_measure)
    }

    /// The only column of amounts, if there is just one.
    pub fn measure(&self) -> Option<usize> {
        let mut found = (0..self.columns.len()).filter(|&at| self.is_measure(at));
        found.next().filter(|_| found.next().is_none())
    }

    /// Columns by position: `column 3`, `the 2nd and 5th fields`, `the first two columns`, `the last column`.
    pub fn numbered(&self, c: &mut Cursor) -> Option<Vec<usize>> {
        let width = self.columns.len() as u64;
        // Lines of words differ in length, so none of their columns is the last.
        let is_even = self.format != Format::Spaced || self.status().is_some();
        let one = |c: &mut Cursor| ordinal(c).or_else(|| c.eat("last").filter(|()| is_even).map(|()| width));
        let readers: [&dyn Fn(&mut Cursor) -> _; 3] = [
            &|c| {
                c.eat(COLUMN)?;
                let ranged = super::quantity::range(c).filter(|&(_, high)| high <= MAX_COLUMNS as u64);
                ranged.map(|(low, high)| (low..=high).collect()).or_else(|| c.list(number))
            },
            &|c| c.list(one).filter(|_| c.maybe(COLUMN)),
            &|c| {
                let is_first =
                    c.pick(&[("first", true), ("last", false)]).filter(|&is_first| is_first || is_even)?;
                let count = number(c).filter(|&count| count <= width && c.maybe(COLUMN))?;
                Some(if is_first { 1..=count } else { width + 1 - count..=width }.collect())
            },
        ];
        let found = readers.into_iter().find_map(|read| c.attempt(read))?;
        let fits = |at: &usize| *at < self.columns.len() || (self.columns.is_empty() && *at < MAX_COLUMNS);
        found.into_iter().map(|place| (place as usize).checked_sub(1).filter(fits)).collect()
    }

    /// One column, by its name or its position.
    pub fn named(&self, c: &mut Cursor) -> Option<usize> {
        let by_name = |c: &mut Cursor| {
            c.skip("the/their/its/all").maybe(COLUMN);
            let at = self.columns.iter().position(|column| {
                column.aliases.is_some_and(|aliases| c.maybe(aliases))
                    || c.attempt(|c| title(c, &column.name)).is_some()
                    || (column.name == "age" && c.maybe("how old"))
            })?;
            c.maybe("column+/col+/field+/address+/value+/name+");
            Some(at)
        };
        let by_place = |c: &mut Cursor| self.numbered(c).filter(|all| all.len() == 1)?.pop();
        c.attempt(by_place).or_else(|| c.attempt(by_name))
    }

    /// A status or a method, which a web server's log may have further down than the sample reaches.
    fn http_value(&self, typed: &str) -> Option<(usize, String)> {
        let (status, code) = (self.status()?, typed.trim_end_matches('s'));
        let is_status = code.parse::<u16>().is_ok_and(|code| (200..600).contains(&code) && code % 100 < 30);
        let is_method = is_form("GET/POST/PUT/PATCH/DELETE/HEAD", code);
        is_status
            .then(|| (status, code.into()))
            .or_else(|| is_method.then(|| (ACCESS_LOG[1].0, format!("\"{code}"))))
    }

    /// A value that the sample holds, with its column.
    pub fn known_value(&self, c: &mut Cursor, within: Option<usize>) -> Option<(usize, String)> {
        // In `which page gets the most hits` the word is no method.
        let is_verb =
            |token: &Token| is_form("get+/put+/head", &token.text) && !c.is_at("get/put/head request+");
        let token = c.peek().filter(|token| !is_verb(token))?;
        let typed = token.owner().unwrap_or(&token.text).to_lowercase();
        let is_it = |value: &&String| is_plural_of(&value.trim_start_matches('"').to_lowercase(), &typed);
        let is_open = |at: usize, column: &Column| {
            let is_named = (column.aliases.is_some() && column.moment().is_none()) || !column.name.is_empty();
            let is_id = column.is_numeric() && column.aliases.is_none();
            within.map_or(is_named && !column.is_measure() && !is_id, |only| only == at)
        };
        let mut holders = self.columns.iter().enumerate().filter(|(at, column)| is_open(*at, column));
        let held = holders.find_map(|(at, column)| Some((at, column.values.iter().find(is_it)?.clone())));
        let found = held.or_else(|| {
            self.http_value(&token.text).filter(|(at, _)| within.is_none_or(|only| only == *at))
        })?;
        c.token().map(|_| found)
    }
}

/// A header such as `unit_price`, typed so or as `unit price`.
fn title(c: &mut Cursor, name: &str) -> Option<()> {
    let name = Some(name.trim().to_lowercase()).filter(|name| !name.is_empty())?;
    let mut word =
        |expected: &str| c.read(|token| is_plural_of(expected, &token.text.to_lowercase()).then_some(()));
    word(&name).or_else(|| name.split(['_', ' ', '-']).try_for_each(word))
}

fn columns<'a>(rows: impl Iterator<Item = Vec<&'a str>>) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for row in rows.take(SAMPLE_ROWS) {
        if columns.is_empty() {
            columns.resize(row.len().min(MAX_COLUMNS), Column::default());
        }
        columns.iter_mut().zip(row).for_each(|(column, cell)| column.values.push(cell.into()));
    }
    columns
}

/// `.name`, or `."odd name"`.
pub fn jq_key(key: &str) -> String {
    let is_plain = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain { format!(".{key}") } else { format!(".{}", crate::queries::build::quoted(key)) }
}
