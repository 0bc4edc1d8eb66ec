//! Powers of two and their logarithms in whole numbers, which every platform rounds alike. Both are within 0.2%.

/// Binary places in an exponent, and in a power.
pub(crate) const BITS: u32 = 16;
const ONE: u64 = 1 << BITS;

/// One half to the power of `exponent`.
#[inline]
pub(crate) fn halved(exponent: u64) -> u64 {
    let part = exponent % ONE;
    // A cubic that meets the curve at both ends of the fraction.
    let sag = (((part * (ONE - part)) >> BITS) * (12_540 - ((2_590 * part) >> BITS))) >> BITS;
    (ONE - part / 2 - sag) >> (exponent >> BITS).min(63)
}

/// The binary logarithm of a whole number above 0.
#[inline]
pub(crate) fn logarithm(number: u128) -> i64 {
    let whole = number.ilog2();
    let part = (number << (u128::BITS - 1 - whole) >> (u128::BITS - 1 - BITS)) as u64 - ONE;
    let bulge = (((part * (ONE - part)) >> BITS) * (27_710 - ((10_430 * part) >> BITS))) >> BITS;
    ((u64::from(whole) << BITS) + part + bulge) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_are_close_to_the_real_thing() {
        for exponent in (0..4 * ONE).step_by(97) {
            let real = 0.5_f64.powf(exponent as f64 / ONE as f64);
            assert!((halved(exponent) as f64 / ONE as f64 / real - 1.0).abs() < 0.002, "{exponent}");
        }
        for number in (1..100_000).chain([u128::MAX]) {
            assert!(
                (logarithm(number) as f64 / ONE as f64 - (number as f64).log2()).abs() < 0.002,
                "{number}"
            );
        }
        assert_eq!((halved(0), halved(u64::MAX)), (ONE, 0));
    }
}
