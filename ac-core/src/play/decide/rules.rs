//! What a game adds to a decision, legal actions and filters in code, and how a recording holds it.

use std::{fmt::Write, sync::Arc};

use super::search::Judge;
use crate::base::row::Row;
use crate::base::symbol::Symbol;
use crate::model::knowledge::Step;
use crate::model::profile::Verdict;

/// A filter's verdicts are bits of one word.
pub(crate) const MOST_CODE_FILTERS: usize = 32;

/// `|` and `:` separate the parts of a mark, so names have them escaped.
const ESCAPES: [(char, &str); 3] = [('%', "%25"), ('|', "%7C"), (':', "%3A")];

fn push_escaped(text: &mut String, name: &str) {
    for letter in name.chars() {
        match ESCAPES.iter().find(|(special, _)| *special == letter) {
            Some((_, escape)) => text.push_str(escape),
            None => text.push(letter),
        }
    }
}

fn unescaped(name: &str) -> String {
    let mut name = name.to_owned();
    for (special, escape) in ESCAPES.iter().rev() {
        name = name.replace(escape, &special.to_string());
    }
    name
}

/// The actions that are legal now.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Legal {
    pub(super) symbols: Vec<Symbol>,
    /// A bar, then each name and a bar after it. Empty while everything is legal.
    pub(super) mark: Vec<u8>,
    pub(super) scratch: String,
}

impl Legal {
    pub(crate) fn allow_all(&mut self) {
        self.symbols.clear();
        self.mark.clear();
    }

    pub(crate) fn allow_only(&mut self, actions: impl IntoIterator<Item = impl AsRef<str>>) {
        self.allow_all();
        self.scratch.push('|');
        for action in actions {
            self.symbols.push(Symbol::of_label(action.as_ref()));
            push_escaped(&mut self.scratch, action.as_ref());
            self.scratch.push('|');
        }
        self.mark.extend(self.scratch.bytes());
        self.scratch.clear();
    }

    pub(crate) fn from_mark(mark: &str) -> Self {
        let mut legal = Self::default();
        if !mark.is_empty() {
            legal.allow_only(mark.split('|').filter(|name| !name.is_empty()).map(unescaped));
        }
        legal
    }

    /// Makes this a copy of `other`, and keeps its own buffers.
    pub(crate) fn assign(&mut self, other: &Self) {
        self.symbols.clone_from(&other.symbols);
        self.mark.clone_from(&other.mark);
    }

    /// So that [`assign`](Self::assign) need not allocate.
    pub(crate) fn make_room_for(&mut self, other: &Self) {
        self.symbols.reserve(other.symbols.len().saturating_sub(self.symbols.len()));
        self.mark.reserve(other.mark.len().saturating_sub(self.mark.len()));
    }

    pub(crate) fn mark(&self) -> &[u8] {
        &self.mark
    }

    #[inline]
    fn allows_all(&self) -> bool {
        self.mark.is_empty()
    }

    #[inline]
    pub(crate) fn allows(&self, action: Symbol) -> bool {
        self.allows_all() || self.symbols.contains(&action)
    }
}

type Code = dyn Fn(&Row, Step) -> bool + Send + Sync;

/// Filters written in code, and the steps that they selected in one decision.
#[derive(Clone, Default)]
pub(crate) struct CodeFilters {
    pub(crate) named: Vec<(String, Verdict)>,
    verdicts: Vec<Verdict>,
    /// Empty if the filters were read from a recording, which only says what they selected.
    code: Vec<Arc<Code>>,
    /// Each step's mark, with a bit for each filter that selected it.
    selected: Vec<(u64, u32)>,
}

impl CodeFilters {
    pub(crate) fn add(&mut self, name: &str, verdict: Verdict, code: Option<Arc<Code>>) {
        self.named.push((name.to_owned(), verdict));
        self.verdicts.push(verdict);
        self.code.extend(code);
    }

    /// Forgets the last decision's selections, and makes room for this many steps.
    pub(crate) fn begin(&mut self, steps: usize) {
        if !self.code.is_empty() {
            self.selected.clear();
            self.selected.reserve(2 * steps);
        }
    }

    /// `name:verdict:step step|` for each filter.
    pub(crate) fn write_mark(&self, text: &mut String) {
        for (bit, (name, verdict)) in self.named.iter().enumerate() {
            push_escaped(text, name);
            text.push_str(if *verdict == Verdict::Reject { ":reject:" } else { ":weak:" });
            for (step, _) in self.selected.iter().filter(|(_, bits)| bits >> bit & 1 == 1) {
                let _ = write!(text, "{step:x} ");
            }
            text.push('|');
        }
    }

    pub(crate) fn from_mark(mark: &str) -> Option<Self> {
        let mut filters = Self::default();
        for (bit, part) in mark.split_terminator('|').enumerate() {
            let (name, verdict, steps) = match part.split(':').collect::<Vec<_>>()[..] {
                _ if bit == MOST_CODE_FILTERS => return None,
                [name, "reject", steps] => (name, Verdict::Reject, steps),
                [name, "weak", steps] => (name, Verdict::Weak, steps),
                _ => return None,
            };
            filters.add(&unescaped(name), verdict, None);
            for step in steps.split_whitespace() {
                filters.selected.push((u64::from_str_radix(step, 16).ok()?, 1 << bit));
            }
        }
        filters.selected.sort_unstable();
        Some(filters)
    }
}

/// The game's side of one decision.
pub(crate) struct Rules<'a> {
    pub(crate) legal: &'a Legal,
    pub(crate) filters: &'a mut CodeFilters,
    /// `None` in a replay.
    pub(crate) row: Option<&'a Row>,
}

impl Judge for Rules<'_> {
    #[inline]
    fn allows_all(&self) -> bool {
        self.legal.allows_all()
    }

    #[inline]
    fn is_legal(&self, action: Symbol) -> bool {
        self.legal.allows(action)
    }

    #[inline]
    fn verdicts(&self) -> &[Verdict] {
        &self.filters.verdicts
    }

    fn selection(&mut self, step: Step) -> u32 {
        let CodeFilters { code, selected, .. } = &mut *self.filters;
        let Some(row) = self.row else {
            let mark = step.mark();
            let from = selected.partition_point(|(other, _)| *other < mark);
            return selected[from..]
                .iter()
                .take_while(|(other, _)| *other == mark)
                .fold(0, |all, (_, bits)| all | bits);
        };
        let bits = code.iter().enumerate().map(|(bit, selects)| u32::from(selects(row, step)) << bit).sum();
        if bits != 0 {
            // Each level may ask about a step again.
            if selected.len() == selected.capacity() {
                selected.sort_unstable();
                selected.dedup();
            }
            selected.push((step.mark(), bits));
        }
        bits
    }
}
