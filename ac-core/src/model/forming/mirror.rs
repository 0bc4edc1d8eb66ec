//! A row as the other player, or a mirror, would show it.

use foldhash::HashMap;

use super::Binding;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::row::{Cell, Columns, Row, fold};
use crate::base::symbol::Symbol;
use crate::model::profile::{Mirror, partner, star};

/// For each column, the column that takes its place. One without a partner stays.
pub(super) fn swapped(columns: &Columns, pairs: &[[String; 2]]) -> Result<Vec<usize>> {
    let mut places: Vec<usize> = (0..columns.len()).collect();
    for pair in pairs {
        let folded = pair.each_ref().map(|name| fold(name));
        let mut matched = false;
        for (column, name) in columns.names().enumerate() {
            if let Some(other) = partner(&folded, &fold(name)).and_then(|other| columns.find(&other)) {
                matched = true;
                if places[column] == column && places[other] == other {
                    places.swap(column, other);
                }
            }
        }
        if !matched {
            let cause = format!("`swap` finds no pair of columns called `{}` and `{}`", pair[0], pair[1]);
            return Err(Error::new(ErrorKind::Recording, cause));
        }
    }
    Ok(places)
}

/// Exchanges left and right in the columns that a profile reads.
#[derive(Clone, Debug)]
pub(super) struct Reflector {
    columns: Vec<Reflected>,
    values: Vec<[String; 2]>,
    known: HashMap<Symbol, Cell>,
    row: Row,
}

#[derive(Clone, Debug)]
struct Reflected {
    column: usize,
    source: usize,
    centre: Option<f64>,
    is_action: bool,
}

impl Reflector {
    pub(super) fn new(mirror: &Mirror, binding: &Binding) -> Result<Self> {
        let names = &binding.named;
        let mut sources = swapped(names, &mirror.swap)?;
        // Buttons are actions too, so those that `values` names change places.
        let buttons = &binding.profile.recording.buttons;
        for button in buttons {
            let other = mirror.values.iter().find_map(|pair| partner(pair, button));
            let other = other.filter(|other| buttons.contains(other)).and_then(|other| names.find(&other));
            if let Some((column, other)) = names.find(button).zip(other) {
                sources[column] = other;
            }
        }
        let mut centres = vec![None; names.len()];
        for (pattern, centre) in &mirror.about {
            let mut matched = false;
            for (column, name) in names.names().enumerate() {
                if star(&fold(pattern), &fold(name)).is_some() {
                    centres[column] = Some(*centre);
                    matched = true;
                }
            }
            if !matched {
                names.require(pattern).map_err(|error| error.at("for `mirror`"))?;
            }
        }
        let reflected = |&column: &usize| Reflected {
            column,
            source: sources[column],
            centre: centres[column],
            is_action: binding.action == Some(column),
        };
        let columns = binding.read.iter().map(reflected).collect();
        let row = Row::new(&binding.columns);
        Ok(Self { columns, values: mirror.values.clone(), known: HashMap::default(), row })
    }

    pub(super) fn reflect(&mut self, row: &Row) -> &Row {
        if self.known.len() > limits::DISTINCT_VALUES {
            self.known.clear();
        }
        for (column, cell) in row.cells().iter().enumerate() {
            self.row.set_cell(column, cell);
        }
        for &Reflected { column, source, centre, is_action } in &self.columns {
            let cell = row.cell(source);
            if let Some((centre, number)) = centre.zip(cell.number()) {
                self.row.set_number(column, 2.0 * centre - number);
            } else if (is_action && !cell.is_missing()) || cell.text().is_some() {
                let image = self.known.entry(cell.symbol()).or_insert_with(|| image(cell, &self.values));
                self.row.set_cell(column, image);
            } else {
                self.row.set_cell(column, cell);
            }
        }
        &self.row
    }
}

/// `left+jump` is mirrored part by part.
fn image(cell: &Cell, values: &[[String; 2]]) -> Cell {
    let name = cell.name();
    let exchange = |part: &str| values.iter().find_map(|pair| partner(pair, part));
    let parts = || name.split('+').map(|part| exchange(part).unwrap_or_else(|| part.to_owned()));
    let mut image = Cell::default();
    image.set_text(&exchange(&name).unwrap_or_else(|| parts().collect::<Vec<_>>().join("+")));
    image
}
