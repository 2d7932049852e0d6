//! The columns of the tables of positions, and how conditions on them narrow a scan.
//!
//! SQLite still tests every row, so a condition may be loosened or ignored here, but never tightened.

use std::ffi::{CStr, c_int};
use std::ops::RangeInclusive;

use rusqlite::types::ValueRef;
use rusqlite::vtab::{IndexConstraintOp, IndexInfo};

use crate::Position;
use crate::query::math::real;
use crate::tablebase::Window;

const ROWS: c_int = 32;
/// A table's own columns follow the rows, and then its arguments, which are hidden.
pub(super) const AFTER_ROWS: c_int = 4 + ROWS;
const TYPICAL_ROWS: f64 = 1e7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Position,
    Height,
    Width,
    Squares,
    /// Counted from 1.
    Row(u32),
    /// Counted from 0.
    AfterRows(usize),
}

impl Column {
    pub(super) fn at(index: c_int) -> Self {
        match index {
            0 => Self::Position,
            1 => Self::Height,
            2 => Self::Width,
            3 => Self::Squares,
            4..AFTER_ROWS => Self::Row(index as u32 - 3),
            _ => Self::AfterRows((index - AFTER_ROWS) as usize),
        }
    }
}

/// SQLite tells rows apart by the key when it scans once for each side of an OR.
pub(super) fn schema(own_columns: &str, arguments: &[&str]) -> String {
    let rows: String = (1..=ROWS).map(|row| format!("row{row} INTEGER, ")).collect();
    let hidden: String = arguments.iter().map(|name| format!("{name} INTEGER HIDDEN, ")).collect();
    format!(
        "CREATE TABLE x(position TEXT, height INTEGER, width INTEGER, squares INTEGER, {rows}{own_columns}{hidden}
                        PRIMARY KEY (position, {})) WITHOUT ROWID",
        arguments.join(", ")
    )
}

/// Has the values of the conditions passed to `filter`, after so many arguments, which is the plan's number.
pub(super) fn claim(plan: &mut IndexInfo, arguments: c_int) -> rusqlite::Result<()> {
    plan.set_idx_num(arguments);
    let (mut codes, mut rows, mut values) = (String::new(), TYPICAL_ROWS, arguments);
    for (constraint, mut usage) in plan.constraints_and_usages().filter(|(constraint, _)| constraint.is_usable()) {
        if let Some(condition) = Condition::new(constraint.column(), &constraint.operator()) {
            values += 1;
            usage.set_argv_index(values);
            codes.push(condition.to_char());
            rows *= condition.selectivity();
        }
    }
    plan.set_estimated_rows(rows.ceil() as i64);
    plan.set_estimated_cost(rows + 100.0);
    plan.set_idx_str(&codes)
}

/// What the conditions that were claimed leave of the limit.
pub(super) fn window<'a>(limit: Position, codes: Option<&CStr>, values: impl Iterator<Item = ValueRef<'a>>) -> Window {
    let mut window = Window::new(limit);
    for (code, value) in codes.unwrap_or_default().to_string_lossy().chars().zip(values) {
        Condition::from_char(code).narrow(&mut window, value);
    }
    window
}

/// A column compared with a value that is known only when the scan starts.
#[derive(Clone, Copy)]
struct Condition {
    column: c_int,
    /// An index into `OPERATORS`.
    operator: usize,
}

const OPERATORS: [IndexConstraintOp; 5] = [
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ,
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LT,
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LE,
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_GT,
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_GE,
];

impl Condition {
    /// `None` if it cannot narrow the scan.
    fn new(column: c_int, operator: &IndexConstraintOp) -> Option<Self> {
        let condition = Self { column, operator: OPERATORS.iter().position(|known| known == operator)? };
        match Column::at(column) {
            Column::Position => condition.is_equality().then_some(condition),
            Column::Height | Column::Width | Column::Row(_) => Some(condition),
            Column::Squares | Column::AfterRows(_) => None,
        }
    }

    fn is_equality(self) -> bool {
        self.operator == 0
    }

    /// A guess at the share of the scan that is left, by which SQLite orders a join.
    fn selectivity(self) -> f64 {
        match Column::at(self.column) {
            Column::Position => 1e-7,
            Column::Width | Column::Row(1..=3) if self.is_equality() => 0.02,
            _ => 0.5,
        }
    }

    /// A plan passes from `best_index` to `filter` as text, with one character for each condition.
    fn to_char(self) -> char {
        char::from(1 + self.column as u8 * OPERATORS.len() as u8 + self.operator as u8)
    }

    fn from_char(code: char) -> Self {
        let code = code as usize - 1;
        Self { column: (code / OPERATORS.len()) as c_int, operator: code % OPERATORS.len() }
    }

    fn narrow(self, window: &mut Window, value: ValueRef<'_>) {
        match (Column::at(self.column), real(value).map(|value| self.whole_numbers(value))) {
            (Column::Position, _) => {
                if let Some(position) = value.as_str().ok().and_then(|text| text.parse::<Position>().ok()) {
                    window.narrow_to(&position);
                }
            }
            (Column::Width, Some(lengths)) => window.narrow(1, lengths),
            (Column::Row(row), Some(lengths)) => window.narrow(row, lengths),
            (Column::Height, Some(heights)) => {
                window.narrow((*heights.start()).max(1), 1..=u32::MAX);
                window.narrow(heights.end().saturating_add(1), 0..=0);
            }
            _ => {}
        }
    }

    /// The casts saturate, which at worst lets in 0.
    fn whole_numbers(self, value: f64) -> RangeInclusive<u32> {
        use IndexConstraintOp::*;
        match OPERATORS[self.operator] {
            SQLITE_INDEX_CONSTRAINT_LT => 0..=(value.ceil() - 1.0) as u32,
            SQLITE_INDEX_CONSTRAINT_LE => 0..=value.floor() as u32,
            SQLITE_INDEX_CONSTRAINT_GT => (value.floor() + 1.0) as u32..=u32::MAX,
            SQLITE_INDEX_CONSTRAINT_GE => value.ceil() as u32..=u32::MAX,
            _ => value.ceil() as u32..=value.floor() as u32,
        }
    }
}
