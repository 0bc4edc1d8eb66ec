//! Dates in a time column.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};

/// The other ways to write a date that have one meaning. `01/02/2031` has two.
const SPELLINGS: [&str; 4] = ["%d.%m.%Y", "%d %B %Y", "%B %d, %Y", "%d-%B-%Y"];

/// The seconds since 1970 of a date, with or without a time and a zone. A time alone counts from midnight.
pub(crate) fn seconds(text: &str) -> Option<f64> {
    let spelt = SPELLINGS.iter().find_map(|spelling| NaiveDate::parse_and_remainder(text, spelling).ok());
    let text = spelt.map_or(text.to_owned(), |(date, time)| format!("{date}{time}"));
    let text = text.trim_end_matches(" UTC").replacen(' ', "T", 1).replace('/', "-");
    // Two digits before the first dash are a day, a month or a year.
    if text.find('-').is_some_and(|dash| dash < 4) {
        return None;
    }
    let zoned = || text.parse::<DateTime<chrono::FixedOffset>>().ok().map(|it| it.naive_utc());
    let date = || Some(text.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN));
    let time = || Some(DateTime::UNIX_EPOCH.date_naive().and_time(text.parse().ok()?));
    let moment = text.parse::<NaiveDateTime>().ok().or_else(zoned).or_else(date).or_else(time)?;
    Some(moment.and_utc().timestamp_micros() as f64 / 1e6)
}

#[cfg(test)]
mod tests {
    use super::seconds;

    #[test]
    fn a_date_is_read_only_where_it_has_one_meaning() {
        for text in ["1970-01-02T00:00:01.5Z", "02.01.1970 00:00:01.5", "2 Jan 1970 00:00:01.5"] {
            assert_eq!(seconds(text), Some(86_401.5), "{text}");
        }
        assert_eq!(["02/01/1970", "02/01/03 10:00:00"].map(seconds), [None, None]);
    }
}
