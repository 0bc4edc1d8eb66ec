//! The names behind the small numbers that steps are stored as.

use foldhash::HashMap;

use crate::base::error::Result;
use crate::base::limits;
use crate::base::symbol::{MISSING, Symbol};
use crate::model::profile::Profile;

/// A value's or an action's number within one [`Knowledge`](crate::Knowledge).
///
/// 0 is the missing value, and bins follow in order. Other numbers mean nothing across files: use them only to group.
pub(crate) type Code = u16;

/// Stands for a value that no step has, and so matches none.
pub(crate) const UNSEEN: Code = Code::MAX;

/// The values of one attribute, or the actions. It only grows, so codes stay valid.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    what: String,
    names: Vec<Box<str>>,
    symbols: Vec<Symbol>,
    /// `None` for bins, whose codes need no look-up.
    codes: Option<HashMap<Symbol, Code>>,
}

impl Names {
    fn category(what: String) -> Self {
        let codes = Some([(Symbol::MISSING, 0)].into_iter().collect());
        Self { what, names: vec![MISSING.into()], symbols: vec![Symbol::MISSING], codes }
    }

    fn bins(labels: &[String]) -> Self {
        let mut bins = Self { codes: None, ..Self::category(String::new()) };
        bins.names.extend(labels.iter().map(|label| label.as_str().into()));
        bins.symbols.extend((0..labels.len()).map(|bin| Symbol::of_number(bin as f64)));
        bins
    }

    pub(crate) fn is_binned(&self) -> bool {
        self.codes.is_none()
    }

    /// How many codes there are, the missing value's included.
    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    #[inline]
    pub(crate) fn name(&self, code: Code) -> &str {
        &self.names[usize::from(code)]
    }

    #[inline]
    pub(crate) fn symbol(&self, code: Code) -> Symbol {
        self.symbols[usize::from(code)]
    }

    #[inline]
    pub(crate) fn code(&self, symbol: Symbol) -> Code {
        match &self.codes {
            // The missing value is NaN, which converts to 0.
            None => (symbol.number() + 1.0) as Code,
            Some(codes) => codes.get(&symbol).copied().unwrap_or(UNSEEN),
        }
    }

    /// The symbol's code, which is a new one if need be.
    #[inline]
    pub(crate) fn intern(&mut self, symbol: Symbol, name: impl FnOnce() -> String) -> Result<Code> {
        match self.code(symbol) {
            UNSEEN if self.len() > limits::DISTINCT_VALUES => Err(limits::too_many_values(&self.what)),
            UNSEEN => {
                let code = self.len() as Code;
                self.names.push(name().into());
                self.symbols.push(symbol);
                self.codes.get_or_insert_default().insert(symbol, code);
                Ok(code)
            }
            code => Ok(code),
        }
    }

    /// For each of `other`'s codes, ours.
    pub(crate) fn absorb(&mut self, other: &Self) -> Result<Vec<Code>> {
        other
            .symbols
            .iter()
            .zip(&other.names)
            .map(|(&symbol, name)| self.intern(symbol, || name.to_string()))
            .collect()
    }

    /// The codes marked in `used`, without the missing value: bins in order, names by their bytes.
    pub(crate) fn sorted(&self, used: impl Fn(Code) -> bool) -> Vec<Code> {
        let mut codes: Vec<Code> = (1..self.len() as Code).filter(|&code| used(code)).collect();
        if !self.is_binned() {
            codes.sort_unstable_by_key(|&code| self.name(code));
        }
        codes
    }

    /// For each code, its place among all of them when sorted.
    pub(crate) fn ranks(&self) -> Vec<Code> {
        let mut ranks = vec![0; self.len()];
        self.sorted(|_| true).into_iter().zip(1..).for_each(|(code, rank)| ranks[usize::from(code)] = rank);
        ranks
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    pub(crate) attributes: Vec<Names>,
    pub(crate) actions: Names,
    /// The parameters' columns.
    pub(crate) parameters: Vec<String>,
}

impl Vocabulary {
    /// Knows the profile's bins and nothing else.
    pub(crate) fn new(profile: &Profile) -> Self {
        let attributes = profile.attributes.iter().map(|attribute| match attribute.is_binned() {
            true => Names::bins(&attribute.labels),
            false => Names::category(format!("attribute `{}`, which has no `cuts`,", attribute.name)),
        });
        Self {
            attributes: attributes.collect(),
            actions: Names::category("the action".to_owned()),
            parameters: profile.recording.parameter_columns().map(str::to_owned).collect(),
        }
    }
}
