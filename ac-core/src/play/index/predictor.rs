//! The knowledge's network, made ready to run on this index's codes.

use fearless_simd::{Level, dispatch, i16x16, i32x8, prelude::*};

use crate::base::powers;
use crate::base::symbol::Symbol;
use crate::model::knowledge::{Code, Names, Vocabulary};
use crate::model::network::{
    Amount, Input, MOST_OUTPUTS, Network, UNIT_BITS, Unit, Units, WEIGHT_BITS, WIDTH,
};
use crate::model::profile::Profile;

/// How many units are worked out at once.
const LANES: usize = 16;
/// Certainty, among a prediction's odds.
const CERTAIN: u64 = 1 << 14;
/// Every action has at least these odds, so that the network can never rule one out.
const LEAST_ODDS: u64 = CERTAIN >> 10;

/// For each of the network's actions its odds, and then each [`Amount`].
pub(crate) type Prediction = [i16; MOST_OUTPUTS];

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Row(Units);

/// Sixteen units. Their weights lie as the processor multiplies them: by pairs of inputs, and then by unit.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Block {
    weights: [[[i16; LANES]; 2]; WIDTH / 2],
    biases: [[i32; LANES / 2]; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Predictor {
    /// What is added up in the first layer. The first is nothing, and the second the start.
    rows: Vec<Row>,
    /// For each attribute that it sees, its place in the profile and each code's row.
    inputs: Vec<(usize, Vec<u32>)>,
    hidden: Vec<Block>,
    outputs: Vec<Block>,
    /// How many actions have odds, and for each action's code its place among them.
    pub(crate) actions: usize,
    classes: Vec<Option<u8>>,
    /// For each of those actions and each parameter, its amount and that one's place in a prediction.
    amounts: Vec<Option<(usize, Amount)>>,
    pub(crate) parameters: usize,
}

/// A value that no step has any more gets a code all the same, or removing steps would change what the network says.
fn code_of(names: &mut Names, symbol: Symbol, name: &str) -> Option<usize> {
    match names.is_binned() {
        true => (0..names.len()).find(|&code| names.name(code as Code) == name),
        false => names.intern(symbol, || name.to_owned()).ok().map(usize::from),
    }
}

impl Predictor {
    pub(super) fn new(network: &Network, profile: &Profile, vocabulary: &mut Vocabulary) -> Self {
        let (mut rows, mut inputs) = (vec![Row([0; WIDTH]), Row(network.start)], Vec::new());
        for input in &network.inputs {
            // An attribute that an edit has dropped counts as average.
            if let Ok(attribute) = profile.attribute(&input.attribute) {
                inputs.push((attribute, add_rows(input, &mut vocabulary.attributes[attribute], &mut rows)));
            }
        }
        let mut classes = Vec::new();
        for (class, action) in (0..).zip(&network.actions) {
            if let Some(code) = code_of(&mut vocabulary.actions, Symbol::of_label(action), action) {
                classes.resize(classes.len().max(code + 1), None);
                classes[code] = Some(class);
            }
        }
        let (actions, parameters) = (network.actions.len(), vocabulary.parameters.len());
        let mut amounts = vec![None; actions * parameters];
        for (output, &amount) in (actions..).zip(&network.amounts).filter(|it| it.1.parameter < parameters) {
            amounts[amount.action * parameters + amount.parameter] = Some((output, amount));
        }
        let (hidden, outputs) = (blocks(&network.hidden), blocks(&network.outputs));
        Self { rows, inputs, hidden, outputs, actions, classes, amounts, parameters }
    }

    /// The places of the attributes that it sees.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().map(|(attribute, _)| *attribute)
    }

    /// Whether it makes anything of this value. If so, the vocabulary has the value's name.
    pub(crate) fn knows(&self, attribute: usize, code: Code) -> bool {
        let rows = self.inputs.iter().find(|input| input.0 == attribute).map(|(_, rows)| rows);
        rows.and_then(|rows| rows.get(usize::from(code))).is_some_and(|&row| row != 0)
    }

    /// An action's place in a prediction. `None` if the network does not know it.
    #[inline]
    pub(crate) fn class_of(&self, action: Code) -> Option<usize> {
        self.classes.get(usize::from(action)).copied().flatten().map(usize::from)
    }

    #[inline]
    pub(crate) fn amount(&self, action: Code, parameter: usize) -> Option<&(usize, Amount)> {
        self.amounts[self.class_of(action)? * self.parameters + parameter].as_ref()
    }

    /// What the trainer would do in a situation, given each attribute's code.
    #[inline]
    pub(crate) fn predict(&self, code_of: impl Fn(usize) -> Code, prediction: &mut Prediction) {
        dispatch!(Level::new(), simd => self.run(simd, &code_of, prediction));
        let odds = &mut prediction[..self.actions];
        let highest = odds.iter().copied().max().unwrap_or(0);
        let mut total = 0;
        for odds in odds.iter_mut() {
            let power = powers::halved(u64::from(highest.abs_diff(*odds)) << (powers::BITS - UNIT_BITS));
            *odds = ((power * CERTAIN) >> powers::BITS) as i16;
            total += *odds as u64;
        }
        let scale = CERTAIN * CERTAIN / total;
        odds.iter_mut().for_each(|odds| *odds = (*odds as u64 * scale / CERTAIN + LEAST_ODDS) as i16);
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, code_of: impl Fn(usize) -> Code, prediction: &mut Prediction) {
        let zero = i16x16::splat(simd, 0);
        let mut sums = [zero; WIDTH / LANES];
        add_row(simd, &mut sums, &self.rows[1]);
        for (attribute, rows) in &self.inputs {
            let row = rows.get(usize::from(code_of(*attribute))).copied().unwrap_or(0);
            add_row(simd, &mut sums, &self.rows[row as usize]);
        }
        let (mut first, mut second) = (Row([0; WIDTH]), Row([0; WIDTH]));
        for (sum, units) in sums.into_iter().zip(first.0.as_chunks_mut().0) {
            sum.max(zero).store_array(units);
        }
        for (block, units) in self.hidden.iter().zip(second.0.as_chunks_mut().0) {
            block.run(simd, &first).max(zero).store_array(units);
        }
        for (block, units) in self.outputs.iter().zip(prediction.as_chunks_mut().0) {
            block.run(simd, &second).store_array(units);
        }
    }
}

#[inline(always)]
fn add_row<S: Simd>(simd: S, sums: &mut [i16x16<S>; WIDTH / LANES], row: &Row) {
    for (sum, units) in sums.iter_mut().zip(row.0.as_chunks().0) {
        *sum = sum.saturating_add(i16x16::load_array_ref(simd, units));
    }
}

impl Block {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, inputs: &Row) -> i16x16<S> {
        let mut low = i32x8::load_array_ref(simd, &self.biases[0]);
        let mut high = i32x8::load_array_ref(simd, &self.biases[1]);
        for (&[one, other], weights) in inputs.0.as_chunks().0.iter().zip(&self.weights) {
            let pair = u32::from(one as u16) | u32::from(other as u16) << 16;
            let pair: i16x16<S> = i32x8::splat(simd, pair as i32).bitcast();
            low += pair.pairwise_dot_product(i16x16::load_array_ref(simd, &weights[0]));
            high += pair.pairwise_dot_product(i16x16::load_array_ref(simd, &weights[1]));
        }
        (low >> WEIGHT_BITS).saturating_narrow(high >> WEIGHT_BITS)
    }
}

fn blocks(units: &[Unit]) -> Vec<Block> {
    let block = |units: &[Unit]| {
        let mut block = Block { weights: [[[0; LANES]; 2]; WIDTH / 2], biases: [[0; LANES / 2]; 2] };
        for (place, unit) in units.iter().enumerate() {
            let (half, lane) = (place / (LANES / 2), place % (LANES / 2));
            block.biases[half][lane] = unit.bias;
            for (input, &weight) in unit.weights.iter().enumerate() {
                block.weights[input / 2][half][2 * lane + input % 2] = weight;
            }
        }
        block
    };
    units.chunks(LANES).map(block).collect()
}

/// Adds a row for each of an input's values, and returns each code's place among the rows.
fn add_rows(input: &Input, names: &mut Names, rows: &mut Vec<Row>) -> Vec<u32> {
    let mut places = Vec::new();
    let mut add = |code: usize, row: Units| {
        places.resize(places.len().max(code + 1), 0);
        places[code] = rows.len() as u32;
        rows.push(Row(row));
    };
    if let Some([first, last]) = input.ends.as_ref().filter(|_| names.is_binned()) {
        for bin in 0..names.len() - 1 {
            let along = ((bin << 14) / (names.len() - 2)) as i32;
            let between = |unit: usize| {
                let (first, last) = (i32::from(first[unit]), i32::from(last[unit]));
                (first + (((last - first) * along + (1 << 13)) >> 14)) as i16
            };
            add(bin + 1, std::array::from_fn(between));
        }
    }
    for (name, row) in &input.values {
        code_of(names, Symbol::of_name(name), name).into_iter().for_each(|code| add(code, *row));
    }
    places
}
