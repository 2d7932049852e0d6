//! How authors draw the bar and name a bite.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::prose::rows;
use crate::fault::{Fault, Result};
use crate::game::TIMES;
use crate::{Bite, Board, Position};

/// Where the poison is drawn. Rows are counted from it either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Corner {
    #[default]
    TopLeft,
    BottomLeft,
}

/// What names a first move: the square bitten, as in `(3,3)`, or the size of the piece eaten, as in `2x3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Naming {
    #[default]
    Square,
    Size,
}

const HEADING: &str = "Conventions (CSV, JSON and SQL never follow them)";

/// How people read and type bites. Data formats never follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
pub(crate) struct Convention {
    /// The corner that the poison is drawn in; rows are counted from it either way
    #[arg(help_heading = HEADING, global = true, long, value_enum, value_name = "CORNER", default_value = "top-left")]
    pub(crate) poison: Corner,
    /// The number of the poison's row and column
    #[arg(help_heading = HEADING, global = true, id = "index", long = "index", value_name = "N", default_value = "1")]
    #[arg(action = clap::ArgAction::Set, value_parser = PossibleValuesParser::new(["1", "0"]).map(|it| it == "0"))]
    pub(crate) zero_based: bool,
    /// Name a first move by the square bitten, as in (3,3), or by the size of the piece eaten, as in 2x3
    #[arg(help_heading = HEADING, global = true, id = "bite", long = "bite", value_enum, value_name = "NAME")]
    #[arg(default_value = "square")]
    pub(crate) naming: Naming,
}

impl Convention {
    /// The convention for moves after the first, when two bites can have one size.
    pub(crate) fn by_square(self) -> Self {
        Self { naming: Naming::Square, ..self }
    }

    /// The convention for bites from this position: sizes name them on a full rectangle only.
    pub(crate) fn at(self, position: &Position) -> Self {
        if position.is_board() { self } else { self.by_square() }
    }

    /// The label of a row or column that is counted from 1.
    pub(crate) fn index(self, from_one: u32) -> u32 {
        from_one - u32::from(self.zero_based)
    }

    pub(crate) fn square(self, bite: Bite) -> String {
        format!("({},{})", self.index(bite.row), self.index(bite.col))
    }

    pub(crate) fn first_move(self, bite: Bite, board: Board) -> String {
        match self.naming {
            Naming::Square => self.square(bite),
            Naming::Size => format!("{}x{}", board.height() + 1 - bite.row, board.width() + 1 - bite.col),
        }
    }

    /// The name of a bite from the position: `(3,3)`, or by size and on a full rectangle `2x3`.
    pub(crate) fn name(self, bite: Bite, from: &Position) -> String {
        self.at(from).first_move(bite, Board::around(from))
    }

    /// Reads a bite from the position, such as `3,3` or `(3, 3)`, which must be legal. The poison is legal.
    pub(crate) fn read(self, text: &str, from: &Position) -> Result<Bite> {
        let by_size = self.at(from).naming == Naming::Size;
        let refuse = |reason: &str| Err(Fault::input(reason));
        if !by_size && text.contains(TIMES) && text.contains(|c: char| c.is_ascii_digit()) {
            return refuse("sizes name only the first move on a full board, with --bite size; write ROW,COLUMN");
        }
        let words = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
        let words = words.split(|c: char| c == ',' || c.is_whitespace() || TIMES.contains(&c));
        let numbers: Vec<Option<u32>> = words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect();
        let [Some(first), Some(second)] = numbers[..] else {
            return refuse(if by_size {
                "write the size of the piece as ROWSxCOLUMNS, such as 1x2"
            } else {
                "write a bite as ROW,COLUMN, such as 2,3"
            });
        };
        let (height, width) = (from.height(), from.width());
        let bite = if by_size {
            Bite::new((height + 1).saturating_sub(first), (width + 1).saturating_sub(second))
        } else {
            Bite::new(first.saturating_add(self.zero_based.into()), second.saturating_add(self.zero_based.into()))
        };
        if from.contains(bite) {
            Ok(bite)
        } else if by_size {
            refuse(&format!("a piece of this board is from 1x1 to {height}x{width}"))
        } else {
            let (rows, poison) = (rows(from), self.square(Bite::new(1, 1)));
            refuse(&format!("there is no square ({first},{second}) in {rows}, where the poison is {poison}"))
        }
    }

    /// What a player does with a named move.
    pub(crate) fn verb(self) -> &'static str {
        if self.naming == Naming::Size { "eats" } else { "bites" }
    }

    /// The edge that the poison lies on, and the edge opposite.
    pub(super) fn edges(self) -> (&'static str, &'static str) {
        if self.poison == Corner::TopLeft { ("top", "bottom") } else { ("bottom", "top") }
    }

    /// Where the rows farther from the poison are drawn.
    pub(super) fn away(self) -> &'static str {
        if self.poison == Corner::TopLeft { "below" } else { "above" }
    }

    /// A sentence for captions, with its notation between dollars.
    pub(super) fn describe(self) -> String {
        let edge = self.edges().0;
        match self.naming {
            Naming::Square => format!(
                "A move is the square bitten, as (row, column), with the poison at ${}$ in the {edge} left corner.",
                self.square(Bite::new(1, 1))
            ),
            Naming::Size => format!(
                "A first move is the size of the piece eaten, rows by columns, \
                 with the poison in the {edge} left corner."
            ),
        }
    }

    /// The same for a game or a list of replies, where later moves are always squares.
    pub(super) fn describe_play(self, start: &Position) -> String {
        match self.at(start).naming {
            Naming::Square => self.by_square().describe(),
            Naming::Size => format!(
                "{} A later move is the square bitten, as (row, column), with the poison at ${}$.",
                self.describe(),
                self.square(Bite::new(1, 1))
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::positions_in;

    #[test]
    fn every_name_reads_back_as_its_bite() {
        for (zero_based, naming) in [(false, Naming::Square), (true, Naming::Square), (true, Naming::Size)] {
            let convention = Convention { zero_based, naming, ..Convention::default() };
            for position in positions_in(Board::of(4, 4)) {
                for bite in position.bites().chain([Bite::new(1, 1)]) {
                    assert_eq!(convention.read(&convention.name(bite, &position), &position).unwrap(), bite);
                }
                for text in ["", "1", "1,1,1", "5,1", "-1,2", "a,b", "4294967295,1", "0x0", "99999999999,1"] {
                    assert!(
                        matches!(convention.read(text, &position), Err(Fault::Plain(crate::Error::Input(_)))),
                        "{text}"
                    );
                }
            }
        }
    }
}
