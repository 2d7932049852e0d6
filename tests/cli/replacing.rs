//! A command replaces only what chomp wrote for the same purpose, and never with less.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::output::assert_has;
use crate::support::{Folder, repository};

const FOREIGN: &str = "is not what this command writes there";
const WIDER: &str = "holds results that would be lost";

/// Each command that writes files, and the files.
const WRITERS: [(&str, &str); 4] = [
    (
        "enumerate 5 --nim-values --out out",
        "winning_moves.csv counts.csv grid.md grid.tex multiple.md multiple.tex \
         nim_values.csv nim_values.md nim_values.tex",
    ),
    ("search 9 --max-positions 1e3 --out out", "known_winning_moves.csv known.md known.tex"),
    ("report --out out/page.html", "page.html"),
    ("cluster 6x9 --dir out", "submit.sh settings.sh steps.sh scratch.sh jobs/6x9.sbatch jobs/merge.sbatch"),
];

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let one = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => [(path.clone(), fs::read(path).unwrap_or_default())].into(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| one(entry.unwrap().path())).collect()
}

/// No file changes, not even the database: so the work never started.
#[track_caller]
fn refused(folder: &Folder, command: &str, message: &str) {
    let before = contents(&folder.path(""));
    folder.fails(command, 2, message);
    assert!(contents(&folder.path("")) == before, "{command}");
}

fn put(folder: &Folder, name: &str, text: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    fs::write(folder.path(name), text).unwrap();
}

/// As the first release leaves them.
fn remove_records(folder: &Folder) {
    let records: Vec<_> =
        contents(&folder.path("")).into_keys().filter(|it| it.extension() == Some("chomp".as_ref())).collect();
    assert!(!records.is_empty());
    records.into_iter().for_each(|record| fs::remove_file(record).unwrap());
}

#[test]
fn a_file_of_the_users_own_is_kept_under_any_name_that_a_command_writes() {
    let folder = Folder::solved("3");
    for (command, names) in WRITERS {
        for name in names.split(' ') {
            put(&folder, &format!("out/{name}"), "height,width\n3,4\n");
            refused(&folder, command, &format!("{name} {FOREIGN}"));
            fs::remove_dir_all(folder.path("out")).unwrap();
        }
    }
    put(&folder, "paper/grid.tex", folder.ok("table grid 3 --format tex"));
    refused(&folder, "enumerate 8 --out paper", "paper/grid.tex is not");
    refused(&folder, "cluster 8 --dir plan --out paper", "paper/grid.tex is not");
    assert_has(&folder.run("enumerate 8 --out paper --dry-run").stderr, &["would be refused: paper/grid.tex"]);
}

#[test]
fn an_edited_file_is_kept_and_an_untouched_one_is_replaced() {
    for (command, names) in WRITERS {
        let folder = Folder::solved("3");
        folder.ok(command);
        for name in names.split(' ').map(|name| format!("out/{name}")) {
            let text = folder.read(&name);
            let last_digit = text.rfind(|it: char| it.is_ascii_digit()).unwrap();
            put(&folder, &name, [&text[..=last_digit], "7", &text[last_digit + 1..]].concat());
            refused(&folder, command, &name);
            // As git may check it out.
            put(&folder, &name, text.replace('\n', "\r\n"));
        }
        folder.ok(command);
        remove_records(&folder);
        folder.ok(command);
    }
}

#[test]
fn the_published_tables_are_known_without_a_record_unless_they_show_an_edit() {
    let folder = Folder::solved("3");
    for name in ["winning_moves.csv", "counts.csv", "grid.md", "grid.tex", "multiple.md", "multiple.tex", "census.html"]
    {
        put(&folder, &format!("out/{name}"), fs::read(repository("results/frontier").join(name)).unwrap());
    }
    refused(&folder, "enumerate 8 --out out", &format!("winning_moves.csv {WIDER}"));
    refused(&folder, "report 8 --out out/census.html", WIDER);
    put(&folder, "out/grid.tex", folder.ok("table grid 3 --format tex --label tab:mine"));
    refused(&folder, "enumerate 8 --out out", &format!("grid.tex {FOREIGN}"));
}

#[test]
fn a_database_and_the_files_beside_it_are_never_written_over() {
    let folder = Folder::solved("4 --db x.db");
    folder.ok("enumerate 5 --db y.db");
    fs::hard_link(folder.path("x.db"), folder.path("same.html")).unwrap();
    refused(&folder, "report --db x.db --out y.db", &format!("y.db {FOREIGN}"));
    refused(&folder, "report --db x.db --out same.html", "the database itself");
    refused(&folder, "enumerate 4 --db new/counts.csv --out new", "the database itself");
    for name in ["x.db-wal", "x.db-journal", "y.db-shm", "y.db.lock", "y.db.checked"] {
        refused(&folder, &format!("report --db x.db --out {name}"), "choose another name");
        refused(&folder, &format!("export 4 --db x.db --into {name}"), "choose another name");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_a_pipe_or_an_empty_file_is_written() {
    let folder = Folder::solved("4");
    put(&folder, "thesis.html", "mine");
    put(&folder, "empty.html", "");
    for target in ["thesis", "empty", "absent"] {
        std::os::unix::fs::symlink(format!("{target}.html"), folder.path(target)).unwrap();
    }
    refused(&folder, "report --out thesis", FOREIGN);
    refused(&folder, "report --out absent", "leads to no file");
    folder.ok("report --out empty");
    assert!(folder.path("empty").is_symlink() && folder.read("empty.html") == folder.ok("report --out /dev/stdout"));
}

#[test]
fn a_narrower_region_never_replaces_a_wider_one() {
    for (wide, narrow, wider) in [
        ("enumerate 6 --out out", "enumerate 5x9 --out out", "enumerate 6x9 --out out"),
        ("search 12 --max-positions 1e3 --out out", "search 9 --out out", "search 13 --max-positions 1e3 --out out"),
        ("report --out page.html", "report 3 --out page.html", "report 4 --out page.html"),
    ] {
        let folder = Folder::solved("4");
        folder.ok(wide);
        refused(&folder, narrow, WIDER);
        remove_records(&folder);
        refused(&folder, narrow, WIDER);
        folder.ok(wider);
    }
}

#[test]
fn a_search_of_one_board_keeps_the_tables_of_its_region_whole() {
    let folder = Folder::new();
    let lines = |region| folder.read(&format!("results/{region}/known_winning_moves.csv")).lines().count();
    folder.ok("search 30 --max-positions 1e7");
    assert_eq!(lines("30x30"), 287);
    assert_has(&folder.ok("search 30 --max-positions 1e7 --only"), &["1 of the 1 unfinished board named"]);
    assert_eq!(lines("30x30"), 287);
    folder.ok("search 19x20 --max-positions 1e7 --only");
    assert_eq!(lines("19x20"), 2);
}

#[test]
fn a_database_that_knows_less_keeps_its_work_and_the_earlier_tables() {
    let folder = Folder::new();
    folder.ok("search 12 --max-positions 1e5");
    folder.ok("enumerate 3 --nim-values --db valued.db");
    folder.ok("enumerate 3 --db plain.db");
    folder.ok("report --db valued.db --out page.html");
    refused(&folder, "report --db plain.db --out page.html", "such as the nim-value of 1x1");
    folder.ok("enumerate 7x50 --db whole.db");
    let before = contents(&folder.path("results"));
    assert_has(&folder.fails("search 12 --max-positions 1e3 --db less.db", 2, WIDER).stdout, &["new hooks"]);
    assert_has(&folder.fails("enumerate 7x50 --max-disk 2M --db part.db", 3, WIDER).stderr, &["To resume"]);
    assert!(contents(&folder.path("results")) == before);
    folder.ok("enumerate 7x50 --db part.db");
}

#[test]
fn a_new_plan_removes_no_script_that_was_edited() {
    let folder = Folder::new();
    folder.ok("cluster 4x9 --dir plan");
    put(&folder, "plan/jobs/4x9.sbatch", folder.read("plan/jobs/4x9.sbatch") + "module load mine\n");
    refused(&folder, "cluster 4x10 --dir plan", "4x9.sbatch has been changed since chomp wrote it");
}
