//! Boards and positions as people write them.

use std::fmt;
use std::str::FromStr;

use super::{Board, Position};
use crate::{Error, Result};

/// What people write between the height and the width of a board.
pub(crate) const TIMES: [char; 3] = ['x', 'X', '×'];

/// Digits only. A number too large for the type saturates, so that range checks refuse it.
fn whole_number(text: &str) -> Option<u32> {
    let digits = text.trim();
    let all_digits = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    all_digits.then(|| digits.parse().unwrap_or(u32::MAX))
}

/// The user's text, short and printable enough for a message.
fn quoted(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    let more = if start.len() < text.len() { "..." } else { "" };
    format!("{start:?}{more}")
}

/// Reads `10x42`, `10X42`, `10×42`, `10 x 42`, and `16` for 16x16.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (height, width) = text.split_once(TIMES).unwrap_or((text, text));
        let Some((height, width)) = whole_number(height).zip(whole_number(width)) else {
            return Err(Error::Input(format!(
                "{} is not a board: write HEIGHTxWIDTH in positive whole numbers, such as 10x42, or 16 for 16x16",
                quoted(text)
            )));
        };
        Self::new(height, width).map_err(|error| Error::Input(format!("{} is not a board: {error}", quoted(text))))
    }
}

/// Reads `5,5,2,2`, `5 5 2 2`, `(5, 5, 2, 2)`, `[5,5,2,2,0]`, `5;5;2;2`, `42^4,35^6` and `4x5`.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let inner = without_brackets(text.trim());
        if inner.contains(TIMES) {
            return Ok(inner.parse::<Board>()?.position());
        }
        row_lengths(inner)
            .and_then(Self::new)
            .map_err(|error| Error::Input(format!("{} is not a position: {error}", quoted(text))))
    }
}

fn without_brackets(text: &str) -> &str {
    let pairs = [('(', ')'), ('[', ']'), ('{', '}')];
    pairs.iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close)).unwrap_or(text)
}

fn row_lengths(text: &str) -> Result<Vec<u32>> {
    let is_separator = |c: char| c == ',' || c == ';';
    let tight: Vec<&str> = text.split('^').map(str::trim).collect();
    let tight = tight.join("^");
    let tight = tight.trim_end_matches(|c: char| is_separator(c) || c.is_whitespace());
    let mut rows = Vec::new();
    for cell in tight.split(is_separator) {
        if cell.trim().is_empty() {
            return Err(Error::Input("a row length is missing; write the rows like 5,5,2,2".into()));
        }
        for word in cell.split_whitespace() {
            let (length, repeats) = word.split_once('^').unwrap_or((word, "1"));
            let Some((length, repeats)) = whole_number(length).zip(whole_number(repeats)) else {
                return Err(Error::Input(format!(
                    "{} is not a row length; write whole numbers like 5,5,2,2 or 42^4,35^6",
                    quoted(word)
                )));
            };
            // Read as rows, 12,000 would silently be the one row 12.
            if word.len() == 3
                && word.starts_with('0')
                && rows.last().is_some_and(|&before| before < 100)
                && !text.trim_start().starts_with('0')
            {
                return Err(Error::Input("it seems to have a thousands separator; write numbers like 1000".into()));
            }
            if repeats == 0 {
                return Err(Error::Input(format!(
                    "{} has the power 0, which means no row; leave it out",
                    quoted(word)
                )));
            }
            if repeats as usize > Position::MAX_SIDE as usize - rows.len() {
                return Err(Position::too_large());
            }
            rows.extend(std::iter::repeat_n(length, repeats as usize));
        }
    }
    Ok(rows)
}

impl Position {
    /// Reads a limit. With a comma or a power it is a shape, and otherwise a board, so `16` is 16x16.
    pub(crate) fn from_limit(text: &str) -> Result<Self> {
        if !text.contains([',', '^']) {
            return Ok(text.parse::<Board>()?.position());
        }
        let shape = text.parse()?;
        // Read as rows, 100,000 would silently be the one row 100.
        if text.split(',').skip(1).any(|cell| cell.len() == 3 && cell.starts_with('0')) {
            return Err(Error::Input(format!(
                "{} seems to have a thousands separator; write numbers like 1000",
                quoted(text)
            )));
        }
        Ok(shape)
    }

    /// As a limit is typed: a board by its size, and a shape by its rows.
    pub(crate) fn as_limit(&self) -> String {
        if self.is_board() { Board::around(self).to_string() } else { format!("{self:#}") }
    }

    /// The same, but a board has height <= width, as the tables have it.
    pub(crate) fn as_landscape_limit(&self) -> String {
        if self.is_board() { Board::around(self).landscape().to_string() } else { self.as_limit() }
    }

    /// For messages: a board by its size, and any other position by its rows while they are few.
    pub(crate) fn short_name(&self) -> String {
        let (board, rows) = (Board::around(self), format!("{self:#}"));
        match rows.len() {
            _ if self.is_board() => board.to_string(),
            ..=60 => rows,
            _ => format!("this position within {board}"),
        }
    }
}

/// A length, and how many rows have it: `5^2`, or `5` for one row.
pub(crate) struct EqualRows(pub(crate) u32, pub(crate) u32);

impl fmt::Display for EqualRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.1 == 1 { write!(f, "{}", self.0) } else { write!(f, "{}^{}", self.0, self.1) }
    }
}

/// Writes `5,5,2,2`; with `{:#}`, equal rows are gathered, as in `5^2,2^2`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gather = f.alternate();
        for (index, run) in self.rows().chunk_by(|a, b| gather && a == b).enumerate() {
            write!(f, "{}{}", if index == 0 { "" } else { "," }, EqualRows(run[0], run.len() as u32))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_read_as_people_type_them() {
        for text in ["10x42", "10X42", "10×42", " 10 x 42 "] {
            assert_eq!(text.parse::<Board>().unwrap(), Board::of(10, 42));
        }
        assert_eq!("16".parse::<Board>().unwrap(), Board::of(16, 16));
        for text in ["", "0", "0x4", "-3", "3x-4", "ten", "3x", "3x4x5", "2.5", "99999999999999999999"] {
            assert!(matches!(text.parse::<Board>(), Err(Error::Input(_))), "{text}");
        }
    }

    #[test]
    fn positions_are_read_as_people_write_them() {
        for text in ["5,5,2,2", "5 5 2 2", "(5, 5, 2, 2)", "[5,5,2,2,0]", "5;5;2;2", "5^2,2 ^ 2", "5\t5\t2\t2,,"] {
            assert_eq!(text.parse::<Position>().unwrap().rows(), [5, 5, 2, 2], "{text}");
        }
        assert_eq!("2x3".parse::<Position>().unwrap().rows(), [3, 3]);
        for text in
            ["", "0", "2,5", "5,0,2", "5,,2", "5,-2", "(5,2", "1^99999999999", "2000000", "5^", "12,000", "5,3^0"]
        {
            assert!(matches!(text.parse::<Position>(), Err(Error::Input(_))), "{text}");
        }
    }

    #[test]
    fn what_is_written_reads_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut rows: Vec<u32> = (0..rng.usize(1..12)).map(|_| rng.u32(1..9)).collect();
            rows.sort_by(|a, b| b.cmp(a));
            let position = Position::new(rows).unwrap();
            for text in [format!("{position}"), format!("{position:#}")] {
                assert_eq!(text.parse::<Position>().unwrap(), position);
            }
        }
    }

    #[test]
    fn any_text_is_refused_or_read_to_a_value_that_reads_back() {
        let alphabet: Vec<char> = "0112233459,,;  ^x×()[]-.é\0".chars().collect();
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let text: String = (0..rng.usize(0..7)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
            match text.parse::<Position>() {
                Ok(position) => assert_eq!(format!("{position:#}").parse::<Position>().unwrap(), position),
                Err(error) => assert!(matches!(error, Error::Input(_))),
            }
            match text.parse::<Board>() {
                Ok(board) => assert_eq!(board.to_string().parse::<Board>().unwrap(), board),
                Err(error) => assert!(matches!(error, Error::Input(_))),
            }
        }
    }
}
