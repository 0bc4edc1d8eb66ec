//! The `network` section of a knowledge file. Released files depend on its layout: never change these types.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::base::codec;
use crate::model::network::{Amount, Input, MOST_ACTIONS, MOST_OUTPUTS, Network, Unit, Units, WIDTH};

pub(super) const NAME: &str = "network";
/// Another of the same layout: the network as it is without practice.
pub(super) const UNPRACTISED: &str = "unpractised";

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    fitted_to: u64,
    /// Each attribute's name, whether it has `ends`, and its values' names.
    #[serde(borrow)]
    inputs: Vec<(&'a str, bool, Vec<&'a str>)>,
    actions: Vec<&'a str>,
    /// Each with its action, its parameter, its step and its range.
    amounts: Vec<(u32, u32, f64, [f64; 2])>,
    /// Those of the hidden units, and then of the outputs.
    biases: Vec<i32>,
    /// Rows of little-endian numbers: the start, each input's ends and values, and then each unit's weights.
    rows: Cow<'a, [u8]>,
}

pub(super) fn write(network: &Network) -> Vec<u8> {
    let units = || network.hidden.iter().chain(&network.outputs);
    let (mut inputs, mut rows) = (Vec::new(), vec![&network.start]);
    for Input { attribute, ends, values } in &network.inputs {
        inputs.push((attribute.as_str(), ends.is_some(), values.iter().map(|(name, _)| &**name).collect()));
        rows.extend(ends.iter().flatten().chain(values.iter().map(|(_, row)| row)));
    }
    rows.extend(units().map(|unit| &unit.weights));
    codec::to_bytes(&Stored {
        fitted_to: network.fitted_to,
        inputs,
        actions: network.actions.iter().map(String::as_str).collect(),
        amounts: network
            .amounts
            .iter()
            .map(|it| (it.action as u32, it.parameter as u32, it.step, it.range))
            .collect(),
        biases: units().map(|unit| unit.bias).collect(),
        rows: rows.into_iter().flatten().flat_map(|number| number.to_le_bytes()).collect(),
    })
}

/// `None` if it is damaged.
pub(super) fn read(bytes: &[u8]) -> Option<Network> {
    let stored: Stored = codec::from_bytes(bytes)?;
    let (rows, rest) = stored.rows.as_chunks::<{ 2 * WIDTH }>();
    let mut rows = rows.iter().map(|bytes| -> Units {
        std::array::from_fn(|place| i16::from_le_bytes([bytes[2 * place], bytes[2 * place + 1]]))
    });
    let (start, mut inputs) = (rows.next()?, Vec::new());
    for (attribute, has_ends, names) in stored.inputs {
        let ends = if has_ends { Some([rows.next()?, rows.next()?]) } else { None };
        let values = names.into_iter().map(|name| Some((name.to_owned(), rows.next()?)));
        inputs.push(Input { attribute: attribute.to_owned(), ends, values: values.collect::<Option<_>>()? });
    }
    let units = stored.biases.iter().map(|&bias| Some(Unit { bias, weights: rows.next()? }));
    let units: Vec<Unit> = units.collect::<Option<_>>()?;
    let (hidden, outputs) = units.split_at_checked(WIDTH)?;
    let amount = |&(action, parameter, step, range): &(u32, u32, f64, [f64; 2])| {
        let is_sound = (action as usize) < stored.actions.len() && step.is_finite() && range[0] <= range[1];
        is_sound.then_some(Amount { action: action as usize, parameter: parameter as usize, step, range })
    };
    let fits = (1..=MOST_ACTIONS).contains(&stored.actions.len())
        && outputs.len() == stored.actions.len() + stored.amounts.len()
        && outputs.len() <= MOST_OUTPUTS
        && rest.len() + rows.len() == 0;
    fits.then_some(Network {
        fitted_to: stored.fitted_to,
        start,
        inputs,
        hidden: hidden.to_vec(),
        outputs: outputs.to_vec(),
        amounts: stored.amounts.iter().map(amount).collect::<Option<_>>()?,
        actions: stored.actions.into_iter().map(str::to_owned).collect(),
        unpractised: None,
    })
}
