//! The functions of one position, such as `outcome(...)`.

use rusqlite::functions::Context;
use rusqlite::types::{Value, ValueRef};

use super::math::whole;
use super::oracle::SharedOracle;
use super::registry::{CONSULTING, PURE, Registry};
use crate::Position;
use crate::fault::{Fault, Result};
use crate::tablebase::Oracle;

type Answer = fn(&Oracle, &Position) -> Result<Value>;

const FUNCTIONS: [(&str, Answer); 4] = [
    ("outcome", |tablebase, position| Ok(tablebase.outcome(position)?.to_string().into())),
    ("winning_moves_of", |tablebase, position| {
        let pairs: Vec<_> = tablebase.winning_moves(position)?.iter().map(|bite| [bite.row, bite.col]).collect();
        Ok(serde_json::Value::from(pairs).to_string().into())
    }),
    ("nim_value", |tablebase, position| Ok(tablebase.nim_value(position)?.into())),
    ("remoteness", |tablebase, position| Ok(tablebase.remoteness(position)?.into())),
];

pub(super) fn register(db: &Registry, oracle: &SharedOracle) -> rusqlite::Result<()> {
    for (name, answer) in FUNCTIONS {
        let oracle = oracle.clone();
        db.create_scalar_function(name, -1, CONSULTING, move |call: &mut Context| {
            oracle.ask(|tablebase| position(name, call)?.map(|position| answer(tablebase, &position)).transpose())
        })?;
    }
    let oracle = oracle.clone();
    db.create_scalar_function("transpose", -1, PURE, move |call: &mut Context| {
        oracle.go_on(|_| Ok(position("transpose", call)?.map(|position| position.transposed().to_string())))
    })
}

fn position(function: &str, call: &Context) -> Result<Option<Position>> {
    position_of(function, &(0..call.len()).map(|index| call.get_raw(index)).collect::<Vec<_>>())
}

/// One text, or a whole number for each row. As usual in SQL, a NULL argument gives NULL.
pub(super) fn position_of(function: &str, arguments: &[ValueRef]) -> Result<Option<Position>> {
    if arguments.contains(&ValueRef::Null) {
        return Ok(None);
    }
    let misused = || {
        Fault::input(format!(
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
    Position::new(lengths).map(Some).map_err(|error| Fault::input(format!("{rows:?} is not a position: {error}")))
}
