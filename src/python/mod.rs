//! The compiled part of the Python package, `chomp_census._native`. It converts values, and leaves the work to the
//! modules above. The rest of the package, with the type stubs, is in the folder `chomp_census`.

mod calls;
mod census;
mod columns;
mod connection;
#[cfg(unix)]
mod locks;
mod position;
mod tablebase;

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::cli;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<position::Position>()?;
    module.add_class::<tablebase::Tablebase>()?;
    module.add_function(wrap_pyfunction!(census::run_census, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}

/// Runs the `chomp` command, which takes over the process's signals, and returns its exit code.
#[pyfunction]
fn run_command(py: Python<'_>, argv: Vec<OsString>) -> u8 {
    cli::started_by_script(argv);
    py.detach(cli::exit_code)
}

/// It must come before any file is opened. Only Unix ties a lock to the whole process.
fn keep_locks_apart() {
    #[cfg(unix)]
    locks::install();
}
