//! Limits and kills in a run of nim-values.

use std::time::Duration;

use super::{DATABASE, table};
use crate::support::Folder;
use crate::support::output::objects;

fn files_beside(folder: &Folder) -> usize {
    let names = folder.path("data").read_dir().unwrap().map(|file| file.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().contains("-nim-")).count()
}

#[test]
fn stops_and_twenty_kills_end_in_the_same_table() {
    let expected = table(&Folder::solved("13 --nim-values"), DATABASE);
    let mut rng = fastrand::Rng::with_seed(16);
    for (options, place) in [("", "/checkpoints/0/next_value"), ("--keep-positions", "/kept/0/n_values")] {
        let (folder, command) = (Folder::solved("13"), format!("enumerate 13 --nim-values {options}"));
        let reached =
            || objects(&folder.ok("status --format json"))[0]["nim_values"].pointer(place).and_then(|it| it.as_u64());
        for stop in 1..=3 {
            while reached().unwrap_or(0) < stop {
                folder.fails(&format!("{command} --time-limit 100ms --threads 1"), 3, "at the time limit");
            }
        }
        for _ in 0..20 {
            let mut run = folder.command(&format!("{command} --threads {}", rng.u32(1..4))).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(rng.u64(..150)));
            run.kill().unwrap();
            assert!(matches!(run.wait().unwrap().code(), None | Some(0)));
        }
        let last = folder.run(&command);
        assert!(last.code == Some(0) && !last.stderr.contains("starts again"), "{last:?}");
        assert_eq!(table(&folder, DATABASE), expected);
        assert_eq!(files_beside(&folder), 0);
        folder.ok("verify --samples 20");
    }
}
