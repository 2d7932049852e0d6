//! The one rule for widening: how the shadow over one slice gives the shadow over the next.
//!
//! Each tail of the next slice takes the bit of the tail that clipping makes of it. The old tails
//! keep their bits, and the new ones are *copies* of ever shorter ends of the old shadow. Only
//! while the last row is shorter than the leg is wide does the leg gain a column. Then each of its
//! bits is *stretched* over all the heights of the new column.

use std::ops::Range;

use super::Strip;

/// The leg at these bits of a shadow becomes the leg of one more column, from the bit `to` on.
pub(crate) struct Stretch {
    pub(crate) source: Range<u64>,
    pub(crate) to: u64,
    columns: u32,
}

impl Strip {
    /// Where the shadow over a slice lies in the memory of its block's shadow. It grows in place, but
    /// for that of the last row, which moves on each time that its leg is stretched.
    #[inline]
    pub(crate) fn shadow_over(&self, level: usize, slice: u32) -> Range<u64> {
        let start = if level == 1 { self.slice_start(1, slice.min(self.layout().leg_width())) } else { 0 };
        start..start + self.block(level - 1, slice)
    }

    /// The levels whose blocks are appended after this slice, the highest first.
    #[inline]
    pub(crate) fn copied_levels(&self, level: usize, slice: u32) -> Range<usize> {
        let bottom = self.parts(level).map_or(usize::from(slice < self.layout().leg_width()), |parts| level - parts);
        let can_grow = (bottom + 1..level).rev().take_while(|&above| self.cap(above) > slice);
        level - 1 - can_grow.count()..level - 1
    }

    /// The copies that widen the shadow over this slice, as (source, where the copy starts).
    #[inline]
    pub(crate) fn copies(&self, level: usize, slice: u32) -> impl Iterator<Item = (Range<u64>, u64)> + '_ {
        let end = self.block(level - 1, slice);
        self.copied_levels(level, slice).rev().scan(end, move |target, lower| {
            let length = self.block(lower, slice);
            *target += length;
            Some((end - length..end, *target - length))
        })
    }

    /// What is left to do after the copies.
    #[inline]
    pub(crate) fn stretch(&self, level: usize, slice: u32) -> Option<Stretch> {
        (self.parts(level).is_none() && slice < self.layout().leg_width()).then(|| {
            let [narrow, wide] = [slice, slice + 1].map(|slice| self.shadow_over(level, slice).end);
            Stretch {
                source: narrow - self.block(0, slice)..narrow,
                to: wide - self.block(0, slice + 1),
                columns: slice,
            }
        })
    }

    /// Stretches a part of the source, given as bits from its own start. `fill` is told the runs of
    /// ones, counted from `stretch.to`.
    pub(crate) fn stretch_bits(
        &self,
        stretch: &Stretch,
        part: Range<u64>,
        bits: &[u64],
        fill: &mut impl FnMut(Range<u64>),
    ) {
        let part = part.start - stretch.source.start..part.end - stretch.source.start;
        let (Some(narrow), Some(wide)) = (self.leg(stretch.columns), self.leg(stretch.columns + 1)) else { return };
        if stretch.columns > 0 {
            Stretching { strip: self, part, bits, fill }.block([narrow.level, wide.level], narrow.cap, [0, 0]);
        } else if bits[0] & 1 == 1 {
            fill(0..self.block(0, 1));
        }
    }
}

struct Stretching<'a, F> {
    strip: &'a Strip,
    part: Range<u64>,
    bits: &'a [u64],
    fill: &'a mut F,
}

impl<F: FnMut(Range<u64>)> Stretching<'_, F> {
    /// Walks the narrow leg and the wide one in step, down to the narrow one's last column.
    fn block(&mut self, [narrow, wide]: [usize; 2], cap: u32, [from, to]: [u64; 2]) {
        let (strip, starts) = (self.strip, self.strip.slice_starts(wide));
        let (mut at, end) = (from.max(self.part.start), (from + strip.block(narrow, cap)).min(self.part.end));
        if strip.parts(narrow) == Some(1) {
            while at < end {
                let ones = self.run_end(at, end, u64::MAX);
                (self.fill)(to + starts[(at - from) as usize]..to + starts[(ones - from) as usize]);
                at = self.run_end(ones, end, 0);
            }
        } else if at < end {
            for slice in strip.slice_at(narrow, at - from)..=strip.slice_at(narrow, end - 1 - from) {
                self.block(
                    [narrow - 1, wide - 1],
                    slice,
                    [from + strip.slice_start(narrow, slice), to + starts[slice as usize]],
                );
            }
        }
    }

    /// The end of the run of bits from `at` on that are like those of this word.
    fn run_end(&self, mut at: u64, end: u64, like: u64) -> u64 {
        while at < end {
            let bit = at - self.part.start;
            let unlike = (self.bits[(bit / 64) as usize] ^ like) >> (bit % 64);
            if unlike != 0 {
                return end.min(at + u64::from(unlike.trailing_zeros()));
            }
            at += 64 - bit % 64;
        }
        end
    }
}

#[cfg(test)]
mod tests {
    use crate::rank::every_strip;

    #[test]
    fn widening_is_clipping() {
        for strip in ["6^4", "7,7,4,3,3,2,1,1", "5^3,3^4"].iter().flat_map(|shape| every_strip(&shape.parse().unwrap()))
        {
            // Every level of the rows, under rows that are as long as they can be.
            for (level, slice) in
                (1..=strip.height()).flat_map(|level| (0..strip.cap(level)).map(move |slice| (level, slice)))
            {
                let above = &strip.outline()[..strip.height() - level];
                let first_of = |slice| strip.rank(&[above, &[slice]].concat());
                let [narrow, wide] = [slice, slice + 1].map(|slice| strip.shadow_over(level, slice));
                let mut taken_from: Vec<u64> =
                    (0..narrow.end).chain(std::iter::repeat(u64::MAX)).take(wide.end as usize).collect();
                for (source, to) in strip.copies(level, slice) {
                    (to..).zip(source).for_each(|(to, from)| taken_from[to as usize] = from);
                }
                if let Some(stretch) = strip.stretch(level, slice) {
                    for from in stretch.source.clone() {
                        let mut fill = |run: std::ops::Range<u64>| {
                            run.for_each(|at| taken_from[(stretch.to + at) as usize] = from)
                        };
                        strip.stretch_bits(&stretch, from..from + 1, &[1], &mut fill);
                    }
                }
                for bit in wide.clone() {
                    let position = strip.position(first_of(slice + 1) + bit - wide.start).unwrap();
                    let clipped = position.after(crate::Bite::new(above.len() as u32 + 1, slice + 1));
                    let rank = clipped.map_or(0, |clipped| strip.rank(clipped.rows()));
                    assert_eq!(
                        taken_from[bit as usize],
                        narrow.start + rank - first_of(slice),
                        "{} {position}",
                        strip.layout()
                    );
                }
            }
        }
    }
}
