//! SQLite's math functions, which its bundled build leaves out. As there, what has no value is NULL.

use rusqlite::functions::Context;
use rusqlite::types::{Value, ValueRef};

use super::registry::{PURE, Registry};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// These keep an integer an integer.
const ROUNDING: [(&str, Unary); 4] =
    [("ceil", f64::ceil), ("ceiling", f64::ceil), ("floor", f64::floor), ("trunc", f64::trunc)];

const UNARY: [(&str, Unary); 20] = [
    ("acos", f64::acos),
    ("acosh", f64::acosh),
    ("asin", f64::asin),
    ("asinh", f64::asinh),
    ("atan", f64::atan),
    ("atanh", f64::atanh),
    ("cos", f64::cos),
    ("cosh", f64::cosh),
    ("degrees", f64::to_degrees),
    ("exp", f64::exp),
    ("ln", |x| positive(x).ln()),
    ("log", |x| positive(x).log10()),
    ("log10", |x| positive(x).log10()),
    ("log2", |x| positive(x).log2()),
    ("radians", f64::to_radians),
    ("sin", f64::sin),
    ("sinh", f64::sinh),
    ("sqrt", f64::sqrt),
    ("tan", f64::tan),
    ("tanh", f64::tanh),
];

const BINARY: [(&str, Binary); 5] = [
    ("atan2", f64::atan2),
    ("log", |base, x| if base == 1.0 { f64::NAN } else { positive(x).ln() / positive(base).ln() }),
    ("mod", |x, y| x % y),
    ("pow", f64::powf),
    ("power", f64::powf),
];

/// SQLite turns NaN into NULL.
fn positive(x: f64) -> f64 {
    if x > 0.0 { x } else { f64::NAN }
}

/// The value as SQLite's numeric affinity reads it: a number, or else NULL.
pub(super) fn numeric(value: ValueRef<'_>) -> ValueRef<'static> {
    match value {
        ValueRef::Integer(number) => ValueRef::Integer(number),
        ValueRef::Real(number) => ValueRef::Real(number),
        ValueRef::Text(bytes) => {
            let text = str::from_utf8(bytes.trim_ascii()).unwrap_or_default();
            // Rust reads "inf" and "nan" too.
            let real = || text.parse().ok().filter(|_| text.contains(|c: char| c.is_ascii_digit()));
            text.parse().ok().map(ValueRef::Integer).or_else(|| real().map(ValueRef::Real)).unwrap_or(ValueRef::Null)
        }
        ValueRef::Null | ValueRef::Blob(_) => ValueRef::Null,
    }
}

/// The value if it is a whole number, also as `floor` returns one.
pub(super) fn whole(value: ValueRef<'_>) -> Option<i64> {
    match numeric(value) {
        ValueRef::Integer(number) => Some(number),
        ValueRef::Real(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => Some(number as i64),
        _ => None,
    }
}

pub(super) fn real(value: ValueRef<'_>) -> Option<f64> {
    match numeric(value) {
        ValueRef::Integer(number) => Some(number as f64),
        ValueRef::Real(number) => Some(number),
        _ => None,
    }
}

pub(super) fn register(db: &Registry) -> rusqlite::Result<()> {
    for (name, round) in ROUNDING {
        db.create_scalar_function(name, 1, PURE, move |call: &mut Context| {
            Ok(match numeric(call.get_raw(0)) {
                ValueRef::Integer(number) => Value::Integer(number),
                ValueRef::Real(number) => Value::Real(round(number)),
                _ => Value::Null,
            })
        })?;
    }
    for (name, function) in UNARY {
        db.create_scalar_function(name, 1, PURE, move |call: &mut Context| Ok(real(call.get_raw(0)).map(function)))?;
    }
    for (name, function) in BINARY {
        db.create_scalar_function(name, 2, PURE, move |call: &mut Context| {
            Ok(real(call.get_raw(0)).zip(real(call.get_raw(1))).map(|(x, y)| function(x, y)))
        })?;
    }
    db.create_scalar_function("pi", 0, PURE, |_: &mut Context| Ok(std::f64::consts::PI))
}
