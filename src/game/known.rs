//! Winning first moves that are proved one by one, on boards that may be far too large to solve.

use std::collections::{BTreeMap, BTreeSet};

use super::{Bite, Board, BoardSummary, Checked, Hook, Position, Proof, Verdicts};

/// A winning bite, and the name of the solved shape that proves it. A finished board needs none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KnownMove {
    pub(crate) bite: Bite,
    pub(crate) hook: Option<String>,
}

/// The proved moves of one board or position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct KnownMoves {
    /// Sorted.
    pub(crate) moves: Vec<KnownMove>,
    /// Whether every other bite is known to lose.
    pub(crate) is_complete: bool,
}

/// By board, with height <= width.
pub(crate) type Known = BTreeMap<Board, KnownMoves>;

impl KnownMoves {
    pub(crate) fn bites(&self) -> Vec<Bite> {
        self.moves.iter().map(|known| known.bite).collect()
    }

    pub(crate) fn hook_of(&self, bite: Bite) -> Option<&str> {
        self.moves.iter().find(|known| known.bite == bite)?.hook.as_deref()
    }
}

impl From<&BoardSummary> for KnownMoves {
    fn from(summary: &BoardSummary) -> Self {
        let moves = summary.winning_moves.iter().map(|&bite| KnownMove { bite, hook: None });
        Self { moves: moves.collect(), is_complete: true }
    }
}

/// What some solved shapes prove together. It does not depend on the order in which they were solved.
#[derive(Debug, Default)]
pub(crate) struct Searched {
    /// With their names. The fewest positions come first, so that each move cites its cheapest proof.
    shapes: Vec<(String, Verdicts)>,
    /// For each board with height <= width, its winning bites and the index of the first shape that has each.
    wins: BTreeMap<Board, BTreeMap<Bite, usize>>,
}

impl Searched {
    pub(crate) fn new(shapes: impl IntoIterator<Item = Verdicts>) -> Self {
        let mut shapes: Vec<_> = shapes.into_iter().map(|it| (format!("{:#}", it.shape), it)).collect();
        shapes.sort_by_cached_key(|(name, verdicts)| (verdicts.shape.position_count(), name.clone()));
        let mut wins = BTreeMap::<Board, BTreeMap<Bite, usize>>::new();
        for (index, (_, verdicts)) in shapes.iter().enumerate() {
            for (board, bite) in verdicts.first_moves() {
                wins.entry(board).or_default().entry(bite).or_insert(index);
            }
        }
        Self { shapes, wins }
    }

    pub(crate) fn shapes(&self) -> impl ExactSizeIterator<Item = &Verdicts> {
        self.shapes.iter().map(|(_, verdicts)| verdicts)
    }

    /// Whether the hook is P, if any shape decides it.
    pub(crate) fn is_p(&self, hook: Hook) -> Option<bool> {
        self.shapes().find_map(|verdicts| verdicts.is_p(hook))
    }

    /// Turned as the board is.
    pub(crate) fn moves_of(&self, board: Board) -> KnownMoves {
        let wins = self.wins.get(&board.landscape()).into_iter().flatten();
        let known = |(&bite, &index): (_, &usize)| KnownMove {
            bite: board.turned(bite),
            hook: Some(self.shapes[index].0.clone()),
        };
        let mut moves: Vec<KnownMove> = wins.map(known).collect();
        moves.sort_by_key(|known| known.bite);
        let is_decided = |bite| Hook::left_by(board, bite).and_then(|hook| self.is_p(hook)).is_some();
        let bites: Vec<Bite> = moves.iter().map(|known| known.bite).collect();
        // A shape that holds the hook of a far corner holds those of its whole rectangle.
        let is_complete = !moves.is_empty() && open_bites(board, &bites).all(|(_, far)| is_decided(far));
        KnownMoves { moves, is_complete }
    }

    /// The bites off the top row and the left column whose hooks are solved, and are not P. They are sorted.
    pub(crate) fn losses_of(&self, board: Board) -> Vec<Bite> {
        let corners: BTreeSet<Bite> = self.shapes().flat_map(|it| far_corners(&it.shape, board)).collect();
        let last_col = |row| corners.range(Bite::new(row, 1)..).map(|far| far.col).max().unwrap_or(1);
        let rows = 2..=corners.last().map_or(1, |far| far.row);
        let (decided, wins) = (
            rows.flat_map(|row| (2..=last_col(row)).map(move |col| Bite::new(row, col))),
            self.moves_of(board).bites(),
        );
        decided.filter(|bite| !wins.contains(bite)).collect()
    }

    /// What each shape decides on the board, cheapest first.
    pub(crate) fn proofs(&self, board: Board, checked: &Checked) -> Vec<Proof> {
        let proofs = self.shapes.iter().flat_map(|(name, Verdicts { shape, .. })| {
            far_corners(shape, board).map(|far| Proof::of_shape(name, far, checked.holds(shape)))
        });
        proofs.collect()
    }

    /// The proved moves of each board that has one, sorted.
    pub(crate) fn wins(&self) -> impl Iterator<Item = (Board, Vec<Bite>)> {
        self.wins.iter().map(|(&board, wins)| (board, wins.keys().copied().collect()))
    }

    /// Every board on which they prove a move.
    pub(crate) fn known(&self) -> Known {
        self.wins.keys().map(|&board| (board, self.moves_of(board))).collect()
    }
}

/// The hooks that fit in a shape are those of a rectangle of bites, from (2,2) to a far corner. Its mirror has another.
fn far_corners(shape: &Position, board: Board) -> impl Iterator<Item = Bite> + use<> {
    let far_corner = |board: Board| {
        let (rows, columns) = (shape.column(board.width()), shape.row(board.height()));
        Bite::new(board.height().min(rows + 1), board.width().min(columns + 1))
    };
    [far_corner(board), far_corner(board.transposed()).transposed()]
        .into_iter()
        .filter(|far| far.row > 1 && far.col > 1)
}

/// The rectangles of bites that these winning moves leave open, each by its corners near to and far from the poison.
///
/// A bite on the poison's side of a win, or on the far side, loses: one of the two hooks is a move away from the
/// other. So does a bite in the top row or the left column, which leaves a rectangle.
pub(crate) fn open_bites(board: Board, wins: &[Bite]) -> impl Iterator<Item = (Bite, Bite)> {
    let bites = || wins.iter().copied();
    let above = std::iter::once(Bite::new(1, board.width() + 1)).chain(bites());
    let below = bites().chain([Bite::new(board.height() + 1, 1)]);
    let gaps = above.zip(below).filter(|(above, below)| above.row + 1 < below.row && below.col + 1 < above.col);
    gaps.map(|(above, below)| (Bite::new(above.row + 1, below.col + 1), Bite::new(below.row - 1, above.col - 1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outcome;
    use crate::reference::{Reference, positions_in};

    #[test]
    fn a_list_is_true_and_is_complete_exactly_when_every_other_bite_is_decided_or_ruled_out() {
        let (mut reference, mut rng) = (Reference::default(), fastrand::Rng::with_seed(13));
        let hooks: Vec<Position> = positions_in(Board::of(8, 10)).filter(|it| Hook::of(it).is_some()).collect();
        let p_hooks = hooks.iter().filter(|hook| reference.outcome(hook) == Outcome::P);
        let mut p_hooks: Vec<Hook> = p_hooks.filter_map(Hook::of).collect();
        p_hooks.sort_unstable();
        let mut lists = [0, 0];
        for _ in 0..120 {
            let searched = Searched::new((0..rng.usize(1..16)).map(|_| {
                let shape = hooks[rng.usize(..hooks.len())].clone();
                let p_hooks = p_hooks.iter().copied().filter(|hook| hook.fits_in(&shape)).collect();
                Verdicts { shape, p_positions: 0, p_hooks }
            }));
            for board in searched.known().into_keys().flat_map(|board| [board, board.transposed()]) {
                let (known, position) = (searched.moves_of(board), board.position());
                let (bites, mut truth) = (known.bites(), reference.winning_moves(&position));
                let is_settled = |bite: Bite| {
                    let is_across = |win: &Bite| {
                        bite.row != win.row && bite.col != win.col && (bite.row < win.row) != (bite.col < win.col)
                    };
                    !bites.iter().all(is_across)
                        || Hook::left_by(board, bite).is_none_or(|it| searched.is_p(it).is_some())
                };
                assert_eq!(known.is_complete, position.bites().all(is_settled), "{board}");
                truth.retain(|&bite| known.is_complete || searched.is_p(Hook::left_by(board, bite).unwrap()).is_some());
                assert_eq!(bites, truth, "{board}");
                let loses = |&bite: &Bite| Hook::left_by(board, bite).and_then(|it| searched.is_p(it)) == Some(false);
                assert_eq!(searched.losses_of(board), position.bites().filter(loses).collect::<Vec<_>>(), "{board}");
                lists[usize::from(known.is_complete)] += 1;
            }
        }
        assert!(lists.iter().all(|&count| count > 500), "{lists:?}");
    }
}
