//! A block of rows as bytes. Released files depend on how they are read: docs/file-format.md has the layout.
//!
//! Each cell is a *head* byte, and for some heads a *tail*. A number is usually given by how far it has moved since the
//! row before, and a value that comes up often by its place among the column's earlier ones. The bytes are then deflated,
//! column by column or row by row: the first suits things that move smoothly, and the second columns that move together.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::Cells;
use crate::base::codec::{self, Effort};
use crate::base::hash;
use crate::base::symbol::Symbol;

/// The value of the row before.
const SAME: u8 = 0;
/// Heads from 1 up to this are a small move. The next eight are a move of one to eight bytes.
const LONG_MOVE: u8 = 128;
/// Heads from this on are a place among the known values. The three from `FAR_PLACE` are one of one to three bytes.
const PLACE: u8 = 136;
const FAR_PLACE: u8 = 226;
const MISSING: u8 = 229;
const TEXT: u8 = 230;
const FLOAT: u8 = 231;
/// Heads from this on are a new number with 0, 1, 2 or more decimal places.
const DECIMAL: u8 = 232;
const NEAR_DECIMAL: u8 = 255;

/// Higher powers of ten are not exact as floats.
const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
    1e19, 1e20, 1e21, 1e22,
];
/// With more digits than this, a number is shorter as a float.
const MOST_UNITS: f64 = 1e14;
/// How many rows are tried in both orders.
const TRIAL_ROWS: usize = 1024;
/// With fewer rows, a stream for each column costs more than it saves.
const FEWEST_BY_COLUMN: usize = 64;

#[derive(Serialize, Deserialize)]
struct Packed<'a> {
    /// For each column, the decimal places of the units in which it moves.
    scales: &'a [u8],
    /// One for the whole block, or for each column its heads and its tails. Each is deflated unless it is empty.
    #[serde(borrow)]
    streams: Vec<&'a [u8]>,
}

/// The number as a whole count of units with these decimal places, if that gives it back exactly.
#[inline]
fn units(number: f64, places: u8) -> Option<i64> {
    let power = POWERS[usize::from(places)];
    let scaled = number * power;
    let whole = (scaled + 0.5_f64.copysign(scaled)) as i64;
    (scaled.abs() < MOST_UNITS && whole as f64 / power == number).then_some(whole)
}

/// The number's fewest decimal places, and its units.
fn decimal(number: f64) -> Option<(u8, i64)> {
    let short =
        (0..POWERS.len() as u8).take_while(|&places| number.abs() * POWERS[places as usize] < MOST_UNITS);
    short.into_iter().find_map(|places| Some((places, units(number, places)?)))
}

/// A number that a game's sums have left just beside a short one, such as 159.90799999999996: that one's decimal places
/// and units, and how many floats away it is.
fn near_decimal(number: f64) -> Option<(u8, i64, i8)> {
    /// With more, the float itself is as short.
    const MOST_NEAR_UNITS: f64 = 1e10;
    (0..8).find_map(|places: u8| {
        let power = POWERS[usize::from(places)];
        let units = Some((number * power).round()).filter(|units| units.abs() < MOST_NEAR_UNITS)? as i64;
        let away = number.to_bits().wrapping_sub((units as f64 / power).to_bits());
        Some((places, units, i8::try_from(away as i64).ok()?))
    })
}

/// Small numbers of either sign become small.
#[inline]
fn zigzag(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)) as u64
}

fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

fn push_varying(tails: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        tails.push(number as u8 | 0x80);
        number >>= 7;
    }
    tails.push(number as u8);
}

/// Writes the number in as few bytes as hold it, and returns how many more than one those are.
#[inline]
fn push_bytes(tails: &mut Vec<u8>, number: u64) -> u8 {
    let more = (number | 1).ilog2() / 8;
    tails.extend_from_slice(&number.to_le_bytes()[..=more as usize]);
    more as u8
}

/// The decimal places in which a column is best given as moves. `None` if it is better given by its values.
fn scale_for(column: &[Symbol]) -> Option<u8> {
    const SAMPLE: usize = 256;
    const FEW_VALUES: usize = 24;
    let mut changes: Vec<[f64; 2]> = Vec::new();
    let pairs = column.windows(2).filter(|pair| pair[0] != pair[1] && !pair[1].number().is_nan());
    let stride = pairs.clone().count().div_ceil(SAMPLE).max(1);
    changes.extend(pairs.step_by(stride).map(|pair| [pair[0].number(), pair[1].number()]));
    let mut distinct: Vec<u64> = changes.iter().map(|[_, to]| to.to_bits()).collect();
    distinct.sort_unstable();
    distinct.dedup();
    if distinct.len() <= FEW_VALUES.min(changes.len() / 2) {
        return None;
    }
    let decimals: Vec<Option<(u8, i64)>> = changes.iter().map(|[_, to]| decimal(*to)).collect();
    let mut places: Vec<u8> = decimals.iter().flatten().map(|(places, _)| *places).collect();
    places.sort_unstable();
    // A few numbers with many places must not lengthen every move.
    let scale = *places.get(places.len() * 19 / 20)?;
    let bits = |number: i64| (zigzag(number) | 1).ilog2();
    let (mut as_moves, mut as_values) = (0, 0);
    for ([from, to], decimal) in changes.iter().zip(decimals) {
        if let (Some(from), Some(to), Some((_, own))) = (units(*from, scale), units(*to, scale), decimal) {
            as_moves += bits(to - from);
            as_values += bits(own) + 2;
        }
    }
    (as_moves <= as_values).then_some(scale)
}

/// One column's cells before they are deflated.
struct Encoded {
    scale: u8,
    heads: Vec<u8>,
    tails: Vec<u8>,
    /// Where each cell's tail ends.
    ends: Vec<u32>,
}

fn encode(cells: &Cells, column: usize) -> Encoded {
    let values: Vec<Symbol> = cells.values.iter().copied().skip(column).step_by(cells.width).collect();
    let scale = scale_for(&values);
    let (mut heads, mut tails) = (Vec::with_capacity(values.len()), Vec::new());
    let mut ends = Vec::with_capacity(values.len());
    let (mut last, mut last_units, mut known) = (Symbol::MISSING, 0, HashMap::<Symbol, u32>::default());
    for value in values {
        // A column that is given by its values repeats them as they are, so that equal rows are equal bytes.
        let head = if value == last && (scale.is_some() || value == Symbol::MISSING) {
            SAME
        } else if let Some(now) = scale.and_then(|scale| units(value.number(), scale)) {
            match zigzag(now - std::mem::replace(&mut last_units, now)) {
                small if small + 1 < LONG_MOVE.into() => small as u8 + 1,
                long => LONG_MOVE + push_bytes(&mut tails, long),
            }
        } else if value == Symbol::MISSING {
            MISSING
        } else if value == last && heads.last().is_some_and(|head| (PLACE..FAR_PLACE).contains(head)) {
            heads[heads.len() - 1]
        } else if value == last && known.len() > usize::from(FAR_PLACE - PLACE) {
            SAME
        } else if let Some(&place) = known.get(&value) {
            match place {
                near if near < u32::from(FAR_PLACE - PLACE) => PLACE + near as u8,
                far => FAR_PLACE + push_bytes(&mut tails, far.into()),
            }
        } else {
            known.insert(value, known.len() as u32);
            spell(value, cells, &mut tails)
        };
        last = value;
        heads.push(head);
        ends.push(tails.len() as u32);
    }
    Encoded { scale: scale.unwrap_or(0), heads, tails, ends }
}

/// Writes the tail of a value that its column has not had before, and returns its head.
fn spell(value: Symbol, cells: &Cells, tails: &mut Vec<u8>) -> u8 {
    if let Some(text) = cells.text(value) {
        push_varying(tails, text.len() as u64);
        tails.extend_from_slice(text.as_bytes());
        TEXT
    } else if let Some((places, units)) = decimal(value.number()) {
        push_varying(tails, zigzag(units));
        DECIMAL + places
    } else if let Some((places, units, away)) = near_decimal(value.number()) {
        push_varying(tails, zigzag(units) << 3 | u64::from(places));
        tails.push(away as u8);
        NEAR_DECIMAL
    } else {
        tails.extend_from_slice(&value.bits().to_le_bytes());
        FLOAT
    }
}

fn deflated(bytes: &[u8], effort: Effort) -> Vec<u8> {
    if bytes.is_empty() { Vec::new() } else { codec::deflate(bytes, effort) }
}

fn by_column(columns: &[Encoded], rows: usize) -> Vec<Vec<u8>> {
    let streams = columns.iter().flat_map(|it| [&it.heads[..rows], &it.tails[..it.ends[rows - 1] as usize]]);
    streams.map(|bytes| deflated(bytes, Effort::Quick)).collect()
}

fn by_row(columns: &[Encoded], rows: usize, effort: Effort) -> Vec<Vec<u8>> {
    let mut bytes = Vec::with_capacity(rows * columns.len() * 2);
    for row in 0..rows {
        for Encoded { heads, tails, ends, .. } in columns {
            let start = if row == 0 { 0 } else { ends[row - 1] };
            bytes.push(heads[row]);
            bytes.extend_from_slice(&tails[start as usize..ends[row] as usize]);
        }
    }
    vec![deflated(&bytes, effort)]
}

/// Whether whole rows often come again after others, as a board game's positions do. Only a thorough search finds those.
fn has_recurring_rows(columns: &[Encoded], rows: usize) -> bool {
    let row_hash =
        |row: usize| columns.iter().fold(0, |sum, column| hash::chain(sum, column.heads[row].into()));
    let mut hashes: Vec<u64> = (0..rows).map(row_hash).collect();
    hashes.dedup();
    2 * hashes.iter().collect::<HashSet<_>>().len() < hashes.len()
}

pub(super) fn pack(cells: &Cells) -> Vec<u8> {
    let columns: Vec<Encoded> = (0..cells.width).map(|column| encode(cells, column)).collect();
    let (rows, tried) = (cells.rows(), cells.rows().min(TRIAL_ROWS));
    let size = |streams: &[Vec<u8>]| streams.iter().map(|stream| stream.len() + 1).sum::<usize>();
    let effort = if has_recurring_rows(&columns, tried) { Effort::Thorough } else { Effort::Quick };
    let row_wise = by_row(&columns, tried, effort);
    let column_wise = (rows >= FEWEST_BY_COLUMN).then(|| by_column(&columns, tried));
    let streams = match column_wise.filter(|streams| size(streams) < size(&row_wise)) {
        Some(streams) if tried == rows => streams,
        Some(_) => by_column(&columns, rows),
        None if tried == rows => row_wise,
        None => by_row(&columns, rows, effort),
    };
    let scales: Vec<u8> = columns.iter().map(|column| column.scale).collect();
    codec::to_bytes(&Packed { scales: &scales, streams: streams.iter().map(Vec::as_slice).collect() })
}

/// What is needed to read a column's next cell.
struct Decoder {
    power: f64,
    last: Symbol,
    last_units: i64,
    known: Vec<Symbol>,
}

fn take_bytes(stream: &mut &[u8], count: u8) -> Option<u64> {
    let bytes = stream.split_off(..usize::from(count))?;
    Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

fn take_varying(stream: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *stream.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

impl Decoder {
    #[inline]
    fn read(&mut self, head: u8, tails: &mut &[u8], cells: &mut Cells) -> Option<Symbol> {
        self.last = match head {
            SAME => self.last,
            1..LONG_MOVE => self.moved((head - 1).into()),
            LONG_MOVE..PLACE => self.moved(take_bytes(tails, head - LONG_MOVE + 1)?),
            PLACE..FAR_PLACE => *self.known.get(usize::from(head - PLACE))?,
            FAR_PLACE..MISSING => *self.known.get(take_bytes(tails, head - FAR_PLACE + 1)? as usize)?,
            MISSING => Symbol::MISSING,
            TEXT => {
                let length = usize::try_from(take_varying(tails)?).ok()?;
                self.learn(cells.add_text(str::from_utf8(tails.split_off(..length)?).ok()?))
            }
            FLOAT => self.learn(Symbol::of_number(f64::from_bits(take_bytes(tails, 8)?))),
            NEAR_DECIMAL => {
                let short = take_varying(tails)?;
                let near = unzigzag(short >> 3) as f64 / POWERS[short as usize & 7];
                let away = *tails.split_off_first()? as i8;
                self.learn(Symbol::of_number(f64::from_bits(near.to_bits().wrapping_add_signed(away.into()))))
            }
            DECIMAL..NEAR_DECIMAL => {
                let power = POWERS.get(usize::from(head - DECIMAL))?;
                self.learn(Symbol::of_number(unzigzag(take_varying(tails)?) as f64 / power))
            }
        };
        Some(self.last)
    }

    #[inline]
    fn moved(&mut self, by: u64) -> Symbol {
        self.last_units = self.last_units.wrapping_add(unzigzag(by));
        Symbol::of_number(self.last_units as f64 / self.power)
    }

    fn learn(&mut self, value: Symbol) -> Symbol {
        self.known.push(value);
        value
    }
}

/// `None` unless the bytes hold just that many cells.
pub(super) fn unpack(bytes: &[u8], width: usize, rows: usize) -> Option<Cells> {
    let Packed { scales, streams } = codec::from_bytes(bytes)?;
    let inflated = |stream: &&[u8]| if stream.is_empty() { Some(Vec::new()) } else { codec::inflate(stream) };
    let streams: Vec<Vec<u8>> = streams.iter().map(inflated).collect::<Option<_>>()?;
    let mut streams: Vec<&[u8]> = streams.iter().map(Vec::as_slice).collect();
    let is_by_row = streams.len() == 1;
    if scales.len() != width || !(is_by_row || streams.len() == 2 * width) {
        return None;
    }
    let decoder = |&scale: &u8| {
        let power = *POWERS.get(usize::from(scale))?;
        Some(Decoder { power, last: Symbol::MISSING, last_units: 0, known: Vec::new() })
    };
    let mut decoders: Vec<Decoder> = scales.iter().map(decoder).collect::<Option<_>>()?;
    let mut cells = Cells::new(width);
    cells.values.reserve(rows * width);
    for _ in 0..rows {
        for (column, decoder) in decoders.iter_mut().enumerate() {
            let (heads, tails) = if is_by_row { (0, 0) } else { (2 * column, 2 * column + 1) };
            let head = *streams[heads].split_off_first()?;
            let value = decoder.read(head, &mut streams[tails], &mut cells)?;
            cells.values.push(value);
        }
    }
    streams.iter().all(|rest| rest.is_empty()).then_some(cells)
}
