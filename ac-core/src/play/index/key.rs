//! Situations packed into a few machine words, so that an abstraction level is a mask.

use crate::base::hash;
use crate::model::knowledge::{Code, Vocabulary};

/// Where one attribute's code lies in a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) attribute: usize,
    word: usize,
    shift: u32,
    pub(crate) bits: u32,
}

impl Field {
    #[inline]
    pub(crate) fn ones(self) -> u64 {
        (1 << self.bits) - 1
    }

    #[inline]
    pub(crate) fn read(self, key: &[u64]) -> Code {
        (key[self.word] >> self.shift & self.ones()) as Code
    }

    #[inline]
    pub(crate) fn write(self, key: &mut [u64], code: Code) {
        key[self.word] ^= (u64::from(self.read(key) ^ code) & self.ones()) << self.shift;
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) fields: Vec<Field>,
    pub(crate) words: usize,
}

impl Layout {
    /// With `growable`, categories can gain values.
    pub(crate) fn new(vocabulary: &Vocabulary, growable: bool) -> Self {
        let (mut word, mut shift) = (0, 0);
        let mut fields = Vec::new();
        for (attribute, names) in vocabulary.attributes.iter().enumerate() {
            // All ones is never a stored code: it is what an unseen value packs to.
            let bits = if growable && !names.is_binned() { Code::BITS } else { names.len().ilog2() + 1 };
            if shift + bits > u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            fields.push(Field { attribute, word, shift, bits });
            shift += bits;
        }
        Self { fields, words: word + 1 }
    }

    #[inline]
    pub(crate) fn pack(&self, codes: impl Iterator<Item = Code>, key: &mut [u64]) {
        let (mut word, mut packed) = (0, 0);
        for (field, code) in self.fields.iter().zip(codes) {
            if field.word != word {
                key[word] = packed;
                (word, packed) = (field.word, 0);
            }
            packed |= (u64::from(code) & field.ones()) << field.shift;
        }
        key[word] = packed;
    }

    pub(crate) fn mask(&self, attributes: impl IntoIterator<Item = usize>) -> Mask {
        let mut words = vec![0; self.words];
        for field in attributes.into_iter().map(|attribute| self.fields[attribute]) {
            words[field.word] |= field.ones() << field.shift;
        }
        Mask(words.into())
    }
}

/// The bits of some attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mask(Box<[u64]>);

impl Mask {
    #[inline]
    pub(crate) fn agree(&self, one: &[u64], other: &[u64]) -> bool {
        self.0.iter().zip(one).zip(other).all(|((mask, one), other)| (one ^ other) & mask == 0)
    }

    #[inline]
    pub(crate) fn hash(&self, key: &[u64]) -> u64 {
        self.0.iter().zip(key).fold(0, |sum, (mask, word)| hash::chain(sum, word & mask))
    }
}
