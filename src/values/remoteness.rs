//! Remoteness, by the recursion of the sweep with a score in place of each bit.
//!
//! The mover wants a P-position, the nearest; failing that, the furthest N-position. A position's
//! *score* orders it so, and a shadow holds the best score that a bite in its row reaches:
//!
//! ```text
//! remoteness   none  1  3  5  ...        4        2     0
//! score           0  1  3  5  ...  TOP - 4  TOP - 2   TOP
//! ```

use std::cell::Cell;

use super::{GoOn, zeros};
use crate::fault::Result;
use crate::rank::{Block, Strip};

const TOP: i16 = i16::MAX - 1;
/// The best option to give the empty position, so that its own score is that of no option.
const BEFORE_EMPTY: i16 = TOP + 1;
const POSITIONS_BETWEEN_ASKING: usize = 1 << 18;

/// The score of a position whose best option has this one.
fn score_after(best: i16) -> i16 {
    match best {
        0 => TOP,
        _ if best > TOP / 2 => TOP - best + 1,
        _ => TOP - (best + 1),
    }
}

/// By rank, for a strip with no leg and fewer than 16,000 squares.
pub(super) fn solve(strip: &Strip, go_on: GoOn) -> Result<Vec<u16>> {
    let mut scores = zeros(strip.end())?;
    scores[0] = BEFORE_EMPTY;
    let solver = Solver { strip, go_on, unasked: Cell::new(0) };
    solver.block(strip.root(), &mut scores, &mut vec![Vec::new(); strip.height()])?;
    Ok(scores.into_iter().map(|score| if score > TOP / 2 { TOP - score } else { score } as u16).collect())
}

struct Solver<'a> {
    strip: &'a Strip,
    go_on: GoOn<'a>,
    unasked: Cell<usize>,
}

impl Solver<'_> {
    /// `scores` comes with the best option that a bite above the block gives each position, and leaves with its score.
    fn block(&self, Block { level, cap }: Block, scores: &mut [i16], shadows: &mut [Vec<i16>]) -> Result<()> {
        let Some((shadow, inner_shadows)) = shadows.split_first_mut().filter(|_| level > 1) else {
            return self.last_row(scores);
        };
        scores[0] = score_after(scores[0]);
        shadow.clear();
        shadow.push(scores[0]);
        for slice in 1..=cap {
            for (source, _) in self.strip.copies(level, slice - 1) {
                shadow.extend_from_within(source.start as usize..source.end as usize);
            }
            let scores = &mut scores[self.strip.slice_start(level, slice) as usize..][..shadow.len()];
            raise(scores, shadow);
            self.block(self.strip.inner(level, slice), scores, inner_shadows)?;
            if slice < cap {
                raise(shadow, scores);
            }
        }
        Ok(())
    }

    fn last_row(&self, scores: &mut [i16]) -> Result<()> {
        let mut shadow = 0;
        for score in scores.iter_mut() {
            *score = score_after(shadow.max(*score));
            shadow = shadow.max(*score);
        }
        self.unasked.set(self.unasked.get() + scores.len());
        if self.unasked.get() < POSITIONS_BETWEEN_ASKING {
            return Ok(());
        }
        self.unasked.set(0);
        (self.go_on)()
    }
}

fn raise(scores: &mut [i16], others: &[i16]) {
    scores.iter_mut().zip(others).for_each(|(score, &other)| *score = other.max(*score));
}
