//! The boards that a table or plot is about, and which of them are finished.

use std::collections::BTreeMap;

use super::prose::{counted, listed};
use crate::Error;
use crate::fault::{Fault, Result};
use crate::game::{Known, Scope, maximal};
use crate::words::plural;
use crate::{Board, BoardSummary, Region};

/// Which boards of a region are wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Selection {
    #[default]
    All,
    /// With height <= width.
    Named(Vec<Board>),
    Squares,
    /// Those with a side of this length.
    Height(u32),
}

impl Selection {
    pub(crate) fn admits(&self, board: Board) -> bool {
        match self {
            Self::All => true,
            Self::Named(boards) => boards.contains(&board),
            Self::Squares => board.height() == board.width(),
            Self::Height(side) => board.height() == *side || board.width() == *side,
        }
    }

    /// A phrase such as "square boards within $10x42$".
    pub(super) fn describe(&self, scope: Option<&Scope>) -> String {
        let all = scope.map_or("boards".into(), all_boards);
        match self {
            Self::All => all,
            Self::Named(boards) if boards.is_empty() => "searched boards".into(),
            Self::Named(boards) => {
                let names = listed(boards.iter().map(|board| format!("${board}$")), "and");
                format!("{} {names}", plural(boards.len() as u64, "board"))
            }
            Self::Squares => format!("square {all}"),
            Self::Height(side) => format!("{all} that have a side of {side}"),
        }
    }
}

fn all_boards(scope: &Scope) -> String {
    let Some(squares) = scope.max_squares().map(|squares| format!("of at most {squares} squares")) else {
        return format!("boards within {}", listed(scope.limits().iter().map(|limit| format!("${limit}$")), "or"));
    };
    let within = || all_boards(&Scope::new(scope.limits(), None));
    match scope.limits().len() {
        0 => format!("boards {squares}"),
        1 => format!("{} or {squares}", within()),
        _ => format!("{}, or {squares}", within()),
    }
}

/// What a run finds for each board.
pub(crate) trait Finding {
    /// What to add to `chomp enumerate` for it.
    const OPTION: &str;
    const NONE_YET: &str;
}

impl Finding for BoardSummary {
    const OPTION: &str = "";
    const NONE_YET: &str = "no finished board";
}

/// A nim-value.
impl Finding for u32 {
    const OPTION: &str = " --nim-values";
    const NONE_YET: &str = "no nim-values";
}

/// A region, with the results that there are for it.
pub(crate) struct Coverage<'a, T = BoardSummary> {
    pub(super) region: Region,
    selection: Selection,
    summaries: &'a BTreeMap<Board, T>,
    /// The finished boards of the region, by height and then width.
    pub(super) finished: Vec<(Board, &'a T)>,
    unfinished: usize,
    /// Boards that are not finished, but have proved moves. They may lie outside the region.
    pub(crate) searched: Known,
}

impl<'a, T: Finding> Coverage<'a, T> {
    pub(crate) fn new(region: Region, summaries: &'a BTreeMap<Board, T>) -> Self {
        let finished = summaries.iter().map(|(&board, summary)| (board, summary));
        let finished: Vec<_> = finished.filter(|&(board, _)| region.contains(board)).collect();
        Self {
            unfinished: region.boards().count() - finished.len(),
            region,
            selection: Selection::All,
            summaries,
            finished,
            searched: Known::new(),
        }
    }

    /// No board at all, for a census that has only searched ones.
    pub(crate) fn nothing(summaries: &'a BTreeMap<Board, T>) -> Result<Self> {
        let whole = Self::new(Region::new(&[Board::of(1, 1)], None)?, summaries);
        Ok(Self { selection: Selection::Named(Vec::new()), finished: Vec::new(), unfinished: 0, ..whole })
    }

    /// The same for some of the boards.
    pub(crate) fn narrowed(mut self, selection: Selection) -> Result<Self> {
        if selection == Selection::All {
            return Ok(self);
        }
        self.finished.retain(|&(board, _)| selection.admits(board));
        self.selection = selection;
        let wanted = self.wanted().count();
        if wanted == 0 {
            return Err(Fault::input(format!("there are no {}; name a larger region", self.boards().replace('$', ""))));
        }
        Ok(Self { unfinished: wanted - self.finished.len(), ..self })
    }

    /// Every board that it is about, finished or not, by height and then width.
    pub(super) fn wanted(&self) -> impl Iterator<Item = Board> + '_ {
        self.region.boards().filter(|&board| self.selection.admits(board))
    }

    pub(super) fn wants(&self, board: Board) -> bool {
        board.height() <= board.width() && self.region.contains(board) && self.selection.admits(board)
    }

    /// The boards as a sequence, each after its index: the side of a square, or the width for one height.
    pub(super) fn sequence(&self) -> Result<Vec<(u32, Board)>> {
        let index = |board: Board| match self.selection {
            Selection::Squares => Ok((board.width(), board)),
            Selection::Height(side) => Ok((board.height() + board.width() - side, board)),
            _ => Err(Fault::input("a b-file is one sequence of boards; choose it with --squares or --height")),
        };
        self.wanted().map(index).collect()
    }

    /// All that is finished, as the region with the shortest name.
    pub(crate) fn everything(summaries: &'a BTreeMap<Board, T>) -> Result<Self> {
        if summaries.is_empty() {
            return Err(Fault::Plain(Error::NotSolved(format!("the database has {} yet", T::NONE_YET)))
                .then_run(format!("enumerate 10{}", T::OPTION)));
        }
        let corners = maximal(summaries.keys().copied());
        let has_all_of = |squares: &u32| {
            (1..=squares.isqrt()).all(|height| summaries.contains_key(&Board::of(height, squares / height)))
        };
        let squares = (1..).take_while(has_all_of).last().unwrap_or(0);
        let mut larger = corners.clone();
        larger.retain(|corner| corner.height() * corner.width() > squares);
        let region = if larger.len() + 2 < corners.len() {
            Region::new(&larger, Some(squares))?
        } else {
            Region::new(&corners, None)?
        };
        Ok(Self::new(region, summaries))
    }

    /// The result for a finished board of the region, with height <= width.
    pub(super) fn get(&self, board: Board) -> Option<&'a T> {
        self.summaries.get(&board).filter(|_| self.wants(board))
    }

    /// The greatest height and the greatest width among the finished boards.
    pub(super) fn extent(&self) -> (u32, u32) {
        let boards = self.finished.iter().map(|(board, _)| board);
        boards.fold((0, 0), |(height, width), board| (height.max(board.height()), width.max(board.width())))
    }

    pub(super) fn is_complete(&self) -> bool {
        self.unfinished == 0
    }

    /// Fails, with the command to run, if some boards are unfinished.
    pub(crate) fn require_complete(&self) -> Result<()> {
        if self.is_complete() {
            return Ok(());
        }
        Err(Fault::Plain(Error::NotSolved(self.shortfall())).then_run(format!(
            "enumerate {}{}",
            self.region.arguments(),
            T::OPTION
        )))
    }

    fn shortfall(&self) -> String {
        let verb = if self.unfinished == 1 { "is" } else { "are" };
        format!("{} of the {} boards {verb} not solved yet", self.unfinished, self.unfinished + self.finished.len())
    }

    /// "boards within $10x42$ or of at most 100 squares".
    pub(super) fn boards(&self) -> String {
        self.selection.describe(Some(&self.region.scope()))
    }

    /// A sentence, after a space, if there are searched boards.
    pub(super) fn searched_note(&self) -> String {
        let incomplete = self.searched.values().filter(|known| !known.is_complete).count();
        match self.searched.len() {
            0 => String::new(),
            count => format!(
                " It has {} with moves proved by hooks, of which {incomplete} may have more.",
                counted(count, "searched board")
            ),
        }
    }

    /// A sentence, after a space, if some boards are unfinished.
    pub(super) fn caveat(&self) -> String {
        if self.is_complete() { String::new() } else { format!(" Finished boards only: {}.", self.shortfall()) }
    }
}
