//! What is answered with no database is answered, and alike, with any.

use crate::support::Folder;
use crate::support::output::{forget_positions, rows};

fn summary() -> Folder {
    let folder = Folder::solved("6x8 3x400");
    forget_positions(&folder);
    folder
}

#[test]
fn p_positions_that_the_census_lacks_are_solved_on_the_spot() {
    for folder in [Folder::new(), summary(), Folder::solved("3x399")] {
        assert_eq!(rows(&folder, "SELECT count(*) FROM p_positions(3, 400)"), ["27908"]);
    }
}

#[test]
fn the_same_questions_get_the_same_answers_from_every_kind_of_database() {
    let mut rng = fastrand::Rng::with_seed(27);
    let mut position = || {
        let (height, width) = (rng.usize(1..=9), rng.u32(1..=9));
        // Boards and hooks have sources of their own.
        let lengths: Vec<u32> = (0..[1, 2, 9][rng.usize(..3)]).map(|_| rng.u32(1..=width)).collect();
        let mut rows: Vec<u32> = (0..height).map(|_| lengths[rng.usize(..lengths.len())]).collect();
        rows.sort_by(|a, b| b.cmp(a));
        rows.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
    };
    let positions: Vec<String> = (0..120).map(|_| position()).collect();
    let statements = positions.iter().filter(|it| it.contains(',')).map(|it| {
        format!(
            "SELECT outcome('{it}'), winning_moves_of('{it}'), nim_value('{it}'), remoteness('{it}'), \
             (SELECT group_concat(position, ' ' ORDER BY position) FROM p_positions('{it}')), \
             (SELECT count(*) FROM p_positions('{it}') WHERE row2 = 2), (SELECT count(*) FROM positions('{it}'));"
        )
    });
    let (script, list) = (statements.collect::<String>(), positions.join("\n"));
    let answers = |folder: &Folder| {
        let mut commands = vec![
            ("sql --format json".to_owned(), script.as_str()),
            ("analyze --file - --values --format csv".into(), list.as_str()),
        ];
        for board in ["3x7", "7x5", "7x7"] {
            let kinds =
                ["table p-positions", "table replies", "notes", "notes --exercises", "draw --winning --best-play"];
            commands.extend(kinds.map(|kind| (format!("{kind} {board}"), "")));
            commands.push((format!("play {board} --second"), "hint\n2,1\nhint\n"));
        }
        let answer = |(command, input): (String, &str)| {
            let ran = folder.run_with_input(&command, input.as_bytes());
            assert_eq!(ran.code, Some(0), "{command}: {}", ran.stderr);
            (command, ran.stdout)
        };
        commands.into_iter().map(answer).collect::<Vec<_>>()
    };
    let searched = Folder::new();
    searched.ok("search 9 --max-positions 2000");
    let expected = answers(&Folder::new());
    let partial = ["5x6 3x8 9,9,3^5", "5x6 --nim-values --keep-positions"].map(Folder::solved);
    for folder in [summary(), searched].into_iter().chain(partial) {
        answers(&folder).iter().zip(&expected).for_each(|(answer, expected)| assert_eq!(answer, expected));
    }
}
