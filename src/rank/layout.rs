//! What identifies a strip, whatever its width.

use std::fmt;
use std::str::FromStr;

use crate::Position;

/// The key of a strip in a store, and in the checksums of its chunks. It is the same in every database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StripId(u64);

impl StripId {
    /// The keys of shapes have this bit, and a board's key is its height.
    const SHAPE: u64 = 1 << 62;

    pub(crate) fn key(self) -> u64 {
        self.0
    }

    pub(crate) fn of_key(key: u64) -> Self {
        Self(key)
    }

    pub(crate) fn is_shape(self) -> bool {
        self.0 >= Self::SHAPE
    }

    /// The 64-bit FNV-1a hash of the name, cut to what SQLite's integers hold.
    pub(crate) fn named(name: &str) -> Self {
        let hash = name
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Self(Self::SHAPE | (hash % Self::SHAPE))
    }
}

/// The strip of the boards of this height.
impl From<u32> for StripId {
    fn from(height: u32) -> Self {
        Self(height.into())
    }
}

/// How a strip writes a position as a list of *parts*, and how large each may be.
///
/// The first parts are row lengths. The rest, if there are any, are the heights of the columns
/// under those rows: the *leg*. This is `w^2,3|4,3`, at width 6:
///
/// ```text
/// # # # # # #     two open rows, as long as the strip is wide
/// # # # # # #
/// # # #           a row of at most 3
/// # #             a leg of two columns, at most 4 and 3 high
/// # #
/// # #
/// #
/// ```
#[derive(Clone, Debug, PartialEq, Eq, bincode::Encode, bincode::Decode)]
pub(crate) struct Layout {
    pub(super) open_rows: u32,
    pub(super) rows: Vec<u32>,
    pub(super) columns: Vec<u32>,
}

impl Layout {
    /// The most rows that are parts. Only a board asked for by height has more than 33.
    pub(crate) const MAX_ROWS: u32 = 250;
    /// The most columns in a leg.
    pub(crate) const MAX_COLUMNS: u32 = 16;

    pub(crate) fn of_height(height: u32) -> Self {
        Self { open_rows: height, rows: Vec::new(), columns: Vec::new() }
    }

    /// The shape as it stands, with all but its first rows as the leg. `None` if that is past the limits.
    pub(crate) fn of_shape(shape: &Position, rows: u32) -> Option<Self> {
        let (open_rows, (above, leg)) = (shape.column(shape.width()), shape.rows().split_at_checked(rows as usize)?);
        let leg_width = leg.first().copied().unwrap_or(0);
        ((open_rows..=Self::MAX_ROWS).contains(&rows) && leg_width <= Self::MAX_COLUMNS).then(|| Self {
            open_rows,
            rows: above[open_rows as usize..].to_vec(),
            columns: (1..=leg_width).map(|col| shape.column(col) - rows).collect(),
        })
    }

    /// The shape as it stands, with no leg. It may have more rows than the sweep takes.
    pub(crate) fn by_rows(shape: &Position) -> Self {
        let open_rows = shape.column(shape.width());
        Self { open_rows, rows: shape.rows()[open_rows as usize..].to_vec(), columns: Vec::new() }
    }

    pub(crate) fn id(&self) -> StripId {
        if self.is_board() { self.open_rows.into() } else { StripId::named(&self.to_string()) }
    }

    pub(crate) fn is_board(&self) -> bool {
        self.rows.is_empty() && self.columns.is_empty()
    }

    /// How many parts are rows.
    pub(crate) fn height(&self) -> u32 {
        self.open_rows + self.rows.len() as u32
    }

    /// How many parts are columns, at most.
    pub(crate) fn leg_width(&self) -> u32 {
        self.columns.len() as u32
    }

    /// The rows of the largest position of at most this width. The leg's rows are among them.
    pub(crate) fn outline(&self, width: u32) -> Vec<u32> {
        let leg_rows = self.columns.first().copied().unwrap_or(0);
        let leg = (0..leg_rows).map(|row| self.columns.partition_point(|&height| height > row) as u32);
        let open = std::iter::repeat_n(width, self.open_rows as usize);
        open.chain(self.rows.iter().copied()).chain(leg).map(|length| length.min(width)).collect()
    }
}

impl From<u32> for Layout {
    fn from(height: u32) -> Self {
        Self::of_height(height)
    }
}

/// `10` for the boards of ten rows, and `w^4,4^29` or `w^4|29^4` for shapes.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_board() {
            return write!(f, "{}", self.open_rows);
        }
        write!(f, "w^{}", self.open_rows)?;
        for (sign, parts) in [(',', &self.rows), ('|', &self.columns)] {
            Position::new(parts.as_slice()).iter().try_for_each(|parts| write!(f, "{sign}{parts:#}"))?;
        }
        Ok(())
    }
}

/// Reads exactly what `Display` writes for a shape.
impl FromStr for Layout {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        let parts = |text: &str| text.parse::<Position>().map_or(Vec::new(), |parts| parts.rows().to_vec());
        let (above, columns) = name.split_once('|').unwrap_or((name, ""));
        let (open, rows) = above.split_once(',').unwrap_or((above, ""));
        let open_rows: u8 = open.strip_prefix("w^").ok_or(())?.parse().map_err(drop)?;
        let layout = Self { open_rows: open_rows.into(), rows: parts(rows), columns: parts(columns) };
        let shape = Position::new(layout.outline(Position::MAX_SIDE)).map_err(drop)?;
        Self::of_shape(&shape, layout.height()).filter(|read| *read == layout && read.to_string() == name).ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_reads_back_from_its_name_and_nothing_else_does() {
        let shape: Position = "6,6,3,2^3,1".parse().unwrap();
        for (rows, name) in [(2, "w^2|5,4,1"), (3, "w^2,3|4,3"), (7, "w^2,3,2^3,1")] {
            let layout = Layout::of_shape(&shape, rows).unwrap();
            assert_eq!((layout.to_string().as_str(), name.parse()), (name, Ok(layout.clone())));
            assert_eq!(layout.outline(6), shape.rows());
        }
        for name in ["", "7", "w^2", "w^0|3", "w^2,1|3,3", "w^2|3,4", "w^2|3,3", "w^2|1^17", "w^251|2", "w^2,x"] {
            assert_eq!(name.parse::<Layout>(), Err(()), "{name}");
        }
        assert_eq!(StripId::named("a").key(), 0xaf63_dc4c_8601_ec8c % (1 << 62) + (1 << 62));
    }
}
