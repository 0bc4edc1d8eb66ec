//! "Would more recordings help?": the same recordings followed with more and more of the knowledge.

use foldhash::HashMap;
use serde::Serialize;

use super::share;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::model::knowledge::Knowledge;
use crate::play::index::Index;
use crate::play::replay::{Replay, Score, Script};

/// The knowledge is cut to one part in each of these.
const PARTS: [usize; 4] = [8, 4, 2, 1];
/// The gain from the last doubling, in agreement or in answers, that makes more play worth recording.
const WORTHWHILE: f64 = 0.01;
/// Likewise the fall in log loss, which is what counts with held controls.
const WORTHWHILE_LOSS: f64 = 0.02;

/// How an agent does with some of the steps.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CurvePoint {
    /// How many steps it had.
    pub steps: usize,
    /// What it scored with them.
    #[serde(flatten)]
    pub score: Score,
}

/// How an agent improves as its knowledge doubles.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LearningCurve {
    /// With an eighth, a quarter, half and all of the steps.
    pub points: Vec<CurvePoint>,
    /// Whether the last doubling still gained a point of agreement or of answers, or with held controls 0.02 of log loss.
    pub more_would_help: bool,
    /// That, in a sentence.
    pub advice: String,
}

/// Follows `scripts` with the first eighth, quarter, half and all of each trainer's steps.
pub fn learning_curve(
    knowledge: &Knowledge,
    scripts: &[&Script],
    include_self: bool,
    progress: &Progress,
) -> Result<LearningCurve> {
    progress.start((PARTS.len() * scripts.len()) as u64);
    let mut points = Vec::new();
    for part in PARTS {
        let (index, mut score) = (Index::new(&first_part(knowledge, part)), Score::default());
        for script in scripts {
            progress.advance(1)?;
            score += &Replay::brief(&index, script, include_self).score();
        }
        points.push(CurvePoint { steps: index.knowledge().len(), score });
    }
    let (half, all) = (&points[PARTS.len() - 2].score, &points[PARTS.len() - 1].score);
    let answers = share(half.no_answer, half.decisions) - share(all.no_answer, all.decisions);
    let gains = [all.agreement() - half.agreement(), answers];
    let every_frame = knowledge.profile().recording.every_frame;
    let loss = all.log_loss() - half.log_loss();
    let more_would_help =
        if every_frame { -loss >= WORTHWHILE_LOSS } else { gains.iter().any(|&gain| gain >= WORTHWHILE) };
    let verdict = match more_would_help {
        true => "More recordings are likely to help",
        false => "More of the same play is unlikely to help much; try other attributes or levels",
    };
    let [agreement, answers] = gains.map(|gain| gain * 100.0);
    let advice = if every_frame {
        format!("{verdict}. The last doubling changed log loss by {loss:+.3}.")
    } else {
        format!(
            "{verdict}. The last doubling changed agreement by {agreement:+.1} points and answers by {answers:+.1}."
        )
    };
    Ok(LearningCurve { points, more_would_help, advice })
}

/// Each trainer's earliest steps, so that chains stay whole and the trainers keep their shares.
fn first_part(knowledge: &Knowledge, part: usize) -> Knowledge {
    let trainers = knowledge.trainers();
    let mut wanted: HashMap<&str, usize> =
        trainers.iter().map(|(&name, total)| (name, total.steps.div_ceil(part))).collect();
    knowledge.keep(|step| {
        wanted
            .get_mut(step.origin.trainer.as_str())
            .filter(|left| **left > 0)
            .map(|left| *left -= 1)
            .is_some()
    })
}
