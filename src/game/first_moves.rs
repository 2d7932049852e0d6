//! The verdict on every first move of one board, and what proves it.
//!
//! Each proof settles a rectangle of bites, so a board of any size takes only a short list.

use std::collections::BTreeSet;

use super::{Bite, Board, strategy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FirstMove {
    Wins,
    Loses,
    /// Nothing that is proved says which.
    Open,
}

impl FirstMove {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Loses => "loses",
            Self::Open => "open",
        }
    }
}

/// It settles the bites from `near` to `far`: the known wins among them win, and the others lose.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    near: Bite,
    far: Bite,
    /// A theorem, a board or a shape.
    pub(crate) name: String,
    /// Whether it is a theorem, or has passed the full check.
    pub(crate) is_checked: bool,
}

const POISON: Bite = Bite::new(1, 1);
/// The first bite off the top row and the left column.
const INNER: Bite = Bite::new(2, 2);

impl Proof {
    /// A solved shape holds the hooks of the bites from (2,2) to a far corner.
    pub(super) fn of_shape(name: &str, far: Bite, is_checked: bool) -> Self {
        Self { near: INNER, far, name: name.into(), is_checked }
    }

    pub(crate) fn of_board(board: Board, is_checked: bool) -> Self {
        Self { near: POISON, far: last_bite(board), name: board.landscape().to_string(), is_checked }
    }

    fn theorem(name: &str, near: Bite, far: Bite) -> Self {
        Self { near, far, name: name.into(), is_checked: true }
    }

    fn settles(&self, bite: Bite) -> bool {
        (self.near.row..=self.far.row).contains(&bite.row) && (self.near.col..=self.far.col).contains(&bite.col)
    }
}

fn last_bite(board: Board) -> Bite {
    Bite::new(board.height(), board.width())
}

#[derive(Clone, Debug)]
pub(crate) struct FirstMoves {
    pub(crate) board: Board,
    /// Sorted.
    pub(crate) wins: Vec<Bite>,
    /// A bite cites the first that settles it.
    proofs: Vec<Proof>,
}

impl FirstMoves {
    /// If one theorem settles the whole board.
    pub(crate) fn by_theorem(board: Board) -> Option<Self> {
        let wins = strategy::winning_moves(&board.position())?;
        let name = match board.landscape().height() {
            1 => "one-row theorem",
            2 => "two-row theorem",
            _ => "square theorem",
        };
        Some(Self { board, wins, proofs: vec![Proof::theorem(name, POISON, last_bite(board))] })
    }

    /// For any other board. `wins` must have every winning bite that one of the computed proofs settles.
    pub(crate) fn new(board: Board, wins: Vec<Bite>, computed: Vec<Proof>) -> Self {
        let mut proofs = vec![
            // These leave a smaller board, which is not the poison alone.
            Proof::theorem("strategy stealing", POISON, Bite::new(1, board.width())),
            Proof::theorem("strategy stealing", POISON, Bite::new(board.height(), 1)),
            // The board is not square, so the arms of this L differ.
            Proof::theorem("L theorem", INNER, INNER),
        ];
        proofs.extend(computed);
        proofs.sort_by_key(|proof| !proof.is_checked);
        // If one bite eats the square of another, they cannot both win. That is as sure as the win is.
        for &win in &wins {
            let Some(of_win) = proofs.iter().find(|proof| proof.settles(win)).cloned() else { continue };
            proofs.push(Proof { near: POISON, far: win, ..of_win.clone() });
            proofs.push(Proof { near: win, far: last_bite(board), ..of_win });
        }
        proofs.sort_by_key(|proof| !proof.is_checked);
        let mut cited: Vec<Proof> = Vec::new();
        for proof in proofs {
            if !cited.iter().any(|earlier| earlier.settles(proof.near) && earlier.settles(proof.far)) {
                cited.push(proof);
            }
        }
        Self { board, wins, proofs: cited }
    }

    pub(crate) fn proof(&self, bite: Bite) -> Option<&Proof> {
        self.proofs.iter().find(|proof| proof.settles(bite))
    }

    pub(crate) fn verdict(&self, bite: Bite) -> FirstMove {
        match self.proof(bite) {
            None => FirstMove::Open,
            Some(_) if self.wins.contains(&bite) => FirstMove::Wins,
            Some(_) => FirstMove::Loses,
        }
    }

    pub(crate) fn count_open(&self) -> u64 {
        // The edges of the rectangles cut the board into blocks, each wholly open or wholly settled.
        let spans = |side: fn(Bite) -> u32| -> Vec<(u32, u64)> {
            let edges = self.proofs.iter().flat_map(|proof| [side(proof.near), side(proof.far) + 1]);
            let edges: BTreeSet<u32> = edges.chain([1, side(last_bite(self.board)) + 1]).collect();
            edges.iter().zip(edges.iter().skip(1)).map(|(&from, &to)| (from, u64::from(to - from))).collect()
        };
        let (rows, columns) = (spans(|bite| bite.row), spans(|bite| bite.col));
        let open_columns = |row: u32| -> u64 {
            columns.iter().filter(|&&(col, _)| self.proof(Bite::new(row, col)).is_none()).map(|span| span.1).sum()
        };
        rows.iter().map(|&(row, count)| count * open_columns(row)).sum()
    }

    /// The smallest board at the poison that has every known win, and every bite whose own hook is solved.
    pub(crate) fn decided_corner(&self) -> Board {
        let of_hooks = self.proofs.iter().filter(|proof| proof.near == INNER).map(|proof| proof.far);
        let bites = of_hooks.chain(self.wins.iter().copied());
        bites.fold(Board::of(1, 1), |most, bite| Board::of(most.height().max(bite.row), most.width().max(bite.col)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Checked, Hook, Searched, Verdicts};
    use crate::reference::{Reference, positions_in};
    use crate::{Outcome, Position};

    #[test]
    fn theorems_give_the_moves_of_the_definition() {
        let mut reference = Reference::default();
        for board in (1..=6).flat_map(|height| (1..=6).map(move |width| Board::of(height, width))) {
            let has_theorem = board.landscape().height() <= 2 || board.height() == board.width();
            let wins = FirstMoves::by_theorem(board).map(|moves| (moves.wins.clone(), moves.count_open()));
            assert_eq!(wins, has_theorem.then(|| (reference.winning_moves(&board.position()), 0)), "{board}");
        }
    }

    #[test]
    fn each_verdict_is_true_follows_from_the_shape_that_it_cites_and_is_checked_only_by_checked_shapes() {
        let (mut reference, mut rng) = (Reference::default(), fastrand::Rng::with_seed(33));
        let hooks: Vec<Position> = positions_in(Board::of(8, 10)).filter(|it| Hook::of(it).is_some()).collect();
        let p_hooks = hooks.iter().filter(|hook| reference.outcome(hook) == Outcome::P);
        let mut p_hooks: Vec<Hook> = p_hooks.filter_map(Hook::of).collect();
        p_hooks.sort_unstable();
        let solve = |shapes: &[Position]| {
            Searched::new(shapes.iter().map(|shape| {
                let p_hooks = p_hooks.iter().copied().filter(|hook| hook.fits_in(shape)).collect();
                Verdicts { shape: shape.clone(), p_positions: 0, p_hooks }
            }))
        };
        // Bite by bite, with no rectangles.
        let follows = |searched: &Searched, board: Board, bite: Bite| {
            let rules_out =
                |win: &Bite| win.row <= bite.row && win.col <= bite.col || bite.row <= win.row && bite.col <= win.col;
            bite == INNER
                || Hook::left_by(board, bite).is_none_or(|hook| searched.is_p(hook).is_some())
                || searched.moves_of(board).bites().iter().any(rules_out)
        };
        let mut seen = BTreeSet::new();
        for _ in 0..300 {
            let shapes: Vec<Position> = (0..rng.usize(1..9)).map(|_| hooks[rng.usize(..hooks.len())].clone()).collect();
            let checked = Checked { boards: Vec::new(), shapes: shapes[..shapes.len() / 2].to_vec() };
            let (searched, passed) = (solve(&shapes), solve(&checked.shapes));
            let board = Board::of(rng.u32(3..=8), rng.u32(3..=10));
            let board = if rng.bool() { board } else { board.transposed() };
            if FirstMoves::by_theorem(board).is_some() {
                continue;
            }
            let moves = FirstMoves::new(board, searched.moves_of(board).bites(), searched.proofs(board, &checked));
            let (position, mut open) = (board.position(), 0);
            let truth = reference.winning_moves(&position);
            for bite in position.bites() {
                let expected = match follows(&searched, board, bite) {
                    false => FirstMove::Open,
                    true if truth.contains(&bite) => FirstMove::Wins,
                    true => FirstMove::Loses,
                };
                let is_checked = moves.proof(bite).is_some_and(|proof| proof.is_checked);
                assert_eq!(
                    (moves.verdict(bite), is_checked),
                    (expected, follows(&passed, board, bite)),
                    "{board} {bite}"
                );
                if let Some(proof) = moves.proof(bite) {
                    assert!(follows(&solve(proof.name.parse().ok().as_slice()), board, bite), "{board} {bite}");
                }
                open += u64::from(expected == FirstMove::Open);
                seen.insert((expected.name(), is_checked));
            }
            assert_eq!(moves.count_open(), open, "{board}");
        }
        assert_eq!(seen.len(), 5, "{seen:?}");
    }
}
