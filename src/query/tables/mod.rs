//! The table-valued functions. Their arguments are hidden columns, which SQLite offers as constraints.
#![allow(unsafe_code)]

mod conditions;
mod moves_of;
mod p_positions;
mod positions;
mod series;

use std::ffi::c_int;
use std::ops::Range;

use rusqlite::vtab::{IndexConstraintOp, IndexInfo, Module};
use rusqlite::{Error, Result};

use super::oracle::SharedOracle;
use super::registry::Registry;

pub(super) fn register(db: &Registry, oracle: &SharedOracle) -> Result<()> {
    const P_POSITIONS: Module<p_positions::Table> = Module::eponymous_only_module();
    const POSITIONS: Module<positions::Table> = Module::eponymous_only_module();
    const MOVES_OF: Module<moves_of::Table> = Module::eponymous_only_module();
    const SERIES: Module<series::Table> = Module::eponymous_only_module();
    db.create_module(c"p_positions", &P_POSITIONS, Some(oracle.clone()))?;
    db.create_module(c"positions", &POSITIONS, Some((oracle.clone(), positions::Kind::Within)))?;
    db.create_module(c"positions_of_size", &POSITIONS, Some((oracle.clone(), positions::Kind::OfSize)))?;
    db.create_module(c"moves_of", &MOVES_OF, Some(oracle.clone()))?;
    db.create_module(c"generate_series", &SERIES, None)
}

/// The cost of a plan that has no arguments, which SQLite then takes only if there is no other.
const LAST_RESORT: f64 = 1e100;

/// Plans a scan. The leading arguments that were given go to `filter` in order, and their count is the plan's number.
/// `estimate` may claim more, and says how many rows there will be.
///
/// For each side of an OR, an old SQLite asks for a plan without the arguments, and fails the query if that is an
/// error. So it is `filter` that refuses a scan with none.
fn plan_scan(
    plan: &mut IndexInfo,
    arguments: Range<c_int>,
    estimate: impl FnOnce(&mut IndexInfo, c_int) -> Result<f64>,
) -> Result<bool> {
    let Some(count) = claim_arguments(plan, arguments) else { return Ok(false) };
    plan.set_idx_num(count);
    let rows = if count == 0 { LAST_RESORT } else { estimate(plan, count)? };
    plan.set_estimated_rows(rows as i64);
    plan.set_estimated_cost(rows);
    Ok(true)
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
