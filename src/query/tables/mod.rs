//! The table-valued functions. Their arguments are hidden columns, which SQLite offers as constraints.
#![allow(unsafe_code)]

mod conditions;
mod families;
mod first_moves_of;
mod moves_of;
mod positions;
mod series;

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_int};
use std::ops::Range;
use std::sync::Arc;

use rusqlite::vtab::{
    Context, Filters, IndexConstraintOp, IndexInfo, Module, VTab, VTabConfig, VTabConnection, VTabCursor,
};
use rusqlite::{Error, Result, ffi};

use super::oracle::SharedOracle;
use super::registry::Registry;

pub(super) fn register(db: &Registry, oracle: &SharedOracle) -> Result<()> {
    families::function().register(db, oracle)?;
    positions::functions().into_iter().try_for_each(|function| function.register(db, oracle))?;
    first_moves_of::function().register(db, oracle)?;
    moves_of::function().register(db, oracle)?;
    series::function().register(db, oracle)
}

/// The cost of a plan that has no arguments, which SQLite then takes only if there is no other.
const LAST_RESORT: f64 = 1e100;

struct Function<R> {
    name: &'static CStr,
    schema: String,
    /// Its hidden columns.
    arguments: Range<c_int>,
    /// Whether a schema that is not trusted may call it.
    is_innocuous: bool,
    /// Given a plan with so many arguments, it may claim more and mark the plan. It says how many rows there will be.
    estimate: fn(&mut IndexInfo, c_int) -> Result<f64>,
    /// Gives the rows of a call, before the first. `None` if an argument is NULL.
    start: fn(&SharedOracle, Call) -> Result<Option<R>>,
}

struct Call<'a> {
    /// How many of the leading arguments were given. They are the first of the values.
    arguments: c_int,
    values: &'a Filters<'a>,
    mark: Option<&'a CStr>,
}

trait Rows: Sized + 'static {
    /// Steps to the next row, and says whether there is one.
    fn advance(&mut self, oracle: &SharedOracle) -> Result<bool>;

    fn column(&self, oracle: &SharedOracle, result: &mut Context, column: c_int) -> Result<()>;
}

impl<R: Rows> Function<R> {
    fn register(self, registry: &Registry, oracle: &SharedOracle) -> Result<()> {
        let module: &Module<Table<R>> = const { &Module::eponymous_only_module() };
        let (name, aux) = (self.name, Some((Arc::new(self), oracle.clone())));
        if registry.has_module(name) { Ok(()) } else { registry.db.create_module(name, module, aux) }
    }
}

#[repr(C)]
struct Table<R> {
    base: ffi::sqlite3_vtab,
    function: Arc<Function<R>>,
    oracle: SharedOracle,
}

// SAFETY: only SQLite uses the pointers in the base, through the one connection that owns the table.
unsafe impl<R> Send for Table<R> {}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl<R: Rows> VTab for Table<R> {
    type Aux = (Arc<Function<R>>, SharedOracle);
    type Cursor<'a> = Cursor<'a, R>;

    fn connect(
        db: &mut VTabConnection,
        aux: Option<&Self::Aux>,
        name: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let (function, oracle) = aux.ok_or_else(|| misuse(&format!("{name} has no tablebase")))?.clone();
        if function.is_innocuous {
            db.config(VTabConfig::Innocuous)?;
        }
        Ok((CString::new(&*function.schema)?.into(), Self { base: ffi::sqlite3_vtab::default(), function, oracle }))
    }

    /// For each side of an OR, an old SQLite asks for a plan without the arguments, and fails the query if that is an
    /// error. So it is `start` that refuses a call with none.
    fn best_index(&self, plan: &mut IndexInfo) -> Result<bool> {
        let Some(count) = claim_arguments(plan, self.function.arguments.clone()) else { return Ok(false) };
        plan.set_idx_num(count);
        let rows = if count == 0 { LAST_RESORT } else { (self.function.estimate)(plan, count)? };
        plan.set_estimated_rows(rows as i64);
        plan.set_estimated_cost(rows);
        Ok(true)
    }

    fn open(&self) -> Result<Cursor<'_, R>> {
        Ok(Cursor { base: ffi::sqlite3_vtab_cursor::default(), table: self, rows: None, has_row: false })
    }
}

#[repr(C)]
struct Cursor<'a, R> {
    base: ffi::sqlite3_vtab_cursor,
    table: &'a Table<R>,
    rows: Option<R>,
    has_row: bool,
}

// SAFETY: the type is `repr(C)`, and its first field is the base that SQLite expects.
unsafe impl<R: Rows> VTabCursor for Cursor<'_, R> {
    fn filter(&mut self, arguments: c_int, mark: Option<&CStr>, values: &Filters<'_>) -> Result<()> {
        (self.rows, self.has_row) = (None, false);
        self.rows = (self.table.function.start)(&self.table.oracle, Call { arguments, values, mark })?;
        self.next()
    }

    fn next(&mut self) -> Result<()> {
        self.has_row = self.rows.as_mut().map_or(Ok(false), |rows| rows.advance(&self.table.oracle))?;
        Ok(())
    }

    fn eof(&self) -> bool {
        !self.has_row
    }

    fn column(&self, result: &mut Context, column: c_int) -> Result<()> {
        self.rows
            .as_ref()
            .filter(|_| self.has_row)
            .map_or(Ok(()), |rows| rows.column(&self.table.oracle, result, column))
    }

    fn rowid(&self) -> Result<i64> {
        Err(misuse(&format!("{} has no rowid", self.table.function.name.to_string_lossy())))
    }
}

/// `None` rejects a join order in which an argument is not known yet.
fn claim_arguments(plan: &mut IndexInfo, columns: Range<c_int>) -> Option<c_int> {
    let mut claimed = 0;
    for column in columns {
        let offers = plan.constraints().enumerate().filter(|(_, constraint)| {
            constraint.column() == column && constraint.operator() == IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ
        });
        let Some((index, is_usable)) =
            offers.map(|(index, offer)| (index, offer.is_usable())).max_by_key(|offer| offer.1)
        else {
            break;
        };
        claimed = is_usable.then_some(claimed + 1)?;
        let mut usage = plan.constraint_usage(index);
        usage.set_argv_index(claimed);
        usage.set_omit(true);
    }
    Some(claimed)
}

fn misuse(usage: &str) -> Error {
    Error::ModuleError(usage.into())
}
