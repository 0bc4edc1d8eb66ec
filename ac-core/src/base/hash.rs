//! Hashes that are the same on every platform and in every version, because files and snapshots hold them.

/// Hashes text.
pub(crate) fn of_text(text: &str) -> u64 {
    of_bytes(text.as_bytes())
}

pub(crate) fn of_bytes(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// The SplitMix64 finalizer: a bijection in which every input bit reaches every output bit.
#[inline]
pub(crate) fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// SplitMix64's increment.
pub(crate) const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// Adds one word to a running hash. Order matters.
#[inline]
pub(crate) fn chain(hash: u64, word: u64) -> u64 {
    mix(hash.wrapping_add(GAMMA) ^ word)
}
