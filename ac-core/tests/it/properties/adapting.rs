//! Adaptation as the manual words it: the network unit by unit, and its sums step by step.

use std::collections::BTreeMap;

use ac_core::Step;

use crate::base::powers::{halved, logarithm};
use crate::model::network::{Network, Unit, Units};

/// Each action's odds in a situation, in 16,384ths. `bins` has the number of bins of each attribute.
fn predict<'a>(network: &'a Network, bins: &[usize], situation: &[&str]) -> BTreeMap<&'a str, u64> {
    let mut units = network.start;
    for input in &network.inputs {
        let attribute: usize = input.attribute[1..].parse().unwrap();
        let value = situation[attribute];
        let listed = input.values.iter().find(|(name, _)| name == value).map(|(_, row)| *row);
        let on_line = input.ends.zip(value[1..].parse::<i32>().ok()).map(|([first, last], bin)| {
            let along = (bin << 14) / (bins[attribute] as i32 - 1);
            std::array::from_fn(|unit| {
                let rise = i32::from(last[unit]) - i32::from(first[unit]);
                (i32::from(first[unit]) + ((rise * along + (1 << 13)) >> 14)) as i16
            })
        });
        for (sum, part) in units.iter_mut().zip(listed.or(on_line).into_iter().flatten()) {
            *sum = sum.saturating_add(part);
        }
    }
    let output = |unit: &Unit, inputs: &Units| {
        let products =
            unit.weights.iter().zip(inputs).map(|(&weight, &it)| i32::from(weight) * i32::from(it.max(0)));
        (products.fold(unit.bias, i32::wrapping_add) >> 12).clamp(i16::MIN.into(), i16::MAX.into()) as i16
    };
    let hidden: Units = std::array::from_fn(|unit| output(&network.hidden[unit], &units));
    let logarithms =
        Vec::from_iter(network.outputs[..network.actions.len()].iter().map(|it| output(it, &hidden)));
    let highest = *logarithms.iter().max().unwrap();
    let powers =
        Vec::from_iter(logarithms.iter().map(|&own| halved(u64::from(highest.abs_diff(own)) << 7) / 4));
    let scale = (1 << 28) / powers.iter().sum::<u64>();
    network
        .actions
        .iter()
        .map(String::as_str)
        .zip(powers.iter().map(|power| ((power * scale) >> 14) + 16))
        .collect()
}

/// What each step's share of the vote is multiplied by, in 65,536ths. `voters` have their weights times their shares.
pub(super) fn factors(
    network: &Network,
    bins: &[usize],
    adapt: f64,
    now: &[&str],
    voters: &[(Step, u64)],
) -> Vec<u64> {
    let recorded = Vec::from_iter(voters.iter().filter(|(step, _)| !step.origin.authored));
    let total: u128 = recorded.iter().map(|(_, votes)| u128::from(*votes)).sum();
    let mut expected = BTreeMap::<&str, u128>::new();
    let mut known = BTreeMap::new();
    for (step, votes) in recorded {
        let situation = Vec::from_iter(step.situation().values());
        for (action, odds) in known.entry(situation).or_insert_with_key(|it| predict(network, bins, it)) {
            *expected.entry(action).or_default() += u128::from(*votes) * u128::from(*odds);
        }
    }
    let here = predict(network, bins, now);
    let gain = |(step, _): &(Step, u64)| match here.get(step.action()).filter(|_| !step.origin.authored) {
        Some(&odds) => {
            let ratio = logarithm(u128::from(odds) * total) - logarithm(expected[step.action()]);
            (ratio * (adapt * 1024.0) as i64) >> 10
        }
        None => 0,
    };
    let highest = voters.iter().map(gain).max().unwrap_or(0);
    voters.iter().map(|voter| halved((highest - gain(voter)) as u64)).collect()
}
