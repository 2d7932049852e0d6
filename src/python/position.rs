//! `Position`, and the other forms in which Python gives a position or a limit.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyFrozenSet, PySet, PyString, PyTuple, PyType};

use crate::fault::Fault;
use crate::report::Convention;
use crate::report::figure::{Annotations, Space, Strip};
use crate::report::game::Game;
use crate::tablebase::Oracle;
use crate::{self as chomp, Bite};

/// What is left of the bar: text such as "5,5,2,2", "42^4,35^6" or "4x5", or row lengths with the longest first.
///
/// It draws itself in a notebook.
#[pyclass(module = "chomp_census", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(super) struct Position(pub(super) chomp::Position);

#[pymethods]
impl Position {
    #[new]
    fn new(position: &Bound<'_, PyAny>) -> PyResult<Self> {
        read(position).map(Self)
    }

    /// The row lengths, longest first, none of them zero.
    #[getter]
    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.rows())
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> u32 {
        self.0.height()
    }

    /// The length of the top row.
    #[getter]
    fn width(&self) -> u32 {
        self.0.width()
    }

    /// The number of squares, the poison included.
    #[getter]
    fn squares(&self) -> u64 {
        self.0.squares()
    }

    /// What is left by the bite at this row and column, counted from the poison at (1, 1).
    fn after(&self, row: i64, col: i64) -> PyResult<Self> {
        let bite = row.try_into().ok().zip(col.try_into().ok()).map(|(row, col)| Bite::new(row, col));
        let left = bite.and_then(|bite| self.0.after(bite)).ok_or_else(|| {
            Fault::input(format!(
                "({row},{col}) leaves no position of {}; bite a square that it has, other than the poison at (1,1)",
                self.0.short_name()
            ))
        });
        Ok(Self(left?))
    }

    /// The mirror image, with rows for columns.
    fn transpose(&self) -> Self {
        Self(self.0.transposed())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{:#}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Vec<u32>,)) {
        (py.get_type::<Self>(), (self.0.rows().to_vec(),))
    }

    /// The figure of `chomp draw`, or None if the position is too large to draw.
    fn _repr_svg_(&self) -> PyResult<Option<String>> {
        if Strip::check_size(&self.0, 0).is_err() {
            return Ok(None);
        }
        let (game, convention) = (Game::new(self.0.clone()), Convention::default());
        let strip = Strip::of_game(&game, &Oracle::new(None), convention, &Annotations::default())?;
        Ok(Some(strip.canvas(Space::default()).svg(false)))
    }
}

/// Text, a `Position`, or whole numbers in order, such as a row of a NumPy array.
pub(super) fn read(given: &Bound<'_, PyAny>) -> PyResult<chomp::Position> {
    if let Ok(text) = given.cast::<PyString>() {
        return Ok(text.to_string_lossy().parse().map_err(Fault::from)?);
    }
    if let Ok(position) = given.cast::<Position>() {
        return Ok(position.get().0.clone());
    }
    let misused = || PyTypeError::new_err("a position is text, as in '5,5,2,2', or whole numbers, as in [5, 5, 2, 2]");
    if !has_order(given) {
        return Err(misused());
    }
    let mut rows = Vec::new();
    // One row too many is enough to refuse an endless iterator.
    for row in given.try_iter().map_err(|_| misused())?.take(chomp::Position::MAX_SIDE as usize + 1) {
        let row = row?;
        rows.push(row.extract::<u32>().map_err(|error| {
            match error.is_instance_of::<PyTypeError>(row.py()) {
                true => misused(),
                false => {
                    Fault::input(format!("{row} is not a row length, which is from 0 to {}", chomp::Position::MAX_SIDE))
                        .into()
                }
            }
        })?);
    }
    if rows.len() > chomp::Position::MAX_SIDE as usize {
        return Err(Fault::from(chomp::Position::too_large()).into());
    }
    Ok(chomp::Position::new(rows).map_err(Fault::from)?)
}

/// Whether its items, if it has any, are values in an order that the caller chose.
pub(super) fn has_order(given: &Bound<'_, PyAny>) -> bool {
    let is_text = given.is_instance_of::<PyString>()
        || given.is_instance_of::<PyBytes>()
        || given.is_instance_of::<PyByteArray>();
    !(is_text
        || given.is_instance_of::<PyDict>()
        || given.is_instance_of::<PySet>()
        || given.is_instance_of::<PyFrozenSet>())
}

/// A limit as the command line writes it, or a `Position`. Bare numbers are refused: (10, 4) could be a board or two rows.
pub(super) fn read_limit(given: &Bound<'_, PyAny>) -> PyResult<chomp::Position> {
    let text = match (given.cast::<Position>(), given.cast::<PyString>(), given.extract::<i64>()) {
        (Ok(shape), ..) => return Ok(shape.get().0.clone()),
        (_, Ok(text), _) => text.to_string_lossy().into_owned(),
        (.., Ok(side)) => side.to_string(),
        _ => {
            let usage = "a limit is text, as in '10x42' or '42^4,4^29', the side of a square, or a Position";
            return Err(PyTypeError::new_err(usage));
        }
    };
    Ok(chomp::Position::from_limit(&text).map_err(Fault::from)?)
}
