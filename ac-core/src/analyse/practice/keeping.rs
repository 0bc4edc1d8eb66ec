//! Putting runs into the knowledge, beside the people's play and within a bound on its size.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::playing::Played;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::model::edit::Entry;
use crate::model::knowledge::{Knowledge, Mark, REMOVED, marks};
use crate::model::practice::{self, NOTE, PRACTICE};

/// The file grows to at most this many times its size without practice.
const MOST_GROWTH: usize = 4;

/// A run with a weight for each step.
#[derive(Clone)]
pub(super) struct Lesson {
    /// Knowledge of this run alone.
    steps: Knowledge,
    weights: Arc<[Mark]>,
}

impl Lesson {
    /// `None` if no step is worth keeping.
    pub(super) fn new(run: &Played, weights: &[f64]) -> Option<Self> {
        let is_worth_it = weights.iter().any(|&weight| weight != REMOVED);
        is_worth_it
            .then(|| Self { steps: run.steps.clone(), weights: run.steps.marks_of(weights, |_| true).into() })
    }

    /// The runs that knowledge has kept from earlier practice, the latest first.
    pub(super) fn kept_in(knowledge: &Knowledge) -> Result<Vec<Self>> {
        let notes = knowledge.edit_list.iter().filter(|entry| entry.weighs_practice());
        let marks: Vec<&Mark> = notes.flat_map(|note| note.marks.iter()).collect();
        let mut lessons = Vec::new();
        for recording in knowledge.kept.iter().filter(|recording| practice::is_run_name(&recording.name)) {
            let steps = recording.learn(knowledge.profile())?;
            let own = marks.iter().filter(|mark| mark.recording.1 == recording.hash);
            lessons.extend(
                steps.has_practice().then(|| Self { steps, weights: own.copied().cloned().collect() }),
            );
        }
        lessons.sort_by_key(|lesson| {
            std::cmp::Reverse(practice::read_run_name(&lesson.steps.kept[0].name).map(|it| it.0))
        });
        Ok(lessons)
    }

    pub(super) fn turn(&self) -> &str {
        self.steps.tracks[0].origin.plays_for()
    }

    fn rows(&self) -> usize {
        self.steps.kept[0].rows.range().len()
    }

    fn cut_to(&self, rows: usize) -> Result<Self> {
        let whole = &self.steps.kept[0];
        let steps = Arc::new(whole.cut_to((rows as u32, whole.hash))?).learn(self.steps.profile())?;
        Ok(Self { steps, weights: self.weights.clone() })
    }
}

/// Knowledge without its practice.
pub(super) struct People {
    pub(super) knowledge: Knowledge,
    unedited: Knowledge,
    bytes: usize,
}

impl People {
    pub(super) fn of(given: &Knowledge) -> Result<Self> {
        if given.recordings().any(|origin| origin.trainer == PRACTICE && !origin.is_practice()) {
            let cause = "it has a trainer called `practice`, the name that practice gives its own steps; rename that trainer first";
            return Err(Error::new(ErrorKind::Argument, cause));
        }
        let knowledge = given.without_practice();
        if knowledge.is_empty() {
            return Err(Error::new(ErrorKind::Argument, "it has no trainer's steps to practise from"));
        }
        Ok(Self { unedited: knowledge.unedited()?, bytes: knowledge.to_bytes().len(), knowledge })
    }

    /// The knowledge with as many of the lessons as there is room for, from the first on. The others are dropped.
    pub(super) fn taught(&self, lessons: &mut Vec<Lesson>, progress: &Progress) -> Result<Knowledge> {
        let mut seen = BTreeSet::from_iter(self.knowledge.recordings().map(|origin| origin.hash));
        lessons.retain(|lesson| seen.insert(lesson.steps.kept[0].hash));
        let most = MOST_GROWTH * self.bytes;
        let network = self.bytes - self.knowledge.clone().with_network(None).to_bytes().len();
        loop {
            progress.advance(0)?;
            let knowledge = self.with(lessons)?;
            // Fitting takes longest, so it waits until there seems to be room for a second network.
            let mut bytes = knowledge.to_bytes().len() + network + network / 4;
            if bytes <= most || lessons.is_empty() {
                let fitted = knowledge.fitted(progress)?;
                bytes = fitted.to_bytes().len();
                if bytes <= most || lessons.is_empty() {
                    return Ok(fitted);
                }
            }
            shorten(lessons, 0.97 * (most - self.bytes) as f64 / (bytes - self.bytes) as f64)?;
        }
    }

    fn with(&self, lessons: &[Lesson]) -> Result<Knowledge> {
        let parts = [&self.unedited].into_iter().chain(lessons.iter().map(|lesson| &lesson.steps));
        let steps = Knowledge::joined(self.knowledge.profile(), &Vec::from_iter(parts.cloned()))?;
        // The agent's steps come from everyone's, so an edit for some of them must hold for those too.
        let mut list = self.knowledge.edit_list.to_vec();
        list.iter_mut()
            .flat_map(|entry| &mut entry.scope.trainers)
            .for_each(|scope| _ = scope.insert(PRACTICE.into()));
        let edited = steps.with_edits(list, |_, _, _| Ok(()))?.read_like(&self.knowledge);

        let mut marks: Vec<Mark> = lessons.iter().flat_map(|lesson| lesson.weights.iter().cloned()).collect();
        marks::sort(&mut marks);
        let mut factors = edited.factors_in(&marks);
        give_share(&edited, &mut factors);
        edited.noting(&factors, |marks| Entry::note_of(NOTE, marks))
    }
}

/// Keeps a `share` of the lessons' rows. If not even one run fits, its start does.
fn shorten(lessons: &mut Vec<Lesson>, share: f64) -> Result<()> {
    let room = (share * lessons.iter().map(Lesson::rows).sum::<usize>() as f64) as usize;
    let mut rows = 0;
    let fitting = lessons.iter().take_while(|lesson| {
        rows += lesson.rows();
        rows <= room
    });
    match fitting.count() {
        0 => *lessons = Vec::from_iter(Some(lessons[0].cut_to(room)?).filter(|cut| !cut.steps.is_empty())),
        count => lessons.truncate(count),
    }
    Ok(())
}

/// Scales the factors of the practice's steps to their share of the weight, in all and in each turn of a blend.
fn give_share(knowledge: &Knowledge, factors: &mut [f64]) {
    #[derive(Clone, Copy, Default)]
    struct Total {
        steps: usize,
        weight: f64,
    }
    let (mut people, mut own) = (BTreeMap::<&str, Total>::new(), BTreeMap::<&str, Total>::new());
    for (step, &factor) in knowledge.steps().zip(&*factors).filter(|(_, factor)| **factor != REMOVED) {
        let add = |total: &mut Total| {
            *total = Total { steps: total.steps + 1, weight: total.weight + step.weight * factor }
        };
        if step.origin.is_practice() {
            add(own.entry(step.origin.plays_for()).or_default());
        } else if !step.origin.authored && !step.is_correction() {
            // Practice that is in nobody's turn stands beside everyone.
            [step.origin.trainer.as_str(), PRACTICE]
                .into_iter()
                .for_each(|turn| add(people.entry(turn).or_default()));
        }
    }
    let beside = |turn: &str, steps: usize| {
        people
            .get(turn)
            .map_or(steps as f64, |people| practice::weight_beside(people.weight, people.steps, steps))
    };
    let wanted: f64 = own.iter().map(|(turn, total)| beside(turn, total.steps)).sum();
    let in_all = (beside(PRACTICE, own.values().map(|total| total.steps).sum()) / wanted).min(1.0);
    for (step, factor) in knowledge.steps().zip(factors).filter(|(step, _)| step.origin.is_practice()) {
        let turn = step.origin.plays_for();
        *factor *= own.get(turn).map_or(1.0, |total| in_all * beside(turn, total.steps) / total.weight);
    }
}
