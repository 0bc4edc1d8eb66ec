//! The `parameters` section of a knowledge file. Released files depend on its layout: never change [`Column`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::codec;
use crate::base::symbol::Symbol;
use crate::model::knowledge::{Knowledge, Track};

pub(super) const NAME: &str = "parameters";

/// One parameter's value at every step. A stick takes few different values, so each is stored once.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Column {
    /// In the order in which they first occur.
    values: Vec<f64>,
    /// For each step, 0 for the next of `values` that has not occurred yet, or else a place there, from 1.
    places: Vec<u32>,
}

pub(super) fn write(knowledge: &Knowledge) -> Vec<u8> {
    let mut columns = Vec::new();
    for parameter in 0..knowledge.vocabulary.parameters.len() {
        let (mut column, mut known) = (Column::default(), foldhash::HashMap::default());
        for value in knowledge.steps().filter_map(|step| step.parameter_values().nth(parameter)) {
            // A symbol has one spelling of zero and one of NaN, so equal knowledge gives equal bytes.
            let value = Symbol::of_number(value);
            let place = known.get(&value).copied();
            if place.is_none() {
                column.values.push(value.number());
                known.insert(value, column.values.len() as u32);
            }
            column.places.push(place.unwrap_or(0));
        }
        columns.push(column);
    }
    let mut bytes = Vec::new();
    codec::append(&mut bytes, &columns);
    bytes
}

/// Gives the steps of a file's tracks, in the file's order, their `count` parameters.
pub(super) fn read(columns: &[Column], count: usize, tracks: &mut [Track]) -> Result<(), &'static str> {
    const MISFIT: &str = "its parameters do not fit its steps";
    let steps: usize = tracks.iter().map(|track| track.records.len()).sum();
    if columns.len() != count || columns.iter().any(|column| column.places.len() != steps) {
        return Err(MISFIT);
    }
    let (mut step, mut occurred) = (0, vec![0; count]);
    for track in tracks {
        let mut parameters = Vec::new();
        for record in track.records.iter() {
            parameters.resize(record.slot as usize * count, f64::NAN);
            for (column, occurred) in columns.iter().zip(&mut occurred) {
                *occurred += usize::from(column.places[step] == 0);
                let place = if column.places[step] == 0 { *occurred } else { column.places[step] as usize };
                parameters
                    .push(*column.values.get(place - 1).filter(|value| !value.is_infinite()).ok_or(MISFIT)?);
            }
            step += 1;
        }
        track.parameters = Arc::new(parameters);
    }
    Ok(())
}
