//! The `chomp` command: one file for each subcommand.

mod analyze;
mod cluster;
mod draw;
mod enumerate;
mod export;
mod families;
mod invocation;
mod manual;
mod merge;
mod notes;
mod plan_status;
mod play;
mod plot;
mod report;
mod search;
mod shared;
mod sql;
mod status;
mod table;
mod task;
mod verify;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Parser;

#[cfg(feature = "python")]
pub(crate) use self::invocation::started_by_script;
#[cfg(feature = "python")]
pub(crate) use self::shared::advice::repair_of;
#[cfg(feature = "python")]
pub(crate) use self::shared::args::{parse_duration, parse_size};
use self::shared::watchdog::{self, Alarm};
use self::shared::{advice, console, progress};
use crate::Error;
use crate::fault::{Fault, Result};
use crate::words;

/// Solve the game Chomp exhaustively, and query, check and publish the results.
///
/// Players take turns biting a square off a grid, with everything below and right of it. Whoever
/// eats the poisoned top-left square loses. Boards are HEIGHTxWIDTH, and bites are (row, column),
/// counted from the poison at (1,1).
#[derive(Debug, Parser)]
#[command(name = "chomp", version, max_term_width = 100, after_help = OVERVIEW)]
struct Cli {
    /// The census database
    #[arg(long, global = true, value_name = "FILE", env = "CHOMP_DB", default_value = advice::DEFAULT_DATABASE)]
    #[arg(display_order = 900)]
    db: PathBuf,
    #[command(subcommand)]
    command: Command,
}

const OVERVIEW: &str = "\
Examples:
  chomp enumerate 16       solve every board up to 16x16
  chomp analyze 5,5,2,2    who wins this position, and how
  chomp table grid 10      the winning first moves up to 10x10

Exit codes:
  0 done, 1 failed, 2 bad usage or input, 3 stopped early (the same command resumes)";

#[derive(Debug, clap::Subcommand)]
enum Command {
    Enumerate(enumerate::Enumerate),
    Search(search::Search),
    Status(status::Status),
    #[command(alias = "analyse")]
    Analyze(analyze::Analyze),
    Sql(sql::Sql),
    Export(export::Export),
    Table(table::Table),
    Draw(draw::Draw),
    Plot(plot::Plot),
    Notes(notes::Notes),
    Report(report::Report),
    Play(play::Play),
    Verify(verify::Verify),
    Merge(merge::Merge),
    Cluster(cluster::Cluster),
    #[command(hide = true)]
    Task(task::Task),
    #[command(display_order = 800)]
    Completions(manual::Completions),
    #[command(display_order = 801)]
    Man(manual::Man),
}

/// What every command is given.
struct Context {
    db: PathBuf,
}

/// How a command ends when it has said all there is to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Stopped = 3,
}

/// Runs the `chomp` command on this process's arguments.
pub fn run_command_line() -> ExitCode {
    ExitCode::from(exit_code())
}

pub(crate) fn exit_code() -> u8 {
    std::panic::set_hook(Box::new(|fault| {
        console::say(format_args!("chomp: {}", Fault::internal(fault.to_string().replace('\n', " "))));
    }));
    if crate::machine::heed_ulimit() {
        shared::out_of_memory::advise_instead_of_aborting();
    }
    let parse_and_run = || match Cli::try_parse_from(invocation::words()) {
        Ok(cli) => watchdog::watching(raise, || run(cli)),
        Err(usage) if usage.use_stderr() => {
            _ = usage.print();
            Ok(Exit::BadInput)
        }
        Err(help) => help.print().and_then(|()| std::io::stdout().flush()).map(|()| Exit::Done).map_err(Fault::output),
    };
    std::panic::catch_unwind(|| parse_and_run().unwrap_or_else(|error| explain(&error))).unwrap_or(Exit::Failed) as u8
}

fn raise(alarm: Alarm) {
    match alarm {
        Alarm::Silent(time) => {
            progress::log(format_args!("still working, after {}", words::time(time.as_secs_f64().round())))
        }
        Alarm::Overdue { is_time_limit } => {
            let cause = if is_time_limit { "at the time limit" } else { "by a signal" };
            console::say(format_args!(
                "Stopped {cause} while it was still reading and planning. The same command starts again."
            ));
            std::process::exit(Exit::Stopped as i32);
        }
    }
}

fn run(cli: Cli) -> Result<Exit> {
    // Without a handler, a file size limit kills the process before it can say why.
    #[cfg(unix)]
    flag_for(&[signal_hook::consts::SIGXFSZ], Arc::default())?;
    advice::speak_of(&cli.db);
    let context = Context { db: cli.db };
    let ended = match cli.command {
        Command::Enumerate(command) => command.run(&context),
        Command::Search(command) => command.run(&context),
        Command::Status(command) => command.run(&context),
        Command::Analyze(command) => command.run(&context),
        Command::Sql(command) => command.run(&context),
        Command::Export(command) => command.run(&context),
        Command::Table(command) => command.run(&context).map(|()| Exit::Done),
        Command::Draw(command) => command.run(&context).map(|()| Exit::Done),
        Command::Plot(command) => command.run(&context).map(|()| Exit::Done),
        Command::Notes(command) => command.run(&context).map(|()| Exit::Done),
        Command::Report(command) => command.run(&context).map(|()| Exit::Done),
        Command::Play(command) => command.run(&context).map(|()| Exit::Done),
        Command::Verify(command) => command.run(&context),
        Command::Merge(command) => command.run(&context),
        Command::Cluster(command) => command.run(&context),
        Command::Task(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    };
    ended.map_err(|fault| fault.in_file(&context.db))
}

fn flag_for(signals: &[std::ffi::c_int], flag: Arc<AtomicBool>) -> Result<Arc<AtomicBool>> {
    for &signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&flag))
            .map_err(|error| Fault::internal(format!("cannot handle signals: {error}")))?;
    }
    Ok(flag)
}

/// A flag that a request to stop sets. SIGHUP is left alone, so that `nohup` works.
fn interrupted(time_limit: Option<Duration>) -> Result<Arc<AtomicBool>> {
    watchdog::limit_time(time_limit);
    flag_for(&[signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM], Arc::clone(&watchdog::STOP))
}

/// This command, as it could be typed again.
fn command_line() -> String {
    let arguments = invocation::words().into_iter().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let words: Vec<String> = std::iter::once("chomp".into()).chain(arguments).collect();
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
}

fn explain(error: &Fault) -> Exit {
    // Whoever reads the output, such as `head`, has seen enough.
    if matches!(error, Fault::Plain(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe) {
        return Exit::Done;
    }
    console::say(format_args!("chomp: {}", advice::worded(error)));
    if error.is(Error::Input) { Exit::BadInput } else { Exit::Failed }
}
