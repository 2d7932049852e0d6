//! `chomp table`.

use super::Context;
use super::shared::args::RegionArgs;
use super::shared::console;
use super::shared::options::{ConventionArgs, TableArgs};
use super::shared::publishing::{oracle, publish};
use crate::fault::Result;
use crate::report::kinds::{BoardTable, write_p_positions, write_replies};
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
    conventions: ConventionArgs,
}

const EXAMPLES: &str = "\
Examples:
  chomp table grid 10 --format tex --label tab:grid
  chomp table multiple --format md --bite size
  chomp table replies 4x5

With no limit, a table covers every finished board. P-positions and replies need no database on small boards.";

#[derive(Debug, clap::Subcommand)]
enum Kind {
    /// The winning first moves, by height and width
    Grid(RegionArgs),
    /// The winning first moves, one on each line
    Moves(RegionArgs),
    /// The boards with several winning first moves
    Multiple(RegionArgs),
    /// How many positions, P-positions and winning first moves each board has
    Counts(RegionArgs),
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

impl Table {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (style, convention) = (self.table.style()?, self.conventions.convention());
        let (kind, region) = match self.kind {
            Kind::Grid(region) => (BoardTable::Grid, region),
            Kind::Moves(region) => (BoardTable::Moves, region),
            Kind::Multiple(region) => (BoardTable::Multiple, region),
            Kind::Counts(region) => (BoardTable::Counts, region),
            Kind::PPositions { board } => {
                let board: Board = board.join(" ").parse()?;
                return console::stream(|out| write_p_positions(out, &oracle(context)?, board, style));
            }
            Kind::Replies { position } => {
                let position: Position = position.join(" ").parse()?;
                return console::stream(|out| write_replies(out, &oracle(context)?, &position, convention, style));
            }
        };
        publish(context, region.region()?, |coverage| {
            console::stream(|out| kind.write(out, coverage, convention, style))
        })
    }
}
