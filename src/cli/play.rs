//! `chomp play`.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

use super::Context;
use super::shared::advice::worded;
use super::shared::console;
use super::shared::publishing::oracle;
use super::shared::watchdog::waiting;
use crate::fault::{Fault, Result};
use crate::report::game::{Game, best_bite, winning_bite};
use crate::report::{Convention, Naming, diagram, rows};
use crate::tablebase::Oracle;
use crate::{Bite, Board, Position};

/// Play against a perfect opponent
///
/// Wherever it knows the remoteness, it wins as quickly and loses as slowly as it can.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Play {
    /// HEIGHTxWIDTH, or row lengths such as 5,5,2,2
    #[arg(required = true)]
    board: Vec<String>,
    /// Let the computer move first
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    convention: Convention,
}

const EXAMPLES: &str = "\
Examples:
  chomp play 4x5
  chomp play 2x1000 --second

At the prompt, type a bite such as 2,3, or hint, undo, help or quit.";

const LONGEST_LINE: u64 = 1000;

impl Play {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let text = self.board.join(" ");
        let start = text.parse().map(Board::position).or_else(|_| text.parse::<Position>())?;
        let oracle = oracle(context)?;
        // Refuses a board that is out of reach before the game starts.
        winning_bite(&start, &oracle)?;
        Match { game: Game::new(start), oracle, convention: self.convention, computer_starts: self.second }.run()
    }
}

struct Match {
    game: Game,
    oracle: Oracle,
    convention: Convention,
    computer_starts: bool,
}

fn tell(line: impl std::fmt::Display) -> Result<()> {
    console::print(format_args!("{line}\n"))
}

/// `None` at the end of input.
fn ask() -> Result<Option<String>> {
    console::print("Your move: ")?;
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let mut read = waiting(|| input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line));
    if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        read = waiting(|| input.skip_until(b'\n'));
    }
    read.map_err(Fault::io("read", Path::new("the input")))?;
    // Only a terminal echoes the end of the line.
    if line.is_empty() || !input.is_terminal() {
        tell("")?;
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).trim().to_lowercase()))
}

impl Match {
    fn run(mut self) -> Result<()> {
        self.help()?;
        if self.computer_starts {
            self.reply()?;
        }
        let mut has_changed = true;
        while let Some(position) = self.game.position().cloned() {
            if has_changed {
                let picture = diagram(&position, &[], self.convention);
                tell(format_args!("\n{picture}Position {}", rows(&position)))?;
            }
            let Some(line) = ask()? else { return Ok(()) };
            has_changed = match line.as_str() {
                "quit" | "q" | "exit" => return Ok(()),
                "help" | "?" => self.help().map(|()| false),
                "hint" | "h" => self.hint(&position).map(|()| false),
                "undo" | "u" => self.undo(),
                bite => self.exchange(bite, &position),
            }?;
        }
        let computer_ate_it = (self.game.turns.len() % 2 == 1) == self.computer_starts;
        tell(if computer_ate_it { "I eat the poison. You win!" } else { "You ate the poison. I win." })
    }

    /// How the next move is named.
    fn naming(&self) -> Convention {
        self.game.convention_at(self.game.turns.len(), self.convention)
    }

    fn help(&self) -> Result<()> {
        let poison = self.convention.square(Bite::new(1, 1));
        tell(format_args!("Whoever eats the poison, X at {poison}, loses. A bite takes a square and all beyond it."))?;
        let form = match self.naming().naming {
            Naming::Square => "a bite as ROW,COLUMN",
            Naming::Size => "the first bite as its size, ROWSxCOLUMNS, and later ones as ROW,COLUMN",
        };
        tell(format_args!("Type {form}; or hint, undo, help or quit."))
    }

    fn hint(&self, position: &Position) -> Result<()> {
        let winning = match self.oracle.winning_moves(position) {
            Err(fault) if fault.is_unsolved() => winning_bite(position, &self.oracle).map(Vec::from_iter),
            known => known,
        };
        match winning {
            Ok(winning) if winning.is_empty() => tell("No move wins against best play."),
            Ok(winning) => {
                let names: Vec<String> = winning.iter().map(|&bite| self.naming().name(bite, position)).collect();
                tell(format_args!("You can win with {}.", names.join(" or ")))
            }
            Err(fault) if fault.is_unsolved() => tell(format_args!("I have no hint: {}", worded(&fault))),
            Err(other) => Err(other),
        }
    }

    fn undo(&mut self) -> Result<bool> {
        if self.game.turns.len() < 2 {
            return tell("You have no move to take back.").map(|()| false);
        }
        self.game.take_back();
        self.game.take_back();
        tell("Taken back.").map(|()| true)
    }

    /// Plays the user's bite and the answer to it. False if the bite is not taken.
    fn exchange(&mut self, text: &str, position: &Position) -> Result<bool> {
        match self.naming().read(text, position) {
            Ok(bite) => self.game.play(bite),
            Err(reason) => return tell(format_args!("Try again: {reason}.")).map(|()| false),
        }
        match self.reply() {
            Err(fault) if fault.is_unsolved() => {
                let reason = worded(&fault);
                self.game.take_back();
                tell(format_args!("I cannot answer that perfectly, so please try another move: {reason}"))?;
                Ok(false)
            }
            replied => replied.map(|()| true),
        }
    }

    fn reply(&mut self) -> Result<()> {
        let Some(position) = self.game.position() else { return Ok(()) };
        let bite = best_bite(position, &self.oracle)?;
        if position.after(bite).is_some() {
            let name = self.naming().name(bite, position);
            tell(format_args!("I {} {name}.", if self.naming().naming == Naming::Size { "eat" } else { "bite" }))?;
        }
        self.game.play(bite);
        Ok(())
    }
}
