//! Small random changes to valid inputs.

use std::ops::Range;

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};

/// The magic, the version, the payload's length and the checksum.
const HEADER_BYTES: usize = 24;

const NUMBERS: &str = "0 1 2 3 -1 -0.0 0.5 31 32 33 64 255 256 1000 9999 10000 65535 65536 4294967295 4294967296 \
    9223372036854775807 1e-320 1e-9 1e18 1e308 -1e308 inf -inf nan";
const PIECES: [&str; 32] = [
    "", " ", "\n", "\r", "\t", "\0", "\"", "'", ",", ";", ".", "|", ":", "=", "<", "(", ")", "[", "]", "{",
    "}", "\\", "#", "-", "é", "İ", "蹴", "\u{feff}", "missing", "TRUE", " and ", "now.",
];

/// What a change replaces.
#[derive(Clone, Copy, Debug)]
enum Part {
    Number,
    Word,
    Line,
    EndOfLine,
    Bytes(usize),
}

impl Part {
    /// Every place in `bytes` that has such a part.
    fn places(self, bytes: &[u8]) -> Vec<Range<usize>> {
        let belongs = match self {
            Self::Number => u8::is_ascii_digit,
            Self::Word => |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_',
            Self::Line | Self::EndOfLine => |byte: &u8| *byte != b'\n',
            Self::Bytes(most) => return (0..bytes.len()).map(|at| at..bytes.len().min(at + most)).collect(),
        };
        let (mut places, mut end) = (Vec::new(), 0);
        for run in bytes.chunk_by(|a, b| belongs(a) == belongs(b)) {
            end += run.len();
            if belongs(&run[0]) {
                places.push(if matches!(self, Self::EndOfLine) { end..end } else { end - run.len()..end });
            }
        }
        places
    }

    fn any_in(self, bytes: &[u8]) -> impl Strategy<Value = Vec<u8>> + Clone + use<> {
        select(Vec::from_iter(self.places(bytes).into_iter().map(|place| bytes[place].to_vec())))
    }
}

/// Changes numbers, words and lines more often than bytes, to get past the syntax. `donor` supplies new lines.
pub(super) fn text(seeds: &[impl AsRef<[u8]>], donor: &[u8]) -> BoxedStrategy<Vec<u8>> {
    let seeds: Vec<Vec<u8>> = seeds.iter().map(|seed| seed.as_ref().to_vec()).collect();
    let piece = select(&PIECES[..]).prop_map(Vec::from);
    let number = select(Vec::from_iter(NUMBERS.split(' '))).prop_map(Vec::from);
    let repeated =
        (piece.clone(), select(&[1, 1, 2, 300][..])).prop_map(|(piece, times)| piece.repeat(times));
    let change = prop_oneof![
        3 => (Just(Part::Number), number.clone()),
        2 => (Just(Part::Word), Part::Word.any_in(&seeds.join(&b' '))),
        1 => (Just(Part::Word), prop_oneof![piece, number]),
        1 => (Just(Part::Line), Just(Vec::new())),
        2 => (Just(Part::EndOfLine), Part::Line.any_in(donor).prop_map(|line| [vec![b'\n'], line].concat())),
        1 => ((0..3_usize).prop_map(Part::Bytes), repeated),
        1 => ((0..2_usize).prop_map(Part::Bytes), vec(any::<u8>(), 1)),
        1 => ((0..200_usize).prop_map(Part::Bytes), Just(Vec::new())),
    ];
    changed(select(seeds), change)
}

/// Adds a few changes of single bytes to half of the `inputs`.
pub(super) fn damaged(inputs: BoxedStrategy<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![inputs.clone(), changed(inputs, ((0..3_usize).prop_map(Part::Bytes), vec(any::<u8>(), 0..2)))]
}

fn changed(
    inputs: impl Strategy<Value = Vec<u8>> + 'static,
    change: impl Strategy<Value = (Part, Vec<u8>)> + 'static,
) -> BoxedStrategy<Vec<u8>> {
    let change = (change, any::<Index>()).boxed();
    let changes = prop_oneof![6 => vec(change.clone(), 1..3), 1 => vec(change, 3..7)];
    let changed = (inputs, changes).prop_map(|(mut bytes, changes)| {
        for ((part, new), at) in changes {
            let places = part.places(&bytes);
            bytes.splice(if places.is_empty() { 0..0 } else { at.get(&places).clone() }, new);
        }
        bytes
    });
    changed.boxed()
}

/// Changes a knowledge file or a snapshot from byte `from` of its payload on, and repairs the header,
/// so that the checks behind the checksum are reached.
pub(super) fn binary(seeds: &[Vec<u8>], from: usize) -> impl Strategy<Value = Vec<u8>> {
    let change = (0..10, any::<Index>(), any::<Index>(), any::<u8>());
    (select(seeds.to_vec()), vec(change, 1..4)).prop_map(move |(mut kept, changes)| {
        let mut bytes = kept.split_off(HEADER_BYTES + from);
        for (kind, at, other, byte) in changes {
            let at = at.index(bytes.len());
            let (length, new) = match kind {
                0 | 1 => (1, vec![bytes[at] ^ (1 << (byte % 8))]),
                2 | 3 => (1, vec![byte % 5]),
                // 251, 252 and 253 begin whole numbers of 2, 4 and 8 bytes.
                4 => (1, [vec![251 + byte % 3], vec![255; 2 << (byte % 3)]].concat()),
                5 => (
                    8,
                    other.get(&[f64::NAN, f64::INFINITY, -0.0, f64::MAX, f64::MIN]).to_le_bytes().to_vec(),
                ),
                // If this is a list's length, the list stays well formed.
                6 => (1, vec![bytes[at].wrapping_add(1), byte % 3]),
                7 => (*other.get(&[2, 3, 5, 10]), vec![bytes[at].wrapping_sub(1)]),
                8 => (1, vec![byte]),
                _ => (
                    0,
                    bytes[other.index(bytes.len())..].iter().copied().take(usize::from(byte % 13)).collect(),
                ),
            };
            bytes.splice(at..bytes.len().min(at + length), new);
        }
        sealed([kept, bytes].concat())
    })
}

/// The file with the right length and checksum in its header.
fn sealed(mut file: Vec<u8>) -> Vec<u8> {
    let length = (file.len() - HEADER_BYTES) as u64;
    file[12..20].copy_from_slice(&length.to_le_bytes());
    let checksum = crc32fast::hash(&[&file[..20], &file[HEADER_BYTES..]].concat());
    file[20..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    file
}
