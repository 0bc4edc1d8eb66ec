//! A second network, for practice: what score is to come from a situation. It is used once, and is in no file.

use ndarray::{Array2, ArrayView1, ArrayViewMut1};

use super::descent::{self, BATCH, Course};
use super::lessons::{self, Encoding};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::model::knowledge::{Knowledge, Step};

/// Each step is shown about this often, within these numbers of batches. More, and it learns the runs' luck by heart.
const PASSES: usize = 6;
const BATCHES: [usize; 2] = [100, 1000];

/// A step, and what followed it.
pub(crate) struct Example<'a> {
    pub(crate) step: Step<'a>,
    /// From 0 to 1: how much of the future is cut off by the game's time limit.
    pub(crate) lateness: f32,
    pub(crate) to_come: f64,
}

struct Values<'a> {
    examples: &'a [Example<'a>],
    encodings: Vec<Encoding>,
    /// The lateness is the last.
    features: usize,
    mean: f64,
    spread: f64,
}

impl Course for Values<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.features, 1)
    }

    fn batches(&self) -> usize {
        (PASSES * self.examples.len() / BATCH).clamp(BATCHES[0], BATCHES[1])
    }

    fn pick(&self, random: u64) -> usize {
        (random % self.examples.len() as u64) as usize
    }

    fn write_features(&self, example: usize, features: &mut [f32]) {
        let Example { step, lateness, .. } = self.examples[example];
        self.encodings.iter().for_each(|encoding| encoding.write(step, features));
        features[self.features - 1] = 3.0 * lateness;
    }

    fn write_errors(&self, example: usize, given: ArrayView1<f32>, mut errors: ArrayViewMut1<f32>) {
        errors[0] = given[0] - ((self.examples[example].to_come - self.mean) / self.spread) as f32;
    }
}

/// For each example, what was to be expected in its situation. The steps are the knowledge's.
pub(crate) fn expected(knowledge: &Knowledge, examples: &[Example], progress: &Progress) -> Result<Vec<f64>> {
    let (mean, spread) = lessons::mean_and_deviation(examples.iter().map(|example| example.to_come));
    if !spread.is_normal() {
        return Ok(vec![mean; examples.len()]);
    }
    let (encodings, features) =
        lessons::encodings(knowledge, &Vec::from_iter(examples.iter().map(|it| it.step)));
    let values = Values { examples, encodings, features: features + 1, mean, spread };
    let [first, second, last] = descent::fit(&values, progress)?;
    let mut expected = Vec::with_capacity(examples.len());
    for start in (0..examples.len()).step_by(BATCH) {
        let mut given = Array2::zeros((BATCH.min(examples.len() - start), values.features));
        for (example, mut row) in (start..).zip(given.rows_mut()) {
            values.write_features(example, row.as_slice_mut().unwrap_or_default());
        }
        for layer in [&first, &second] {
            given = (given.dot(&layer.weights) + &layer.biases).mapv_into(|value| value.max(0.0));
        }
        let outputs = given.dot(&last.weights) + &last.biases;
        expected.extend(outputs.iter().map(|&output| mean + spread * f64::from(output)));
    }
    Ok(expected)
}
