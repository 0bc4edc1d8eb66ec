//! What the panels' tests share.

use ac_core::{Columns, Knowledge, Learner, Profile, Row};

/// Each of the `rows` is a place, an action and a duration. `recording` holds more keys of that table.
pub(super) fn learn(trainer: &str, recording: &str, rows: &str) -> Knowledge {
    let profile =
        format!("recording = {{ action = 'act', {recording} }}\nattribute = [{{ name = 'place' }}]");
    let columns = Columns::new(["place", "act", "held"]);
    let mut learner =
        Learner::new(&Profile::parse(&profile).unwrap(), &columns, "log.csv", Some(trainer)).unwrap();
    for cells in rows.split(',') {
        let mut row = Row::new(&columns);
        cells.split_whitespace().enumerate().for_each(|(column, text)| row.set_text(column, text));
        learner.push(&row).unwrap();
    }
    learner.finish().unwrap().knowledge
}
