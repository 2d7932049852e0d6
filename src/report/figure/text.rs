//! Positions as plain text.

use super::bar::{Bar, Square};
use crate::report::Convention;
use crate::{Bite, Position};

/// The longest side that `diagram` draws.
const LONGEST_SIDE: u32 = 60;

/// The position with labelled rows and columns: `X` is the poison, and `*` a marked bite. Lines end in a newline.
pub(crate) fn diagram(position: &Position, marked: &[Bite], convention: Convention) -> String {
    let (height, width) = (position.height(), position.width());
    if height.max(width) > LONGEST_SIDE {
        return format!("({height}x{width} is too large to draw)\n");
    }
    let bar = Bar { winning: marked.to_vec(), ..Bar::new(position.clone()) };
    lines(&bar, height, convention, true).iter().map(|line| format!("{line}\n")).collect()
}

fn symbol(square: Square) -> char {
    match square {
        Square::Plain => '#',
        Square::Poison => 'X',
        Square::Winning => '*',
        Square::Bitten => 'o',
        Square::Eaten => '.',
    }
}

/// The bar in a frame of `height` rows.
fn lines(bar: &Bar, height: u32, convention: Convention, labels: bool) -> Vec<String> {
    let digits = |count: u32| if labels { convention.index(count).to_string().len() } else { 1 };
    let (margin, pitch) = (digits(height), digits(bar.position.width()));
    let line = |label: String, cells: Vec<String>| {
        let cells: Vec<String> = cells.iter().map(|cell| format!("{cell:>pitch$}")).collect();
        let label = if labels { format!("{label:>margin$}  ") } else { String::new() };
        format!("{label}{}", cells.join(" ")).trim_end().to_owned()
    };
    let row = |(row, length): (u32, u32)| {
        let label = if length > 0 { convention.index(row).to_string() } else { String::new() };
        line(label, (1..=length).map(|col| symbol(bar.square(Bite::new(row, col))).into()).collect())
    };
    let mut lines: Vec<String> = bar.rows(height, convention).map(row).collect();
    if labels {
        let columns = (1..=bar.position.width()).map(|col| convention.index(col).to_string()).collect();
        let at = if convention.near_edge() == "top" { 0 } else { lines.len() };
        lines.insert(at, line(String::new(), columns));
    }
    lines
}
