//! Fits a table down the page: cuts parts that are too tall, and deals the parts out to pages.

use super::layout::{BLOCK_GAP, COLUMN_GAP, LARGEST_SMALL_TYPE, Part};
use super::sizes::{head_lines, row_lines};
use super::{Format, Placing, Style};
use crate::fault::{Fault, Result};
use crate::report::measure::{caption_height, em_width, runs};
use crate::report::room::{TEXT_WIDTH, too_tall, too_wide};

/// In ems of small type, the narrowest text block among the standard classes.
const USUAL_WIDTH: f32 = 35.0;
/// The points that a float may take, with its caption, in any standard class.
const PAGE_HEIGHT: f32 = 480.0;

/// The room of a table on a page. Widths are in ems, and heights in points.
pub(super) struct Page<'s> {
    pub(super) width: f32,
    /// The height left for rows, after the caption and the note.
    height: f32,
    /// The height of the caption and the note.
    words: f32,
    size: f32,
    style: &'s Style,
}

impl<'s> Page<'s> {
    pub(super) fn of(style: &'s Style) -> Self {
        let room = style.room;
        let size = room.font_size.unwrap_or(LARGEST_SMALL_TYPE);
        let points = room.width.unwrap_or(TEXT_WIDTH);
        let prose = [&style.caption, &style.note].into_iter().flatten();
        let margins = if style.is_bare() { 0.0 } else { 12.0 };
        let words = margins + prose.map(|prose| caption_height(prose, points, style.format.markup())).sum::<f32>();
        // Typst pads the outer columns too.
        let padding = if style.format == Format::Typst { COLUMN_GAP } else { 0.0 };
        let width = if room.is_given() { points / em_width(size) - padding } else { USUAL_WIDTH };
        let height = room.height.map_or((PAGE_HEIGHT - words).max(PAGE_HEIGHT / 4.0), |height| height - words);
        Self { width, height, words, size, style }
    }

    /// The width of each of so many blocks.
    pub(super) fn block_width(&self, blocks: usize) -> f32 {
        (self.width + BLOCK_GAP) / blocks as f32 - BLOCK_GAP
    }

    pub(super) fn too_wide(&self, what: &str, ems: f32, otherwise: &str) -> Fault {
        let padding = if self.style.format == Format::Typst { COLUMN_GAP } else { 0.0 };
        too_wide(what, (ems + padding) * em_width(self.size) + 0.1, otherwise)
    }

    fn line(&self) -> f32 {
        self.size * if self.style.format == Format::Typst { 1.38 } else { 1.2 }
    }

    /// With its head and rules.
    fn height_of(&self, part: &Part) -> f32 {
        let head = if self.style.has_header { head_lines(&part.slots) } else { 0 };
        let rows: usize = part.rows.iter().map(|row| row_lines(row, &part.slots, part.shape)).sum();
        // The space around the rules of booktabs follows the type of the document.
        (head + rows) as f32 * self.line() + if self.style.format == Format::Typst { 2.0 } else { 14.0 }
    }

    /// The heights of the line "Continued", and of the gap between two parts on a page.
    fn continuation(&self) -> (f32, f32) {
        (self.line() + 2.0, self.size.max(LARGEST_SMALL_TYPE) * 1.3)
    }

    /// The height of parts that stand one under another.
    pub(super) fn stack_height(&self, parts: &[Part]) -> f32 {
        let (mark, gap) = self.continuation();
        parts.iter().map(|part| self.height_of(part) + mark + gap).sum::<f32>() - mark - gap
    }

    pub(super) fn holds(&self, parts: &[Part]) -> bool {
        self.stack_height(parts) <= self.height
    }

    /// Refuses a table that must stay on one page and cannot. `height` is `None` if more rows are to come.
    pub(super) fn require_room(&self, height: Option<f32>) -> Result<()> {
        const OTHERWISE: &str = "otherwise show less of it, give it more --width or a smaller --font-size, leave out its \
            caption with --no-caption, or spread it over slides with --overlays";
        let is_only = self.style.room.height.is_some() && self.style.placing != Placing::Overlays;
        match height {
            Some(height) if is_only && height > self.height => {
                Err(too_tall("the table", height + self.words, OTHERWISE))
            }
            None if is_only => Err(Fault::input(format!("too tall: the table has too many rows; {OTHERWISE}"))),
            _ => Ok(()),
        }
    }

    /// The part in the fewest pieces of even length that each fit on a page, folded into blocks.
    pub(super) fn cut<'a>(&self, part: &Part<'a>, blocks: usize, is_first: bool) -> Result<Vec<Part<'a>>> {
        let whole = part.folded(&part.rows, blocks);
        let room = self.height - self.continuation().0;
        if self.height_of(&whole) <= if is_first { self.height } else { room } {
            return Ok(vec![whole]);
        }
        let pieces = |count: usize| -> Vec<Part<'a>> {
            let length = part.rows.len().div_ceil(count * blocks).max(1) * blocks;
            part.rows.chunks(length).map(|rows| part.folded(rows, blocks)).collect()
        };
        let tallest = |pieces: &[Part]| pieces.iter().map(|piece| self.height_of(piece)).fold(0.0, f32::max);
        let least = tallest(&pieces(part.rows.len().max(1))).max(self.height_of(&part.folded(&[], 1)));
        if least > room {
            let needed = least + self.continuation().0 + self.words;
            return Err(too_tall("a single row", needed, "give it more --width, or shorten its text"));
        }
        let fewest = (self.height_of(&whole) / room) as usize;
        Ok((fewest.max(1)..=part.rows.len()).map(pieces).find(|pieces| tallest(pieces) <= room).unwrap_or(vec![whole]))
    }

    /// Marks the parts that start a page. Each page takes as many as fit.
    pub(super) fn deal(&self, parts: &mut [Part], is_first: bool) {
        let (mark, gap) = self.continuation();
        let heights = parts.iter().map(|part| self.height_of(part) + mark).enumerate();
        let heights = heights.map(|(index, height)| if is_first && index == 0 { height - mark } else { height });
        for page in runs(heights, self.height + 0.01, gap) {
            parts[page.start].opens_page = true;
        }
    }
}
