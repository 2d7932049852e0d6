//! `chomp analyze`: who wins a position, and how.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueHint;

use super::shared::advice::worded;
use super::shared::console;
use super::shared::input::{self, PositionFile, Text};
use super::shared::options::ConventionArgs;
use super::{Context, Exit};
use crate::fault::{Fault, Result};
use crate::report::table::{Cell, Column, Format, Style, TableWriter};
use crate::report::{Convention, diagram};
use crate::tablebase::Oracle;
use crate::words;
use crate::{Bite, Board, Outcome, Position};

/// A long list of unsolved positions is explained this many times.
const MOST_EXPLANATIONS: u64 = 10;

/// Say who wins a position, and list every winning bite
///
/// A position is its row lengths, longest first. It is P if the player to move loses, and N if that
/// player wins. The answer comes from the census, from a proved strategy (one row, two rows, hooks
/// and squares), or from solving a small position on the spot. What none of these settles is
/// reported as not solved, with the command that would solve it, and the exit code is 1.
///
/// A position may have up to 1,000,000 rows and as many columns.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp analyze 5,5,2,2                        also 5 5 2 2, \"(5, 5, 2, 2)\" or 5^2,2^2
  chomp analyze 8x10 6x13                      two full boards
  chomp analyze --file list.txt --format csv   one position on each line
  chomp analyze --file t.csv --columns a,b     the rows are in the columns a and b")]
pub(super) struct Analyze {
    /// Such as 5,5,2,2 or 42^4,35^6 or 4x5; several bare numbers are one position
    #[arg(value_name = "POSITION", required_unless_present = "file", allow_negative_numbers = true)]
    #[arg(value_hint = ValueHint::Other)]
    positions: Vec<String>,
    /// Read positions from this text or CSV file, one on each line; - is standard input
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// The columns of the file to read, by name or by number from 1: one that holds the position, or one for each row
    #[arg(long, value_name = "NAME,NAME,...", value_delimiter = ',', requires = "file", value_hint = ValueHint::Other)]
    columns: Vec<String>,
    /// How to write the answers
    #[arg(long, value_enum, default_value = "text")]
    format: AnswerFormat,
    #[command(flatten)]
    convention: ConventionArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum AnswerFormat {
    /// With a diagram
    Text,
    /// One object on each line
    Json,
    Csv,
}

/// What is known of a position.
struct Answer {
    position: Position,
    outcome: Option<Outcome>,
    /// All of them, or why they are not known.
    moves: Result<Vec<Bite>, String>,
}

impl Analyze {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let named = input::from_arguments(&self.positions)?;
        let file =
            self.file.as_deref().map(|path| PositionFile::check(Text::read(path)?, &self.columns)).transpose()?;
        file.iter().filter_map(PositionFile::remark).for_each(console::say);
        let oracle = Oracle::open_if_present(&context.db)?;
        let positions = named.into_iter().map(Ok).chain(file.iter().flat_map(PositionFile::positions));
        let (mut asked, mut unsolved) = (0, 0);
        let answers = positions.map(|position| {
            let answer = Answer::of(position?, &oracle)?;
            asked += 1;
            if let Err(reason) = &answer.moves {
                unsolved += 1;
                if unsolved <= MOST_EXPLANATIONS {
                    console::say(format_args!("chomp: {reason}"));
                }
            }
            Ok(answer)
        });
        console::stream(|out| self.write(out, answers))?;
        if unsolved > MOST_EXPLANATIONS {
            let (unsolved, asked) = (words::count(unsolved), words::count(asked));
            console::say(format_args!("chomp: in all, {unsolved} of the {asked} positions are not solved"));
        }
        Ok(if unsolved == 0 { Exit::Done } else { Exit::Failed })
    }

    fn write(&self, out: &mut dyn Write, answers: impl Iterator<Item = Result<Answer>>) -> Result<()> {
        let format = match self.format {
            AnswerFormat::Json => Format::Json,
            AnswerFormat::Csv => Format::Csv,
            AnswerFormat::Text => {
                return answers.enumerate().try_for_each(|(index, answer)| {
                    let (gap, text) = (if index == 0 { "" } else { "\n" }, answer?.prose(self.convention.convention()));
                    write!(out, "{gap}{text}").map_err(Fault::output)
                });
            }
        };
        let columns = ["position", "outcome", "winning_moves"].map(Column::new);
        let mut table = TableWriter::new(out, Style::new(format), columns.into())?;
        for answer in answers {
            table.row(answer?.cells(format))?;
        }
        table.finish()
    }
}

impl Answer {
    fn of(position: Position, oracle: &Oracle) -> Result<Self> {
        let moves = unless_unsolved(oracle.winning_moves(&position))?;
        let outcome = match &moves {
            Ok(moves) => Some(if moves.is_empty() { Outcome::P } else { Outcome::N }),
            Err(_) => unless_unsolved(oracle.outcome(&position))?.ok(),
        };
        Ok(Self { position, outcome, moves })
    }

    fn cells(&self, format: Format) -> [Cell; 3] {
        let rows = self.position.to_string();
        [
            if format == Format::Json { Cell::Json(format!("[{rows}]")) } else { Cell::Text(rows) },
            self.outcome.map_or(Cell::Null, |outcome| Cell::Text(outcome.to_string())),
            self.moves.as_ref().map_or(Cell::Null, |moves| Cell::bites(moves)),
        ]
    }

    fn prose(&self, convention: Convention) -> String {
        let verdict = match (self.outcome, &self.moves) {
            (None, _) => "is not solved.",
            (Some(Outcome::P), _) => "is a P-position: the player to move loses.",
            (Some(Outcome::N), Ok(_)) => "is an N-position: the player to move wins.",
            (Some(Outcome::N), Err(_)) => {
                "is an N-position: the player to move wins. Its winning bites are not solved."
            }
        };
        let mut text = format!("{} {verdict}\n", name(&self.position));
        // A diagram with no bite marked would look like a P-position.
        let Ok(moves) = &self.moves else { return text };
        for (&bite, left) in moves.iter().filter_map(|bite| Some((bite, self.position.after(*bite)?))) {
            text += &format!("The bite {} wins, and leaves {}.\n", convention.name(bite, &self.position), name(&left));
        }
        format!("{text}\n{}", diagram(&self.position, moves, convention))
    }
}

/// Sets apart the one error after which the other positions are still answered.
fn unless_unsolved<T>(result: Result<T>) -> Result<Result<T, String>> {
    match result {
        Err(fault) if fault.is_unsolved() => Ok(Err(worded(&fault))),
        other => other.map(Ok),
    }
}

/// A board by its size, and any other position row by row while that is easy to read.
fn name(position: &Position) -> String {
    match position.height() {
        2.. if position.rows().last() == Some(&position.width()) => Board::around(position).to_string(),
        ..=6 => position.to_string(),
        _ => format!("{position:#}"),
    }
}
