//! Turns a batch of measured rows into the parts that a typesetter sets.

use std::ops::Range;

use super::columns::{self, run_span};
use super::layout::{Align, BLOCK_GAP, COLUMN_GAP, Part, Shape, Slot, TIGHT_GAP};
use super::pages::Page;
use super::sizes::{ColumnSize, row_lines};
use super::{Cell, Column, Format, Style};
use crate::fault::Result;

/// The lines that fit on a page under a caption.
const PAGE_LINES: usize = 36;
/// In characters.
const TERMINAL_WIDTH: f32 = 100.0;
/// A list is folded into no more blocks than this, unless the user asks.
const MOST_BLOCKS: usize = 8;

pub(super) struct Batch<'a> {
    pub(super) style: &'a Style,
    pub(super) shape: Shape,
    pub(super) columns: &'a [Column],
    pub(super) sizes: &'a [ColumnSize],
    pub(super) rows: &'a [Vec<Cell>],
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}

impl<'a> Batch<'a> {
    /// The parts, and whether the whole table fits on one page.
    pub(super) fn arrange(&self) -> Result<(Vec<Part<'a>>, bool)> {
        let page = Page::of(self.style);
        let blocks = self.style.blocks.filter(|_| self.shape == Shape::List);
        if self.style.is_paginated() {
            let parts = self.paginated(&page, blocks)?;
            let one_page = self.is_last && parts.iter().skip(1).all(|part| !part.opens_page);
            return Ok((parts, one_page));
        }
        let mut parts = self.across(&page, blocks.unwrap_or(1))?;
        let mut all_lines = 0;
        for part in &mut parts {
            if let Some(blocks) = blocks {
                *part = part.folded(&part.rows, blocks);
            }
            let lines = 3 + part.rows.iter().map(|row| row_lines(row, &part.slots, self.shape)).sum::<usize>();
            part.is_short = self.is_last && lines <= PAGE_LINES;
            all_lines += lines;
        }
        Ok((parts, self.is_last && all_lines <= PAGE_LINES))
    }

    fn paginated(&self, page: &Page, blocks: Option<usize>) -> Result<Vec<Part<'a>>> {
        let folded =
            |parts: &[Part<'a>], blocks| parts.iter().map(|it| it.folded(&it.rows, blocks)).collect::<Vec<_>>();
        let mut best = (self.across(page, blocks.unwrap_or(1))?, blocks.unwrap_or(1));
        let mut height = page.stack_height(&folded(&best.0, best.1));
        // Left to us, a list is folded only as far as it must be.
        for more in (2..=MOST_BLOCKS).filter(|_| blocks.is_none() && self.shape == Shape::List) {
            if self.is_last && self.is_first && page.holds(&folded(&best.0, best.1)) {
                break;
            }
            let Ok(parts) = self.across(page, more) else { break };
            let lower = page.stack_height(&folded(&parts, more));
            // Narrow blocks wrap their text, which may cost what folding gains.
            if lower < 0.85 * height {
                (best, height) = ((parts, more), lower);
            }
        }
        page.require_room(self.is_last.then_some(height))?;
        let mut pieces = Vec::new();
        for part in &best.0 {
            pieces.extend(page.cut(part, best.1, self.is_first && pieces.is_empty())?);
        }
        page.deal(&mut pieces, self.is_first);
        Ok(pieces)
    }

    /// A part for each run of columns, narrow enough for so many blocks side by side.
    fn across(&self, page: &Page, blocks: usize) -> Result<Vec<Part<'a>>> {
        let room = page.block_width(blocks);
        let widths = match self.shape {
            Shape::List if self.style.format.is_paged() => columns::widths(self.sizes, room, self.style.is_arranged()),
            _ => self.sizes.iter().map(|size| size.natural()).collect(),
        };
        let with_gap = |gap: f32| {
            let runs = self.runs(&widths, room, gap);
            (runs.iter().map(|run| run_span(&widths, run.clone(), gap)).fold(0.0, f32::max), runs, gap)
        };
        let may_tighten = self.shape == Shape::Matrix && self.style.room.is_given();
        let (widest, runs, gap) = match (with_gap(COLUMN_GAP), may_tighten.then(|| with_gap(TIGHT_GAP))) {
            ((widest, usual, _), Some(tight)) if widest > room || tight.1.len() < usual.len() => tight,
            (usual, _) => usual,
        };
        if self.style.is_arranged() {
            if blocks > 1 && (runs.len() > 1 || widest > room) {
                let least = columns::span(self.sizes.iter().map(|size| size.least()));
                let needed = (least + BLOCK_GAP) * blocks as f32 - BLOCK_GAP;
                return Err(page.too_wide(&format!("the table in {blocks} blocks"), needed, "ask for fewer --blocks"));
            }
            if widest > room {
                let has_blocks = self.shape == Shape::Matrix && self.style.blocks.is_some();
                let otherwise = if has_blocks { "ask for more --blocks" } else { "give a smaller --font-size" };
                return Err(page.too_wide("the table", widest, otherwise));
            }
        }
        Ok(runs.into_iter().map(|run| Part { gap, ..self.part(run, &widths) }).collect())
    }

    fn runs(&self, widths: &[f32], room: f32, gap: f32) -> Vec<Range<usize>> {
        match (self.shape, self.style.blocks, self.style.format) {
            (Shape::Matrix, Some(blocks), _) => columns::even_runs(widths.len(), blocks).collect(),
            (Shape::Matrix, _, Format::Latex | Format::Typst) => columns::fewest_even_runs(widths, room, gap),
            (Shape::Matrix, _, Format::Markdown) => columns::full_runs(widths, TERMINAL_WIDTH * 1.6, 3.0),
            (Shape::Matrix, ..) => columns::full_runs(widths, TERMINAL_WIDTH, 2.0),
            (Shape::List, _, Format::Latex | Format::Typst) => columns::full_runs(widths, room + 0.01, gap),
            (Shape::List, ..) => columns::full_runs(widths, f32::INFINITY, 0.0),
        }
    }

    fn part(&self, run: Range<usize>, widths: &[f32]) -> Part<'a> {
        let indices = || (0..self.columns.len().min(1)).chain(run.clone());
        let slot = |index: usize| {
            let size = self.sizes[index];
            Slot {
                column: &self.columns[index],
                index,
                align: match self.shape {
                    Shape::Matrix if index > 0 => Align::Centre,
                    _ if size.has_words => Align::Left,
                    _ => Align::Right,
                },
                width: widths[index],
                wraps: widths[index] < if self.style.is_arranged() { size.stacked() } else { size.natural() },
                decimals: size.decimals,
            }
        };
        let rows = self.rows.iter().filter(|row| row.len() > run.start || self.shape == Shape::List);
        let rows = rows.map(|row| indices().map(|index| row.get(index).unwrap_or(&Cell::Blank)).collect());
        let mut rows: Vec<Vec<&Cell>> = rows.collect();
        if self.shape == Shape::Matrix {
            rows.retain(|row| row[1..].iter().any(|&cell| *cell != Cell::Blank));
        }
        let slots = indices().map(slot).collect();
        Part { shape: self.shape, slots, blocks: 1, gap: COLUMN_GAP, rows, is_short: true, opens_page: false }
    }
}
