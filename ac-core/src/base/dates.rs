//! Dates in a time column.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};

/// The seconds since 1970 of an ISO date, with or without a time and a zone. A time alone counts from midnight.
pub(crate) fn seconds(text: &str) -> Option<f64> {
    let text = text.trim_end_matches(" UTC").replacen(' ', "T", 1).replace('/', "-");
    let zoned = || text.parse::<DateTime<chrono::FixedOffset>>().ok().map(|it| it.naive_utc());
    let date = || Some(text.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN));
    let time = || Some(DateTime::UNIX_EPOCH.date_naive().and_time(text.parse().ok()?));
    let moment = text.parse::<NaiveDateTime>().ok().or_else(zoned).or_else(date).or_else(time)?;
    Some(moment.and_utc().timestamp_micros() as f64 / 1e6)
}
