//! What can go wrong, as data.
//!
//! A fault states its cause, and names no command or flag. What to do about it depends on who is
//! asking, so a front end words that: `cli` in `advice.rs`, and the library by turning it into an [`Error`].

use std::fmt::{self, Display};
use std::io;
use std::mem::discriminant;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::words::{counted, size, time};

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    /// It says all that there is to say, in any front end.
    #[error(transparent)]
    Plain(#[from] Error),

    #[error("a region needs a limit such as 10x42, or a number of squares")]
    EmptyRegion,
    #[error("{setting} must be from {} to {}{context}", allowed.start(), allowed.end())]
    OutOfRange { setting: Setting, allowed: RangeInclusive<u64>, context: String },
    #[error("{0} has too many positions for a 63-bit rank")]
    StripTooTall(crate::Board),
    #[error("cannot start the threads ({0})")]
    NoThreads(String),
    #[error("{} of memory is too little for {work} on {}", size(*budget), counted(*threads as u64, "thread"))]
    TooLittleMemory { budget: u64, work: String, threads: usize, least_megabytes: u64 },
    #[error("this process may use {} of {limit}, too little for {work} on {}", size(*allowed), counted(*threads as u64, "thread"))]
    OverMemoryLimit { limit: MemoryLimit, allowed: u64, work: String, threads: usize, least: u64 },
    #[error("cannot reserve {} of memory ({source})", size(*bytes))]
    CannotReserve { bytes: u64, source: io::Error },
    #[error("{by} needs about {} of disk, and {} is free for {}", size(*needed), size(*free), path.display())]
    NoRoom { by: DiskUse, path: PathBuf, needed: u64, free: u64 },
    #[error("{} of disk is too little for the checkpoints of these nim-values", size(*allowed))]
    TooLittleDisk { allowed: u64, least: u64 },
    #[error("these families need at least {} of memory, and may use {}", size(*needed), size(*allowed))]
    NoRoomForFamilies { needed: u64, allowed: u64 },

    #[error("{0}")]
    Unsolved(Box<Unsolved>),
    #[error("{}", .0.cause)]
    NoValue(Box<NoValue>),
    /// A limit that was to be checked in full.
    #[error("the positions of {0} are not all stored")]
    NotStored(String),
    #[error("the census stores no positions, so none can be checked")]
    NoPositions,

    /// The asker has called off the question.
    #[error("interrupted")]
    Interrupted,

    #[error("{}", why.about(path))]
    File { path: PathBuf, why: FileFault },
    #[error("database error: {message}")]
    Sqlite { message: String, cause: SqliteCause },

    #[error("{} is damaged: the chunk of strip {strip} for ranks {}..{} {flaw}", path.display(), ranks.start as i64, ranks.end as i64)]
    BadChunk { path: PathBuf, strip: String, ranks: Range<u64>, flaw: String },
    #[error("{} is damaged: {flaw}", path.display())]
    BadValues { path: PathBuf, flaw: String },
    /// Its tables contradict each other, which a repair can mend, or its structure is broken.
    #[error("{} is damaged: {what}", path.as_deref().unwrap_or(Path::new("the database file")).display())]
    Unsound { path: Option<PathBuf>, what: String, is_repairable: bool },
    #[error("nothing was repaired: {} has no sound summary of {}, and no positions to rebuild it from", path.display(), limits.join(" or "))]
    LostSummary { path: PathBuf, limits: Vec<String> },
    /// Two results for the same thing differ, and either may be the wrong one.
    #[error("{0}")]
    Disagreement(String),
    #[error("nothing was merged, because of {}: {fault}", path.display())]
    BadSource { path: PathBuf, fault: Box<Fault> },
    /// A fault of the front end, with the arguments of the command to run next. The command line adds the database.
    #[error("{fault}")]
    WithCommand { fault: Box<Fault>, arguments: String },
}

/// A number that the caller chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Setting {
    #[error("the number of threads")]
    Threads,
    #[error("the height of the strip")]
    StripHeight,
    #[error("the number of squares")]
    MaxSquares,
}

/// What a hard limit on memory counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum MemoryLimit {
    #[error("address space")]
    AddressSpace,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    #[error("data")]
    Data,
    #[error("memory in its container or batch job")]
    Container,
}

/// What wants the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum DiskUse {
    /// With what its results alone would need, if that would fit.
    #[error("this")]
    Run { results_only: Option<u64> },
    #[error("the work folder")]
    Work,
    #[error("this run of nim-values")]
    Values,
    /// A write-ahead log doubles its need.
    #[error("this merge")]
    Merge { is_logged: bool },
}

/// Why a file cannot serve as the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileFault {
    NoCensus,
    NotAFile,
    CannotOpen,
    Foreign,
    TooNew {
        format: i32,
        known: i32,
    },
    Locked,
    HardLinked,
    OpenUnderAnotherName,
    /// Its name no longer leads to the file that was being written.
    Moved,
    /// Its log is to be recovered or indexed, and this user may not do that.
    LogOutOfReach,
    /// Its lock file is another user's.
    LockOutOfReach,
}

impl FileFault {
    fn about(self, path: &Path) -> String {
        let path = path.display();
        match self {
            Self::NoCensus => format!("there is no census in {path}"),
            Self::NotAFile => format!("{path} is not a file"),
            Self::CannotOpen => format!("cannot open {path}"),
            Self::Foreign => format!("{path} is not a chomp census"),
            Self::TooNew { format, known } => {
                format!("{path} has format {format}, and this chomp reads up to format {known}")
            }
            Self::Locked => format!("another chomp is writing {path}"),
            Self::HardLinked => format!("{path} has another name (a hard link), so writing it could damage it"),
            Self::OpenUnderAnotherName => format!("another program has {path} open under a name that it had before"),
            Self::Moved => format!("{path} was moved, replaced or deleted while it was being written"),
            Self::LogOutOfReach => format!("{path} has a log beside it that cannot be read with your permissions"),
            Self::LockOutOfReach => format!("{path} has a .lock file beside it that you may not use"),
        }
    }
}

/// The failures of SQLite that a user can do something about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SqliteCause {
    DiskFull,
    Io,
    NotWritable,
    OutOfMemory,
    Busy,
    /// Under a reader who holds no lock: one who may not write the file or its folder, or who reads a hard link.
    Changed,
    Other,
}

/// A question that a run could answer, and what that run would take from scratch.
#[derive(Clone, Debug)]
pub(crate) struct Unsolved {
    /// What was asked about.
    pub(crate) name: String,
    /// The limit to solve.
    pub(crate) limit: String,
    /// The census has that board, but not its positions.
    pub(crate) has_summary: bool,
    pub(crate) database: Option<PathBuf>,
    /// On one core.
    pub(crate) seconds: f64,
    pub(crate) disk_bytes: u64,
}

/// A nim-value or a remoteness that is neither stored nor small enough to solve on the spot.
#[derive(Clone, Debug)]
pub(crate) struct NoValue {
    pub(crate) cause: String,
    /// The limit of a run that would give it, if any can.
    pub(crate) limit: Option<String>,
    /// That run must keep the value of every position.
    pub(crate) needs_positions: bool,
    pub(crate) database: Option<PathBuf>,
}

impl Unsolved {
    pub(crate) fn cost(&self) -> String {
        let (time, disk) = (time(self.seconds.max(1.0).round()), size(self.disk_bytes));
        format!("from scratch takes about {time} on one core and {disk} of disk")
    }
}

impl Display for Unsolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is not solved", self.name)?;
        if self.has_summary { write!(f, ": the census has only the summary of {}", self.limit) } else { Ok(()) }
    }
}

impl Fault {
    pub(crate) fn input(cause: impl Into<String>) -> Self {
        Error::Input(cause.into()).into()
    }

    pub(crate) fn database(cause: impl Into<String>) -> Self {
        Error::Database(cause.into()).into()
    }

    pub(crate) fn internal(cause: impl Into<String>) -> Self {
        Error::Internal(cause.into()).into()
    }

    pub(crate) fn disk_full(path: &Path) -> Self {
        Self::database(format!(
            "the disk that holds {} is full; free some space and run the same command again: earlier work is kept",
            path.display()
        ))
    }

    /// For `map_err`: says what was being done to which file.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Error::Io { action, path: path.to_owned(), source }.into()
    }

    /// For `map_err` on starting threads.
    pub(crate) fn no_threads(cause: impl Display) -> Self {
        Self::NoThreads(cause.to_string())
    }

    /// For `map_err` on a stream of results.
    pub(crate) fn output(source: io::Error) -> Self {
        Self::io("write", Path::new("the output"))(source)
    }

    pub(crate) fn file(path: &Path, why: FileFault) -> Self {
        Self::File { path: path.to_owned(), why }
    }

    pub(crate) fn then_run(self, arguments: impl Into<String>) -> Self {
        Self::WithCommand { fault: Box::new(self), arguments: arguments.into() }
    }

    /// Names the file in a fault of SQLite's, which does not.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        if let Self::Unsound { path, .. } = &mut self {
            path.get_or_insert_with(|| file.to_owned());
        }
        self
    }

    pub(crate) fn is_unsolved(&self) -> bool {
        self.is(Error::NotSolved)
    }

    /// Whether it becomes this variant of the public error.
    pub(crate) fn is(&self, variant: fn(String) -> Error) -> bool {
        let is_it = |error: &Error| discriminant(error) == discriminant(&variant(String::new()));
        match self {
            Self::Plain(error) => is_it(error),
            Self::WithCommand { fault, .. } => fault.is(variant),
            _ => is_it(&self.variant()(String::new())),
        }
    }

    /// For a fault that wraps no other.
    fn variant(&self) -> fn(String) -> Error {
        use Fault::*;
        match self {
            EmptyRegion | OutOfRange { .. } | StripTooTall(_) | NoThreads(_) | TooLittleMemory { .. } => Error::Input,
            CannotReserve { .. } | NoRoom { .. } | OverMemoryLimit { .. } | TooLittleDisk { .. } => Error::Input,
            NoRoomForFamilies { .. } => Error::Input,
            Unsolved(_) | NoValue(_) | NotStored(_) | NoPositions => Error::NotSolved,
            Unsound { .. } | LostSummary { .. } | BadValues { .. } | BadChunk { .. } => Error::Damaged,
            Disagreement(_) | BadSource { .. } => Error::Damaged,
            File { .. } | Sqlite { .. } | Interrupted | WithCommand { .. } | Plain(_) => Error::Database,
        }
    }

    /// The cause, and the fix in words that suit any caller.
    pub(crate) fn explained(&self) -> String {
        let fix = match self {
            Self::NoThreads(_) => "ask for fewer".into(),
            Self::TooLittleMemory { least_megabytes, .. } => format!("the least that will do is {least_megabytes} MB"),
            Self::OverMemoryLimit { least, .. } => format!("raise that limit to {} MB", least.div_ceil(1_000_000)),
            Self::NoRoomForFamilies { .. } => "name smaller lower rows".into(),
            Self::CannotReserve { .. } => "allow less memory".into(),
            Self::NoRoom { .. } => "free some space, or choose another disk".into(),
            Self::Unsolved(unsolved) => format!("a census of {} {}", unsolved.limit, unsolved.cost()),
            Self::TooLittleDisk { least, .. } => format!("the least that will do is {} MB", least.div_ceil(1_000_000)),
            Self::BadValues { .. } => "a repair removes what is damaged".into(),
            Self::BadChunk { .. } => "a repair recomputes it".into(),
            Self::Unsound { is_repairable: true, .. } => "a repair rebuilds its tables from the positions".into(),
            Self::Unsound { .. } => "restore a backup, or enumerate into a new file".into(),
            Self::LostSummary { .. } => "restore a backup, or merge its sources into a new file".into(),
            Self::File { why: FileFault::CannotOpen, .. } => "check its permissions".into(),
            Self::File { why: FileFault::TooNew { .. }, .. } => "upgrade chomp. It was left as it is".into(),
            Self::File { why: FileFault::Locked, .. } => "wait for it, or use another file".into(),
            Self::File { why: FileFault::HardLinked, .. } => {
                "remove the other name or make it a symbolic link, or write a copy. It was left as it is".into()
            }
            Self::File { why: FileFault::OpenUnderAnotherName, .. } => "close that program, or wait for it".into(),
            Self::File { why: FileFault::Moved, .. } => {
                "give the file its name back and try again: earlier work is kept in it".into()
            }
            Self::File { why: FileFault::LogOutOfReach, .. } => {
                "have someone who may write it and its folder open it once, or copy it with its logs".into()
            }
            Self::File { why: FileFault::LockOutOfReach, .. } => {
                "have its owner let you read and write it, or delete it while no chomp is writing".into()
            }
            Self::File { .. } => "check the path".into(),
            Self::Sqlite { cause, .. } => match cause {
                SqliteCause::DiskFull => "free some space and try again: earlier work is kept".into(),
                SqliteCause::Io => "check the free space, your quota and the file size limit (ulimit -f)".into(),
                SqliteCause::NotWritable => "check that the file and its folder are writable".into(),
                SqliteCause::OutOfMemory => "ask for less, or raise the limit on memory (ulimit -v and -d)".into(),
                SqliteCause::Busy => "another program is holding it, so try again when that is done".into(),
                SqliteCause::Changed => {
                    "try again. To read on through that, you must be able to write the file and its folder, and it must \
                     have no hard link".into()
                }
                SqliteCause::Other => return self.to_string(),
            },
            _ => return self.to_string(),
        };
        format!("{self}; {fix}")
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Plain(error) => error,
            Fault::WithCommand { fault, .. } => (*fault).into(),
            fault => fault.variant()(fault.explained()),
        }
    }
}
