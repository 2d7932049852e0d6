//! Every kind of run: what the database lacks is planned, computed and committed as it goes.
//!
//! ```text
//! what is computed: jobs/            driver.rs                       where positions go: keep/
//!
//!  Census --> outcomes, a repair --.                               .--> the database
//!         '-> nim-values ----------+--> fit the memory             |
//!  Search --> hooks ---------------'    forecast, refuse (report)  +--> a work folder, in waves
//!                                       lock                       |
//!                                       each step of each job -----+--> nowhere
//!                                         | commits (context)
//!                                         v
//!                                       the report
//! ```
//!
//! A job knows what it lacks, what that costs, and how to do a step. It knows nothing of signals or bars. One thread
//! does the jobs and holds the writer, while the calling thread keeps the clock and reports the progress (control).

mod census;
mod context;
mod control;
mod driver;
mod jobs;
mod keep;
mod pace;
mod report;
mod settings;
mod start;
#[cfg(test)]
mod tests;

pub use census::Census;
pub(crate) use census::NimValues;
pub(crate) use control::Event;
pub(crate) use driver::Driver;
pub(crate) use jobs::hooks::Search;
pub(crate) use keep::{do_share, progress_in};
pub use pace::Progress;
pub use report::Ending;
pub(crate) use report::{Amount, Estimate, JobKind, JobReport, Reach, Report};
pub(crate) use settings::{Settings, Tasks};
