//! SQL's values, from Python and back to it.

use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyMapping, PyString};
use rusqlite::types::{Value, ValueRef};

use super::position::{Position, has_order};
use crate::fault::{Fault, Result};
use crate::query::{Parameters, Results};

/// A mapping gives values by name, and a sequence by number.
pub(super) fn parameters(given: &Bound<'_, PyAny>) -> PyResult<Parameters> {
    let mut values = Vec::new();
    if let Ok(mapping) = given.cast::<PyMapping>() {
        for item in mapping.items()? {
            let (name, given): (String, Bound<'_, PyAny>) = item.extract()?;
            values.push((name, value(&given)?));
        }
    } else if has_order(given) && given.len().is_ok() {
        for (number, given) in (1_u64..).zip(given.try_iter()?) {
            values.push((number.to_string(), value(&given?)?));
        }
    } else {
        return Err(PyTypeError::new_err("the parameters are a dict, as in {'h': 6}, or a sequence, as in [6]"));
    }
    Ok(Parameters::new(values)?)
}

fn value(given: &Bound<'_, PyAny>) -> PyResult<Value> {
    Ok(if given.is_none() {
        Value::Null
    } else if given.is_instance_of::<PyString>() {
        Value::Text(given.extract()?)
    } else if given.is_instance_of::<PyFloat>() {
        Value::Real(given.extract()?)
    } else if let Ok(position) = given.cast::<Position>() {
        Value::Text(position.get().0.to_string())
    } else if let Ok(bytes) = given.cast::<PyBytes>() {
        Value::Blob(bytes.as_bytes().to_vec())
    } else {
        Value::Integer(given.extract().map_err(
            |error: PyErr| match error.is_instance_of::<PyTypeError>(given.py()) {
                true => PyTypeError::new_err(format!(
                    "a parameter is None, a whole number, a float, text, bytes or a Position, and not {}",
                    given.get_type()
                )),
                false => Fault::input(format!("{given} is too large for SQL, whose integers have 64 bits")).into(),
            },
        )?)
    })
}

/// The narrowest kind that holds every value so far exactly.
enum Column {
    Integers(Vec<i64>),
    Reals(Vec<f64>),
    Mixed(Vec<Value>),
}

impl Column {
    fn push(&mut self, value: ValueRef<'_>) {
        match (&mut *self, value) {
            (Self::Integers(numbers), ValueRef::Integer(number)) => numbers.push(number),
            (Self::Reals(numbers), ValueRef::Real(number)) => numbers.push(number),
            (Self::Mixed(values), _) => values.push(owned(value)),
            (Self::Integers(numbers), ValueRef::Real(number)) if numbers.is_empty() => {
                *self = Self::Reals(vec![number])
            }
            (Self::Integers(numbers), _) => *self = Self::mixed(numbers, value),
            (Self::Reals(numbers), _) => *self = Self::mixed(numbers, value),
        }
    }

    fn mixed<T: Copy + Into<Value>>(numbers: &[T], last: ValueRef<'_>) -> Self {
        Self::Mixed(numbers.iter().map(|&number| number.into()).chain([owned(last)]).collect())
    }

    fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let object = |value| match value {
            Value::Null => Ok(py.None()),
            Value::Integer(number) => number.into_py_any(py),
            Value::Real(number) => number.into_py_any(py),
            Value::Text(text) => text.into_py_any(py),
            Value::Blob(bytes) => bytes.into_py_any(py),
        };
        Ok(match self {
            Self::Integers(numbers) => numbers.into_pyarray(py).into_any(),
            Self::Reals(numbers) => numbers.into_pyarray(py).into_any(),
            Self::Mixed(values) => {
                values.into_iter().map(object).collect::<PyResult<Vec<_>>>()?.into_pyarray(py).into_any()
            }
        })
    }
}

fn owned(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Text(bytes) => Value::Text(String::from_utf8_lossy(bytes).into()),
        other => Value::try_from(other).unwrap_or(Value::Null),
    }
}

/// The result of a statement, by columns.
#[derive(Default)]
pub(super) struct Table(Vec<(String, Column)>);

impl Table {
    /// A failed allocation would end the interpreter, so a large result asks now and then what is left.
    const BYTES_BETWEEN_LOOKS: u64 = 16 << 20;

    pub(super) fn fill(&mut self, results: Results<'_>) -> Result<()> {
        if !self.0.is_empty() {
            return Err(Fault::input("a second statement gives a table, but sql returns one; run the two apart"));
        }
        for name in &results.columns {
            if self.0.iter().any(|(earlier, _)| earlier == name) {
                return Err(Fault::input(format!("two columns are called {name}; rename one with AS")));
            }
            self.0.push((name.clone(), Column::Integers(Vec::new())));
        }
        let (mut bytes, mut next_look) = (0, Self::BYTES_BETWEEN_LOOKS);
        results.for_each(|values| {
            for ((_, column), value) in self.0.iter_mut().zip(values) {
                column.push(value);
                bytes += bytes_in_python(column, value);
            }
            if bytes > next_look {
                next_look = bytes + Self::BYTES_BETWEEN_LOOKS;
                check_room("the result so far", bytes)?;
            }
            Ok(())
        })
    }

    pub(super) fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let dict = PyDict::new(py);
        for (name, column) in self.0 {
            dict.set_item(name, column.into_array(py)?)?;
        }
        Ok(dict)
    }
}

fn bytes_in_python(column: &Column, value: ValueRef<'_>) -> u64 {
    const OBJECT: u64 = 64;
    match (column, value) {
        (_, ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => OBJECT + bytes.len() as u64,
        (Column::Mixed(_), _) => OBJECT,
        _ => size_of::<i64>() as u64,
    }
}

pub(super) fn check_room(what: &str, bytes: u64) -> Result<()> {
    // Asking the system takes longer than a small result does.
    if bytes < Table::BYTES_BETWEEN_LOOKS {
        return Ok(());
    }
    let free = crate::machine::usable_memory();
    if bytes <= free {
        return Ok(());
    }
    let [bytes, free] = [bytes, free].map(crate::words::size);
    Err(Fault::input(format!(
        "{what} needs {bytes} of memory, and {free} is free; ask for less, or filter and count in SQL"
    )))
}
