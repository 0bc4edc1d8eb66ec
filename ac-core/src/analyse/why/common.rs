//! What the borrowed moments have in common that sets them apart, and which of them are worth a look.

use super::{Explanation, percent};
use crate::analyse::range::CodeRange;
use crate::base::{hash, words};
use crate::model::knowledge::{Code, Step, StepId};
use crate::play::decide::Fate;

/// So many borrowed steps are looked at, and so many of all the knowledge's.
const BORROWED: usize = 64;
const SAMPLE: usize = 3000;
/// The share of the borrowed steps that must have a value, for it to be common to them.
const COMMON: f64 = 0.8;
const MOST_TERMS: usize = 3;
/// A further term must raise the action's share by this much.
const WORTH_A_TERM: f64 = 0.04;
/// A term that leaves fewer of the sampled steps than this proves nothing.
const FEW_STEPS: f64 = 20.0;
/// Steps of one recording that are fewer rows apart than this show the same moment.
const SAME_MOMENT: u32 = 12;

impl Explanation {
    /// The steps that had a say in the answer, the nearest first.
    fn borrowed(&self) -> Vec<Step<'_>> {
        let candidates = self.winner.into_iter().flat_map(|level| self.matched(level));
        let mut kept = Vec::from_iter(candidates.filter(|candidate| candidate.fate == Fate::Kept));
        kept.sort_by_key(|candidate| candidate.cost);
        kept.iter().map(|candidate| self.knowledge.step_at(candidate.step)).collect()
    }

    /// The action that was drawn, or else the likeliest.
    fn answered(&self) -> Option<&str> {
        let likeliest = super::ranked(&self.trace.winning()?.odds).first().map(|first| first.0);
        self.drawn_action.as_deref().or(likeliest)
    }

    /// Up to `most` borrowed steps of different moments that somebody played: for half of those the nearest that
    /// have the answer's action, and then the nearest of all.
    pub fn nearest_moments(&self, most: usize) -> Vec<StepId> {
        let (borrowed, answered, mut chosen) = (self.borrowed(), self.answered(), Vec::<Step>::new());
        let played = borrowed.iter().filter(|step| !step.origin.authored);
        let alike =
            played.clone().filter(|step| Some(step.action()) == answered).map(|it| (it, most.div_ceil(2)));
        for (&step, room) in alike.take(SAMPLE).chain(played.take(SAMPLE).map(|it| (it, most))) {
            let is_same =
                |it: &Step| it.origin.hash == step.origin.hash && it.row.abs_diff(step.row) < SAME_MOMENT;
            if chosen.len() < room && !chosen.iter().any(is_same) {
                chosen.push(step);
            }
        }
        chosen.iter().map(|step| step.id).collect()
    }

    /// Sentences on what the borrowed steps share with the current situation, and other steps do not. Of such things
    /// it names those that most favour the answer. `None` if there are none.
    pub fn reason(&self) -> Option<String> {
        let action = self.answered()?;
        let (knowledge, mut borrowed) = (&self.knowledge, self.borrowed());
        borrowed = borrowed.iter().step_by(borrowed.len() / BORROWED + 1).copied().collect();
        let mut ranges =
            Vec::from_iter((0..self.codes.len()).filter_map(|it| self.shared_range(it, &borrowed)));
        // Evenly spaced steps could fall in step with the game.
        let place = |number: usize| match knowledge.len() > SAMPLE {
            true => hash::mix(number as u64) as usize % knowledge.len(),
            false => number,
        };
        let sample =
            (0..knowledge.len().min(SAMPLE)).map(|it| knowledge.step_at(StepId::from_index(place(it))));
        let mut steps = Vec::from_iter(sample.map(|step| (step.situation().codes, step.action() == action)));
        let share =
            |steps: &[(&[Code], bool)]| steps.iter().filter(|it| it.1).count() as f64 / steps.len() as f64;
        let (usual, mut terms) = (share(&steps), Vec::new());
        while terms.len() < MOST_TERMS {
            let so_far = share(&steps);
            let gain = |range: &CodeRange| {
                let inside = steps.iter().filter(|(codes, _)| range.has(codes[range.attribute]));
                let (count, chosen) =
                    inside.fold((0.0, 0.0), |sum, it| (sum.0 + 1.0, sum.1 + f64::from(it.1)));
                if count < FEW_STEPS { 0.0 } else { chosen / count - so_far }
            };
            let best =
                ranges.iter().map(gain).zip(0..).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
            let Some((_, best)) =
                best.filter(|best| best.0 > if terms.is_empty() { 1e-3 } else { WORTH_A_TERM })
            else {
                break;
            };
            let range = ranges.remove(best);
            steps.retain(|(codes, _)| range.has(codes[range.attribute]));
            terms.push(range.in_words(knowledge));
        }
        let (there, action) = (percent(share(&steps)), self.label(action));
        (!terms.is_empty()).then(|| {
            let (terms, usual) = (words::list(&terms), percent(usual));
            format!("Now, as in the borrowed moments, {terms}. There, {action} was played {there} of the time; in all, {usual}.")
        })
    }

    /// The value, or the narrow range of bins, that an attribute has now and in nearly all the borrowed steps.
    fn shared_range(&self, attribute: usize, borrowed: &[Step]) -> Option<CodeRange> {
        let now = self.codes[attribute];
        let mut codes = Vec::from_iter(borrowed.iter().map(|step| step.situation().codes[attribute]));
        let needed = (COMMON * codes.len() as f64).ceil() as usize;
        codes.sort_by_key(|code| code.abs_diff(now));
        let nearest = codes.get(..needed).filter(|nearest| !nearest.is_empty())?;
        let (low, high) =
            nearest.iter().fold((now, now), |(low, high), &code| (low.min(code), high.max(code)));
        let bins = self.knowledge.profile().attributes[attribute].labels.len();
        (low == high || low > 0 && usize::from(high - low) + 1 < bins).then_some(CodeRange {
            attribute,
            low,
            high,
        })
    }
}
