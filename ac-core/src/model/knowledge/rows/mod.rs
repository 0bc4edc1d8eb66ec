//! The rows that knowledge keeps of a recording. They stay packed until something is learned from them again.

mod packing;

use std::{
    collections::{BTreeSet, VecDeque},
    ops::Range,
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash;
use crate::base::row::{Cell, Columns, Row};
use crate::base::symbol::Symbol;

/// How many rows of this width are packed together. Released files depend on it.
fn block_rows(width: usize) -> usize {
    ((1 << 19) / width.max(1)).clamp(32, 1 << 15)
}

/// Some rows, ready to read.
#[derive(Clone, Debug)]
struct Cells {
    width: usize,
    /// Row after row.
    values: Vec<Symbol>,
    texts: HashMap<Symbol, Cell>,
}

impl Cells {
    fn new(width: usize) -> Self {
        Self { width, values: Vec::new(), texts: HashMap::default() }
    }

    fn rows(&self) -> usize {
        self.values.len() / self.width
    }

    fn text(&self, value: Symbol) -> Option<&str> {
        self.texts.get(&value)?.label()
    }

    fn add_text(&mut self, text: &str) -> Symbol {
        let mut cell = Cell::default();
        cell.set_text(text);
        let value = cell.label_symbol();
        self.texts.insert(value, cell);
        value
    }
}

/// A block is packed when it is first saved, since a game that is being observed has no time for that.
#[derive(Debug)]
enum Block {
    Packed(Box<[u8]>),
    Fresh(Cells, OnceLock<Box<[u8]>>),
}

impl Block {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Packed(bytes) => bytes,
            Self::Fresh(cells, bytes) => bytes.get_or_init(|| packing::pack(cells).into()),
        }
    }
}

/// Some columns of a stretch of a recording's rows. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct KeptRows {
    /// In lower case and sorted, so that a copy which was saved in another way gives the same bytes. Never empty.
    columns: Columns,
    /// The rows' numbers. They start at 0 unless earlier ones were forgotten.
    range: Range<u32>,
    blocks: Arc<[Arc<Block>]>,
}

impl KeptRows {
    /// Rows as a file holds them. `None` if the blocks cannot be theirs; damage within one shows when it is read.
    pub(super) fn from_blocks(columns: Columns, range: Range<u32>, blocks: &[&[u8]]) -> Option<Self> {
        let fits = !columns.is_empty()
            && range.start <= range.end
            && blocks.len() == range.len().div_ceil(block_rows(columns.len()));
        let blocks = blocks.iter().map(|&bytes| Arc::new(Block::Packed(bytes.into())));
        fits.then(|| Self { columns, range, blocks: blocks.collect() })
    }

    pub(super) fn blocks(&self) -> Vec<&[u8]> {
        self.blocks.iter().map(|block| block.bytes()).collect()
    }

    /// Equal for equal rows.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.blocks().into_iter().map(hash::of_bytes).fold(self.range.end.into(), hash::chain)
    }

    pub(crate) fn columns(&self) -> &Columns {
        &self.columns
    }

    pub(crate) fn range(&self) -> Range<u32> {
        self.range.clone()
    }

    /// Reads the rows from number `from` on, with these columns. One that was not kept is empty.
    pub(crate) fn cursor(&self, columns: &Columns, from: u32) -> Cursor {
        Cursor {
            rows: self.clone(),
            sources: columns.names().map(|name| self.columns.find(name)).collect(),
            next: from,
            block: None,
            row: Row::new(columns),
        }
    }

    /// The same rows with other columns, and only those in `range`.
    pub(crate) fn narrowed(&self, columns: &BTreeSet<String>, range: Range<u32>) -> Result<Self> {
        if range == self.range && self.columns.names().eq(columns) {
            return Ok(self.clone());
        }
        let mut writer = RowWriter::new(columns, &self.columns, range.start, Packing::AtOnce);
        writer.copy(self, range.end)?;
        Ok(writer.rows())
    }

    /// The rows of `earlier` that come before these, and then these. The two must meet.
    pub(crate) fn after(&self, earlier: &Self) -> Result<Self> {
        let columns = self.columns.names().map(str::to_owned).collect();
        let mut writer = RowWriter::new(&columns, &self.columns, earlier.range.start, Packing::AtOnce);
        writer.copy(earlier, self.range.start)?;
        writer.copy(self, self.range.end)?;
        Ok(writer.rows())
    }

    /// Whether both have some rows, and those are equal in every column that both have.
    pub(crate) fn overlaps(&self, other: &Self) -> Result<bool> {
        let shared = self.range.start.max(other.range.start)..self.range.end.min(other.range.end);
        let columns = Columns::new(self.columns.names().filter(|name| other.columns.find(name).is_some()));
        let [mut ours, mut theirs] = [self, other].map(|rows| rows.cursor(&columns, shared.start));
        for _ in shared.clone() {
            ours.advance()?;
            theirs.advance()?;
            if !values(ours.row()).eq(values(theirs.row())) {
                return Ok(false);
            }
        }
        Ok(!shared.is_empty())
    }

    /// Whether these are the first rows of `whole`, but for a last value that is only the start of what it has there.
    #[cfg(feature = "tools")]
    pub(crate) fn is_cut_from(&self, whole: &Self) -> Result<bool> {
        if self.range.start > 0
            || self.range.len() < 2
            || self.range.end > whole.range.end
            || self.columns != whole.columns
        {
            return Ok(false);
        }
        let [mut ours, mut theirs] = [self, whole].map(|rows| rows.cursor(&self.columns, 0));
        while let Some(number) = ours.advance()?.and(theirs.advance()?) {
            let pairs = ours.row().cells().iter().zip(theirs.row().cells());
            let differing: Vec<_> =
                pairs.filter(|(cut, own)| cut.label_symbol() != own.label_symbol()).collect();
            match differing[..] {
                [] => {}
                [(cut, own)] if number + 1 == self.range.end => {
                    let unsigned = |cell: &Cell| cell.name().trim_start_matches('-').to_owned();
                    let is_start = own.name().starts_with(&*cut.name())
                        || cut.number() == Some(0.0) && unsigned(own).starts_with('0');
                    return Ok(cut.is_missing() || is_start);
                }
                _ => break,
            }
        }
        Ok(false)
    }
}

fn values(row: &Row) -> impl Iterator<Item = Symbol> {
    row.cells().iter().map(Cell::label_symbol)
}

impl PartialEq for KeptRows {
    fn eq(&self, other: &Self) -> bool {
        let same = |(ours, theirs): (&Arc<Block>, &Arc<Block>)| {
            Arc::ptr_eq(ours, theirs) || ours.bytes() == theirs.bytes()
        };
        (&self.columns, &self.range) == (&other.columns, &other.range)
            && self.blocks.iter().zip(other.blocks.iter()).all(same)
    }
}

/// Reads kept rows in order, holding one block at a time.
pub(crate) struct Cursor {
    rows: KeptRows,
    /// For each column of `row`, its place among those that were kept.
    sources: Vec<Option<usize>>,
    next: u32,
    block: Option<(usize, Cells)>,
    row: Row,
}

impl Cursor {
    /// The row that was reached last.
    pub(crate) fn row(&self) -> &Row {
        &self.row
    }

    /// Goes on to the next row, and returns its number. One that was forgotten is empty.
    #[inline]
    pub(crate) fn advance(&mut self) -> Result<Option<u32>> {
        let (number, width) = (self.next, self.rows.columns.len());
        if number >= self.rows.range.end {
            return Ok(None);
        }
        self.next += 1;
        let Some(place) = number.checked_sub(self.rows.range.start) else { return Ok(Some(number)) };
        let (block, place) = (place as usize / block_rows(width), place as usize % block_rows(width));
        let cells = match &mut self.block {
            Some((known, cells)) if *known == block => cells,
            slot => &slot.insert((block, unpacked(&self.rows, block)?)).1,
        };
        let values = &cells.values[place * width..][..width];
        for (column, source) in self.sources.iter().enumerate() {
            let Some(value) = source.map(|source| values[source]) else { continue };
            if self.row.cell(column).label_symbol() != value {
                match value.number().is_nan().then(|| cells.texts.get(&value)).flatten() {
                    Some(cell) => self.row.set_cell(column, cell),
                    None => self.row.set_number(column, value.number()),
                }
            }
        }
        Ok(Some(number))
    }
}

fn unpacked(rows: &KeptRows, block: usize) -> Result<Cells> {
    let width = rows.columns.len();
    let count = block_rows(width).min(rows.range.len() - block * block_rows(width));
    match &*rows.blocks[block] {
        Block::Fresh(cells, _) => Ok(cells.clone()),
        Block::Packed(bytes) => packing::unpack(bytes, width, count).ok_or_else(|| {
            let first = rows.range.start as usize + block * block_rows(width);
            let cause = format!("the rows that it keeps are damaged, from row {first} on");
            Error::new(ErrorKind::Knowledge, cause)
        }),
    }
}

/// When a writer packs its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    /// As each block fills, which keeps memory small.
    AtOnce,
    /// When they are saved, so that no row takes long.
    Later,
}

/// Collects rows as they come.
#[derive(Clone, Debug)]
pub(crate) struct RowWriter {
    columns: Columns,
    /// For each of those, its place in the rows that are pushed.
    sources: Vec<Option<usize>>,
    range: Range<u32>,
    full: VecDeque<Arc<Block>>,
    open: Cells,
    packing: Packing,
}

impl RowWriter {
    /// Keeps `columns` of rows that have the `given` ones, and whose numbers begin at `first`.
    pub(crate) fn new(columns: &BTreeSet<String>, given: &Columns, first: u32, packing: Packing) -> Self {
        Self {
            columns: Columns::new(columns),
            sources: columns.iter().map(|name| given.find(name)).collect(),
            range: first..first,
            full: VecDeque::new(),
            open: Cells::new(columns.len()),
            packing,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, row: &Row) {
        let Cells { width, values, texts } = &mut self.open;
        for source in &self.sources {
            let Some(cell) = source.map(|source| row.cell(source)) else {
                values.push(Symbol::MISSING);
                continue;
            };
            let value = cell.label_symbol();
            let is_repeated = || values.len() >= *width && values[values.len() - *width] == value;
            if cell.label().is_some() && !is_repeated() {
                texts.entry(value).or_insert_with(|| cell.clone());
            }
            values.push(value);
        }
        self.range.end += 1;
        if values.len() == block_rows(*width) * *width {
            let block = self.open_block();
            self.full.push_back(block);
            self.open.values.clear();
            self.open.texts.clear();
        }
    }

    fn open_block(&self) -> Arc<Block> {
        Arc::new(match self.packing {
            Packing::AtOnce => Block::Packed(packing::pack(&self.open).into()),
            Packing::Later => Block::Fresh(self.open.clone(), OnceLock::new()),
        })
    }

    /// Pushes those of `rows` that come next, up to the number `end`.
    fn copy(&mut self, rows: &KeptRows, end: u32) -> Result<()> {
        let mut cursor = rows.cursor(&self.columns, self.range.end);
        self.sources = (0..self.columns.len()).map(Some).collect();
        while self.range.end < end && cursor.advance()?.is_some() {
            self.push(cursor.row());
        }
        Ok(())
    }

    /// Lets go of the whole blocks that end before a row.
    pub(crate) fn forget_before(&mut self, row: u32) {
        let rows = block_rows(self.columns.len()) as u32;
        while row.saturating_sub(self.range.start) >= rows && self.full.pop_front().is_some() {
            self.range.start += rows;
        }
    }

    /// The rows so far.
    pub(crate) fn rows(&self) -> KeptRows {
        let open = (!self.open.values.is_empty()).then(|| self.open_block());
        let blocks = self.full.iter().cloned().chain(open).collect();
        KeptRows { columns: self.columns.clone(), range: self.range.clone(), blocks }
    }
}
