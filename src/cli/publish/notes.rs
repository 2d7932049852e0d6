//! `chomp notes`.

use super::{ConventionArgs, tablebase};
use crate::Result;
use crate::cli::{Context, console};
use crate::report::notes::Lesson;

/// Write a handout or a homework sheet about one board
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    /// HEIGHTxWIDTH
    #[arg(required = true)]
    board: Vec<String>,
    /// Write a homework sheet
    #[arg(long)]
    exercises: bool,
    /// Write the homework sheet with its answers
    #[arg(long, requires = "exercises")]
    solutions: bool,
    /// Chooses the questions; give the same one for the answers [default: 1]
    #[arg(long, value_name = "N", requires = "exercises")]
    seed: Option<u64>,
    /// How to write it
    #[arg(long, value_enum, default_value = "md")]
    format: Format,
    /// Notes are always a whole document; this is taken for the sake of scripts that pass it everywhere.
    #[arg(long, hide = true)]
    standalone: bool,
    #[command(flatten)]
    conventions: ConventionArgs,
}

const EXAMPLES: &str = "\
Examples:
  chomp notes 4x5 --format tex > handout.tex
  chomp notes 4x5 --exercises --seed 7
  chomp notes 4x5 --exercises --seed 7 --solutions";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// Markdown
    #[value(alias = "markdown")]
    Md,
    /// A whole LaTeX document
    #[value(alias = "latex")]
    Tex,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let board = self.board.join(" ").parse()?;
        let tablebase = tablebase(context)?;
        let lesson = Lesson::new(board, &tablebase, self.conventions.convention())?;
        let document =
            if self.exercises { lesson.exercises(self.seed.unwrap_or(1), self.solutions) } else { lesson.handout() }?;
        console::print(match self.format {
            Format::Md => document.markdown(),
            Format::Tex => document.latex(),
        })
    }
}
