//! The small network behind a nearest level's `adapt`: what the trainer would do in a situation.
//!
//! It never chooses. It only says how much it matters that a borrowed step's situation is not the current one. It is
//! fitted in floats, and kept in whole numbers, so that every platform decides alike. It knows attributes, values and
//! actions by name, so it outlasts edits and suits any vocabulary.

#[cfg(feature = "fit")]
mod descent;
#[cfg(feature = "fit")]
mod fitting;
#[cfg(feature = "fit")]
mod lessons;
#[cfg(feature = "tools")]
pub(crate) mod value;

use std::sync::Arc;

/// The units in each of the two hidden layers.
pub(crate) const WIDTH: usize = 64;
/// Binary places in what a unit gives, and in a weight.
pub(crate) const UNIT_BITS: u32 = 9;
pub(crate) const WEIGHT_BITS: u32 = 12;
/// Only the commonest actions have odds. The others are not adapted.
pub(crate) const MOST_ACTIONS: usize = 64;
/// The actions' odds and the [`Amount`]s together.
pub(crate) const MOST_OUTPUTS: usize = 256;

/// A number for each unit of a hidden layer.
pub(crate) type Units = [i16; WIDTH];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    /// A hash of all that it was fitted to.
    pub(crate) fitted_to: u64,
    /// The first layer is the sum of this and of what each input adds.
    pub(crate) start: Units,
    pub(crate) inputs: Vec<Input>,
    pub(crate) hidden: Vec<Unit>,
    /// For each of the `actions` the binary logarithm of its unscaled odds, and then the `amounts`.
    pub(crate) outputs: Vec<Unit>,
    pub(crate) actions: Vec<String>,
    pub(crate) amounts: Vec<Amount>,
    /// If it was fitted to practice too, the network of the people's steps alone, for when practice is taken out.
    pub(crate) unpractised: Option<Arc<Network>>,
}

/// What one attribute adds to the first layer. An average value adds nothing, and so does one that is not listed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Input {
    pub(crate) attribute: String,
    /// What the first and the last bin add. Those between lie on the line from one to the other.
    pub(crate) ends: Option<[Units; 2]>,
    /// What a category's values add, the missing value, and bins that lie off that line.
    pub(crate) values: Vec<(String, Units)>,
}

/// A weighted sum of the layer before.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Unit {
    /// With the binary places of a unit and of a weight together.
    pub(crate) bias: i32,
    pub(crate) weights: Units,
}

/// An output that predicts an axis or a parameter, given the action that it goes with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Amount {
    /// Places in [`Network::actions`], and among the profile's parameters.
    pub(crate) action: usize,
    pub(crate) parameter: usize,
    /// What one step of the output is, in the parameter's own units.
    pub(crate) step: f64,
    /// The least and the most that the trainer gave it with this action.
    pub(crate) range: [f64; 2],
}
