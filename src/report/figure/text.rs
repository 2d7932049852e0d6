//! Positions as plain text.

use super::{Caption, Frame, Strip};
use crate::game::FirstMove;
use crate::report::measure::{runs, terminal_width};
use crate::report::prose::{Markup, wrapped};
use crate::report::{Convention, Corner};
use crate::{Bite, Position};

/// The longest side that `diagram` draws.
const LONGEST_SIDE: u32 = 60;
const PAGE_WIDTH: usize = 90;
const GAP: usize = 3;

/// The position with labelled rows and columns: `X` is the poison, and `*` a marked bite. Lines end in a newline.
pub(crate) fn diagram(position: &Position, marked: &[Bite], convention: Convention) -> String {
    let (height, width) = (position.height(), position.width());
    if height.max(width) > LONGEST_SIDE {
        return format!("({height}x{width} is too large to draw)\n");
    }
    let bar = Frame { winning: marked.to_vec(), ..Frame::new(position.clone()) };
    lines(&bar, height, convention, true).iter().map(|line| format!("{line}\n")).collect()
}

impl Strip {
    /// The frames side by side, in as many rows as a terminal needs.
    pub(crate) fn text(&self, caption: &Caption) -> String {
        let width = |frame: &Frame| widest(&self.frame_lines(frame, frame.position.height())) as f32;
        let rows = runs(self.frames.iter().map(width), PAGE_WIDTH as f32, GAP as f32);
        let mut blocks: Vec<String> = rows.into_iter().map(|row| self.side_by_side(&self.frames[row])).collect();
        if let Some(words) = caption.words(&self.description) {
            let has_bites = self.frames.iter().any(|frame| frame.bite.is_some());
            let key = if has_bites && *caption == Caption::Ours {
                " Each bite (o) takes the dotted squares with it."
            } else {
                ""
            };
            blocks.push(wrapped(&(words.render(Markup::Plain) + key), PAGE_WIDTH) + "\n");
        }
        blocks.join("\n")
    }

    fn frame_lines(&self, frame: &Frame, height: u32) -> Vec<String> {
        let mut lines = lines(frame, height, self.convention, self.labels);
        lines.extend(frame.words.iter().map(|words| words.render(Markup::Plain)));
        let key = frame.key().into_iter().map(|verdict| format!("{} {}", verdict_symbol(verdict), verdict.name()));
        lines.extend(Some(key.collect::<Vec<_>>().join("   ")).filter(|key| !key.is_empty()));
        lines
    }

    fn side_by_side(&self, frames: &[Frame]) -> String {
        let height = frames.iter().map(|frame| frame.position.height()).max().unwrap_or(0);
        let blocks: Vec<Vec<String>> = frames.iter().map(|frame| self.frame_lines(frame, height)).collect();
        let line = |index: usize| {
            let padded = |block: &Vec<String>| {
                let text = block.get(index).map_or("", String::as_str);
                format!("{text}{}", " ".repeat(widest(block) + GAP - terminal_width(text)))
            };
            format!("{}\n", blocks.iter().map(padded).collect::<String>().trim_end())
        };
        (0..blocks.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
    }
}

fn widest(lines: &[String]) -> usize {
    lines.iter().map(|line| terminal_width(line)).max().unwrap_or(0)
}

fn verdict_symbol(verdict: FirstMove) -> char {
    match verdict {
        FirstMove::Wins => '*',
        FirstMove::Loses => '-',
        FirstMove::Open => '?',
    }
}

fn symbol(bar: &Frame, at: Bite) -> char {
    if let Some(shading) = bar.shading.as_ref().filter(|_| at != Bite::new(1, 1)) {
        return if shading.shows(at) { verdict_symbol(shading.moves.verdict(at)) } else { '.' };
    }
    match bar.bite {
        _ if at == Bite::new(1, 1) => 'X',
        Some(bite) if bite == at => 'o',
        _ if bar.winning.contains(&at) => '*',
        _ if bar.is_eaten(at) => '.',
        _ => '#',
    }
}

/// The bar in a frame of `height` rows.
fn lines(bar: &Frame, height: u32, convention: Convention, labels: bool) -> Vec<String> {
    let digits = |count: u32| if labels { convention.index(count).to_string().len() } else { 1 };
    let drawn = bar.drawn();
    let (margin, pitch) = (digits(height), digits(drawn.width()));
    let line = |label: String, cells: Vec<String>| {
        let cells: Vec<String> = cells.iter().map(|cell| format!("{cell:>pitch$}")).collect();
        let label = if labels { format!("{label:>margin$}  ") } else { String::new() };
        format!("{label}{}", cells.join(" ")).trim_end().to_owned()
    };
    let row = |row: u32| {
        let length = bar.position.row(row);
        let label = if drawn.row(row) > 0 { convention.index(row).to_string() } else { String::new() };
        line(label, (1..=length).map(|col| symbol(bar, Bite::new(row, col)).into()).collect())
    };
    let mut lines: Vec<String> = (1..=height).map(row).collect();
    if labels {
        let columns = (1..=drawn.width()).map(|col| convention.index(col).to_string()).collect();
        lines.insert(0, line(String::new(), columns));
    }
    if convention.poison == Corner::BottomLeft {
        lines.reverse();
    }
    lines
}
