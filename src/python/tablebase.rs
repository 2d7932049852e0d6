//! `Tablebase`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::{PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use super::calls::detached;
use super::columns::{self, Table, check_room};
use super::connection::Connection;
use super::position::{read, read_limit};
use crate::engine::locked;
use crate::fault::{Fault, Result};
use crate::query::Session;
use crate::query::export::Export;
use crate::tablebase::Oracle;

/// Answers questions from the census in the file db, also while a run is writing it.
///
/// What the census lacks, or with no census everything, is settled by a proved strategy or solved on the spot if it
/// is small. Anything else raises NotSolvedError. Threads may share a tablebase, and then take turns.
#[pyclass(module = "chomp_census", frozen)]
pub(super) struct Tablebase {
    db: Option<PathBuf>,
    /// `None` once it is closed. It is locked only with the GIL, and so never during a fork.
    connection: Mutex<Option<Arc<Connection>>>,
}

impl Tablebase {
    fn with_session<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&Session) -> Result<T> + Send) -> PyResult<T> {
        let connection = self.connection()?;
        detached(py, move || connection.with_session(work))
    }

    fn connection(&self) -> Result<Arc<Connection>> {
        let mut kept = locked(&self.connection);
        let connection = kept.as_mut().ok_or_else(|| Fault::input("the tablebase is closed; open another"))?;
        if connection.is_inherited() {
            *connection = Connection::new(self.db.clone()).into();
        }
        Ok(Arc::clone(connection))
    }

    fn ask<T: Send>(&self, py: Python<'_>, question: impl FnOnce(&Oracle) -> Result<T> + Send) -> PyResult<T> {
        self.with_session(py, |session| session.ask(question))
    }
}

#[pymethods]
impl Tablebase {
    #[new]
    #[pyo3(signature = (db=None))]
    fn new(py: Python<'_>, db: Option<PathBuf>) -> PyResult<Self> {
        super::keep_locks_apart();
        // A notebook may change its folder later.
        let db = db.map(|db| std::path::absolute(&db).map_err(Fault::io("open", &db))).transpose()?;
        let tablebase = Self { connection: Mutex::new(Some(Connection::new(db.clone()).into())), db };
        tablebase.with_session(py, |_| Ok(()))?;
        Ok(tablebase)
    }

    /// "P" if the player to move loses, and "N" if that player wins.
    fn outcome(&self, position: &Bound<'_, PyAny>) -> PyResult<String> {
        let (py, position) = (position.py(), read(position)?);
        Ok(self.ask(py, |oracle| oracle.outcome(&position))?.to_string())
    }

    /// Every bite that leaves a P-position, sorted, as (row, column) from the poison at (1, 1).
    fn winning_moves(&self, position: &Bound<'_, PyAny>) -> PyResult<Vec<(u32, u32)>> {
        let (py, position) = (position.py(), read(position)?);
        let moves = self.ask(py, |oracle| oracle.winning_moves(&position))?;
        Ok(moves.iter().map(|bite| (bite.row, bite.col)).collect())
    }

    /// The nim-value. That of the lone poison is 0.
    fn nim_value(&self, position: &Bound<'_, PyAny>) -> PyResult<u32> {
        let (py, position) = (position.py(), read(position)?);
        self.ask(py, |oracle| oracle.nim_value(&position))
    }

    /// The number of bites until only the poison is left, when the winner hurries and the loser delays.
    fn remoteness(&self, position: &Bound<'_, PyAny>) -> PyResult<u32> {
        let (py, position) = (position.py(), read(position)?);
        self.ask(py, |oracle| oracle.remoteness(&position))
    }

    /// The P-positions that fit in a board such as "4x500", or a shape such as "42^4,4^29".
    ///
    /// The array has a row for each position and a column for each row of the limit, padded with zeros.
    fn p_positions<'py>(&self, limit: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let (py, limit) = (limit.py(), read_limit(limit)?);
        let (height, what) = (limit.rows().len(), format!("the array of {}", limit.short_name()));
        let count = self.ask(py, |oracle| {
            let count = Export::new(oracle, limit.clone(), Oracle::scan_or_solve)?.count;
            check_room(&what, count.saturating_mul((height * size_of::<i64>()) as u64)).map(|()| count)
        })?;
        // NumPy asks for huge pages, which are much quicker to fill.
        let array =
            py.import("numpy")?.call_method1("zeros", ((count, height), "int64"))?.cast_into::<PyArray2<i64>>()?;
        let mut filling = array.readwrite();
        let mut places = filling.as_slice_mut()?.chunks_exact_mut(height);
        self.ask(py, |oracle| {
            Export::new(oracle, limit, Oracle::scan_or_solve)?.for_each(|rows| {
                let place = places.next().unwrap_or_default();
                place.iter_mut().zip(rows).for_each(|(number, &length)| *number = length.into());
                Ok(())
            })
        })?;
        Ok(array)
    }

    /// Runs read-only SQL with the functions of `chomp sql`, and returns a NumPy array for each column, by name.
    ///
    /// The parameters are a dict for `:name`, or a sequence for `?`. Temporary tables last as long as the tablebase.
    #[pyo3(signature = (query, parameters=None))]
    fn sql<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        parameters: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        py.import("numpy")?;
        let (parameters, mut table) = (parameters.map(columns::parameters).transpose()?, Table::default());
        self.with_session(py, |session| session.run(query, parameters.unwrap_or_default(), |rows| table.fill(rows)))?;
        table.into_dict(py)
    }

    /// Closes the file, as the end of a `with` block does.
    fn close(&self, py: Python<'_>) {
        let connection = locked(&self.connection).take();
        py.detach(|| drop(connection));
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyTuple>) {
        self.close(_exception.py());
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let db = self.db.as_ref().map(|db| db.as_os_str().into_pyobject(py)?.repr()).transpose()?;
        Ok(format!("Tablebase({})", db.map_or(String::new(), |db| db.to_string())))
    }

    /// Another process opens the file for itself.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Option<PathBuf>,)) {
        (py.get_type::<Self>(), (self.db.clone(),))
    }
}
