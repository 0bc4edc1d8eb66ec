//! The draft's stage for a game on a grid: its floor, and the columns that name a tile.

use std::collections::BTreeSet;

use toml_edit::{Array, ArrayOfTables, Table, value};

use super::pairs::Figure;
use super::survey::Column;

/// With more places than this along an axis, whole numbers are pixels.
const MOST_TILES: f64 = 40.0;
const FLOOR: &str = "#2b3446";
const FURNITURE: &str = "#6b5844";

/// The places at which some figure has stood.
pub(super) struct Grid(BTreeSet<[i64; 2]>);

impl Grid {
    /// `None` unless every figure has both an x and a y, in a few whole numbers.
    pub(super) fn of(figures: &[Figure]) -> Option<Self> {
        let is_tiled = |column: &Column| {
            let (least, most) = column.range();
            most - least < MOST_TILES && column.present().all(|value| value.number.fract() == 0.0)
        };
        let mut floor = BTreeSet::new();
        for figure in figures {
            let (x, y) = figure.axes[0].zip(figure.axes[1]).filter(|(x, y)| is_tiled(x) && is_tiled(y))?;
            let places = (0..x.codes.len()).map(|row| [x.number(row), y.number(row)]);
            floor.extend(
                places.filter(|it| it.iter().all(|it| it.is_finite())).map(|it| it.map(|it| it as i64)),
            );
        }
        (!floor.is_empty()).then_some(Self(floor))
    }

    /// The tile that a name such as `counter_3_0` ends in, if that is on the floor or near it.
    fn tile_of(&self, column: &Column) -> Option<[i64; 2]> {
        let [_, .., x, y] = &column.words[..] else { return None };
        let tile: [i64; 2] = [x.parse().ok()?, y.parse().ok()?];
        self.0
            .iter()
            .any(|place| place[0].abs_diff(tile[0]).max(place[1].abs_diff(tile[1])) <= 2)
            .then_some(tile)
    }

    /// Adds the grid, the floor, and the tiles that `all` columns name. Those that are `seen` show what lies there.
    pub(super) fn draw(&self, stage: &mut Table, all: &[Column], seen: &[&Column]) {
        let shape = |tiles: &mut dyn Iterator<Item = &[i64; 2]>, colour: &str| {
            Table::from_iter([
                ("tiles", value(Array::from_iter(tiles.flatten().copied()))),
                ("colour", value(colour)),
            ])
        };
        let mut shapes = ArrayOfTables::from_iter([shape(&mut self.0.iter(), FLOOR)]);
        let mut tiles = self.0.clone();
        for (column, tile) in all.iter().filter_map(|column| Some((column, self.tile_of(column)?))) {
            let mut table = shape(&mut [tile].iter(), if self.0.contains(&tile) { FLOOR } else { FURNITURE });
            if seen.iter().any(|it| it.place == column.place) && !column.name.contains('}') {
                table["holds"] = value(format!("{{{}}}", column.name));
            }
            tiles.insert(tile);
            shapes.push(table);
        }
        // With room for a wall all round.
        for (axis, key) in ["x", "y"].into_iter().enumerate() {
            let walls = self.0.iter().flat_map(|place| [place[axis] - 1, place[axis] + 1]);
            let along = BTreeSet::from_iter(walls.chain(tiles.iter().map(|tile| tile[axis])));
            let ends = along
                .first()
                .zip(along.last())
                .map_or([0.0, 1.0], |(&a, &b)| [a as f64 - 0.5, b as f64 + 0.5]);
            stage[key] = value(Array::from_iter(ends));
        }
        stage["grid"] = value(true);
        stage["shape"] = shapes.into();
    }
}
