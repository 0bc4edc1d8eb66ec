//! Fitting the network's three layers by AdamW. It takes one thread and no chance, so that it repeats exactly.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView1, ArrayViewMut1, Axis};

use super::WIDTH;
use super::lessons::Lessons;
use crate::base::error::Result;
use crate::base::hash;
use crate::base::progress::Progress;

pub(super) const BATCH: usize = 256;
/// Each step is shown about this often, within these numbers of batches. The second is where there are amounts, which
/// take longer to get right than odds do.
const PASSES: [usize; 2] = [40, 160];
const BATCHES: [usize; 2] = [60, 3000];
/// The rate rises over the first batches, and then falls to 0 along a cosine.
const RATE: f32 = 0.01;
const RISING: f32 = 20.0;
const DECAY: f32 = 0.2;
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.99;
/// An amount's error counts by its square up to this many standard deviations, and in proportion from there on. So a
/// rare wild value does not drag the others along.
const SMALL_ERROR: f32 = 0.25;
/// Among this many features, a network learns few steps by heart. So some are hidden from it: all of them if each had only
/// the second number of steps, but never over the third. Held controls need every feature, for their errors add up.
const MANY_FEATURES: usize = 32;
const STEPS_TO_A_FEATURE: f32 = 20.0;
const MOST_HIDDEN: f32 = 0.3;

/// Weights, by input and then by output, and biases.
pub(super) struct Layer {
    pub(super) weights: Array2<f32>,
    pub(super) biases: Array1<f32>,
}

/// A layer while it is being fitted.
struct Fitting {
    layer: Layer,
    /// The slope of the loss in each weight.
    slopes: Array2<f32>,
    /// For the weights and for the biases, the running means of the slopes and of their squares.
    means: [[Vec<f32>; 2]; 2],
    /// What it gave for each step of the batch, and the slope of the loss in that.
    given: Array2<f32>,
    errors: Array2<f32>,
}

impl Fitting {
    fn new(inputs: usize, outputs: usize, seed: u64) -> Self {
        let reach = (3.0 / inputs.max(1) as f32).sqrt();
        let weight = |(input, output): (usize, usize)| {
            let random = hash::chain(hash::chain(seed, input as u64), output as u64);
            reach * ((random >> 40) as f32 / (1 << 23) as f32 - 1.0)
        };
        Self {
            layer: Layer {
                weights: Array2::from_shape_fn((inputs, outputs), weight),
                biases: Array1::zeros(outputs),
            },
            slopes: Array2::zeros((inputs, outputs)),
            means: [inputs * outputs, outputs].map(|count| [vec![0.0; count], vec![0.0; count]]),
            given: Array2::zeros((BATCH, outputs)),
            errors: Array2::zeros((BATCH, outputs)),
        }
    }

    fn forward(&mut self, inputs: &Array2<f32>) {
        self.given.assign(&self.layer.biases);
        general_mat_mul(1.0, inputs, &self.layer.weights, 1.0, &mut self.given);
    }

    fn rectify(&mut self) {
        self.given.mapv_inplace(|value| if value > 0.0 { value } else { 0.0 });
    }

    /// Finds its errors from those of the `next` layer.
    fn backward(&mut self, next: &Self) {
        general_mat_mul(1.0, &next.errors, &next.layer.weights.t(), 0.0, &mut self.errors);
        self.errors
            .zip_mut_with(&self.given, |error, &given| *error = if given > 0.0 { *error } else { 0.0 });
    }

    fn descend(&mut self, inputs: &Array2<f32>, stride: Stride) {
        general_mat_mul(1.0, &inputs.t(), &self.errors, 0.0, &mut self.slopes);
        let bias_slopes = self.errors.sum_axis(Axis(0));
        let [of_weights, of_biases] = &mut self.means;
        stride.take(self.layer.weights.as_slice_mut(), self.slopes.as_slice(), of_weights);
        Stride { decay: 0.0, ..stride }.take(
            self.layer.biases.as_slice_mut(),
            bias_slopes.as_slice(),
            of_biases,
        );
    }
}

/// One batch's move.
#[derive(Clone, Copy)]
struct Stride {
    rate: f32,
    decay: f32,
}

impl Stride {
    fn at(batch: usize, batches: usize) -> Self {
        let done = (batch + 1) as f32;
        let falling = 0.5 + 0.5 * libm::cosf(std::f32::consts::PI * batch as f32 / batches as f32);
        let rate = RATE * (done / RISING).min(1.0) * falling;
        // The running means begin at 0, and so are too low at first.
        let correction = (1.0 - libm::powf(MEMORY, done)).sqrt() / (1.0 - libm::powf(MOMENTUM, done));
        Self { rate: rate * correction, decay: rate * DECAY }
    }

    fn take(self, values: Option<&mut [f32]>, slopes: Option<&[f32]>, [means, squares]: &mut [Vec<f32>; 2]) {
        /// Keeps the means of a unit that is never active from fading into the slow, subnormal numbers.
        const LEAST: f32 = 1e-12;
        let (values, slopes) = values.zip(slopes).expect("the arrays were made whole");
        for (((value, slope), mean), square) in values.iter_mut().zip(slopes).zip(means).zip(squares) {
            let slope = slope + LEAST;
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
            *square = MEMORY * *square + (1.0 - MEMORY) * slope * slope;
            *value -= self.rate * *mean / (square.sqrt() + 1e-8) + self.decay * *value;
        }
    }
}

/// Examples to fit a network to, known by their numbers.
pub(super) trait Course {
    /// How many features an example has, and how many outputs are wanted.
    fn shape(&self) -> (usize, usize);

    fn batches(&self) -> usize;

    /// The share of an example's features that are hidden each time that it is shown.
    fn hidden_share(&self) -> f32 {
        0.0
    }

    /// The example that a random number stands for.
    fn pick(&self, random: u64) -> usize;

    fn write_features(&self, example: usize, features: &mut [f32]);

    /// Writes the slope of the loss in each output. The `errors` begin as 0.
    fn write_errors(&self, example: usize, given: ArrayView1<f32>, errors: ArrayViewMut1<f32>);
}

impl Course for Lessons<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.features, self.outputs())
    }

    fn batches(&self) -> usize {
        let passes = PASSES[usize::from(!self.targets.is_empty())];
        (passes * self.steps.len() / BATCH).clamp(BATCHES[0], BATCHES[1])
    }

    fn hidden_share(&self) -> f32 {
        match self.are_frames || self.features < MANY_FEATURES {
            true => 0.0,
            false => (STEPS_TO_A_FEATURE * self.features as f32 / self.steps.len() as f32).min(MOST_HIDDEN),
        }
    }

    fn pick(&self, random: u64) -> usize {
        match self.running_weights.last() {
            Some(total) => self.running_weights.partition_point(|&sum| sum <= random % total),
            None => (random % self.steps.len() as u64) as usize,
        }
    }

    fn write_features(&self, example: usize, features: &mut [f32]) {
        self.encodings.iter().for_each(|encoding| encoding.write(self.steps[example], features));
    }

    fn write_errors(&self, example: usize, given: ArrayView1<f32>, mut errors: ArrayViewMut1<f32>) {
        let (step, classes) = (self.steps[example], 0..self.actions.len());
        let highest = classes.clone().map(|class| given[class]).fold(f32::MIN, f32::max);
        // Odds lower than this change nothing, and would be slow to work with.
        classes.for_each(|class| errors[class] = libm::expf((given[class] - highest).max(-20.0)));
        let total: f32 = errors.sum();
        errors /= total;
        errors[self.class_of(step)] -= 1.0;
        for (output, wanted) in self.amounts_of(step) {
            errors[output] = ((given[output] - wanted) / SMALL_ERROR).clamp(-1.0, 1.0);
        }
    }
}

/// The two hidden layers, and the outputs. `progress` advances by one for each batch.
pub(super) fn fit(course: &impl Course, progress: &Progress) -> Result<[Layer; 3]> {
    let (inputs, outputs) = course.shape();
    let mut first = Fitting::new(inputs, WIDTH, 1);
    let mut second = Fitting::new(WIDTH, WIDTH, 2);
    let mut last = Fitting::new(WIDTH, outputs, 3);
    let (mut features, batches) = (Array2::zeros((BATCH, inputs)), course.batches());
    progress.start(batches as u64);
    for batch in 0..batches {
        let pick = |place: usize| course.pick(hash::chain(0, (batch * BATCH + place) as u64));
        let examples: Vec<usize> = (0..BATCH).map(pick).collect();
        for (&example, mut row) in examples.iter().zip(features.rows_mut()) {
            course.write_features(example, row.as_slice_mut().unwrap_or_default());
        }
        hide(&mut features, course.hidden_share(), hash::chain(4, batch as u64));
        first.forward(&features);
        first.rectify();
        second.forward(&first.given);
        second.rectify();
        last.forward(&second.given);

        last.errors.fill(0.0);
        for ((&example, given), errors) in examples.iter().zip(last.given.rows()).zip(last.errors.rows_mut())
        {
            course.write_errors(example, given, errors);
        }
        last.errors /= BATCH as f32;
        second.backward(&last);
        first.backward(&second);

        let stride = Stride::at(batch, batches);
        first.descend(&features, stride);
        second.descend(&first.given, stride);
        last.descend(&second.given, stride);
        progress.advance(1)?;
    }
    Ok([first.layer, second.layer, last.layer])
}

/// Makes a share of the features average, and scales the others up to make up for them.
fn hide(features: &mut Array2<f32>, share: f32, seed: u64) {
    let Some(values) = features.as_slice_mut().filter(|_| share > 0.0) else { return };
    let (hidden, others) = ((share * 256.0) as u8, 1.0 / (1.0 - share));
    for (number, values) in (0..).zip(values.chunks_mut(8)) {
        for (value, random) in values.iter_mut().zip(hash::chain(seed, number).to_le_bytes()) {
            *value *= if random < hidden { 0.0 } else { others };
        }
    }
}
