//! After any edit of the tables, or any damage to the bytes, each command gives the true answer or a clear error.
//!
//! `CHOMP_DAMAGE_ROUNDS=2000 cargo test random_damage` tries more.

use std::fs;

use fastrand::Rng;

use crate::support::Folder;
use crate::support::database::{Database, rank};

const LIMITS: &str = "5x9 7 12^2,2^9 14^3,3^8";
/// Each is some commands, of which the last prints results. Those that write come last.
const QUESTIONS: [&[&str]; 14] = [
    &["table moves 5x9 7"],
    &["table counts 5x9 7"],
    &["table known 14"],
    &["plot map 7"],
    &["analyze 7x7 6x7 9,8,4,4,1 12,11,2^4,1 --format csv"],
    &["export 5x9"],
    &["status --format json"],
    &[
        "sql 'SELECT height, width, n_positions, n_p_positions, n_winning_moves FROM boards WHERE height < 7 ORDER BY 1, 2'",
    ],
    &["sql 'SELECT * FROM winning_moves WHERE height < 7 ORDER BY 1, 2, 3'"],
    &["sql 'SELECT * FROM searched_moves ORDER BY 1, 2, 3'"],
    &["sql 'SELECT shape, n_positions, n_p_positions FROM shapes ORDER BY 1'"],
    &["merge data/chomp.db --summary-only --db summary.db", "table counts 5x9 7 --db summary.db"],
    &["merge data/chomp.db --db whole.db", "enumerate 5x11 --db whole.db", "table counts 5x11 --db whole.db"],
    &[
        "enumerate 5x11 8 10^2,2^9",
        "sql \"SELECT n_p_positions FROM boards WHERE width IN (8, 11) UNION ALL \
                                         SELECT n_p_positions FROM shapes ORDER BY 1\"",
    ],
];

fn rounds(usually: u64) -> u64 {
    std::env::var("CHOMP_DAMAGE_ROUNDS").map_or(usually, |rounds| rounds.parse().unwrap())
}

/// A strip of many chunks that stops within a width, summaries, and shapes with and without their positions.
fn census() -> Folder {
    let folder = Folder::solved("5x11 --db cut.db");
    let start = rank(5, &[10]);
    Database::at(&folder, "cut.db").cut_back(5, 9, &[start..start + 300, start + 400..start + 700]);
    folder.ok("enumerate 7 14^3,3^8 --db other.db");
    folder.ok("merge cut.db");
    folder
}

fn fill(folder: &Folder) {
    folder.ok("merge other.db --summary-only");
    folder.ok("enumerate 12^2,2^9");
}

/// What the last command prints, or `None` after a clear error.
fn answer(folder: &Folder, commands: &[&str], damage: &str) -> Option<String> {
    let mut printed = String::new();
    for command in commands {
        let ran = folder.run_to_its_end(command);
        let is_clear = matches!(ran.code, Some(1 | 2)) && ran.stderr.contains("chomp: ");
        assert!(
            ran.code == Some(0) || is_clear && !ran.stderr.contains("fault in chomp"),
            "{damage}\n{command}: {ran:#?}"
        );
        printed = (ran.code == Some(0)).then_some(ran.stdout)?;
    }
    // The rest of a status is about the runs and the file, or changes with the square 7x7, which may go unnoticed.
    let status = serde_json::from_str::<serde_json::Value>(&printed).ok().filter(|_| commands[0].starts_with("status"));
    Some(status.map_or(printed, |status| status["strips"].as_array().unwrap()[0].to_string()))
}

fn answers(folder: &Folder, damage: &str) -> Vec<Option<String>> {
    QUESTIONS.iter().map(|commands| answer(folder, commands, damage)).collect()
}

/// Counts the true answers and the errors.
fn judge(found: &[Option<String>], truths: &[Vec<Option<String>>], damage: &str, counts: &mut [u32; 2]) {
    for (at, found) in found.iter().enumerate() {
        let is_true = found.is_none() || truths.iter().any(|truth| truth[at] == *found);
        assert!(is_true, "{damage}\n{:?} gave\n{found:?}, not\n{:?}", QUESTIONS[at], truths[0][at]);
        counts[usize::from(found.is_none())] += 1;
    }
}

/// Changes, deletes or copies one row of a table. It may break a constraint, and then changes nothing.
fn random_edit(database: &Database, rng: &mut Rng) -> String {
    let mut pick = |sql: String| {
        let choices = database.ask(&sql);
        rng.choice(choices.split(' ').collect::<Vec<_>>()).unwrap().to_owned()
    };
    let table = pick(
        "SELECT name FROM sqlite_master WHERE type = 'table'
         UNION ALL VALUES ('boards'), ('boards'), ('boards'), ('winning_moves'), ('winning_moves'), ('winning_moves')"
            .into(),
    );
    let column = pick(format!("SELECT name FROM pragma_table_info('{table}')"));
    let key = database.ask(&format!("SELECT name FROM pragma_table_info('{table}') WHERE pk")).replace(' ', ", ");
    let rows: u32 = database.ask(&format!("SELECT count(*) FROM {table}")).parse().unwrap();
    let row = format!("({key}) IN (SELECT {key} FROM {table} LIMIT 1 OFFSET {})", rng.u32(..rows.max(1)));
    let (near, other) =
        (format!("{column} + {}", rng.choice([-2, -1, 1, 1, 2, 30]).unwrap()), rng.u32(..9).to_string());
    let value = rng.choice([&near, &near, &near, &near, &other, "-1", "'text'", "2.5", "x'00'", "1 << 62"]).unwrap();
    match rng.u8(..8) {
        0 => format!("DELETE FROM {table}"),
        1 | 2 => format!("DELETE FROM {table} WHERE {row}"),
        3 => format!(
            "CREATE TEMP TABLE copy AS SELECT * FROM {table} WHERE {row}; UPDATE copy SET {column} = {value};
             INSERT OR REPLACE INTO {table} SELECT * FROM copy"
        ),
        _ => format!("UPDATE OR REPLACE {table} SET {column} = {value} WHERE {row}"),
    }
}

#[test]
fn edits_of_the_tables_give_no_wrong_answer_and_a_repair_brings_back_every_true_one() {
    let sound = census();
    fill(&sound);
    let bytes = fs::read(sound.path("data/chomp.db")).unwrap();
    let (truth, mut counts) = ([answers(&sound, "none")], [0, 0]);
    assert!(truth[0].iter().all(Option::is_some), "{truth:#?}");
    // A repair may finish the width that was begun.
    let whole = Folder::with_files(&bytes, &[]);
    whole.ok("enumerate 5x10");
    let after_repair = [0, 1, 2, 5].map(|at| (at, answer(&whole, QUESTIONS[at], "none")));
    for seed in 0..rounds(40) {
        let (folder, mut rng) = (Folder::with_files(&bytes, &[]), Rng::with_seed(seed));
        let edits = (0..rng.usize(1..3)).map(|_| {
            let database = Database(folder.sqlite());
            let edit = random_edit(&database, &mut rng);
            _ = database.0.execute_batch(&format!("PRAGMA foreign_keys = OFF; {edit}"));
            edit
        });
        let damage = format!("seed {seed}: {}", edits.collect::<Vec<_>>().join("; "));
        let repaired = Folder::with_files(&fs::read(folder.path("data/chomp.db")).unwrap(), &[]);
        judge(&answers(&folder, &damage), &truth, &damage, &mut counts);
        for command in [&format!("enumerate {LIMITS} 5x10 --repair"), "verify --full all --samples 4"] {
            let ran = repaired.run_to_its_end(command);
            assert!(ran.code == Some(0), "{damage}\n{command}: {ran:#?}");
        }
        for (at, truth) in &after_repair {
            assert_eq!(&answer(&repaired, QUESTIONS[*at], &damage), truth, "{damage}");
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

/// Cuts the file, or flips bits of it. Most of a small file is empty, so it aims at the bytes that are not zero.
fn spoil(bytes: &mut Vec<u8>, rng: &mut Rng) -> String {
    if rng.u8(..4) == 0 {
        bytes.truncate(rng.usize(..bytes.len()));
        return format!("cut at {}", bytes.len());
    }
    let used: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
    let flips: Vec<(usize, u8)> = (0..rng.usize(1..4)).map(|_| (*rng.choice(&used).unwrap(), rng.u8(..8))).collect();
    flips.iter().for_each(|&(at, bit)| bytes[at] ^= 1 << bit);
    format!("flipped {flips:?}")
}

#[test]
fn cuts_and_flips_of_the_file_and_its_log_give_no_wrong_answer() {
    let sound = census();
    let (before, reader) = (fs::read(sound.path("data/chomp.db")).unwrap(), sound.sqlite());
    // An open transaction keeps every commit in the log.
    reader.execute_batch("BEGIN; SELECT count(*) FROM boards").unwrap();
    let mut logs = vec![Vec::new()];
    for command in ["merge other.db --summary-only", "enumerate 12^2,2^9"] {
        sound.ok(command);
        logs.push(fs::read(sound.path("data/chomp.db-wal")).unwrap());
    }
    drop(reader);
    // A log that is cut leaves the census as it was at some earlier commit, which is true too.
    let truths: Vec<_> = logs.iter().rev().map(|log| answers(&Folder::with_files(&before, log), "none")).collect();
    let (after, mut counts) = (fs::read(sound.path("data/chomp.db")).unwrap(), [0, 0]);
    for seed in 0..rounds(50) {
        let mut rng = Rng::with_seed(seed);
        let mut files = if seed % 2 == 0 { [after.clone(), Vec::new()] } else { [before.clone(), logs[2].clone()] };
        let spoilt = usize::from(seed % 4 == 1);
        let damage = format!("seed {seed}: file {spoilt} {}", spoil(&mut files[spoilt], &mut rng));
        let folder = Folder::with_files(&files[0], &files[1]);
        answer(&folder, &["verify --full all --samples 4"], &damage);
        judge(&answers(&folder, &damage), &truths, &damage, &mut counts);
        answer(&folder, &["enumerate --repair"], &damage);
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}
