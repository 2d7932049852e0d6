//! `chomp sql`: a user's own query, in any table format.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueHint;
use rusqlite::types::{Value, ValueRef};

use super::shared::console;
use super::shared::input::Text;
use super::shared::options::{TableArgs, refuse_any};
use super::{Context, Exit};
use crate::fault::{Fault, Result};
use crate::interrupt::Interrupt;
use crate::query::{Advice, Parameters, Results, Session};
use crate::report::table::{Cell, Format, Placing, Style, TableWriter};

const ADVICE: Advice = Advice {
    read_only: "`chomp sql` is read-only, and opens other files only with --attach; keep results with \
                CREATE TEMP TABLE or CREATE TEMP VIEW, or write them out with --format csv",
    no_census: super::shared::advice::no_census,
    give_parameter: |name| format!("give it with --param {name}=VALUE"),
};

/// Run a read-only SQL query, with functions for positions
///
/// The tables are boards, winning_moves and runs, and the views boards_both_ways,
/// winning_moves_both_ways, several_winning_moves, two_block_p_positions and solved_widths.
///
/// p_positions(max_height, max_width) lists the P-positions that fit in a solved board, with the
/// columns position, height, width, squares and row1 to row32. outcome(position) is 'P' or 'N', and
/// winning_moves_of(position) is a JSON list of bites. Asking about what is not solved is an error.
/// first_moves_of(board) says of each first move whether it wins, loses or is open, and what proves it.
///
/// SQLite's math functions and generate_series work, and so do several statements and temporary
/// tables and views.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  chomp sql "SELECT * FROM several_winning_moves"
  chomp sql "SELECT position FROM p_positions(3, 10) WHERE row3 = 2"
  chomp sql "SELECT outcome('5,5,2,2'), winning_moves_of('8x10')"
  chomp sql "SELECT * FROM boards WHERE height = :h" --param h=6
  chomp sql "SELECT * FROM winning_moves EXCEPT SELECT * FROM old.winning_moves" --attach old=old.db
  chomp sql --file question.sql --format tex --caption "Three rows"
  chomp sql "SELECT sql FROM sqlite_schema" --format csv      the schema, with its comments"#)]
pub(super) struct Sql {
    /// The SQL; without it, or as -, it is read from standard input
    #[arg(allow_hyphen_values = true, value_parser = parse_query, value_hint = ValueHint::Other)]
    query: Option<String>,
    /// Read the SQL from this file
    #[arg(long, value_name = "FILE", conflicts_with = "query")]
    file: Option<PathBuf>,
    /// The value of :NAME in the query: a number if it is written as one, and otherwise text
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_parameter, value_hint = ValueHint::Other)]
    param: Vec<(String, Value)>,
    /// Also open this census or other SQLite file, read-only; its tables are NAME.boards and so on
    #[arg(long, value_name = "NAME=FILE", value_parser = parse_attachment)]
    attach: Vec<(String, PathBuf)>,
    #[command(flatten)]
    table: TableArgs,
}

/// A number is written as in JSON. So `007`, `inf` and a whole number past 64 bits stay text, and lose nothing.
fn parse_parameter(text: &str) -> Result<(String, Value), &'static str> {
    let (name, text) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write NAME=VALUE, as in h=6")?;
    let is_number = text.parse::<serde_json::Number>().is_ok();
    let value = match (text.parse(), text.parse()) {
        (Ok(whole), _) if is_number => Value::Integer(whole),
        (_, Ok(real)) if is_number && text.contains(['.', 'e', 'E']) => Value::Real(real),
        _ => Value::Text(text.into()),
    };
    Ok((name.into(), value))
}

fn parse_attachment(text: &str) -> Result<(String, PathBuf), &'static str> {
    let pair = text.split_once('=').filter(|(name, file)| !name.is_empty() && !file.is_empty());
    pair.map(|(name, file)| (name.into(), file.into())).ok_or("write NAME=FILE, as in old=old.db")
}

/// SQL may open with a `--` comment, but a single word of that shape is a mistyped option.
fn parse_query(text: &str) -> Result<String, &'static str> {
    let is_option = text.len() > 1 && text.starts_with('-') && !text.contains(char::is_whitespace);
    if is_option { Err("there is no such option") } else { Ok(text.to_owned()) }
}

impl Sql {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let (mut style, script) = (self.table.style()?, self.script()?);
        style.finds_notation = true;
        let parameters = Parameters::new(self.param)?;
        let session = Session::open(Some(&context.db), &self.attach, &ADVICE, Interrupt::default())?;
        let mut tables = 0;
        console::stream(|out| {
            session.run(&script, parameters, |results| {
                tables += 1;
                if tables > 1 {
                    separate_tables(out, &style)?;
                }
                write_table(out, style.clone(), results)
            })
        })?;
        if !session.has_census {
            let consulted = if self.attach.is_empty() { "none was" } else { "only the attached files were" };
            console::say(format_args!("There is no census in {}, so {consulted} consulted.", context.db.display()));
        }
        Ok(Exit::Done)
    }

    fn script(&self) -> Result<String> {
        let file = match (&self.file, self.query.as_deref()) {
            (Some(file), _) => file,
            (None, None) if std::io::stdin().is_terminal() => {
                return Err(Fault::input("give a query, as in: chomp sql \"SELECT * FROM boards\""));
            }
            (None, None | Some("-")) => Path::new("-"),
            // No statement is a single word that ends so.
            (None, Some(name)) if name.ends_with(".sql") && !name.contains(char::is_whitespace) => Path::new(name),
            (None, Some(query)) => return Ok(query.to_owned()),
        };
        Text::read(file)?.exact()
    }
}

fn separate_tables(out: &mut dyn Write, style: &Style) -> Result<()> {
    refuse_any(
        [("a b-file", style.format == Format::Bfile), ("--overlays", style.placing == Placing::Overlays)],
        "is for one table, but a second statement gives another; run the two apart",
    )?;
    if style.format == Format::Csv || style.standalone || style.label.is_some() {
        return Err(Fault::input(
            "a second statement gives a table, but CSV, --standalone and --label are for one; run the two apart",
        ));
    }
    if style.format == Format::Json { Ok(()) } else { writeln!(out).map_err(Fault::output) }
}

fn write_table(out: &mut dyn Write, style: Style, results: Results<'_>) -> Result<()> {
    let (digits, mut table) = (style.digits, TableWriter::new(out, style, &results.columns)?);
    results.for_each(|values| table.row(values.map(|value| cell(value).rounded(digits))))?;
    table.finish()
}

fn cell(value: ValueRef<'_>) -> Cell {
    match value {
        ValueRef::Null => Cell::Null,
        ValueRef::Integer(number) => Cell::Integer(number),
        ValueRef::Real(number) => Cell::Real(number),
        ValueRef::Text(bytes) => {
            Cell::Text(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), str::to_owned))
        }
        ValueRef::Blob(bytes) => Cell::Blob(bytes.to_vec()),
    }
}
