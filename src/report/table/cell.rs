//! What a table holds.

use std::fmt::Write;

use crate::Bite;
use crate::report::prose::Markup;

/// One value. The first five are SQL's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Null,
    Integer(i64),
    Real(f64),
    Text(String),
    /// Written in hexadecimal.
    Blob(Vec<u8>),
    /// A real, written with a chosen number of digits.
    Rounded(String),
    /// Nothing at all, where a null would be an unknown value.
    Blank,
    /// JSON text, nested as it is in JSON output.
    Json(String),
    /// Moves, boards or positions. A strong cell is starred, and bold where it can be.
    Notation {
        items: Vec<String>,
        strong: bool,
    },
}

impl Cell {
    /// Counts stay below 2^63, as the ranks do.
    pub(crate) fn count(count: impl Into<u64>) -> Self {
        Self::Integer(count.into().cast_signed())
    }

    pub(crate) fn notation(item: String, strong: bool) -> Self {
        Self::Notation { items: vec![item], strong }
    }

    /// Bites for programs: `[[4,9],[5,6]]`.
    pub(crate) fn bites(bites: &[Bite]) -> Self {
        let pairs: Vec<String> = bites.iter().map(|bite| format!("[{},{}]", bite.row, bite.col)).collect();
        Self::Json(format!("[{}]", pairs.join(",")))
    }

    /// The same value, with so many digits after the point if it is a real.
    pub(crate) fn rounded(self, digits: Option<usize>) -> Self {
        match (self, digits) {
            // Written out, it would show digits that a real does not hold.
            (Self::Real(value), Some(digits)) if value.is_finite() && value.abs() >= 1e16 => {
                Self::Rounded(format!("{value:.digits$e}"))
            }
            (Self::Real(value), Some(digits)) if value.is_finite() => {
                let text = format!("{value:.digits$}");
                let is_zero = text.bytes().all(|byte| b"-0.".contains(&byte));
                Self::Rounded(if is_zero { text.replace('-', "") } else { text })
            }
            (cell, _) => cell,
        }
    }

    /// The characters from a number's decimal point on, or `None` if it has no place for a point.
    pub(super) fn decimals(&self) -> Option<usize> {
        match self {
            Self::Integer(_) => Some(0),
            Self::Real(_) | Self::Rounded(_) => {
                let text = self.plain();
                let fraction = text.find('.').map_or(0, |point| text.len() - point);
                (!text.contains(char::is_alphabetic)).then_some(fraction)
            }
            _ => None,
        }
    }

    /// About how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) | Self::Json(text) | Self::Rounded(text) => text.len(),
                Self::Blob(bytes) => bytes.len(),
                Self::Notation { items, .. } => items.iter().map(String::len).sum(),
                Self::Null | Self::Integer(_) | Self::Real(_) | Self::Blank => 0,
            }
    }

    /// The value with no escaping.
    pub(super) fn plain(&self) -> String {
        let mut text = String::new();
        self.append_to(&mut text);
        text
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::Real(_) | Self::Rounded(_))
    }

    pub(super) fn is_strong(&self) -> bool {
        matches!(self, Self::Notation { strong: true, .. })
    }

    /// Appends the value with no escaping. A real has the fewest digits that read back to it.
    pub(super) fn append_to(&self, text: &mut String) {
        // Writing to a string cannot fail.
        let _ = match self {
            Self::Null | Self::Blank => Ok(()),
            Self::Integer(value) => write!(text, "{value}"),
            Self::Real(value) => write!(text, "{value:?}"),
            Self::Text(value) | Self::Json(value) | Self::Rounded(value) => text.write_str(value),
            Self::Blob(bytes) => bytes.iter().try_for_each(|byte| write!(text, "{byte:02X}")),
            Self::Notation { items, .. } => text.write_str(&items.join(" ")),
        };
    }

    /// The cell for people: one piece, or one for each item, and no star.
    pub(super) fn pieces(&self, markup: Markup) -> Vec<String> {
        let mut text = String::new();
        match self {
            Self::Notation { items, .. } => return items.iter().map(|item| markup.notation(item)).collect(),
            Self::Null => text.push_str("NULL"),
            _ => self.append_to(&mut text),
        }
        vec![if self.is_number() { typeset_number(text, markup) } else { markup.text(&text) }]
    }
}

/// On a page a number has a true minus sign, and `6.86e-5` is a product with a power of ten.
fn typeset_number(plain: String, markup: Markup) -> String {
    match (markup, plain.split_once('e')) {
        (Markup::Latex, Some((digits, power))) => format!("${digits}\\times 10^{{{power}}}$"),
        (Markup::Latex, None) => plain.replace('-', "$-$").replace("inf", "$\\infty$"),
        (Markup::Typst, Some((digits, power))) => format!("#box[{digits} × 10#super[{power}]]").replace('-', "−"),
        (Markup::Typst, None) => plain.replace('-', "−").replace("inf", "∞"),
        _ => plain,
    }
}
