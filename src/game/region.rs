//! Sets of boards that can be solved.

use std::fmt;

use super::{Board, Position, Scope, maximal};
use crate::fault::{Fault, Result, Setting};

/// Every board that fits in one of some limits, turned either way, or has few enough squares.
///
/// ```
/// use chomp_census::{Board, Region};
///
/// let region = Region::new(&["42x10".parse()?], Some(100))?;
/// assert!(region.contains(Board::new(2, 50)?));
/// assert!(!region.contains(Board::new(11, 11)?));
/// assert_eq!(region.to_string(), "within 10x42 or of at most 100 squares");
/// # Ok::<(), chomp_census::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    scope: Scope,
    corners: Vec<Board>,
}

impl Region {
    /// The longest side that a board of a region may have.
    pub const MAX_WIDTH: u32 = 250_000;

    /// The union of the limits and of every board with at most `max_squares` squares.
    pub fn new(limits: &[Board], max_squares: Option<u32>) -> crate::Result<Self> {
        Ok(Self::checked(limits, max_squares)?)
    }

    /// The region of the limits that are boards, if there is one, and the limits that are shapes.
    pub(crate) fn and_shapes(limits: Vec<Position>, max_squares: Option<u32>) -> Result<(Option<Self>, Vec<Position>)> {
        let (boards, shapes): (Vec<_>, _) = limits.into_iter().partition(Position::is_board);
        let boards: Vec<Board> = boards.iter().map(Board::around).collect();
        let has_region = !boards.is_empty() || max_squares.is_some();
        Ok((has_region.then(|| Self::checked(&boards, max_squares)).transpose()?, shapes))
    }

    pub(crate) fn checked(limits: &[Board], max_squares: Option<u32>) -> Result<Self> {
        let limits = maximal(limits.iter().copied());
        for limit in &limits {
            if limit.width() > Self::MAX_WIDTH {
                return Err(Fault::input(format!(
                    "{limit} is too long: a limit may be at most {} squares long",
                    Self::MAX_WIDTH
                )));
            }
            if limit.position_count().is_none() {
                return Err(Fault::input(format!(
                    "{limit} has too many positions for a 63-bit rank; the largest square that has not is 33x33"
                )));
            }
        }
        let squares = max_squares.unwrap_or(0);
        let rankable = |board: Board| board.width() <= Self::MAX_WIDTH && board.position_count().is_some();
        if max_squares == Some(0) || !widest_with(squares).all(rankable) {
            let most = (1..).take_while(|&squares| widest_with(squares).all(rankable)).count();
            return Err(Fault::OutOfRange {
                setting: Setting::MaxSquares,
                allowed: 1..=most as u64,
                context: ", past which a board has too many positions for a 63-bit rank".into(),
            });
        }
        let corners = maximal(limits.iter().copied().chain(widest_with(squares)));
        if corners.is_empty() {
            return Err(Fault::EmptyRegion);
        }
        Ok(Self { scope: Scope::new(&limits, max_squares), corners })
    }

    /// Whether the board, turned either way, is in the region.
    pub fn contains(&self, board: Board) -> bool {
        self.scope.contains(board)
    }

    /// The boards with height <= width, by height and then width.
    pub fn boards(&self) -> impl Iterator<Item = Board> + '_ {
        (1..=self.max_height())
            .flat_map(|height| (height..=self.width_at(height)).map(move |width| Board::of(height, width)))
    }

    /// The boards that fit in no other, with height <= width, lowest first.
    pub(crate) fn corners(&self) -> &[Board] {
        &self.corners
    }

    pub(crate) fn max_height(&self) -> u32 {
        self.corners.last().map_or(0, |corner| corner.height())
    }

    /// The width of the widest board of this height with height <= width, or 0.
    pub(crate) fn width_at(&self, height: u32) -> u32 {
        let corner = self.corners.iter().find(|corner| corner.height() >= height);
        corner.map_or(0, |corner| corner.width())
    }

    /// What follows a command that is about it.
    pub(crate) fn arguments(&self) -> String {
        self.scope.words().join(" ")
    }

    /// A name for a folder.
    pub(crate) fn slug(&self) -> String {
        self.scope.slug()
    }

    pub(crate) fn scope(&self) -> Scope {
        self.scope.clone()
    }
}

/// A phrase to follow "boards": "within 10x42 or of at most 100 squares".
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.scope.fmt(f)
    }
}

/// For each height, the widest board with at most this many squares.
fn widest_with(squares: u32) -> impl Iterator<Item = Board> {
    (1..=squares.isqrt()).map(move |height| Board::of(height, squares / height))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_is_the_union_of_its_parts() {
        let region = Region::new(&[Board::of(9, 4), Board::of(3, 3), Board::of(6, 6)], Some(20)).unwrap();
        let expected: Vec<Board> = (1..=30)
            .flat_map(|h| (h..=30).map(move |w| (h, w)))
            .filter(|&(h, w)| h * w <= 20 || (h <= 4 && w <= 9) || w <= 6)
            .map(|(h, w)| Board::of(h, w))
            .collect();
        assert_eq!(region.boards().collect::<Vec<_>>(), expected);
        assert_eq!(region.arguments(), "4x9 6x6 --max-squares 20");
        assert_eq!(region.slug(), "4x9_6x6_max-squares-20");
    }

    #[test]
    fn regions_past_the_ranks_are_refused() {
        for (limits, squares) in [
            (vec![Board::of(34, 34)], None),
            (vec![Board::of(1, 250_001)], None),
            (vec![], Some(0)),
            (vec![], Some(u32::MAX)),
            (vec![], None),
        ] {
            assert!(matches!(Region::new(&limits, squares), Err(crate::Error::Input(_))), "{limits:?} {squares:?}");
        }
    }
}
