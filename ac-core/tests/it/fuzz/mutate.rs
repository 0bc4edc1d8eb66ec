//! Small random changes to valid inputs.

use std::ops::Range;

use crate::properties::random::Dice;

/// The magic, the version, the payload's length and the checksum.
const HEADER_BYTES: usize = 24;

const NUMBERS: &str = "0 1 2 3 -1 -0.0 0.5 31 32 33 64 255 256 1000 9999 10000 65535 65536 4294967295 4294967296 \
    9223372036854775807 1e-320 1e-9 1e18 1e308 -1e308 inf -inf nan";
const PIECES: [&str; 32] = [
    "", " ", "\n", "\r", "\t", "\0", "\"", "'", ",", ";", ".", "|", ":", "=", "<", "(", ")", "[", "]", "{",
    "}", "\\", "#", "-", "é", "İ", "蹴", "\u{feff}", "missing", "TRUE", " and ", "now.",
];

fn pick<'a, T>(dice: &mut Dice, items: &'a [T]) -> &'a T {
    &items[dice.below(items.len())]
}

/// A stretch of at most `most` bytes.
fn stretch(dice: &mut Dice, bytes: &[u8], most: usize) -> Range<usize> {
    let start = dice.below(bytes.len() + 1);
    start..bytes.len().min(start + dice.below(most + 1))
}

/// A run of bytes that `belongs` accepts, such as a word or a line.
fn run(dice: &mut Dice, bytes: &[u8], belongs: fn(u8) -> bool) -> Range<usize> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for chunk in bytes.chunk_by(|&a, &b| belongs(a) == belongs(b)) {
        runs.extend(belongs(chunk[0]).then_some(start..start + chunk.len()));
        start += chunk.len();
    }
    if runs.is_empty() { 0..0 } else { pick(dice, &runs).clone() }
}

/// Changes numbers, words and lines more often than bytes, to get past the syntax. `donor` supplies some.
pub(super) fn text(dice: &mut Dice, seeds: &[impl AsRef<[u8]>], donor: &[u8]) -> Vec<u8> {
    let seed = pick(dice, seeds).as_ref();
    let number: fn(u8) -> bool = |byte| byte.is_ascii_digit();
    let word: fn(u8) -> bool = |byte| byte.is_ascii_alphanumeric() || byte == b'_';
    let line: fn(u8) -> bool = |byte| byte != b'\n';
    let mut bytes = seed.to_vec();
    for _ in 0..*pick(dice, &[1, 1, 1, 2, 2, 3, 6]) {
        let piece = pick(dice, &PIECES).as_bytes();
        let extreme = pick(dice, &Vec::from_iter(NUMBERS.split(' '))).as_bytes();
        let (old, new) = match dice.below(12) {
            0..=2 => (run(dice, &bytes, number), extreme.to_vec()),
            3 | 4 => (run(dice, &bytes, word), seed[run(dice, seed, word)].to_vec()),
            5 => (run(dice, &bytes, word), pick(dice, &[piece, extreme]).to_vec()),
            6 => (run(dice, &bytes, line), Vec::new()),
            7 | 8 => {
                let end = run(dice, &bytes, line).end;
                (end..end, [b"\n", &donor[run(dice, donor, line)]].concat())
            }
            9 => (stretch(dice, &bytes, 2), piece.repeat(*pick(dice, &[1, 1, 2, 300]))),
            10 => (stretch(dice, &bytes, 1), vec![dice.next() as u8]),
            _ => (stretch(dice, &bytes, 200), Vec::new()),
        };
        bytes.splice(old, new);
    }
    bytes
}

/// Changes a knowledge file or a snapshot from byte `from` of its payload on, and repairs the header,
/// so that the checks behind the checksum are reached.
pub(super) fn binary(dice: &mut Dice, seeds: &[Vec<u8>], from: usize) -> Vec<u8> {
    let seed = pick(dice, seeds);
    let (kept, mut bytes) = (&seed[..HEADER_BYTES + from], seed[HEADER_BYTES + from..].to_vec());
    for _ in 0..*pick(dice, &[1, 1, 1, 2, 2, 4]) {
        let at = dice.below(bytes.len());
        // 251, 252 and 253 begin whole numbers of 2, 4 and 8 bytes.
        let (old, new) = match dice.below(10) {
            0 | 1 => (at..at + 1, vec![bytes[at] ^ (1 << dice.below(8))]),
            2 | 3 => (at..at + 1, vec![dice.below(5) as u8]),
            4 => (at..at + 1, [&[251 + at as u8 % 3][..], &vec![255; 2 << (at as u8 % 3)]].concat()),
            5 => {
                let number = pick(dice, &[f64::NAN, f64::INFINITY, -0.0, f64::MAX, f64::MIN]);
                (at..bytes.len().min(at + 8), number.to_le_bytes().to_vec())
            }
            // If this is a list's length, the list stays well formed.
            6 => (at..at + 1, vec![bytes[at].wrapping_add(1), dice.below(3) as u8]),
            7 => (at..bytes.len().min(at + *pick(dice, &[2, 3, 5, 10])), vec![bytes[at].wrapping_sub(1)]),
            8 => (at..at + 1, vec![dice.next() as u8]),
            _ => (at..at, bytes[stretch(dice, &bytes, 12)].to_vec()),
        };
        bytes.splice(old, new);
    }
    sealed([kept, &bytes].concat())
}

/// The file with the right length and checksum in its header.
fn sealed(mut file: Vec<u8>) -> Vec<u8> {
    let length = (file.len() - HEADER_BYTES) as u64;
    file[12..20].copy_from_slice(&length.to_le_bytes());
    let checksum = crc32fast::hash(&[&file[..20], &file[HEADER_BYTES..]].concat());
    file[20..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    file
}
