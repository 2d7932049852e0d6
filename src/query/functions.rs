//! `outcome(...)` and `winning_moves_of(...)`.

use rusqlite::functions::Context;
use rusqlite::types::ValueRef;

use super::math::whole;
use super::oracle::SharedOracle;
use super::registry::{CONSULTING, Registry};
use crate::Position;
use crate::fault::{Fault, Result};
use crate::tablebase::Oracle;

type Answer = fn(&Oracle, &Position) -> Result<String>;

const FUNCTIONS: [(&str, Answer); 2] = [
    ("outcome", |tablebase, position| Ok(tablebase.outcome(position)?.to_string())),
    ("winning_moves_of", |tablebase, position| {
        let pairs: Vec<_> = tablebase.winning_moves(position)?.iter().map(|bite| [bite.row, bite.col]).collect();
        Ok(serde_json::Value::from(pairs).to_string())
    }),
];

pub(super) fn register(db: &Registry, oracle: &SharedOracle) -> rusqlite::Result<()> {
    for (name, answer) in FUNCTIONS {
        let oracle = oracle.clone();
        db.create_scalar_function(name, -1, CONSULTING, move |call: &mut Context| {
            oracle.ask(|tablebase| position(name, call)?.map(|position| answer(tablebase, &position)).transpose())
        })?;
    }
    Ok(())
}

/// One text, or a whole number for each row. As usual in SQL, a NULL argument gives NULL.
fn position(function: &str, call: &Context) -> Result<Option<Position>> {
    let arguments: Vec<ValueRef> = (0..call.len()).map(|index| call.get_raw(index)).collect();
    if arguments.contains(&ValueRef::Null) {
        return Ok(None);
    }
    let misused = || {
        Fault::Input(format!(
            "{function} takes a position as text, as in {function}('5,5,2,2'), \
             or as whole numbers, as in {function}(5, 5, 2, 2)"
        ))
    };
    let length = |&argument: &ValueRef| whole(argument).filter(|&length| length >= 0).ok_or_else(misused);
    let rows = match arguments[..] {
        [] => return Err(misused()),
        [ValueRef::Text(text)] => return Ok(Some(String::from_utf8_lossy(text).parse()?)),
        _ => arguments.iter().map(length).collect::<Result<Vec<_>>>()?,
    };
    let lengths: Vec<u32> = rows.iter().map(|&length| length.try_into().unwrap_or(u32::MAX)).collect();
    Position::new(lengths).map(Some).map_err(|error| Fault::Input(format!("{rows:?} is not a position: {error}")))
}
