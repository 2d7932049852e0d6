//! Every kind of run: what the database lacks is planned, computed and committed as it goes.
//!
//! ```text
//! what is computed: jobs/            driver.rs                       where positions go: keep/
//!
//!  Census --> outcomes, a repair --.                               .--> the database
//!         '-> nim-values ----------+--> fit the memory             |
//!  Search --> hooks ---------------'    forecast, refuse (report)  +--> a temporary file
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
#[cfg(test)]
mod tests;

pub use census::Census;
pub(crate) use census::NimValues;
pub use control::Ending;
pub(crate) use control::Event;
pub(crate) use driver::Driver;
pub(crate) use jobs::hooks::Search;
pub use pace::Progress;
pub(crate) use report::{Amount, JobKind, JobReport, Report};
pub(crate) use settings::Settings;
