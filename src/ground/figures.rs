//! Numbers as people write them in a column: `$1,200.50`, `1.200,50 €`, `(45)`, `12 kg`.

const CURRENCIES: &str = "$€£¥₹₽₩\u{fffd}";
const SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];
const MARKS: [char; 2] = ['.', ','];

/// A cell that is a number under one decimal mark at least.
pub struct Figure {
    /// Its value and its decimal places under each of [`MARKS`].
    readings: [Option<(f64, usize)>; 2],
    /// The currency or unit beside it.
    unit: String,
    /// A program would misread it as it stands.
    is_dressed: bool,
    is_bracketed: bool,
}

impl Figure {
    pub fn parse(cell: &str) -> Option<Self> {
        let (start, end) =
            (cell.find(|c: char| c.is_ascii_digit())?, cell.rfind(|c: char| c.is_ascii_digit())?);
        let (before, digits, after) = (&cell[..start], &cell[start..=end], &cell[end + 1..]);
        if let Ok(value) = cell.parse::<f64>() {
            let fraction = cell.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            let places = if cell.contains(['e', 'E']) { usize::MAX } else { fraction };
            let grouped = reading(digits, ',').map(|(size, places)| (size.copysign(value), places));
            let readings = [Some((value, places)), grouped];
            return Some(Self { readings, unit: String::new(), is_dressed: false, is_bracketed: false });
        }
        let is_bracketed = before.contains('(') && after.contains(')');
        let bare =
            |side: &str| side.replace(|c| SPACES.contains(&c) || (is_bracketed && "()".contains(c)), "");
        let (prefix, suffix) = (bare(before).replacen(['-', '+'], "", 1), bare(after));
        let is_code =
            prefix.len() == 3 && prefix.bytes().all(|c| c.is_ascii_uppercase()) && before.ends_with(' ');
        let is_unit = |c: char| c.is_alphabetic() || "%°/".contains(c) || CURRENCIES.contains(c);
        let is_money = prefix.is_empty() || is_code || prefix.ends_with(|c| CURRENCIES.contains(c));
        let fits = is_money && prefix.chars().all(is_unit) && suffix.chars().all(is_unit) && suffix.len() < 8;
        let sign = if is_bracketed || before.contains('-') { -1.0 } else { 1.0 };
        let readings = MARKS.map(|mark| reading(digits, mark).map(|(size, places)| (sign * size, places)));
        (fits && readings != [None, None]).then(|| Self {
            readings,
            unit: prefix + &suffix,
            is_dressed: true,
            is_bracketed,
        })
    }
}

/// The value and decimal places of unsigned digits, if `mark` can be their decimal mark.
fn reading(digits: &str, mark: char) -> Option<(f64, usize)> {
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<_> = whole.split(|c| SPACES.contains(&c) || MARKS.contains(&c)).collect();
    let is_grouped = match groups.as_slice() {
        [first, middle @ .., last] => {
            let is_even = middle.iter().all(|group| (2..=3).contains(&group.len()));
            (1..=3).contains(&first.len()) && !first.starts_with('0') && is_even && last.len() == 3
        }
        _ => true,
    };
    let plain = format!("{}.{fraction}", groups.concat());
    let is_digits = plain.bytes().all(|c| c.is_ascii_digit() || c == b'.');
    Some((plain.parse().ok().filter(|_| is_grouped && is_digits)?, fraction.len()))
}

/// How the numbers of a column are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notation {
    pub mark: char,
    pub is_dressed: bool,
    /// Brackets stand for a minus sign.
    pub has_brackets: bool,
    /// The most decimal places, unless some number has an exponent.
    pub places: Option<usize>,
}

/// What the cells of a column have in common as numbers.
#[derive(Clone, Debug, Default)]
pub struct Figures {
    count: usize,
    words: usize,
    /// The first cell that does not go with the numbers, and its line.
    stray: Option<(usize, String)>,
    /// The first cell whose value depends on the decimal mark.
    doubtful: Option<(usize, String)>,
    is_ruled_out: [bool; 2],
    sums: [f64; 2],
    places: [usize; 2],
    unit: Option<String>,
    is_dressed: bool,
    has_brackets: bool,
}

impl Figures {
    pub fn note(&mut self, cell: &str, line: usize) {
        let place = || (line, cell.to_string());
        let Some(figure) = Figure::parse(cell) else {
            self.words += 1;
            self.stray.get_or_insert_with(place);
            return;
        };
        self.count += 1;
        for (at, reading) in figure.readings.into_iter().enumerate() {
            let (value, places) = reading.unwrap_or_default();
            self.is_ruled_out[at] |= reading.is_none();
            self.sums[at] += value;
            self.places[at] = self.places[at].max(places);
        }
        if figure.readings[0] != figure.readings[1] {
            self.doubtful.get_or_insert_with(place);
        }
        self.is_dressed |= figure.is_dressed;
        self.has_brackets |= figure.is_bracketed;
        // A currency sign is often left off a few rows, but `5` beside `5k` is another amount.
        let is_sign = |unit: &str| unit.chars().all(|c| CURRENCIES.contains(c));
        let unit = self.unit.get_or_insert_with(|| figure.unit.clone());
        if unit.is_empty() && is_sign(&figure.unit) {
            unit.clone_from(&figure.unit);
        }
        let is_alike = *unit == figure.unit || (figure.unit.is_empty() && is_sign(unit));
        if !is_alike || self.is_ruled_out == [true, true] {
            self.stray.get_or_insert_with(place);
        }
    }

    pub fn is_numeric(&self) -> bool {
        self.count > 0 && self.count >= self.words
    }

    /// Whether the cell is the sum of those so far.
    pub fn add_up_to(&self, cell: &str) -> bool {
        let readings = Figure::parse(cell).into_iter().flat_map(|figure| figure.readings).zip(self.sums);
        readings.filter_map(|(found, sum)| Some(found?.0 - sum)).any(|gap| gap.abs() < 0.011)
    }

    /// Where either mark could be the decimal one, `expects_point` or a dollar sign settles it.
    pub fn notation(&self, expects_point: bool) -> Result<Notation, String> {
        if let Some((line, cell)) = &self.stray {
            return Err(format!("has \"{cell}\" on line {line}, which is not a number like the others"));
        }
        let is_english = self.unit.as_ref().is_some_and(|unit| unit.contains(['$', '£']));
        let at = match (self.is_ruled_out, &self.doubtful) {
            ([false, false], Some((line, cell))) if !expects_point && !is_english => {
                return Err(format!(
                    "has \"{cell}\" on line {line}, whose mark may be for decimals or thousands"
                ));
            }
            ([is_point_ruled_out, _], _) => usize::from(is_point_ruled_out),
        };
        Ok(Notation {
            mark: MARKS[at],
            is_dressed: self.is_dressed || at == 1,
            has_brackets: self.has_brackets,
            places: Some(self.places[at]).filter(|&places| places != usize::MAX),
        })
    }
}
