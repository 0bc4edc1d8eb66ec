//! Many short lists in one allocation.

use std::ops::Range;

/// One list's place in a [`Pool`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Span {
    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// A list that is added while the pool is `growable` owns the next power of two of its length, and can grow and shrink.
#[derive(Clone, Debug)]
pub(crate) struct Pool<T> {
    items: Vec<T>,
    growable: bool,
    /// The starts of unused blocks, by the logarithm of their size.
    free: [Vec<u32>; 32],
}

/// How many more a growable index has room for beside `stored` items, so that its first steps reallocate nothing.
pub(super) fn spare(stored: usize) -> usize {
    stored / 2 + 64
}

fn room(len: u32) -> u32 {
    if len == 0 { 0 } else { len.next_power_of_two() }
}

impl<T: Copy + Default> Pool<T> {
    pub(crate) fn new(growable: bool, capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity), growable, free: Default::default() }
    }

    /// Makes it growable, with room to spare.
    pub(crate) fn make_room_to_grow(&mut self) {
        self.growable = true;
        self.items.reserve(spare(self.items.len()));
    }

    /// A pool with the same lists in the same places, full of default values.
    pub(crate) fn same_shape<U: Copy + Default>(&self) -> Pool<U> {
        Pool { items: vec![U::default(); self.items.len()], growable: self.growable, free: self.free.clone() }
    }

    #[inline]
    pub(crate) fn get(&self, span: Span) -> &[T] {
        &self.items[span.range()]
    }

    pub(crate) fn get_mut(&mut self, span: Span) -> &mut [T] {
        &mut self.items[span.range()]
    }

    #[inline]
    pub(crate) fn add(&mut self, list: impl Iterator<Item = T>) -> Span {
        let start = self.items.len() as u32;
        self.items.extend(list);
        let len = self.items.len() as u32 - start;
        if self.growable {
            self.items.resize((start + room(len)) as usize, T::default());
        }
        Span { start, len }
    }

    pub(crate) fn insert(&mut self, span: &mut Span, place: usize, item: T) {
        self.resize(span, span.len + 1);
        let list = self.get_mut(*span);
        list.copy_within(place..list.len() - 1, place + 1);
        list[place] = item;
    }

    pub(crate) fn remove(&mut self, span: &mut Span, place: usize) {
        self.get_mut(*span).copy_within(place + 1.., place);
        self.resize(span, span.len - 1);
    }

    fn resize(&mut self, span: &mut Span, len: u32) {
        debug_assert!(self.growable);
        let (had, needs) = (room(span.len), room(len));
        if had != needs {
            let start = if needs == 0 { 0 } else { self.block(needs) };
            self.items.copy_within(Span { len: len.min(span.len), ..*span }.range(), start as usize);
            if had > 0 {
                self.free[had.ilog2() as usize].push(span.start);
            }
            span.start = start;
        }
        span.len = len;
    }

    fn block(&mut self, size: u32) -> u32 {
        self.free[size.ilog2() as usize].pop().unwrap_or_else(|| {
            let start = self.items.len();
            self.items.resize(start + size as usize, T::default());
            start as u32
        })
    }
}
