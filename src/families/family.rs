//! What is known of one family.

/// How the offsets of a family go on for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    /// The least second row from which it holds.
    pub(crate) start: u32,
    /// One least period of offsets, from the start on. It is empty if the family has ended there.
    pub(crate) offsets: Vec<u32>,
}

impl Pattern {
    pub(crate) fn period(&self) -> u32 {
        self.offsets.len() as u32
    }
}

/// The P-positions that have the same lower rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Family {
    /// It is also the least second row.
    pub(super) third_row: u32,
    /// The offsets from there to the start, unless they are forgotten.
    pub(super) lead: Vec<u32>,
    pub(crate) pattern: Pattern,
}

impl Family {
    /// A family whose last offset is 0, or that has none.
    pub(super) fn ended(third_row: u32, lead: Vec<u32>) -> Self {
        Self { third_row, pattern: Pattern { start: third_row + lead.len() as u32, offsets: Vec::new() }, lead }
    }

    /// A family whose last so many offsets repeat for ever.
    pub(super) fn repeating(third_row: u32, mut lead: Vec<u32>, proved_period: usize) -> Self {
        let cycle = &lead[lead.len() - proved_period..];
        let repeats = |&period: &usize| {
            proved_period.is_multiple_of(period) && cycle[period..] == cycle[..proved_period - period]
        };
        let period = (1..proved_period).find(repeats).unwrap_or(proved_period);
        let start = (period..lead.len()).rfind(|&at| lead[at] != lead[at - period]).map_or(0, |at| at - period + 1);
        let offsets = lead[start..start + period].to_vec();
        lead.truncate(start);
        lead.shrink_to_fit();
        Self { third_row, lead, pattern: Pattern { start: third_row + start as u32, offsets } }
    }

    /// The offsets from this second row on, which is not less than the third, for as long as there are any.
    pub(crate) fn offsets_from(&self, second_row: u32) -> impl Iterator<Item = u32> {
        let Pattern { start, offsets } = &self.pattern;
        let lead = if second_row < *start { &self.lead[(second_row - self.third_row) as usize..] } else { &[] };
        let phase = second_row.saturating_sub(*start).checked_rem(self.pattern.period()).unwrap_or(0);
        lead.iter().chain(&offsets[phase as usize..]).chain(offsets.iter().cycle()).copied()
    }

    /// The top row of the P-position with this second row, if there is one.
    pub(crate) fn top_row(&self, second_row: u32) -> Option<u32> {
        self.offsets_from(second_row).next().map(|offset| second_row + offset)
    }

    pub(super) fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of::<u32>() * (self.lead.capacity() + self.pattern.offsets.capacity())) as u64
    }
}
