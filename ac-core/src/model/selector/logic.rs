//! How a selector's terms are joined: by `and`, by `or`, and in brackets.

/// Terms joined by `and` and `or`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Logic<T> {
    /// One term.
    Term(T),
    /// Holds if every part does, and so always if it has none.
    All(Vec<Self>),
    /// Holds if some part does.
    Any(Vec<Self>),
}

/// Some of the *alternatives* that a selector has once its brackets are multiplied out, with a bit for each.
///
/// An alternative is terms joined by `and` alone, so it can be judged in parts: its terms on a step when the index is
/// built, and those on `now.` in a decision. The last alternative also owns the spare bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Alternatives(pub(crate) u64);

impl Alternatives {
    pub(crate) const ALL: Self = Self(u64::MAX);
    pub(crate) const MOST: usize = u64::BITS as usize;

    #[inline]
    pub(crate) fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether one alternative is in both.
    #[inline]
    pub(crate) fn meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Those in which every term passes. Each term comes with the alternatives that it is a part of.
    #[inline]
    pub(crate) fn passing<T>(terms: impl Iterator<Item = (T, Self)>, passes: impl Fn(T) -> bool) -> Self {
        let mut left = Self::ALL;
        for (term, among) in terms {
            if left.meet(among) && !passes(term) {
                left.0 &= !among.0;
                if !left.any() {
                    break;
                }
            }
        }
        left
    }
}

impl<T> Logic<T> {
    /// Parts joined by `and`, or by `or`, without brackets that change nothing.
    pub(crate) fn joined(by_or: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (by_or, part) {
                (true, Self::Any(inner)) | (false, Self::All(inner)) => flat.extend(inner),
                (_, other) => flat.push(other),
            }
        }
        match <[Self; 1]>::try_from(flat) {
            Ok([only]) => only,
            Err(flat) if by_or => Self::Any(flat),
            Err(flat) => Self::All(flat),
        }
    }

    /// The terms, as they are written.
    pub(crate) fn terms(&self) -> Vec<&T> {
        match self {
            Self::Term(term) => vec![term],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::terms).collect(),
        }
    }

    /// The same with each term replaced, in the order in which they are written.
    pub(crate) fn map<U>(&self, new: &mut impl FnMut(&T) -> U) -> Logic<U> {
        match self {
            Self::Term(term) => Logic::Term(new(term)),
            Self::All(parts) => Logic::All(parts.iter().map(|part| part.map(new)).collect()),
            Self::Any(parts) => Logic::Any(parts.iter().map(|part| part.map(new)).collect()),
        }
    }

    /// The text, given each term's. A term or a bracket that has none is left out.
    pub(crate) fn write(&self, text: &mut impl FnMut(&T) -> Option<String>) -> String {
        self.written(text).map_or(String::new(), |(text, _)| text)
    }

    /// Also whether it needs brackets beside an `and`.
    fn written(&self, text: &mut impl FnMut(&T) -> Option<String>) -> Option<(String, bool)> {
        let (parts, by_or) = match self {
            Self::Term(term) => return Some((text(term)?, false)),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut written: Vec<_> = parts.iter().filter_map(|part| part.written(text)).collect();
        if written.len() < 2 {
            return written.pop();
        }
        let bracketed =
            |(text, has_or): (String, bool)| if has_or && !by_or { format!("({text})") } else { text };
        let texts: Vec<String> = written.into_iter().map(bracketed).collect();
        Some((texts.join(if by_or { " or " } else { " and " }), by_or))
    }

    pub(crate) fn count_alternatives(&self) -> usize {
        match self {
            Self::Term(_) => 1,
            Self::All(parts) => parts.iter().map(Self::count_alternatives).fold(1, usize::saturating_mul),
            Self::Any(parts) => parts.iter().map(Self::count_alternatives).fold(0, usize::saturating_add),
        }
    }

    /// For each term, the alternatives that it is a part of. There must be at most [`Alternatives::MOST`].
    pub(crate) fn memberships(&self) -> Vec<Alternatives> {
        let mut all = Vec::new();
        let last = self.count_alternatives() - 1;
        self.assign(&Vec::from_iter((0..Alternatives::MOST).map(|bit| Some(bit.min(last)))), &mut all);
        all
    }

    /// `chosen` says for each bit which of this part's own alternatives it takes, if it goes through this part at all.
    fn assign(&self, chosen: &[Option<usize>], all: &mut Vec<Alternatives>) {
        let narrowed =
            |own: &dyn Fn(usize) -> Option<usize>| Vec::from_iter(chosen.iter().map(|it| own((*it)?)));
        match self {
            Self::Term(_) => {
                all.push(Alternatives(
                    (0..).zip(chosen).map(|(bit, it)| u64::from(it.is_some()) << bit).sum(),
                ));
            }
            // Each part is a digit of the number.
            Self::All(parts) => {
                let mut unit = 1;
                for part in parts {
                    let count = part.count_alternatives();
                    part.assign(&narrowed(&|number| Some(number / unit % count)), all);
                    unit *= count;
                }
            }
            // Each part has a stretch of the numbers.
            Self::Any(parts) => {
                let mut first = 0;
                for part in parts {
                    let count = part.count_alternatives();
                    part.assign(
                        &narrowed(&|number| number.checked_sub(first).filter(|&own| own < count)),
                        all,
                    );
                    first += count;
                }
            }
        }
    }
}

impl<T: Clone> Logic<T> {
    /// What is left if the terms that are not `possible` fail. `None` if it then cannot hold.
    #[cfg(feature = "tools")]
    pub(crate) fn only(&self, possible: &impl Fn(&T) -> bool) -> Option<Self> {
        match self {
            Self::Term(term) => possible(term).then(|| self.clone()),
            Self::All(parts) => {
                parts.iter().map(|part| part.only(possible)).collect::<Option<_>>().map(Self::All)
            }
            Self::Any(parts) => {
                let left: Vec<Self> = parts.iter().filter_map(|part| part.only(possible)).collect();
                (!left.is_empty()).then_some(Self::Any(left))
            }
        }
    }
}

impl<T> Logic<Option<T>> {
    /// What is left if the missing terms are met. `None` if it then always holds.
    pub(crate) fn without_missing(self) -> Option<Logic<T>> {
        match self {
            Self::Term(term) => term.map(Logic::Term),
            Self::All(parts) => {
                let left: Vec<_> = parts.into_iter().filter_map(Self::without_missing).collect();
                (!left.is_empty()).then(|| Logic::joined(false, left))
            }
            Self::Any(parts) => {
                let left = parts.into_iter().map(Self::without_missing).collect::<Option<Vec<_>>>()?;
                Some(Logic::joined(true, left))
            }
        }
    }
}
