//! Recorded steps as the numbers that a network is fitted to.

use crate::base::hash;
use crate::model::knowledge::{Code, Knowledge, Names, Step, Weight};
use crate::model::practice;

use super::{Amount, MOST_ACTIONS, MOST_OUTPUTS, UNIT_BITS};

/// The first layer has at most this many features. The rarest values of categories give way.
const MOST_FEATURES: usize = 384;
/// A value that fewer steps have is no feature, and an action with fewer has no [`Amount`]s.
const FEW_STEPS: usize = 8;
/// Up to this many bins each have a feature, besides their order. They are often tiles or counts, each with its own meaning.
const FEW_BINS: usize = 10;

/// How one attribute becomes features, each with a mean of 0.
pub(super) struct Encoding {
    pub(super) attribute: usize,
    /// For bins: the feature that holds the bin's number, and that number's mean and standard deviation.
    pub(super) slope: Option<(usize, f32, f32)>,
    /// The values that have a feature of their own, each with that feature and its share of the steps.
    pub(super) flags: Vec<(Code, usize, f32)>,
}

impl Encoding {
    pub(super) fn write(&self, step: Step, features: &mut [f32]) {
        let code = step.situation().codes[self.attribute];
        if let Some((feature, mean, deviation)) = self.slope {
            features[feature] = if code == 0 { 0.0 } else { (f32::from(code) - mean) / deviation };
        }
        let is_known = self.slope.is_some() || self.flags.iter().any(|flag| flag.0 == code);
        for &(value, feature, share) in &self.flags {
            features[feature] = if is_known { f32::from(value == code) - share } else { 0.0 };
        }
    }
}

/// What is to be predicted of one [`Amount`]: its value less `mean`, over `spread`.
pub(super) struct Target {
    pub(super) amount: Amount,
    pub(super) mean: f64,
    pub(super) spread: f64,
}

pub(super) struct Lessons<'a> {
    /// In an order that depends on nobody's name.
    pub(super) steps: Vec<Step<'a>>,
    /// If some are from practice, the running total of how much they count. Otherwise all count alike.
    pub(super) running_weights: Vec<u64>,
    /// Whether the steps are the frames of held controls.
    pub(super) are_frames: bool,
    pub(super) encodings: Vec<Encoding>,
    pub(super) features: usize,
    /// By name.
    pub(super) actions: Vec<Code>,
    /// For each action's code, its place in `actions`.
    classes: Vec<usize>,
    /// By action.
    pub(super) targets: Vec<Target>,
}

impl<'a> Lessons<'a> {
    /// `steps` are the knowledge's, and not empty.
    pub(super) fn of(knowledge: &'a Knowledge, mut steps: Vec<Step<'a>>) -> Self {
        let names = &knowledge.vocabulary.actions;
        let counts = tally(names, steps.iter().map(|step| step.action_code));
        let mut actions = names.sorted(|action| counts[usize::from(action)] > 0);
        actions.sort_by_key(|&action| std::cmp::Reverse(counts[usize::from(action)]));
        actions.truncate(MOST_ACTIONS);
        actions.sort_by_key(|&action| names.name(action));
        let mut classes = vec![usize::MAX; names.len()];
        actions.iter().enumerate().for_each(|(class, &action)| classes[usize::from(action)] = class);
        steps.retain(|step| classes[usize::from(step.action_code)] != usize::MAX);
        steps.sort_by_key(|step| (step.origin.hash, &step.origin.view, step.row));

        let (encodings, features) = encodings(knowledge, &steps);
        let mut lessons = Self {
            running_weights: running_weights(&steps),
            steps,
            are_frames: knowledge.profile().recording.every_frame,
            encodings,
            features,
            actions,
            classes,
            targets: Vec::new(),
        };
        lessons.targets = lessons.find_targets(knowledge);
        lessons
    }

    pub(super) fn class_of(&self, step: Step) -> usize {
        self.classes[usize::from(step.action_code)]
    }

    pub(super) fn outputs(&self) -> usize {
        self.actions.len() + self.targets.len()
    }

    /// The outputs of a step's amounts, each with what it should give.
    pub(super) fn amounts_of(&self, step: Step<'a>) -> impl Iterator<Item = (usize, f32)> {
        let class = self.class_of(step);
        let first = self.targets.partition_point(|target| target.amount.action < class);
        let own = self.targets[first..].iter().take_while(move |target| target.amount.action == class);
        (self.actions.len() + first..).zip(own).filter_map(move |(output, target)| {
            let value = step.parameter_values().nth(target.amount.parameter).filter(|it| !it.is_nan())?;
            Some((output, ((value - target.mean) / target.spread) as f32))
        })
    }

    /// Equal for lessons that give the same network.
    pub(super) fn fingerprint(&self, knowledge: &Knowledge) -> u64 {
        let mut sum = 0;
        for encoding in &self.encodings {
            let attribute = &knowledge.profile().attributes[encoding.attribute];
            sum =
                hash::chain(hash::chain(sum, hash::of_text(&attribute.name)), attribute.labels.len() as u64);
        }
        for step in &self.steps {
            let situation = self.encodings.iter().map(|it| step.situation().symbol(it.attribute).bits());
            let amounts = self.amounts_of(*step).map(|(_, value)| value.to_bits().into());
            sum = situation.chain(amounts).fold(hash::chain(sum, step.action_symbol().bits()), hash::chain);
        }
        sum = self.running_weights.iter().copied().fold(sum, hash::chain);
        self.targets.iter().flat_map(|it| it.amount.range).map(f64::to_bits).fold(sum, hash::chain)
    }

    fn find_targets(&self, knowledge: &Knowledge) -> Vec<Target> {
        let mut targets = Vec::new();
        for parameter in 0..knowledge.vocabulary.parameters.len() {
            let mut by_action = vec![Vec::new(); self.actions.len()];
            for &step in &self.steps {
                let value = step.parameter_values().nth(parameter).filter(|value| !value.is_nan());
                by_action[self.class_of(step)].extend(value);
            }
            let all = by_action.concat();
            // A whole number may name something, such as whom to pass to, and then nothing lies between two of them.
            let is_axis = parameter < knowledge.profile().recording.axes.len();
            let (_, spread) = mean_and_deviation(all.iter().copied());
            if !(is_axis || all.iter().any(|value| value.fract() != 0.0)) || !spread.is_normal() {
                continue;
            }
            for (action, values) in by_action.iter().enumerate().filter(|(_, it)| it.len() >= FEW_STEPS) {
                let range = [f64::min, f64::max].map(|end| values.iter().copied().fold(f64::NAN, end));
                if range[0] < range[1] {
                    let amount =
                        Amount { action, parameter, step: spread / f64::from(1 << UNIT_BITS), range };
                    targets.push(Target {
                        amount,
                        mean: mean_and_deviation(values.iter().copied()).0,
                        spread,
                    });
                }
            }
        }
        targets.truncate(MOST_OUTPUTS - self.actions.len());
        targets.sort_by_key(|target| target.amount.action);
        targets
    }
}

/// People's steps count alike, whatever edits did to them. Those of practice divide its share by their weights.
fn running_weights(steps: &[Step]) -> Vec<u64> {
    let own = steps.iter().filter(|step| step.origin.is_practice());
    let (count, weight) = own.fold((0, 0.0), |(count, weight), step| (count + 1, weight + step.weight));
    if count == 0 {
        return Vec::new();
    }
    let people = (steps.len() - count).max(1);
    let (scale, mut sum) = (practice::weight_beside(people as f64, people, count) / weight, 0);
    let add = |step: &Step| {
        sum += Weight::ONE.times(if step.origin.is_practice() { step.weight * scale } else { 1.0 }).0.0;
        sum
    };
    steps.iter().map(add).collect()
}

fn tally(names: &Names, codes: impl Iterator<Item = Code>) -> Vec<usize> {
    let mut counts = vec![0; names.len()];
    codes.for_each(|code| counts[usize::from(code)] += 1);
    counts
}

pub(super) fn mean_and_deviation(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count().max(1) as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, (values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt())
}

/// One for each attribute that the network sees, by name, and how many features they have in all.
pub(super) fn encodings(knowledge: &Knowledge, steps: &[Step]) -> (Vec<Encoding>, usize) {
    let (mut encodings, mut features, mut flags) = (Vec::new(), 0, Vec::new());
    for attribute in knowledge.profile().adapting_attributes() {
        let names = &knowledge.vocabulary.attributes[attribute];
        let codes = steps.iter().map(|step| step.situation().codes[attribute]);
        let counts = tally(names, codes.clone());
        let mut encoding = Encoding { attribute, slope: None, flags: Vec::new() };
        let mut values = vec![0];
        if names.is_binned() {
            let (mean, deviation) = mean_and_deviation(codes.filter(|&code| code != 0).map(f64::from));
            if deviation > 0.0 && features < MOST_FEATURES {
                // A quantity that hardly ever leaves its bin must not swamp the others when it does.
                encoding.slope = Some((features, mean as f32, deviation.max(0.5) as f32));
                features += 1;
            }
            if (3..=FEW_BINS).contains(&(names.len() - 1)) {
                values.extend(1..names.len() as Code);
            }
        } else {
            values.extend(names.sorted(|_| true));
        }
        let counted = values.into_iter().map(|code| (counts[usize::from(code)], encodings.len(), code));
        flags.extend(counted.filter(|(count, ..)| (FEW_STEPS..steps.len()).contains(count)));
        encodings.push(encoding);
    }
    flags.sort_by_key(|&(count, ..)| std::cmp::Reverse(count));
    for (count, encoding, code) in flags.into_iter().take(MOST_FEATURES - features) {
        encodings[encoding].flags.push((code, features, count as f32 / steps.len() as f32));
        features += 1;
    }
    (encodings, features)
}
