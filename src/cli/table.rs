//! `chomp table`.

use std::collections::BTreeSet;

use super::Context;
use super::shared::args::RegionArgs;
use super::shared::console;
use super::shared::options::TableArgs;
use super::shared::publishing::{checked, finished_and_searched, oracle, publish};
use crate::fault::{Fault, Result};
use crate::report::kinds::{BoardTable, write_known, write_nim_values, write_p_positions, write_replies};
use crate::report::{Convention, Selection};
use crate::store::Store;
use crate::{Board, Position};

/// Write a table of results, ready for a paper
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, subcommand_value_name = "KIND", subcommand_help_heading = "Kinds")]
#[command(disable_help_subcommand = true)]
pub(super) struct Table {
    #[command(subcommand)]
    kind: Kind,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    convention: Convention,
}

const EXAMPLES: &str = "\
Examples:
  chomp table grid 10 --format tex --label tab:grid
  chomp table multiple --format md --bite size
  chomp table known 200 --format csv
  chomp table nim-values 14 --squares --format bfile
  chomp table families 2x12
  chomp table replies 4x5
  chomp table moves 10x42 --only --format tex --width 8cm
  chomp table counts --squares --format bfile

With no limit, a table covers every finished board. Families need no database, nor do P-positions and replies on small boards.";

#[derive(Debug, clap::Subcommand)]
enum Kind {
    /// The winning first moves, by height and width
    Grid(BoardArgs),
    /// The winning first moves, one on each line
    Moves(BoardArgs),
    /// The boards with several winning first moves
    Multiple(BoardArgs),
    /// How many positions, P-positions and winning first moves each board has
    Counts(BoardArgs),
    /// Every proved winning first move, on finished and searched boards of any size
    Known(BoardArgs),
    /// The nim-values of the boards, by height and width
    NimValues(BoardArgs),
    /// Where the P-positions over fixed lower rows end, or how they repeat for ever
    Families(super::families::Families),
    /// The P-positions that fit in a small board
    PPositions {
        /// HEIGHTxWIDTH
        #[arg(required = true)]
        board: Vec<String>,
    },
    /// Each losing bite from a position, and the replies that refute it
    Replies {
        /// A board such as 4x5, or row lengths such as 5,5,2,2
        #[arg(required = true)]
        position: Vec<String>,
    },
}

#[derive(Debug, clap::Args)]
struct BoardArgs {
    #[command(flatten)]
    region: RegionArgs,
    /// Just the boards named, and not those that fit in them
    #[arg(long, group = "selection", conflicts_with = "max_squares")]
    only: bool,
    /// Just the square boards
    #[arg(long, group = "selection")]
    squares: bool,
    /// Just the boards of N rows, turned either way
    #[arg(long, group = "selection", value_name = "N")]
    height: Option<u32>,
}

impl BoardArgs {
    fn selection(&self) -> Result<Selection> {
        if !self.only {
            return Ok(if self.squares {
                Selection::Squares
            } else {
                self.height.map_or(Selection::All, Selection::Height)
            });
        }
        let boards: BTreeSet<Board> = self.region.boards()?.into_iter().map(Board::landscape).collect();
        if boards.is_empty() {
            return Err(Fault::input("--only needs boards, as in: chomp table moves 10x42 --only"));
        }
        Ok(Selection::Named(boards.into_iter().collect()))
    }
}

impl Table {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (style, convention) = (self.table.style()?, self.convention);
        let (kind, boards) = match self.kind {
            Kind::Grid(boards) => (BoardTable::Grid, boards),
            Kind::Moves(boards) => (BoardTable::Moves, boards),
            Kind::Multiple(boards) => (BoardTable::Multiple, boards),
            Kind::Counts(boards) => (BoardTable::Counts, boards),
            Kind::Known(boards) => {
                let (scope, selection) = (boards.region.scope()?, boards.selection()?);
                let (finished, mut known) = finished_and_searched(context, scope.as_ref())?;
                known.extend(finished.iter().map(|(&board, summary)| (board, summary.into())));
                known.retain(|&board, list| selection.admits(board) && !list.moves.is_empty());
                return console::stream(|out| {
                    write_known(out, (&known, &checked(context)?), (scope.as_ref(), &selection), convention, style)
                });
            }
            Kind::NimValues(boards) => {
                let (region, selection) = (boards.region.region()?, boards.selection()?);
                return publish(&Store::open(&context.db)?.nim_values()?, region, selection, |coverage| {
                    console::stream(|out| write_nim_values(out, coverage, style))
                });
            }
            Kind::Families(families) => return families.run(style),
            Kind::PPositions { board } => {
                let board: Board = board.join(" ").parse()?;
                return console::stream(|out| write_p_positions(out, &oracle(context)?, board, style));
            }
            Kind::Replies { position } => {
                let position: Position = position.join(" ").parse()?;
                return console::stream(|out| write_replies(out, &oracle(context)?, &position, convention, style));
            }
        };
        let (region, selection) = (boards.region.region()?, boards.selection()?);
        publish(&Store::open(&context.db)?.summaries()?, region, selection, |coverage| {
            console::stream(|out| kind.write(out, coverage, convention, style))
        })
    }
}
