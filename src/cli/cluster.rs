//! `chomp cluster`: plans a census or a search for Slurm.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::shared::args::{DEFAULT_MAX_POSITIONS, RegionArgs, parse_duration, parse_positions, parse_size};
use super::shared::console;
use super::{Context, Exit};
use crate::Region;
use crate::cluster::{ASSUMED_CPUS, Folder, Piece, Request, Schedule, Scratch, Work, write_plan};
use crate::fault::{Fault, Result};
use crate::game::Scope;
use crate::machine;
use crate::report::{Selection, Tables};
use crate::search::Goal;
use crate::words;

const SLURM: &str = "Slurm options";
/// Slurm may send its warning a minute early, which would leave a shorter job no time at all.
const LEAST_TIME: Duration = Duration::from_secs(120);

/// Write Slurm scripts that solve a region with one job for each strip
///
/// Each job solves and verifies its strip in a database of its own. A last job merges them into
/// --db and writes the tables. Nothing is submitted until you run DIR/submit.sh. Planning again
/// keeps what has been computed; with no region, it keeps the plan's.
///
/// With --search, each job takes a share of the hooks of `chomp search` instead.
///
/// With --results-only, one job on several nodes shares each strip among them, and keeps no positions.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp cluster --max-squares 600 --dir hunt --dry-run       what would it take?
  chomp cluster --max-squares 600 --dir hunt --summary-only --partition long --max-jobs 8
  chomp cluster 8x150 10x80 --dir hunt --scratch '$TMPDIR'   solve on each node's own disk
  chomp cluster 200 --search --max-positions 1e12 --dir hunt --max-jobs 16
  chomp cluster 26 --results-only --nodes 8 --dir hunt       one strip on eight nodes
  hunt/submit.sh                                             submit whatever is missing
  chomp status --dir hunt                                    how far is each strip?")]
pub(super) struct Cluster {
    #[command(flatten)]
    region: RegionArgs,
    /// The folder for the scripts, logs and strips, on the shared file system
    #[arg(long, value_name = "DIR")]
    dir: PathBuf,
    /// Share out the hooks of a search of the region, instead of solving it whole
    #[arg(long, conflicts_with_all = ["scratch", "full"])]
    search: bool,
    /// Share each strip among the nodes of one job, and keep only the results
    #[arg(long, conflicts_with_all = ["search", "scratch", "full", "summary_only", "max_jobs"], requires = "nodes")]
    results_only: bool,
    /// How many nodes that job has
    #[arg(long, value_name = "N", requires = "results_only", value_parser = clap::value_parser!(u16).range(1..=1024))]
    nodes: Option<u16>,
    /// Have that job put every position through the full check
    #[arg(long, requires = "results_only")]
    check: bool,
    /// The most positions that one hook may hold [default: 1e10]
    #[arg(long, value_name = "N", value_parser = parse_positions, requires = "search", allow_negative_numbers = true)]
    max_positions: Option<u64>,
    /// The folder for the summary tables [default: results/REGION]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Merge only the boards and their winning first moves, not the packed positions
    #[arg(long)]
    summary_only: bool,
    /// Have each job check the definition on every position of its strip, as `verify --full all` does
    #[arg(long, value_name = "WHAT", value_parser = ["all"])]
    full: Option<String>,
    /// Solve in this folder on each node's own disk; in single quotes, $NAME is that variable there
    #[arg(long, value_name = "DIR")]
    scratch: Option<Scratch>,
    /// The chomp that the nodes run [default: this one]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Say what the jobs would take, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// For scripts: print the name, state and positions left of each planned strip, and write nothing
    #[arg(long, conflicts_with = "dry_run")]
    list: bool,
    /// The partition to submit to
    #[arg(help_heading = SLURM, long, value_name = "NAME", value_parser = parse_name)]
    partition: Option<String>,
    /// The account to charge
    #[arg(help_heading = SLURM, long, value_name = "NAME", value_parser = parse_name)]
    account: Option<String>,
    /// The most time that a job may ask for; a strip that needs more queues itself again
    #[arg(help_heading = SLURM, long, value_name = "TIME", value_parser = parse_time_limit, default_value = "24h")]
    time_limit: Duration,
    /// The most memory that a job may ask for
    #[arg(help_heading = SLURM, long, value_name = "SIZE", value_parser = parse_size, default_value = "32G")]
    memory: u64,
    /// The CPUs of each job [default: a whole node]
    #[arg(help_heading = SLURM, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    cpus: Option<u16>,
    /// The most strips that run at once, or the number of shares of a search [default: all]
    #[arg(help_heading = SLURM, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    max_jobs: Option<u16>,
    /// Any other option for sbatch, as in --sbatch=--qos=long; it may be repeated
    #[arg(help_heading = SLURM, long, value_name = "OPTION", allow_hyphen_values = true, value_parser = parse_option)]
    sbatch: Vec<String>,
}

fn parse_name(text: &str) -> Result<String, String> {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.,:@+/".contains(c));
    is_plain.then(|| text.into()).ok_or_else(|| "use only letters, digits and _ - . , : @ + /".into())
}

fn parse_option(text: &str) -> Result<String, String> {
    text.starts_with('-').then(|| text.into()).ok_or_else(|| "give the whole option, as in --sbatch=--qos=long".into())
}

fn parse_time_limit(text: &str) -> Result<Duration, String> {
    Some(parse_duration(text)?).filter(|&limit| limit >= LEAST_TIME).ok_or_else(|| "a job needs at least 2m".into())
}

impl Cluster {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let folder = Folder(&self.dir);
        if self.list {
            return list(folder, self.region.region()?.as_ref());
        }
        let work = self.work(folder)?;
        let tables = Tables::new(self.out.as_deref(), &work.scope().slug(), &context.db);
        // Now, and not when the last job has waited for all the others.
        match &work {
            Work::Census(region) => tables.check_census(region)?,
            Work::Search(goal) => tables.check_known(&goal.scope(), &Selection::All)?,
        }
        let request = Request {
            database: context.db.clone(),
            out: tables.folder,
            work,
            summary_only: self.summary_only,
            checks_in_full: self.full.is_some() || self.check,
            nodes: self.nodes,
            program: self.program.map_or_else(super::invocation::program, Ok)?,
            scratch: self.scratch,
            partition: self.partition,
            account: self.account,
            sbatch_options: self.sbatch,
            time_limit: self.time_limit,
            memory: self.memory,
            cpus: self.cpus.map(Into::into),
            max_jobs: self.max_jobs.map(Into::into),
        };
        let schedule = Schedule::new(&request, folder)?;
        let mut text = describe(&request, &schedule);
        if !self.dry_run {
            write_plan(&request, &schedule, folder)?;
            let submit = Path::new(".").join(folder.submit_script()).display().to_string();
            text += &format!("\nTo submit the jobs, run {}\n", shlex::try_quote(&submit).unwrap_or_default());
        }
        warn_of_disk(&request, &schedule, folder);
        console::print(text).map(|()| Exit::Done)
    }

    /// With no region, that of the plan.
    fn work(&self, folder: Folder) -> Result<Work> {
        let search = |scope: &Scope, usual| Work::Search(Goal::new(scope, self.max_positions.unwrap_or(usual)));
        match (self.region.scope()?, self.search) {
            (Some(scope), true) => Ok(search(&scope, DEFAULT_MAX_POSITIONS)),
            (Some(_), false) => Ok(Work::Census(self.region.region()?.ok_or(Fault::EmptyRegion)?)),
            (None, _) => match folder.manifest()?.work {
                Work::Search(_) if self.scratch.is_some() || self.full.is_some() => Err(Fault::input(format!(
                    "the plan in {} is a search, which stores no positions; leave out --scratch and --full",
                    self.dir.display()
                ))),
                Work::Search(_) if self.results_only => Err(Fault::EmptyRegion),
                Work::Search(goal) => Ok(search(&goal.scope(), goal.max_positions)),
                Work::Census(region) if self.search => Ok(search(&region.scope(), DEFAULT_MAX_POSITIONS)),
                census => Ok(census),
            },
        }
    }
}

fn list(folder: Folder, region: Option<&Region>) -> Result<Exit> {
    let is_wanted = |piece| region.is_none_or(|region| matches!(piece, Piece::Strip(strip) if region.contains(strip)));
    let states = folder.manifest()?.states(folder, true, is_wanted)?;
    let lines = states.iter().map(|state| format!("{} {} {}\n", state.piece, state.stage.name(), state.positions_left));
    console::print(lines.collect::<String>()).map(|()| Exit::Done)
}

/// The most at once. Strips in waves take turns in one folder.
fn strip_bytes(request: &Request, schedule: &Schedule) -> u64 {
    let bytes = schedule.jobs.iter().map(|job| job.bytes_to_add);
    bytes.fold(0, if request.nodes.is_some() { u64::max } else { u64::saturating_add })
}

fn describe(request: &Request, schedule: &Schedule) -> String {
    if schedule.jobs.is_empty() {
        return format!(
            "{} lacks no {}, so the only job writes the tables.\n",
            request.database.display(),
            request.work.piece()
        );
    }
    let line = |[strip, positions, memory, disk, time, asked]: [String; 6]| {
        format!("{strip:<9}{positions:>26}{memory:>10}{disk:>10}{time:>14}{asked:>14}\n")
    };
    let mut text =
        line([request.work.piece(), "positions to classify", "memory", "disk", "time", "time asked"].map(Into::into));
    for job in &schedule.jobs {
        let asked = humantime::format_duration(Duration::from_secs(60 * request.minutes_for(job.seconds)));
        let [memory, disk] = [job.memory, job.bytes_to_add].map(words::size);
        let (strip, time) = (job.piece.to_string(), words::time(job.seconds));
        text += &line([strip, words::count(job.positions), memory, disk, time, asked.to_string()]);
    }
    let cpus = match request.cpus {
        Some(cpus) => words::counted(cpus as u64, "CPU"),
        None => format!("a whole node, taken to have {ASSUMED_CPUS} CPUs"),
    };
    let [time, sweep] = [schedule.seconds, schedule.jobs.iter().map(|job| job.cpu_seconds).sum()].map(words::time);
    if let Some(nodes) = request.nodes {
        let read = schedule.jobs.iter().fold(0, |sum, job| job.read_bytes.saturating_add(sum));
        return text
            + &format!(
                "\njob    one, on {}, each with {cpus}\ntime   about {time}, without the wait for nodes\n\
             work   about {sweep} of one CPU\ndisk   about {} at once\nread   about {}\n\
             The time is extrapolated from one CPU of this machine, and takes each node to read 2 GB/s.\n",
                words::counted(nodes.into(), "node"),
                words::size(strip_bytes(request, schedule)),
                words::size(read),
            );
    }
    let merge = if request.summary_only {
        "summaries only".into()
    } else {
        format!("about {}, and {} more disk", words::time(schedule.merge_seconds), words::size(schedule.merge_bytes))
    };
    text + &format!(
        "\njobs   {}, {} at once, each on {cpus}\ntime   about {time}, without the wait for nodes\n\
         sweep  about {sweep} of one CPU\ndisk   about {}\nmerge  {merge}\n",
        schedule.jobs.len(),
        schedule.lanes,
        words::size(strip_bytes(request, schedule)),
    )
}

/// Only a warning: strips can be deleted as their summaries are merged, and each job checks again.
fn warn_of_disk(request: &Request, schedule: &Schedule, folder: Folder) {
    let free = machine::free_disk(folder.0);
    if strip_bytes(request, schedule) > free {
        let (folder, free) = (folder.0.display(), words::size(free));
        console::say(format_args!("The strips will not all fit in {folder}, where {free} is free."));
    }
}
