//! Writes the files of a plan. The user's text reaches the shell only through `quoted`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::jobs::SlurmJob;
use super::{Folder, Manifest, Piece, Request, Schedule, Work};
use crate::fault::{Fault, Result};
use crate::report::{Outputs, Purpose};

/// Slurm's sizes are binary.
const MIB: u64 = 1 << 20;
/// How long before its time limit a job is warned: time to stop, and to copy back from scratch.
const WARNING_SECONDS: u64 = 300;
/// A copy back from scratch is kept to this part of the warning, so that the last two have ample time.
const COPIES_PER_WARNING: u64 = 5;
/// The variables of `sbatch` that would undo what every job relies on, without their prefix `SBATCH_`.
const OVERRULED: [&str; 14] = [
    "ARRAY_INX",
    "ERROR",
    "EXCLUSIVE",
    "JOB_NAME",
    "MEM_PER_CPU",
    "MEM_PER_GPU",
    "MEM_PER_NODE",
    "NO_REQUEUE",
    "OPEN_MODE",
    "OUTPUT",
    "OVERCOMMIT",
    "SIGNAL",
    "TIMELIMIT",
    "WAIT",
];

/// Words by which each file of a plan is known.
const MANIFEST: Purpose = Purpose::Plan("\"format\": ");
const JOB_SCRIPT: Purpose = Purpose::Plan("\n# submit.sh submits this from the plan's folder.\n");
const SHARED_SCRIPT: Purpose = Purpose::Plan("`chomp cluster` wrote ");

/// Replaces the scripts in the folder, and keeps whatever its jobs have computed.
pub(crate) fn write_plan(request: &Request, schedule: &Schedule, folder: Folder) -> Result<()> {
    let earlier = folder.manifest_if_present()?;
    // submit.sh removes the marker, and the last job leaves it empty.
    if folder.done_marker().symlink_metadata().is_ok_and(|marker| earlier.is_none() || marker.len() > 0) {
        return Err(Fault::input(format!("{} has its own done; choose another --dir", folder.0.display())));
    }
    let settings = settings(request, schedule)?;
    let (work, database) = (request.work.clone(), absolute(&request.database)?.into());
    let mut manifest =
        Manifest { work, database, strips: Vec::new(), is_in_waves: request.nodes.is_some(), shares: Vec::new() };
    for job in &schedule.jobs {
        match job.piece {
            Piece::Strip(strip) => manifest.strips.push(strip),
            Piece::Share(number) => {
                manifest.shares.resize(schedule.jobs.len(), Vec::new());
                manifest.shares[number - 1].clone_from(&job.hooks);
            }
        }
    }
    let mut files = vec![
        (folder.manifest_file(), MANIFEST, format!("{:#}\n", manifest.to_json())),
        (folder.submit_script(), SHARED_SCRIPT, include_str!("submit.sh").into()),
        (folder.0.join("settings.sh"), SHARED_SCRIPT, settings),
        (folder.0.join("scratch.sh"), SHARED_SCRIPT, include_str!("scratch.sh").into()),
        (folder.0.join("steps.sh"), SHARED_SCRIPT, include_str!("steps.sh").into()),
        (folder.job_script(last_job(request)), JOB_SCRIPT, last_script(request, schedule)),
    ];
    let job_file = |job: &SlurmJob| (folder.job_script(job.piece), JOB_SCRIPT, strip_script(request, job));
    files.extend(own_jobs(request, schedule).iter().map(job_file));
    let pieces = manifest.pieces();
    let dropped =
        earlier.iter().flat_map(Manifest::pieces).filter(|piece| manifest.is_in_waves || !pieces.contains(piece));
    let dropped: Vec<_> = dropped.map(|piece| (folder.job_script(piece), JOB_SCRIPT)).collect();
    let written: Vec<_> = files.iter().map(|(path, purpose, _)| (path.clone(), *purpose)).collect();
    let outputs = |files| Outputs::new(files, &request.database, "--dir");
    outputs([written.as_slice(), &dropped].concat()).check(|_| true)?;
    remove(&folder.done_marker())?;
    dropped.iter().try_for_each(|(path, _)| remove(path))?;
    for &piece in pieces.iter().filter(|&&piece| request.checks_in_full && !folder.proved(piece).exists()) {
        remove(&folder.verified(piece))?;
    }
    for name in ["logs", "strips"].into_iter().take(if manifest.is_in_waves { 1 } else { 2 }) {
        fs::create_dir_all(folder.0.join(name)).map_err(Fault::io("create", &folder.0.join(name)))?;
    }
    outputs(written).replace(|at| Ok(files[at].2.clone()))?;
    make_executable(&folder.submit_script())
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Fault::io("remove", path)(error)),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn make_executable(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let readable = fs::metadata(path).map_err(Fault::io("read", path))?.permissions().mode();
    let mode = fs::Permissions::from_mode(readable | (readable & 0o444) >> 2);
    fs::set_permissions(path, mode).map_err(Fault::io("change the permissions of", path))
}

#[cfg(not(unix))]
fn make_executable(_path: &Path) -> Result<()> {
    Ok(())
}

/// Jobs run in the plan's folder, not in the user's.
fn absolute(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path).map_err(Fault::io("find", path))?.into_os_string().into_string();
    absolute.map_err(|_| Fault::input(format!("{} is not UTF-8, as the scripts are; rename it", path.display())))
}

fn quoted(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

fn array<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    format!("({})", words.into_iter().map(|word| quoted(word.as_ref())).collect::<Vec<_>>().join(" "))
}

fn warning_seconds(request: &Request, seconds: f64) -> u64 {
    WARNING_SECONDS.min(request.minutes_for(seconds) * 60 / 4)
}

fn settings(request: &Request, schedule: &Schedule) -> Result<String> {
    let least_warning = schedule.jobs.iter().map(|job| warning_seconds(request, job.seconds)).min();
    let named = [request.partition.as_ref().map(|_| "PARTITION"), request.account.as_ref().map(|_| "ACCOUNT")];
    let overruled = OVERRULED.into_iter().chain(named.into_iter().flatten());
    Ok(format!(
        "# The settings of this plan. `chomp cluster` wrote them.
chomp={chomp}
region={region}
search={search}
database={database}
out={out}
merge_options={merge_options}
full={full}
last_job={last_job}

# A folder on each node, as text and names of variables in turns; and the most seconds between copies back from it.
scratch={scratch}
copy_every={copy_every}

# The strips or shares, longest first, and the lane of each. The jobs of a lane run one after another.
strips={strips}
lanes={lanes}
sbatch_options={sbatch_options}
overruled={overruled}
",
        last_job = last_job(request),
        chomp = quoted(&absolute(&request.program)?),
        region = array(crate::words::spaced(request.work.scope().words()).split(' ')),
        search = array(match &request.work {
            Work::Census(_) => Vec::new(),
            Work::Search(goal) => vec!["--max-positions".into(), goal.max_positions.to_string()],
        }),
        database = quoted(&absolute(&request.database)?),
        out = quoted(&absolute(&request.out)?),
        merge_options = array(request.summary_only.then_some("--summary-only")),
        full = array(request.checks_in_full.then_some(["--full", "all"]).into_iter().flatten()),
        scratch = array(request.scratch.iter().flat_map(|scratch| &scratch.0)),
        copy_every = least_warning.unwrap_or(WARNING_SECONDS) / COPIES_PER_WARNING,
        overruled = array(overruled.map(|name| format!("SBATCH_{name}"))),
        strips = array(own_jobs(request, schedule).iter().map(|job| job.piece.to_string())),
        lanes = array(own_jobs(request, schedule).iter().map(|job| job.lane.to_string())),
        sbatch_options = array(&request.sbatch_options),
    ))
}

/// `#SBATCH` lines cannot be quoted, so they hold no path and only names that need no quotes.
fn script(request: &Request, name: &str, seconds: f64, memory: u64, own: Vec<String>, body: &str) -> String {
    let minutes = request.minutes_for(seconds);
    let nodes = request.nodes.unwrap_or(1);
    let mut options = vec![format!("nodes={nodes}"), format!("ntasks={nodes}")];
    options.extend(own);
    options.extend([
        format!("mem={}M", memory.div_ceil(MIB)),
        format!("time={}-{:02}:{:02}:00", minutes / 1440, minutes / 60 % 24, minutes % 60),
        format!("signal=B:USR1@{}", warning_seconds(request, seconds)),
        "requeue".into(),
        format!("output=logs/{name}.log"),
        "open-mode=append".into(),
    ]);
    options.extend(request.partition.iter().map(|partition| format!("partition={partition}")));
    options.extend(request.account.iter().map(|account| format!("account={account}")));
    let options: String = options.iter().map(|option| format!("#SBATCH --{option}\n")).collect();
    format!(
        "#!/usr/bin/env bash\n{options}\n# submit.sh submits this from the plan's folder.\n\
         source ./settings.sh && source ./steps.sh || exit 1\n{body}\n"
    )
}

/// The request for CPUs, and the variables that tell the solver what it has.
fn means(request: &Request, budget: u64) -> (Vec<String>, String) {
    let threads = array(request.cpus.into_iter().flat_map(|cpus| ["--threads".into(), cpus.to_string()]));
    let cpus = request.cpus.map_or("exclusive".into(), |cpus| format!("cpus-per-task={cpus}"));
    (vec![cpus], format!("threads={threads}\nmemory={}M\n", budget / 1_000_000))
}

fn strip_script(request: &Request, job: &SlurmJob) -> String {
    let (mut own, mut body) = means(request, job.budget);
    own.extend(request.scratch.as_ref().map(|_| format!("tmp={}M", job.bytes / MIB / 4 * 5 + 500)));
    if !job.hooks.is_empty() {
        body += &format!("hooks={}\n", array(job.hooks.iter().map(|hook| format!("{hook:#}"))));
    }
    body += &format!("strip_job {}", job.piece);
    script(request, &job.piece.to_string(), job.seconds, job.memory, own, &body)
}

/// The pieces that have a job each.
fn own_jobs<'a>(request: &Request, schedule: &'a Schedule) -> &'a [SlurmJob] {
    if request.nodes.is_some() { &[] } else { &schedule.jobs }
}

/// The one that writes the tables.
fn last_job(request: &Request) -> &'static str {
    if request.nodes.is_some() { "waves" } else { "merge" }
}

fn last_script(request: &Request, schedule: &Schedule) -> String {
    let Some(nodes) = request.nodes else {
        return script(
            request,
            "merge",
            schedule.merge_seconds,
            schedule.merge_memory,
            vec!["cpus-per-task=1".into()],
            "merge_job",
        );
    };
    let (mut own, body) = means(request, schedule.jobs.first().map_or(request.memory / 2, |job| job.budget));
    own.push("ntasks-per-node=1".into());
    let body = format!("{body}waves_job --nodes {nodes}{}", if request.checks_in_full { " --check" } else { "" });
    script(request, "waves", schedule.seconds, request.memory, own, &body)
}
