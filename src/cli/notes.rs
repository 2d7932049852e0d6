//! `chomp notes`.

use super::Context;
use super::shared::console;
use super::shared::options::refuse_any;
use super::shared::publishing::oracle;
use crate::fault::Result;
use crate::report::notes::{Document, Lesson};
use crate::report::{Convention, Markup, Room, parse_length};

/// Write a handout or a homework sheet about one board
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Notes {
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
    format: Markup,
    /// Write a section for a LaTeX or Typst document of your own, not a whole document
    #[arg(long)]
    fragment: bool,
    /// The most that a figure may measure across, such as 8cm
    #[arg(long, value_name = "LENGTH", value_parser = parse_length, allow_hyphen_values = true)]
    width: Option<f32>,
    #[command(flatten)]
    convention: Convention,
}

const EXAMPLES: &str = "\
Examples:
  chomp notes 4x5 --format tex > handout.tex
  chomp notes 4x5 --format tex --fragment > section.tex
  chomp notes 4x5 --exercises --seed 7
  chomp notes 4x5 --exercises --seed 7 --solutions";

impl Notes {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        if self.format == Markup::Markdown {
            let flags = [("--fragment", self.fragment), ("--width", self.width.is_some())];
            refuse_any(flags, "is for notes on a page; use --format tex or typ")?;
        }
        let document = Document::new(self.format, self.fragment, Room { width: self.width, ..Room::default() });
        let board = self.board.join(" ").parse()?;
        let oracle = oracle(context)?;
        let lesson = Lesson::new(board, &oracle, self.convention)?;
        console::print(match self.exercises {
            true => lesson.exercises(document, self.seed.unwrap_or(1), self.solutions)?,
            false => lesson.handout(document)?,
        })
    }
}
