//! What to do about a fault, in commands and flags.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::fault::{DiskUse, Fault, FileFault, MemoryLimit, Result, Setting, SqliteCause};

pub(in crate::cli) const DEFAULT_DATABASE: &str = "data/chomp.db";

/// A limit to suggest where any will do. It takes a moment, even with nim-values.
const SOME_LIMIT: u32 = 10;

/// The database of this process's command.
static DATABASE: OnceLock<PathBuf> = OnceLock::new();

/// Has the commands that are suggested use this database, unless a fault is about another.
pub(in crate::cli) fn speak_of(database: &Path) {
    DATABASE.get_or_init(|| database.to_owned());
}

/// The cause and the fix.
pub(in crate::cli) fn worded(fault: &Fault) -> String {
    let fix = match fault {
        Fault::EmptyRegion => return "name a limit such as 10x42, or give --max-squares".into(),
        Fault::OutOfRange { setting, allowed, context } => {
            return format!("{} must be from {} to {}{context}", flag(*setting), allowed.start(), allowed.end());
        }
        Fault::BadSource { path, fault } => {
            return format!("nothing was merged, because of {}: {}", path.display(), worded(fault));
        }
        Fault::WithCommand { arguments, .. } => format!("run {}", command(arguments)),
        Fault::StripTooTall(_) => "choose a lower --strip-height".into(),
        Fault::NoThreads(_) => "ask for fewer with --threads".into(),
        Fault::TooLittleMemory { least_megabytes, .. } => {
            format!("the least that will do is --memory {least_megabytes}M")
        }
        Fault::OverMemoryLimit { limit, threads, least, .. } => {
            let fewer = if *threads > 1 { "ask for fewer --threads, or " } else { "" };
            let kibibytes = least.div_ceil(1024).next_multiple_of(1000);
            match limit {
                MemoryLimit::AddressSpace => format!("{fewer}raise the limit with `ulimit -v {kibibytes}`"),
                MemoryLimit::Data => format!("{fewer}raise the limit with `ulimit -d {kibibytes}`"),
                MemoryLimit::Container => format!("{fewer}give it {} MB", least.div_ceil(1_000_000)),
            }
        }
        Fault::NoRoomForFamilies { .. } => {
            "name smaller lower rows, or give `chomp table families` more --memory".into()
        }
        Fault::CannotReserve { .. } => "give a lower --memory".into(),
        Fault::NoRoom { by: DiskUse::Run { results_only }, .. } => format!(
            "{}choose a smaller limit or another disk with --db, or add --max-disk or --time-limit to go as far as it can",
            results_only.map_or(String::new(), |it| format!(
                "add --results-only, which needs about {}, or ",
                crate::words::size(it)
            ))
        ),
        Fault::NoRoom { by: DiskUse::Work, .. } => "choose a smaller limit, or another disk with --work".into(),
        Fault::NoRoom { by: DiskUse::Values, .. } => "choose a smaller limit, or another disk with --db".into(),
        Fault::TooLittleDisk { least, .. } => {
            format!("the least that will do is --max-disk {}M", least.div_ceil(1_000_000))
        }
        Fault::BadValues { path, .. } => {
            format!("{} removes what is damaged, and with the limit and --nim-values recomputes it", repair_of(path))
        }
        Fault::NoRoom { by: DiskUse::Merge { is_logged }, .. } => format!(
            "{}choose another disk with --db, or add --summary-only",
            if *is_logged { "halve the need with --journal rollback, " } else { "" }
        ),
        Fault::Unsolved(unsolved) => {
            let options = if unsolved.has_summary { " --with-positions" } else { "" };
            format!(
                "run {}, which {}",
                enumerate(&unsolved.limit, options, unsolved.database.as_deref()),
                unsolved.cost()
            )
        }
        Fault::NoValue(unknown) => {
            let Some(limit) = &unknown.limit else { return fault.explained() };
            let kept = if unknown.needs_positions { " --keep-positions" } else { "" };
            format!("run {}", enumerate(limit, &format!(" --nim-values{kept}"), unknown.database.as_deref()))
        }
        Fault::NoPositions => {
            format!(
                "leave out --full, or run {} or the like",
                command(&format!("enumerate {SOME_LIMIT} --with-positions"))
            )
        }
        Fault::NotStored(limit) => {
            format!("give --full a smaller limit, or run {}", enumerate(limit, " --with-positions", None))
        }
        Fault::File { path, why } => match why {
            FileFault::NoCensus => no_census(),
            FileFault::NotAFile => "name the database with --db".into(),
            FileFault::CannotOpen => "check its permissions, or choose another with --db".into(),
            FileFault::Foreign => "name another file with --db. It was left as it is".into(),
            FileFault::Locked => {
                format!("wait for it (see {}), or use another file with --db", command_on(path, "status"))
            }
            _ => return fault.explained(),
        },
        Fault::Sqlite { cause: SqliteCause::DiskFull, .. } => {
            "free some space and run the same command again: earlier work is kept".into()
        }
        Fault::Sqlite { cause: SqliteCause::Io, .. } => {
            return fault.explained() + ", and use --journal rollback on a network file system; earlier work is kept";
        }
        Fault::Sqlite { cause: SqliteCause::NotWritable, .. } => {
            return fault.explained() + ", or choose another with --db";
        }
        Fault::BadChunk { path, .. } => format!("{} recomputes it", repair_of(path)),
        Fault::Unsound { path: Some(path), is_repairable: true, .. } => {
            format!("{} rebuilds its tables from the positions", repair_of(path))
        }
        Fault::LostSummary { path, limits } => {
            let limits = crate::words::spaced(limits.iter().map(|limit| limit_word(limit)));
            let again = command_on(path, &format!("enumerate {limits} --repair"));
            return format!("{}, or solve it again with {again}", fault.explained());
        }
        Fault::Disagreement(_) => {
            format!("run {}, and the same on any other database, to see which is wrong", command("verify"))
        }
        _ => return fault.explained(),
    };
    format!("{fault}; {fix}")
}

/// Sets apart the one error after which the other positions are still answered.
pub(in crate::cli) fn unless_unsolved<T>(result: Result<T>) -> Result<Result<T, String>> {
    match result {
        Err(fault) if fault.is_unsolved() => Ok(Err(worded(&fault))),
        other => other.map(Ok),
    }
}

pub(in crate::cli) fn no_census() -> String {
    format!("run {} or the like first, or name the file with --db", command(&format!("enumerate {SOME_LIMIT}")))
}

pub(crate) fn repair_of(database: &Path) -> String {
    command_on(database, "enumerate --repair")
}

/// A command to paste, which uses the same database as this one.
pub(in crate::cli) fn command(arguments: &str) -> String {
    format!("`chomp {arguments}{}`", DATABASE.get().map_or(String::new(), |path| database_option(path)))
}

fn enumerate(limit: &str, options: &str, database: Option<&Path>) -> String {
    let arguments = format!("enumerate {}{options}", limit_word(limit));
    database.map_or_else(|| command(&arguments), |database| command_on(database, &arguments))
}

fn command_on(database: &Path, arguments: &str) -> String {
    format!("`chomp {arguments}{}`", database_option(database))
}

fn flag(setting: Setting) -> &'static str {
    match setting {
        Setting::Threads => "--threads",
        Setting::StripHeight => "--strip-height",
        Setting::MaxSquares => "--max-squares",
    }
}

/// A limit as one word for a shell, some of which give `^` a meaning.
pub(in crate::cli) fn limit_word(limit: &str) -> String {
    if limit.contains([',', '^']) { format!("\"{limit}\"") } else { limit.into() }
}

/// What makes a command use this database: nothing, if it would anyway.
fn database_option(path: &Path) -> String {
    let usual = std::env::var_os("CHOMP_DB").unwrap_or_else(|| DEFAULT_DATABASE.into());
    if path == usual {
        return String::new();
    }
    // A word that starts with a dash would be taken for a flag.
    let path = path.to_string_lossy();
    let path = if path.starts_with('-') { format!("./{path}").into() } else { path };
    format!(" --db {}", shlex::try_quote(&path).unwrap_or_else(|_| path.clone()))
}
