//! Under a `ulimit` on memory, a command works or is refused with advice. It also keeps to its own budget.

use std::process::Command;

use crate::support::{Folder, Ran};

fn limited(folder: &Folder, limit: &str, arguments: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"ulimit {limit}; exec "$0" {arguments}"#), env!("CARGO_BIN_EXE_chomp")]);
    shell.current_dir(folder.path("")).env_remove("CHOMP_DB").output().unwrap().into()
}

/// The option and the number that a refusal gives to `ulimit`.
fn advised(ran: &Ran) -> String {
    assert_eq!(ran.code, Some(2), "{ran:?}");
    ran.stderr.rsplit("`ulimit ").next().unwrap().split('`').next().unwrap().into()
}

#[test]
fn the_arenas_and_buffers_of_many_threads_fit_in_the_address_space() {
    for memory in ["", "--memory 1G"] {
        let ran = limited(&Folder::new(), "-v 400000", &format!("enumerate 19 --threads 8 --time-limit 2s {memory}"));
        assert!(matches!(ran.code, Some(0 | 3)) && ran.stdout.contains("Classified"), "{ran:?}");
    }
}

#[test]
fn a_run_that_sweeps_and_checks_by_turns_stays_within_its_budget() {
    let peak = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr); \
                print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
    let (folder, mut python) = (Folder::new(), Command::new("python3"));
    python.args(["-c", peak, env!("CARGO_BIN_EXE_chomp")]);
    python.args("enumerate 19 --check --memory 64M --threads 2".split(' '));
    let ran: Ran = python.current_dir(folder.path("")).env_remove("CHOMP_DB").output().unwrap().into();
    assert!(ran.stdout.trim().parse().is_ok_and(|kibibytes: u64| kibibytes * 1024 <= 64_000_000), "{ran:?}");
}

#[test]
fn a_budget_above_the_limit_is_lowered_to_it_but_not_for_a_cluster() {
    for limit in ["-v 300000", "-d 300000"] {
        let folder = Folder::new();
        let ran = limited(&folder, limit, "enumerate 4x3000 --memory 1G --threads 2 --time-limit 1s");
        assert!(ran.code == Some(3) && ran.stderr.contains("limit on this process's memory leaves"), "{ran:?}");
        let budget: i64 = folder.sqlite().query_row("SELECT memory_bytes FROM runs", [], |row| row.get(0)).unwrap();
        assert!((200_000_000..300_000_000).contains(&budget), "{budget}");
        advised(&limited(&folder, limit, "enumerate 4x3000 --memory 1G --threads 2"));
        assert_eq!(limited(&folder, limit, "cluster 4x3000 --dir plan").code, Some(0));
    }
}

#[test]
fn the_limit_that_a_refusal_names_is_enough() {
    for limit in ["-v 50000", "-d 20000"] {
        for arguments in ["enumerate 11 --threads 1", "enumerate 11 --threads 40", "analyze 14^6,9^5"] {
            let folder = Folder::new();
            let ran = limited(&folder, limit, arguments);
            if ran.code != Some(0) || arguments.ends_with("40") {
                let again = limited(&folder, &advised(&ran), arguments);
                assert_eq!(again.code, Some(0), "{ran:?} {again:?}");
            }
        }
    }
}

#[test]
fn solving_on_the_spot_keeps_within_the_limit() {
    let ran = limited(&Folder::new(), "-v 100000", "analyze 3719,3000,2000 --format csv");
    assert!(ran.code == Some(0) && ran.stdout.contains("\"3719,3000,2000\",N"), "{ran:?}");
}

#[test]
fn what_cannot_be_foreseen_ends_with_advice_too() {
    let folder = Folder::new();
    for arguments in ["analyze --file /dev/zero", "sql 'SELECT length(randomblob(500000000))'"] {
        let ran = limited(&folder, "-v 80000", arguments);
        assert!(matches!(ran.code, Some(1 | 2)) && ran.stderr.contains("ulimit"), "{ran:?}");
    }
    std::fs::write(folder.path("wide.txt"), "5,".repeat(8_000_000)).unwrap();
    let ran = limited(&folder, "-v 120000", "analyze --file wide.txt");
    assert!(ran.code == Some(1) && ran.stderr.contains("has run out; raise `ulimit -v`"), "{ran:?}");
}
