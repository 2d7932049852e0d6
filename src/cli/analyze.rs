//! `chomp analyze`: who wins a position, and how.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueHint;

use super::shared::advice::{limit_word, unless_unsolved};
use super::shared::analysis_basis;
use super::shared::analysis_values::Values;
use super::shared::console;
use super::shared::input::{self, PositionFile, Text};
use super::{Context, Exit};
use crate::fault::{Fault, Result};
use crate::game::{Checked, KnownMoves};
use crate::report::lean::{Claim, LeanFile};
use crate::report::table::{Cell, Format, Style, TableWriter};
use crate::report::{Convention, diagram};
use crate::tablebase::{Basis, Oracle};
use crate::words;
use crate::{Bite, Board, Outcome, Position};

/// A long list of unsolved positions is explained this many times.
const MOST_EXPLANATIONS: u64 = 10;
/// Past this many, losing bites are only counted.
const MOST_LOSSES_NAMED: usize = 30;

/// Say who wins a position, and list every winning bite
///
/// A position is its row lengths, longest first. It is P if the player to move loses, and N if that
/// player wins. The answer comes from the census, from a proved strategy (one row, two rows, hooks
/// and squares), from a proved pattern if the rows from the third on are small, or from solving a
/// small position on the spot. What none of these settles is
/// reported as not solved, with the command that would solve it, and the exit code is 1. Any
/// bites that a search has proved to win or to lose are still given, as lists that may be incomplete.
///
/// A position may have up to 1,000,000 rows and as many columns.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp analyze 5,5,2,2                        also 5 5 2 2, \"(5, 5, 2, 2)\" or 5^2,2^2
  chomp analyze 8x10 6x13                      two full boards
  chomp analyze 4x5 --values                   its nim-value, and the quickest win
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
    /// Also give the nim-value, the remoteness, and the quickest win or the longest defence
    #[arg(long)]
    values: bool,
    /// How to write the answers
    #[arg(long, value_enum, default_value = "text")]
    format: AnswerFormat,
    #[command(flatten)]
    convention: Convention,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum AnswerFormat {
    /// With a diagram
    Text,
    /// One object on each line
    Json,
    Csv,
    /// Theorems, which scripts/prove.sh checks
    Lean,
}

/// What is known of a position.
struct Answer {
    position: Position,
    outcome: Option<Outcome>,
    /// All of them, or why they are not known.
    moves: Result<Vec<Bite>, String>,
    /// Those that solved shapes prove, unless the census answers in full.
    searched: KnownMoves,
    /// The bites that they prove to lose, unless all the winning ones are known.
    losses: Vec<Bite>,
    /// For each known move, whether it has passed the full check.
    checked: Vec<bool>,
    /// If they were asked for.
    values: Option<Values>,
    basis: Option<Basis>,
}

impl Analyze {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let named = input::from_arguments(&self.positions)?;
        let file =
            self.file.as_deref().map(|path| PositionFile::check(Text::read(path)?, &self.columns)).transpose()?;
        file.iter().filter_map(PositionFile::remark).for_each(console::say);
        let oracle = Oracle::open_if_present(&context.db)?;
        let checked = super::shared::publishing::checked(context)?;
        let positions = named.into_iter().map(Ok).chain(file.iter().flat_map(PositionFile::positions));
        let (mut asked, mut unsolved, mut reasons) = (0, 0, Vec::new());
        let answers = positions.map(|position| {
            let answer = Answer::of(position?, (&oracle, &checked), self.values)?;
            asked += 1;
            let shortfall = answer.values.as_ref().and_then(|values| values.shortfall.as_ref());
            if let Some(reason) = answer.moves.as_ref().err().or(shortfall) {
                unsolved += 1;
                if unsolved <= MOST_EXPLANATIONS {
                    reasons.push(reason.clone());
                }
            }
            Ok(answer)
        });
        let written = console::stream(|out| self.write(out, answers, !checked.is_empty()));
        // What is known comes first.
        reasons.iter().for_each(|reason| console::say(format_args!("chomp: {reason}")));
        written?;
        if unsolved > MOST_EXPLANATIONS {
            let (unsolved, asked) = (words::count(unsolved), words::count(asked));
            console::say(format_args!("chomp: in all, {unsolved} of the {asked} positions are not solved"));
        }
        Ok(if unsolved == 0 { Exit::Done } else { Exit::Failed })
    }

    fn write(
        &self,
        out: &mut dyn Write,
        answers: impl Iterator<Item = Result<Answer>>,
        has_checks: bool,
    ) -> Result<()> {
        let format = match self.format {
            AnswerFormat::Json => Format::Json,
            AnswerFormat::Csv => Format::Csv,
            AnswerFormat::Lean if self.values => return Err(Fault::input("Lean states no values; leave out --values")),
            AnswerFormat::Lean => {
                let mut file = LeanFile::default();
                for answer in answers {
                    answer.and_then(|answer| file.state(&answer.position, &answer.claim()))?;
                }
                return write!(out, "{}", file.text()).map_err(Fault::output);
            }
            AnswerFormat::Text => {
                return answers.enumerate().try_for_each(|(index, answer)| {
                    let (gap, text) = (if index == 0 { "" } else { "\n" }, answer?.prose(self.convention));
                    write!(out, "{gap}{text}").map_err(Fault::output)
                });
            }
        };
        let known = (format == Format::Json).then_some(["known_winning_moves", "proved_by"]).into_iter().flatten();
        let has_checks = has_checks && format == Format::Json;
        let known = known.chain(has_checks.then_some("checked"));
        let values = self.values.then_some(Values::COLUMNS).into_iter().flatten();
        let columns = ["position", "outcome", "winning_moves"].into_iter().chain(known).chain(values);
        let columns = columns.chain((format == Format::Json).then_some("family"));
        let mut table = TableWriter::new(out, Style::new(format), &Vec::from_iter(columns))?;
        for answer in answers {
            table.row(answer?.cells(format, has_checks))?;
        }
        table.finish()
    }
}

impl Answer {
    fn of(position: Position, (oracle, passed): (&Oracle, &Checked), with_values: bool) -> Result<Self> {
        let moves = unless_unsolved(oracle.winning_moves(&position))?;
        let may_be_searched =
            moves.is_err() || position.is_board() && oracle.board(Board::around(&position))?.is_none();
        let searched = if may_be_searched { oracle.searched_moves(&position)? } else { KnownMoves::default() };
        let losses = if moves.is_err() { oracle.searched_losses(&position)? } else { Vec::new() };
        let outcome = match &moves {
            Ok(moves) => Some(if moves.is_empty() { Outcome::P } else { Outcome::N }),
            Err(_) if !searched.moves.is_empty() => Some(Outcome::N),
            Err(_) => unless_unsolved(oracle.outcome(&position))?.ok(),
        };
        let values = with_values.then(|| Values::of(&position, oracle)).transpose()?;
        let has_passed = |&bite: &Bite| match position.is_board() {
            _ if passed.is_empty() => false,
            true => passed.backs(Board::around(&position), bite),
            false => position.after(bite).is_some_and(|left| passed.holds(&left)),
        };
        let checked = moves.as_ref().unwrap_or(&searched.bites()).iter().map(has_passed).collect();
        let basis = oracle.basis(&position)?;
        Ok(Self { position, outcome, moves, searched, losses, checked, values, basis })
    }

    fn known(&self) -> Vec<Bite> {
        self.moves.clone().unwrap_or_else(|_| self.searched.bites())
    }

    fn claim(&self) -> Claim {
        match &self.moves {
            Ok(moves) => Claim::AllBites(moves.clone()),
            Err(_) if !self.searched.moves.is_empty() => Claim::SomeBites(self.known()),
            Err(_) => self.outcome.map_or(Claim::Nothing, Claim::Outcome),
        }
    }

    fn cells(&self, format: Format, has_checks: bool) -> Vec<Cell> {
        let rows = self.position.to_string();
        let mut cells = vec![
            if format == Format::Json { Cell::Json(format!("[{rows}]")) } else { Cell::Text(rows) },
            self.outcome.map_or(Cell::Null, |outcome| Cell::Text(outcome.to_string())),
            self.moves.as_ref().map_or(Cell::Null, |moves| Cell::bites(moves)),
        ];
        if format == Format::Json {
            let hooks: Vec<_> = self.known().into_iter().map(|bite| self.searched.hook_of(bite)).collect();
            let proved_by = hooks.iter().any(Option::is_some).then(|| serde_json::json!(hooks).to_string());
            cells.extend([Cell::bites(&self.known()), proved_by.map_or(Cell::Null, Cell::Json)]);
        }
        cells.extend(has_checks.then(|| Cell::Json(serde_json::json!(self.checked).to_string())));
        cells.extend(self.values.iter().flat_map(Values::cells));
        // It is last, so that it can be left out.
        cells.extend(self.basis.as_ref().filter(|_| format == Format::Json).map(analysis_basis::json));
        cells
    }

    fn prose(&self, convention: Convention) -> String {
        let verdict = match (self.outcome, &self.moves) {
            (None, _) => "is not solved.",
            (Some(Outcome::P), _) => "is a P-position: the player to move loses.",
            (Some(Outcome::N), _) if self.moves.is_ok() || !self.searched.moves.is_empty() => {
                "is an N-position: the player to move wins."
            }
            (Some(Outcome::N), _) => "is an N-position: the player to move wins. Its winning bites are not solved.",
        };
        let mut text = format!("{} {verdict}\n", name(&self.position));
        for (bite, &is_checked) in self.known().into_iter().zip(&self.checked) {
            let Some(left) = self.position.after(bite) else { continue };
            let checked = if is_checked { " It has passed the full check." } else { "" };
            let proof =
                self.searched.hook_of(bite).map(|hook| format!(" `chomp enumerate {}` proves it.", limit_word(hook)));
            let (bite, left) = (convention.name(bite, &self.position), name(&left));
            text += &format!("The bite {bite} wins, and leaves {left}.{}{checked}\n", proof.unwrap_or_default());
        }
        text += &self.losses_in_prose(convention);
        text.extend(self.basis.as_ref().map(analysis_basis::prose));
        text.extend(self.values.iter().map(|values| values.prose(&self.position, convention)));
        // A diagram would pass for the whole answer.
        match &self.moves {
            Ok(moves) => format!("{text}\n{}", diagram(&self.position, moves, convention)),
            Err(_) if self.searched.moves.is_empty() => text,
            Err(_) => text + "There may be other winning moves.\n",
        }
    }

    fn losses_in_prose(&self, convention: Convention) -> String {
        if self.losses.is_empty() {
            return String::new();
        }
        let named = self.losses.iter().take(MOST_LOSSES_NAMED).map(|&bite| convention.name(bite, &self.position));
        let unnamed = self.losses.len().saturating_sub(MOST_LOSSES_NAMED) as u64;
        let names: Vec<String> =
            named.chain((unnamed > 0).then(|| format!("and {} more", words::count(unnamed)))).collect();
        let mut text = format!(
            "Solved hooks prove {}: {}.\n",
            words::counted(self.losses.len() as u64, "losing bite"),
            names.join(", ")
        );
        if self.position.is_board() {
            text += "Every bite in the poison's row or column loses too.\n";
        }
        text
    }
}

/// A board by its size, and any other position row by row while that is easy to read.
fn name(position: &Position) -> String {
    match position.height() {
        2.. if position.is_board() => Board::around(position).to_string(),
        ..=6 => position.to_string(),
        _ => format!("{position:#}"),
    }
}
