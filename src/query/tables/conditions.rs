//! The columns of the tables of positions, and how conditions on them narrow a scan.
//!
//! SQLite still tests every row, so a condition may be loosened or ignored here, but never tightened.
//!
//! The rows keep their order only if SQLite starts one scan. It would start one for each value of an IN, so those are
//! taken all at once, and one for each side of an OR if that seemed cheaper, so it never does.

use std::collections::BTreeSet;
use std::ffi::c_int;
use std::ops::RangeInclusive;

use rusqlite::fallible_streaming_iterator::FallibleStreamingIterator;
use rusqlite::types::ValueRef;
use rusqlite::vtab::{Filters, IndexConstraintOp, IndexInfo};

use super::Call;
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

/// SQLite tells rows apart by the key when each side of an OR gives its own arguments.
pub(super) fn schema(own_columns: &str, arguments: &[&str]) -> String {
    let rows: String = (1..=ROWS).map(|row| format!("row{row} INTEGER, ")).collect();
    let hidden: String = arguments.iter().map(|name| format!("{name} INTEGER HIDDEN, ")).collect();
    format!(
        "CREATE TABLE x(position TEXT, height INTEGER, width INTEGER, squares INTEGER, {rows}{own_columns}{hidden}
                        PRIMARY KEY (position, {})) WITHOUT ROWID",
        arguments.join(", ")
    )
}

/// Has the values of the conditions passed to `filter`, after so many arguments. Returns the plan's size in rows.
///
/// A join order that leaves a condition unusable is made dearer, in place of making one that uses it cheaper. The
/// conditions that are used count for less than a half, so that two scans always cost more than one.
pub(super) fn claim(plan: &mut IndexInfo, arguments: c_int) -> rusqlite::Result<f64> {
    let offer = |(index, it): (usize, rusqlite::vtab::IndexConstraint)| {
        Some((index, Condition::new(it.column(), &it.operator())?, it.is_usable()))
    };
    let offers: Vec<_> = plan.constraints().enumerate().filter_map(offer).collect();
    let (mut codes, mut values, mut used, mut unused) = (String::new(), arguments, 1.0, 1.0);
    for (index, condition, is_usable) in offers {
        if !is_usable {
            unused *= condition.selectivity();
            continue;
        }
        values += 1;
        plan.constraint_usage(index).set_argv_index(values);
        let operator = if plan.set_in_constraint(index, true)? { IN } else { condition.operator };
        codes.push(Condition { operator, ..condition }.to_char());
        used *= condition.selectivity();
    }
    plan.set_idx_str(&codes)?;
    Ok(TYPICAL_ROWS * (0.7 + 0.3 * used) / unused.max(1e-30))
}

/// Windows that share no position, in lexicographic order.
pub(super) type Windows = Box<dyn Iterator<Item = Window> + Send>;

/// What the conditions that were claimed leave of the limit. Their values follow the arguments.
pub(super) fn windows(limit: Position, Call { arguments, values, mark }: Call) -> rusqlite::Result<Windows> {
    let (mut window, mut positions, mut widths) = (Window::new(limit), None, None);
    let codes = mark.unwrap_or_default().to_string_lossy();
    for (code, (index, value)) in codes.chars().zip(values.iter().enumerate().skip(arguments as usize)) {
        let condition = Condition::from_char(code);
        match Column::at(condition.column) {
            _ if condition.operator != IN => condition.narrow(&mut window, value),
            Column::Position => positions = listed(values, index, position)?.or(positions),
            column => {
                let Some(numbers) = listed(values, index, |value| real(value).map(|it| it as u32))? else { continue };
                let hull = numbers.first().zip(numbers.last()).map_or(0..=0, |(&least, &most)| least..=most);
                condition.narrow_to_range(&mut window, hull);
                widths = matches!(column, Column::Width | Column::Row(1)).then_some(numbers).or(widths);
            }
        }
    }
    Ok(match (positions, widths) {
        (Some(positions), _) => parts(window, positions, |part, position| part.narrow_to(&position)),
        (_, Some(widths)) => parts(window, widths, |part, width| part.narrow(1, width..=width)),
        _ => Box::new(std::iter::once(window)),
    })
}

fn parts<T: Send + 'static>(whole: Window, keys: BTreeSet<T>, narrow: fn(&mut Window, T)) -> Windows {
    Box::new(keys.into_iter().map(move |key| {
        let mut part = whole.clone();
        narrow(&mut part, key);
        part
    }))
}

/// The values of an IN but its NULLs, or `None` if one of them cannot be read.
fn listed<T: Ord>(
    values: &Filters<'_>,
    index: usize,
    read: fn(ValueRef<'_>) -> Option<T>,
) -> rusqlite::Result<Option<BTreeSet<T>>> {
    let (mut list, mut found) = (values.in_values(index)?, BTreeSet::new());
    while let Some(value) = list.next()?.map(ValueRef::from) {
        match read(value) {
            None if value != ValueRef::Null => return Ok(None),
            item => found.extend(item),
        }
    }
    Ok(Some(found))
}

fn position(value: ValueRef<'_>) -> Option<Position> {
    value.as_str().ok()?.parse().ok()
}

/// A column compared with a value that is known only when the scan starts.
#[derive(Clone, Copy)]
struct Condition {
    column: c_int,
    /// An index into `OPERATORS`, or `IN`.
    operator: usize,
}

const OPERATORS: [IndexConstraintOp; 5] = [
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ,
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LT,
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LE,
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_GT,
    IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_GE,
];
const IN: usize = OPERATORS.len();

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
        char::from(1 + self.column as u8 * (IN as u8 + 1) + self.operator as u8)
    }

    fn from_char(code: char) -> Self {
        let code = code as usize - 1;
        Self { column: (code / (IN + 1)) as c_int, operator: code % (IN + 1) }
    }

    fn narrow(self, window: &mut Window, value: ValueRef<'_>) {
        if Column::at(self.column) == Column::Position {
            position(value).iter().for_each(|position| window.narrow_to(position));
        } else if let Some(value) = real(value) {
            self.narrow_to_range(window, self.whole_numbers(value));
        }
    }

    fn narrow_to_range(self, window: &mut Window, range: RangeInclusive<u32>) {
        match Column::at(self.column) {
            Column::Width => window.narrow(1, range),
            Column::Row(row) => window.narrow(row, range),
            Column::Height => {
                window.narrow((*range.start()).max(1), 1..=u32::MAX);
                window.narrow(range.end().saturating_add(1), 0..=0);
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
