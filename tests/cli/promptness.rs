//! No command is silent for long, deaf to a stop, or slow to plan.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Folder, Ran};

#[test]
fn a_silent_command_says_that_it_is_working_but_not_while_it_waits_for_input() {
    let folder = Folder::new();
    let mut waiting = folder.command("analyze --file -").stdin(Stdio::piped()).spawn().unwrap();
    let endless = "sql 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n'";
    let mut busy = folder.command(endless).spawn().unwrap();
    let lines = BufReader::new(busy.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.filter(|line| line.contains("still working, after")).take(2).count(), 2);
    let _ = (busy.kill(), busy.wait());
    waiting.stdin.take().unwrap().write_all(b"2,1\n").unwrap();
    let ran = Ran::from(waiting.wait_with_output().unwrap());
    assert!(ran.stdout.contains("P-position") && ran.stderr.is_empty(), "{ran:?}");
}

/// Another program's lock holds each command up before it has anything in hand.
#[cfg(unix)]
#[test]
fn a_signal_or_the_time_limit_ends_a_command_that_is_still_reading_and_planning() {
    let folder = Folder::solved("4 --journal rollback");
    let blocker = folder.sqlite();
    blocker.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let commands = ["enumerate 5", "search 30", "verify --full all", "merge data/chomp.db --db copy.db"];
    let limited = commands[..3].iter().map(|it| folder.command(&format!("{it} --time-limit 10ms")).spawn().unwrap());
    let limited: Vec<_> = limited.collect();
    for mut child in commands.map(|command| folder.command(command).spawn().unwrap()) {
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(log.next().unwrap().contains("still working"));
        let signal = std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status();
        assert!(signal.unwrap().success() && log.any(|line| line.starts_with("Stopped by a signal while")));
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
    for ran in limited.into_iter().map(|child| Ran::from(child.wait_with_output().unwrap())) {
        assert!(ran.code == Some(3) && ran.stderr.contains("Stopped at the time limit while"), "{ran:?}");
    }
    assert!(!folder.path("copy.db").exists());
}

#[test]
fn the_largest_plans_come_to_an_end() {
    let folder = Folder::new();
    for limit in ["3x150000", "1x250000"] {
        let ran = folder.run_to_its_end(&format!("enumerate {limit} --nim-values --dry-run --memory 900000G"));
        assert!(ran.stdout.contains("then the nim-values"), "{ran:?}");
    }
    let ran = folder.run_to_its_end("search 1000 --max-positions 1e18 --dry-run --memory 1G");
    assert!(ran.code == Some(2) && ran.stderr.contains("the least that will do is --memory"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn help_that_cannot_be_written_is_a_failure() {
    let folder = Folder::new();
    for command in ["--help", "--version", "table -h", "help merge", "man", "completions bash"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let ran = Ran::from(folder.command(command).stdout(full).output().unwrap());
        assert!(ran.code == Some(1) && ran.stderr.contains("cannot write the output"), "{command}: {ran:?}");
    }
}
