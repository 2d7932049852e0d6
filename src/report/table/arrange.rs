//! Turns a batch of measured rows into the parts that a typesetter sets.

use std::ops::Range;

use super::columns::{self, run_span};
use super::layout::{Align, BLOCK_GAP, COLUMN_GAP, Part, Shape, Slot, TIGHT_GAP};
use super::pages::Page;
use super::sizes::{ColumnSize, row_lines};
use super::{Cell, Format, Style};
use crate::fault::{Fault, Result};
use crate::report::Prose;

/// The lines that fit on a page under a caption.
const PAGE_LINES: usize = 36;
/// In characters.
const TERMINAL_WIDTH: f32 = 100.0;
/// A list is folded into no more blocks than this, unless the user asks.
const MOST_BLOCKS: usize = 8;

pub(super) struct Batch<'a> {
    pub(super) style: &'a Style,
    pub(super) shape: Shape,
    pub(super) columns: &'a [Prose],
    pub(super) sizes: &'a [ColumnSize],
    pub(super) rows: &'a [Vec<Cell>],
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}

/// How the columns go across the page.
struct Plan {
    widths: Vec<f32>,
    runs: Vec<Range<usize>>,
    gap: f32,
    /// The span of the widest run.
    widest: f32,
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
        // Without --blocks, a list is folded into the fewest blocks that fit on one page.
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
        let (room, style) = (page.block_width(blocks), self.style);
        let fits = |plan: &Plan| plan.widest <= room + 0.01 && (blocks == 1 || plan.runs.len() == 1);
        let mut plan = self.plan(room, COLUMN_GAP);
        if style.is_arranged() && (!fits(&plan) || plan.runs.len() > 1) {
            let tight = self.plan(room, TIGHT_GAP);
            if !fits(&plan) || style.room.is_given() && tight.runs.len() < plan.runs.len() {
                plan = tight;
            }
        }
        if style.is_arranged() && !fits(&plan) {
            // With --blocks and no --width the page may be a wider one, so the table is not refused.
            if style.blocks.is_none() || style.room.width.is_some() {
                return Err(self.too_wide(page, blocks, plan.widest));
            }
            plan = self.plan(f32::INFINITY, COLUMN_GAP);
        }
        Ok(plan.runs.into_iter().map(|run| Part { gap: plan.gap, ..self.part(run, &plan.widths) }).collect())
    }

    fn too_wide(&self, page: &Page, blocks: usize, widest: f32) -> Fault {
        if blocks > 1 {
            let least = columns::span(self.sizes.iter().map(|size| size.least()), TIGHT_GAP);
            let needed = (least + BLOCK_GAP) * blocks as f32 - BLOCK_GAP;
            let otherwise = "otherwise ask for fewer --blocks or a smaller --font-size";
            return page.too_wide(&format!("the table in {blocks} blocks"), needed, otherwise);
        }
        let has_blocks = self.shape == Shape::Matrix && self.style.blocks.is_some();
        let otherwise =
            if has_blocks { "otherwise ask for more --blocks" } else { "otherwise give a smaller --font-size" };
        page.too_wide("the table", widest, otherwise)
    }

    fn plan(&self, room: f32, gap: f32) -> Plan {
        let widths = match self.shape {
            Shape::List if self.style.format.is_paged() => {
                columns::widths(self.sizes, room, gap, self.style.is_arranged())
            }
            _ => self.sizes.iter().map(|size| size.natural).collect(),
        };
        let runs = self.runs(&widths, room, gap);
        let widest = runs.iter().map(|run| run_span(&widths, run.clone(), gap)).fold(0.0, f32::max);
        Plan { widths, runs, gap, widest }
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
                wraps: widths[index] < size.natural,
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
