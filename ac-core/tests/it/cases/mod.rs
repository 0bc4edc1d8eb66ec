//! Worked cases of profiles, selectors, forming steps, edits and the knowledge file.

mod adapting;
mod alternatives;
mod axes;
mod blend;
mod borrowing;
mod characters;
mod corrections;
mod difficulty;
mod edits;
mod file;
mod forming;
mod held;
mod live;
mod motion;
mod nearest;
mod profile;
mod rows;
mod watcher;

use ac_core::{Agent, Answer, Columns, Index, Knowledge, Learned, Learner, Profile, Result, Row};

/// Learns rows that are written as lines of comma-separated cells, under a header.
fn try_learn(profile: &str, table: &str, trainer: Option<&str>) -> Result<Learned> {
    let mut lines = table.lines().map(|line| line.trim().split(','));
    let mut row = Row::new(&Columns::new(lines.next().unwrap()));
    let mut learner = Learner::new(&Profile::parse(profile)?, row.columns(), "log.csv", trainer)?;
    for cells in lines {
        cells.enumerate().for_each(|(column, text)| row.set_text(column, text));
        learner.push(&row)?;
    }
    learner.finish()
}

fn learn(profile: &str, table: &str) -> Knowledge {
    try_learn(profile, table, None).unwrap().knowledge
}

/// The rows of such a table.
fn rows(table: &str) -> Vec<Row> {
    let mut lines = table.lines().map(|line| line.trim().split(','));
    let (mut row, mut rows) = (Row::new(&Columns::new(lines.next().unwrap())), Vec::new());
    for cells in lines {
        for (column, text) in cells.enumerate() {
            row.set_text(column, text);
        }
        rows.push(row.clone());
    }
    rows
}

/// The action that an agent answers with.
fn act(agent: &mut Agent, index: &Index, row: &Row) -> String {
    match agent.decide(index, row).unwrap() {
        Answer::Act { action, .. } => action.to_owned(),
        other => panic!("{other:?}"),
    }
}

/// Each step as `situation:action×duration`, with `|` where a chain does not go on.
fn story(knowledge: &Knowledge) -> String {
    let told = knowledge.steps().map(|step| {
        let link = if step.follows || step.id.index() == 0 { "" } else { "| " };
        format!(
            "{link}{}:{}×{}",
            step.situation().values().collect::<Vec<_>>().join("/"),
            step.action(),
            step.duration
        )
    });
    told.collect::<Vec<_>>().join(" ")
}

const DUEL: &str = r#"
[recording]
action = "move"
take = ["round"]

# How far apart they stand.
[[attribute]]
name = "distance"
cuts = [20, 60]
labels = ["close", "medium", "very far"]

[[attribute]]
name = "hurt"

[tags]
punch = ["jab", "hook"]

[[abstraction]]
name = "spacing"
attributes = ["distance"]

[[confidence]]
abstraction = "spacing"

[[filter]]
name = "careful"
verdict = "weak"
when = "now.hurt = true and tag = punch"
"#;

const BOUT: &str = "round,distance,hurt,move
    1,80,false,forward
    1,40,false,jab
    1,10,false,taunt
    1,10,false,hook
    1,10,true,back
    2,40,false,jab
    2,10,false,taunt
    2,10,TRUE,back";
