//! The search's scorer is held against real replays.

use std::fmt::Write;

use super::sample::{Feature, Sample};
use super::score::{self, MIN_COUNTS, Partition, Shape};
use crate::base::hash;
use crate::design::change::Change;
use crate::design::tune::exam::Exam;
use crate::import::{Log, Table};
use crate::model::profile::{Form, Profile, Search};

const ATTRIBUTES: &str = r#"
    recording = { action = "move", take = ["round"] }
    attribute = [
        { name = "x", cuts = [2, 4, 6, 8], near = 1 },
        { name = "y", cuts = [1, 2, 3, 4, 5, 6], near = 2 },
        { name = "pose" },
        { name = "z", cuts = [1] },
        { name = "last", previous = "action" },
    ]
"#;
const FILTERS: &str = r#"
    filter = [
        { verdict = "weak", when = "action = a,b and now.z = '<1'" },
        { verdict = "reject", when = "action = c and now.pose = p0 and outcome.pose != p1" },
        { verdict = "weak", when = "duration > 1" },
    ]
"#;

fn table(seed: u64) -> Table {
    let mut text = "round,x,y,pose,z,move\n".to_owned();
    for row in 0..150 {
        let random = |salt, below| hash::chain(hash::chain(seed, row), salt) % below;
        let (x, action) =
            (random(0, 11), ["d", "c", "b", "a", "B"][(random(0, 11) / 4 + random(1, 3)) as usize]);
        let x = if x == 10 { String::new() } else { x.to_string() };
        writeln!(text, "{},{x},{},p{},{},{action}", row / 40, random(2, 8), random(3, 3), random(4, 2))
            .unwrap();
    }
    Table::read(&Log::memory(format!("{seed}.csv"), text.into_bytes()), &Form::default()).unwrap()
}

#[test]
fn the_scorer_agrees_with_a_replay_on_random_ladders() {
    let tables: Vec<Table> = (0..5).map(table).collect();
    for filters in ["", FILTERS] {
        let profile = Profile::parse(&format!("{ATTRIBUTES}{filters}")).unwrap();
        let exam = Exam::new(&tables, &profile).unwrap();
        let steps = exam.steps();
        let mut sample = Sample::new(&steps, &profile.filters, profile.attributes.len());
        for (place, attribute) in profile.attributes.iter().enumerate() {
            sample.features.push(Feature::new(steps.column(place), &attribute.near));
        }
        for seed in 0..40 {
            let (mut ladder, mut sets, mut answers) = (Vec::new(), Vec::new(), vec![None; sample.len()]);
            for place in 0..1 + seed % 4 {
                let random = hash::chain(seed, place) as usize;
                let features: Vec<usize> = (0..5).filter(|feature| random >> feature & 1 == 1).collect();
                let (shape, threshold) = (Shape { features, dynamic: random & 32 > 0 }, (random >> 8) % 7);
                let marks =
                    score::marks(&sample, &shape, &Partition::of(&sample, &shape.features)).0.unwrap();
                for (answer, mark) in answers.iter_mut().zip(marks) {
                    *answer = answer.or((usize::from(mark.reached) > threshold).then_some(mark.agreed));
                }
                let (dynamic, min_count) = (shape.dynamic, MIN_COUNTS[threshold]);
                ladder
                    .push(Search::Match { abstraction: sets.len(), chain: false, dynamic, min_count }.into());
                sets.push(shape.features);
            }
            let change = Change::Ladder(ladder.clone(), Some(sets.clone()));
            let real = exam.score(&change.apply(&profile).unwrap()).unwrap();
            let count = |wanted| answers.iter().filter(|&&answer| answer == wanted).count();
            assert_eq!(
                (answers.len(), count(Some(true)), count(None)),
                (real.decisions, real.agreed, real.no_answer),
                "{ladder:?} on {sets:?}"
            );
        }
    }
}
