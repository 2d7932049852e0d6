//! The boards that a table or plot is about, and which of them are finished.

use super::prose::listed;
use crate::fault::{Fault, Result};
use crate::game::{Summaries, maximal};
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
    fn admits(&self, board: Board) -> bool {
        match self {
            Self::All => true,
            Self::Named(boards) => boards.contains(&board),
            Self::Squares => board.height() == board.width(),
            Self::Height(side) => board.height() == *side || board.width() == *side,
        }
    }
}

/// A region, with the results that there are for it.
pub(crate) struct Coverage<'a> {
    region: Region,
    selection: Selection,
    summaries: &'a Summaries,
    /// The finished boards of the region, by height and then width.
    finished: Vec<(Board, &'a BoardSummary)>,
    unfinished: usize,
}

impl<'a> Coverage<'a> {
    pub(crate) fn new(region: Region, summaries: &'a Summaries) -> Self {
        let finished = summaries.iter().map(|(&board, summary)| (board, summary));
        let finished: Vec<_> = finished.filter(|&(board, _)| region.contains(board)).collect();
        Self {
            unfinished: region.boards().count() - finished.len(),
            region,
            selection: Selection::All,
            summaries,
            finished,
        }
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
            return Err(Fault::Input(format!("there are no {}; name a larger region", self.boards().replace('$', ""))));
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
            _ => Err(Fault::Input("a b-file is one sequence of boards; choose it with --squares or --height".into())),
        };
        self.wanted().map(index).collect()
    }

    /// All that is finished, as the region with the shortest name.
    pub(crate) fn everything(summaries: &'a Summaries) -> Result<Self> {
        if summaries.is_empty() {
            return Err(Fault::NotSolved("the database has no finished board yet; run `chomp enumerate`".into()));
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

    pub(super) fn region(&self) -> &Region {
        &self.region
    }

    pub(super) fn finished(&self) -> &[(Board, &'a BoardSummary)] {
        &self.finished
    }

    /// The result for a finished board of the region, with height <= width.
    pub(super) fn get(&self, board: Board) -> Option<&'a BoardSummary> {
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
        Err(Fault::NotSolved(format!("{}; run `chomp enumerate {}`", self.shortfall(), self.region)))
    }

    fn shortfall(&self) -> String {
        let verb = if self.unfinished == 1 { "is" } else { "are" };
        format!("{} of the {} boards {verb} not solved yet", self.unfinished, self.unfinished + self.finished.len())
    }

    /// "boards within $10x42$ or of at most 100 squares".
    pub(super) fn boards(&self) -> String {
        match &self.selection {
            Selection::All => self.all_boards(),
            Selection::Named(boards) => {
                let names = listed(boards.iter().map(|board| format!("${board}$")), "and");
                format!("{} {names}", plural(boards.len() as u64, "board"))
            }
            Selection::Squares => format!("square {}", self.all_boards()),
            Selection::Height(side) => format!("{} that have a side of {side}", self.all_boards()),
        }
    }

    fn all_boards(&self) -> String {
        let phrase = self.region.describe();
        let Some(limits) = phrase.strip_prefix("within ") else { return format!("boards {phrase}") };
        let (limits, squares) = limits.split_at(limits.find(" or ").unwrap_or(limits.len()));
        let comma = if limits.contains(',') && !squares.is_empty() { "," } else { "" };
        format!("boards within {}{comma}{squares}", listed(limits.split(", ").map(|limit| format!("${limit}$")), "or"))
    }

    /// A sentence, after a space, if some boards are unfinished.
    pub(super) fn caveat(&self) -> String {
        if self.is_complete() { String::new() } else { format!(" Finished boards only: {}.", self.shortfall()) }
    }
}
