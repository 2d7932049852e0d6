//! How likely a bite is to win, and how large its hook is. They decide the order of a search, never a verdict.

use std::f64::consts::PI;

use crate::game::Hook;

/// Chances are added up as whole multiples of this, so that the order of a sum does not matter.
pub(super) const CERTAIN: f64 = (1_u64 << 28) as f64;

/// Winning bites lie near the diagonal. These are Cauchy laws for the logarithm of (column / width) / (row / height),
/// each as its weight, centre and spread: a ridge and its slopes.
const ABOUT_THE_DIAGONAL: [(f64, f64, f64); 2] = [(0.6, -0.07, 0.06), (0.4, 0.1, 0.3)];

/// The chance that the bite wins a board that is wider than high. Each number may be a mean.
pub(super) fn chance((row, col): (f64, f64), (height, width): (f64, f64)) -> f64 {
    if row == 2.0 && col == 2.0 {
        // An L with unequal arms is N.
        return 0.0;
    }
    let of_the_row = (1.6 - 1.2 * row / height) / height;
    let offset = (col / width * height / row).ln();
    let density = |&(weight, centre, spread): &(f64, f64, f64)| {
        weight * spread / PI / (spread * spread + (offset - centre) * (offset - centre))
    };
    (of_the_row * ABOUT_THE_DIAGONAL.iter().map(density).sum::<f64>() / col).min(1.0)
}

fn binomial(one: u32, other: u32) -> f64 {
    let (few, many) = (one.min(other).min(600), f64::from(one.max(other)));
    (1..=few).fold(1.0, |product, step| product * (many + f64::from(step)) / f64::from(step))
}

/// How many positions fit in the hook. It is far quicker than the exact count, and equal to it below 10^13.
pub(super) fn positions(hook: Hook) -> f64 {
    let Hook { top_width, top_rows, low_width, low_rows } =
        if hook.low_width <= hook.top_rows { hook } else { hook.transposed() };
    // The last of the top rows covers the whole leg, or cuts it short.
    let whole = binomial(top_rows, top_width - low_width) * binomial(low_rows, low_width);
    let (mut tops, mut legs, mut cut) = (binomial(top_rows - 1, top_width), 1.0, 0.0);
    for last in 0..low_width {
        cut += tops * legs;
        tops = tops * f64::from(top_width - last) / f64::from(top_width - last + top_rows - 1);
        legs = legs * f64::from(low_rows + last + 1) / f64::from(last + 1);
    }
    (whole + cut - 1.0).round()
}
