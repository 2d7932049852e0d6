//! Cuts a strip into pieces that fit in memory, and checks one piece from the stored positions alone.

use std::ops::Range;

use memmap2::MmapMut;

use super::bits;
use super::block::{Checker, bitten, follow, parts_at};
use super::shadow::{Shadow, size};
use super::three_rows::KnownWins;
use crate::cpu::accelerate;
use crate::fault::Result;
use crate::machine::reserve;
use crate::rank::{Block, Strip};

/// Visits the listed positions among some ranks, in order, as runs of offsets from a rank.
pub(super) type Listing<'a> = dyn FnMut(Range<u64>, &mut dyn FnMut(u64, &[u32])) -> Result<()> + 'a;

/// One run of a listing, as offsets from the rank `start`.
fn offsets_from(start: u64, first: u64, offsets: &[u32]) -> impl Iterator<Item = usize> {
    offsets.iter().map(move |&offset| (first + u64::from(offset) - start) as usize)
}

/// All the positions that begin with some parts.
pub(super) struct Piece {
    parts: Vec<u32>,
    block: Block,
    pub(super) ranks: Range<u64>,
}

impl Piece {
    /// The largest piece at the start of these ranks that has at most so many positions, and needs at most so many words.
    pub(super) fn first_of(checker: &Checker, ranks: Range<u64>, most_positions: u64, most_words: usize) -> Self {
        let strip = checker.strip;
        let mut piece = Self::under(strip, Vec::new());
        for part in parts_at(strip, strip.root(), ranks.start) {
            // A top row of three lists at most one position in each slice, however many it has.
            let lists_few = piece.ranks.end - piece.ranks.start <= most_positions || piece.is_top_of_three(strip);
            let is_inside = piece.ranks.start == ranks.start && piece.ranks.end <= ranks.end;
            if is_inside && lists_few && piece.words(checker) <= most_words {
                break;
            }
            piece.parts.push(part);
            piece = Self::under(strip, piece.parts);
        }
        piece
    }

    fn under(strip: &Strip, parts: Vec<u32>) -> Self {
        let (start, block) = follow(strip, strip.root(), parts.iter().copied());
        Self { parts, block, ranks: start..start + strip.block(block.level, block.cap) }
    }

    fn is_top_of_three(&self, strip: &Strip) -> bool {
        strip.height() == 3 && strip.board().is_some() && matches!(self.parts[..], [top] if top > 0)
    }

    fn words(&self, checker: &Checker) -> usize {
        let shadow = Shadow::words(checker.strip, self.block);
        if self.is_top_of_three(checker.strip) {
            return shadow + bits::words_for(self.block.cap as usize + 1);
        }
        2 * shadow + shadow.max(checker.words(self.block))
    }

    /// Adds to the shadow the bites in these of its parts that keep these lengths, and widens it to the piece.
    ///
    /// The parts are all rows or all columns, so bites that keep the same length clip the tail alike.
    fn cast(
        &self,
        strip: &Strip,
        shadow: &mut Shadow,
        indexes: Range<usize>,
        lengths: Range<u32>,
        listing: &mut Listing,
    ) -> Result<()> {
        for kept in lengths {
            for index in indexes.clone().filter(|&index| self.parts[index] > kept) {
                let (start, block) = follow(strip, strip.root(), bitten(&self.parts, index, kept));
                accelerate(
                    #[inline(always)]
                    || shadow.widen(strip, block),
                );
                let ranks = start..start + size(strip, block) as u64;
                listing(ranks, &mut |first, offsets| {
                    accelerate(
                        #[inline(always)]
                        || bits::set_all(shadow.bits, first.wrapping_sub(start) as usize, offsets),
                    );
                })?;
            }
        }
        shadow.widen(strip, self.block);
        Ok(())
    }

    /// The block under a bite in this part that keeps nothing.
    fn narrowest(&self, strip: &Strip, index: usize) -> Block {
        follow(strip, strip.root(), bitten(&self.parts, index, 0)).1
    }
}

/// The memory of one thread.
#[derive(Default)]
pub(super) struct Bench {
    /// Mapped, since the allocator would keep what is freed, and the next sweep needs it.
    words: Option<MmapMut>,
    most_words: usize,
    /// The offsets of the listed positions of the last piece.
    pub(super) listed: Vec<usize>,
    /// The piece before. The shadow of its last part is still at the start of `words`.
    last: Option<Piece>,
    /// What is known of that shadow.
    known_wins: KnownWins,
}

impl Bench {
    pub(super) fn within(most_words: usize) -> Self {
        Self { most_words, ..Self::default() }
    }

    /// Fresh memory costs time only where it is used. So it takes plenty, and seldom has to move.
    fn make_room(&mut self, strip: &Strip, words: usize) -> Result<()> {
        let old = self.words.as_deref().unwrap_or_default();
        if old.len() < 8 * words {
            let carried =
                old[..self.last.as_ref().map_or(0, |last| 8 * bits::words_for(size(strip, last.block)))].to_vec();
            let bytes = 8 * (4 * words).min(self.most_words).max(words);
            self.words = None;
            self.words.insert(reserve(bytes as u64)?)[..carried.len()].copy_from_slice(&carried);
        }
        Ok(())
    }

    /// The rank of the first position of the piece that breaks the definition.
    pub(super) fn check(&mut self, checker: &Checker, piece: Piece, listing: &mut Listing) -> Result<Option<u64>> {
        let (strip, start) = (checker.strip, piece.ranks.start);
        self.make_room(strip, piece.words(checker))?;
        self.listed.clear();
        listing(piece.ranks.clone(), &mut |first, offsets| self.listed.extend(offsets_from(start, first, offsets)))?;

        let words: &mut [u64] = bytemuck::cast_slice_mut(self.words.as_deref_mut().unwrap_or_default());
        let (by_last_part, spare) = words.split_at_mut(Shadow::words(strip, piece.block));
        let above = &piece.parts[..piece.parts.len().saturating_sub(1)];
        if let Some(&last_part) = piece.parts.last() {
            let last = above.len();
            // A later slice of the same block carries on from the one before.
            let is_before = |it: &Piece| it.ranks.end <= start && it.parts.split_last().is_some_and(|it| it.1 == above);
            let (mut shadow, from) = if let Some(before) = self.last.take().filter(is_before) {
                (Shadow { bits: by_last_part, block: before.block }, before.parts[last])
            } else {
                self.known_wins = KnownWins::default();
                (Shadow::empty(by_last_part, piece.narrowest(strip, last)), 0)
            };
            piece.cast(strip, &mut shadow, last..last + 1, from..last_part, listing)?;
        } else {
            by_last_part.fill(0);
        }

        let checked = if piece.is_top_of_three(strip) {
            let by_second = &mut spare[..bits::words_for(piece.block.cap as usize + 1)];
            self.known_wins.check(piece.block.cap, &self.listed, by_last_part, by_second)
        } else {
            let (wins, spare) = spare.split_at_mut(by_last_part.len());
            let words = bits::words_for(size(strip, piece.block));
            wins[..words].copy_from_slice(&by_last_part[..words]);
            // Whoever is left with the empty position has won: the other player ate the poison.
            wins[0] |= u64::from(start == 0);
            let rows = above.len().min(strip.height());
            for indexes in [0..rows, rows..above.len()].into_iter().filter(|indexes| !indexes.is_empty()) {
                let mut shadow = Shadow::empty(spare, piece.narrowest(strip, indexes.start));
                piece.cast(strip, &mut shadow, indexes.clone(), 0..above[indexes.start], listing)?;
                wins[..words].iter_mut().zip(&*shadow.bits).for_each(|(word, more)| *word |= more);
            }
            checker.check(piece.block, 0, &self.listed, &mut wins[..words], spare)
        };
        self.last = Some(piece);
        Ok(checked.err().map(|offset| start + offset as u64))
    }
}
