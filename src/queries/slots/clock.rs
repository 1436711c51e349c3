//! Times of day, and moments as of now.

use jiff::{SignedDuration, ZonedDateTime};

use crate::english::Cursor;
use crate::english::period::Moment;

/// `9:30`, `14:05:10` or `2pm`, as a log writes it.
pub fn time(c: &mut Cursor) -> Option<String> {
    c.attempt(|c| {
        let key = &c.token()?.key;
        let digits = key.trim_end_matches("am").trim_end_matches("pm");
        let joined = (digits.len() < key.len()).then(|| key.ends_with("pm"));
        let is_afternoon = joined.or_else(|| c.pick(&[("am", false), ("pm", true)]));
        let (hour, rest) = digits.split_once(':').or(is_afternoon.map(|_| (digits, "00")))?;
        let hour: u8 = hour.parse().ok().filter(|&hour| hour <= 12 || is_afternoon.is_none())?;
        let time =
            format!("{:02}:{rest}", is_afternoon.map_or(hour, |is_pm| hour % 12 + 12 * u8::from(is_pm)));
        time.parse::<jiff::civil::Time>().is_ok().then_some(time)
    })
}

pub fn resolve(moment: &Moment) -> Option<ZonedDateTime> {
    let now = ZonedDateTime::now();
    match moment {
        Moment::Ago(span) => now.checked_sub(SignedDuration::from_secs(span.seconds().try_into().ok()?)).ok(),
        Moment::Today => now.start_of_day().ok(),
        Moment::Yesterday => now.yesterday().ok()?.start_of_day().ok(),
        Moment::Date(date) => date.to_zoned_datetime(now.time_zone().clone()).ok(),
    }
}

pub fn minutes_since(moment: &Moment) -> Option<i64> {
    Some(ZonedDateTime::now().timestamp().duration_since(resolve(moment)?.timestamp()).as_secs() / 60 + 1)
}
