use super::*;
use crate::game::Verdicts;
use crate::reference::positions_in;

fn goal(limits: &str, max_positions: u64) -> Goal {
    let limits: Vec<Board> = limits.split(' ').map(|limit| limit.parse().unwrap()).collect();
    Goal::new(&Scope::new(&limits, None), max_positions)
}

/// As if the tasks were done, and had proved just these moves.
fn after(tasks: &[Task], wins: &[Hook]) -> Solved {
    let finished = |task: &Task| {
        let mut p_hooks: Vec<Hook> = wins.iter().flat_map(|&win| [win, win.transposed()]).collect();
        p_hooks.retain(|hook| hook.fits_in(&task.shape));
        p_hooks.sort_unstable();
        let verdicts = Verdicts { shape: task.shape.clone(), p_positions: 0, p_hooks };
        let layouts = vec![task.strips().unwrap()[0].layout().to_string()];
        FinishedShape { verdicts, run_id: 1, layouts, has_positions: false }
    };
    Solved::default().with(tasks.iter().map(finished).collect())
}

fn named(shapes: &[&str]) -> Vec<Task> {
    shapes.iter().map(|shape| Task { shape: shape.parse().unwrap(), turned: None }).collect()
}

fn hook(text: &str) -> Hook {
    Hook::of(&text.parse().unwrap()).unwrap()
}

#[test]
fn the_quick_count_of_positions_is_exact() {
    let small = positions_in(Board::of(7, 8)).filter_map(|position| Hook::of(&position));
    for hook in small.chain(["42^4,4^29", "120^2,4^85", "1001^2,2^998", "9000,3000^2"].map(hook)) {
        assert_eq!(Some(odds::positions(hook) as u64), hook.position().position_count(), "{hook:?}");
    }
}

#[test]
fn a_plan_keeps_to_its_size_repeats_nothing_and_resumes_as_it_began() {
    for (limits, max_positions) in [("30x30", 3_000_000), ("5x300 40x70", 20_000_000), ("130x131", 1_000_000)] {
        let goal = goal(limits, max_positions);
        let plan = goal.plan(&Solved::default()).unwrap();
        assert!(plan.len() > 10, "{limits}: {}", plan.len());
        for (done, task) in plan.iter().enumerate() {
            assert!(task.shape.position_count().unwrap() <= max_positions);
            let ways = [task.shape.clone(), task.shape.transposed()];
            assert!(!plan[..done].iter().any(|old| ways.iter().any(|way| way.fits_under(old.shape.rows()))));
        }
        for done in [1, plan.len() / 3, plan.len() - 1, plan.len()] {
            assert_eq!(goal.plan(&after(&plan[..done], &[])).unwrap(), plan[done..], "{limits} after {done}");
        }
    }
}

#[test]
fn every_bite_of_a_named_board_is_decided_if_it_is_open_and_small_enough() {
    let (board, wins) = (Board::of(19, 300), [hook("300^2,3^17")]);
    for (only_named, start) in [(false, Vec::new()), (true, Vec::new()), (true, named(&["300^2,3^17"]))] {
        let goal = Goal { only_named, ..goal("19x300", 3_000_000_000) };
        let plan = goal.plan(&after(&start, &wins)).unwrap();
        let solved = after(&[start.clone(), plan.clone()].concat(), &wins);
        let is_open = |bite: Bite| start.is_empty() || bite.row < 3 && bite.col > 4 || bite.row > 3 && bite.col < 4;
        for bite in board.position().bites().filter(|&bite| is_open(bite)) {
            let small = Hook::left_by(board, bite).filter(|&hook| odds::positions(hook) <= 3e9);
            assert!(small.is_none_or(|hook| solved.searched.is_p(hook).is_some()), "{bite}");
        }
        let move_of = |task: &Task| Hook::of(&task.shape).unwrap().first_move();
        assert!(!only_named || plan.iter().map(move_of).all(|(on, bite)| on == board && is_open(bite)));
    }
}

#[test]
fn a_hunt_keeps_to_the_boards_with_several_moves() {
    let wins = ["30^3,5^16", "30^4,4^15", "30,2^19"].map(hook);
    let solved = after(&named(&["30^3,5^16", "30^4,4^15", "30,2^19"]), &wins);
    let plan = Goal { only_several: true, ..goal("40", 1_000_000_000) }.plan(&solved).unwrap();
    assert!(!plan.is_empty() && plan.iter().all(|task| Board::around(&task.shape) == Board::of(19, 30)));
    assert_eq!(Goal { only_several: true, ..goal("18x40", 1_000_000_000) }.plan(&solved).unwrap(), []);
}

#[test]
fn a_move_is_confirmed_only_by_two_computations_that_turn_it_differently() {
    let (goal, wins) = (Goal { confirms: true, ..goal("30", 1_000_000) }, [hook("20^2,2^17")]);
    // The first holds the hook both ways, and the second only one way.
    for shape in ["25^2,2^23", "20^2,3^17"] {
        let first = named(&[shape]);
        let plan = goal.plan(&after(&first, &wins)).unwrap();
        let strip = first[0].strips().unwrap().remove(0);
        let turned: Vec<&Position> = plan.iter().flat_map(|task| &task.turned).collect();
        assert!(turned.len() == 1 && strip.holds(&turned[0].transposed()), "{plan:?}");
        assert_eq!(Confirmations::new(&goal, &after(&first, &wins)).moves_left, [wins[0].first_move()]);
        let second = Confirmations::new(&goal, &after(&[first, plan].concat(), &wins));
        assert_eq!((second.confirmed, second.moves_left.len(), second.tasks.len()), (1, 0, 0));
    }
}
