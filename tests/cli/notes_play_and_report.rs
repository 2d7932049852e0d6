use crate::support::Folder;
use crate::support::output::{assert_has, rows};

fn play(arguments: &str, input: &[u8]) -> String {
    let ran = Folder::new().run_with_input(&format!("play {arguments}"), input);
    assert_eq!(ran.code, Some(0), "{ran:#?}");
    ran.stdout
}

#[test]
fn the_handout_is_computed_for_its_board() {
    let folder = Folder::new();
    assert_has(
        &folder.ok("notes 4x5"),
        &[
            "1 winning first move: (3,3), leaving (5,5,2,2)",
            "16 P-positions among its 125 positions",
            "the second player answers at (3,3) and leaves the P-position (5,5,2,2)",
            "column m+1 of the top row, and leaves (m,m). Answer with column m of the bottom row",
            "throws away the win",
        ],
    );
    assert_has(&folder.ok("notes 2x5"), &["the far corner leaves the P-position (5,4), so there is no reply to steal"]);
    assert_has(&folder.ok("notes 1x1"), &["Our board is the exception"]);
    assert_has(&folder.ok("notes 8x10"), &["2 winning first moves: (4,9) and (5,6)"]);
    assert_has(
        &folder.ok("notes 4x5 --index 0 --poison bottom-left"),
        &["move: (2,2), leaving", "column m+1 of the bottom row, and leaves (m+1,m+1)", "biting at (1,1)", "above it"],
    );
    folder.fails("notes 20x20", 2, "too large for a handout");
    folder.fails("notes 4x5 --solutions", 2, "--exercises");
}

#[test]
fn a_homework_sheet_gives_nothing_away_and_its_solutions_match_it() {
    let folder = Folder::new();
    let sheet = |options: &str| folder.ok(&format!("notes 4x5 --exercises {options}"));
    let questions = |sheet: &str| sheet.split_once("## Exercise 1").unwrap().1.to_owned();
    assert_eq!(sheet("--seed 3"), sheet("--seed 3"));
    assert_ne!(questions(&sheet("--seed 3")), questions(&sheet("--seed 4")));
    for seed in 0..8 {
        let (asked, answers) =
            (questions(&sheet(&format!("--seed {seed}"))), sheet(&format!("--seed {seed} --solutions")));
        for secret in [" *", "already lost", "throws away", "Theorem", "(5,5,2,2)", "is a P-position"] {
            assert!(!asked.contains(secret) && answers.contains("(5,5,2,2)"), "{secret} in {asked}");
        }
        let is_position = |word: &&str| word.starts_with('(') && word.ends_with(')');
        assert!(asked.split_whitespace().filter(is_position).all(|position| answers.contains(position)));
    }
    for board in ["1x1", "3x4", "30x2"] {
        assert_has(&folder.ok(&format!("notes {board} --exercises --solutions")), &["(f) ("]);
    }
}

#[test]
fn no_exercise_is_answered_by_a_proof_of_the_handout() {
    let folder = Folder::new();
    let (handout, answers) = (folder.ok("notes 4x5"), folder.ok("notes 4x5 --exercises --solutions"));
    let is_proved = |line: &&str| line.starts_with("**Theorem.**") || line.starts_with("**Proof.**");
    let proved: Vec<&str> = answers.lines().filter(is_proved).collect();
    assert!(proved.len() == 6 && !proved.iter().any(|line| handout.contains(line)), "{proved:#?}");
    // What the answers claim, as far as a width of 60.
    assert_has(&answers, &["(a,b,1) is a P-position only for (3,1,1) and (2,2,1)", "exactly when a=b+2"]);
    let query = "SELECT position FROM positions(3, 60)
                 WHERE row3 = 1 AND outcome = 'P' OR row3 = 2 AND (outcome = 'P') <> (row1 = row2 + 2)";
    assert_eq!(rows(&folder, query), ["\"2,2,1\"", "\"3,1,1\""]);
}

#[test]
fn a_game_can_be_won_and_lost_with_hints_and_undo() {
    let won = play("2x3", b"undo\n1,2\nundo\nhint\n2,3\n2,2\n2,1\n");
    assert_has(&won, &["no move to take back", "I bite (2,1)", "Taken back", "win with (2,3)", "You win!"]);
    let lost = play("4x5 --second --bite size", b"hint\n1,2\n1,1\n");
    assert_has(&lost, &["I eat 2x3", "Position (5,5,2,2)", "No move wins", "I bite (2,1)", "I win."]);
    assert_has(&play("1x1 --second", b""), &["You win!"]);
}

#[test]
fn bad_input_asks_again_and_the_end_of_input_quits() {
    let input = [b"9,9\n\nwhat\n\xff\xfe\n".as_slice(), &[b'7'; 5000], b"\n3 3"].concat();
    let transcript = play("4x5", &input);
    assert_eq!((transcript.matches("Try again").count(), transcript.matches("I bite").count()), (5, 1));
}

#[test]
fn proved_strategies_play_at_any_size() {
    let two_rows = play("2x1000000 --second", b"1,5001\n2,70\n");
    assert_has(&two_rows, &["I bite (2,1000000)", "I bite (2,5000)", "I bite (1,71)"]);
    assert_has(&play("500 --second", b"1,77\n"), &["I bite (2,2)", "I bite (77,1)"]);
    assert_has(&play("500", b"1,500\n400,400\n"), &["cannot answer that perfectly", "I bite (2,2)"]);
    Folder::new().fails("play 20x25", 1, "chomp enumerate 20x25");
}
