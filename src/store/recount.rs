//! Reads every chunk of a file whose other tables cannot be trusted.

use std::collections::{BTreeMap, BTreeSet};

use super::{Shelf, Store};
use crate::Region;
use crate::fault::Result;
use crate::rank::{Intervals, Layout, Strip, Tallier, Tally};

/// What the chunks of one strip say.
pub(crate) struct Recount {
    pub(crate) layout: Layout,
    /// The ranks that have a sound chunk, and their tally.
    pub(crate) sound: Intervals,
    pub(super) tally: Tally,
    /// The `chunk_id` of every other.
    pub(crate) unsound: Vec<i64>,
}

impl Store {
    /// Every layout of which the file has any trace.
    pub(crate) fn traced_layouts(&self) -> Result<Vec<Layout>> {
        let names = "SELECT layout FROM main.shape_strips UNION SELECT layout FROM main.shapes
                     UNION SELECT second_layout FROM main.shapes";
        let names = self.rows(names, [], |row| Ok(row.get::<_, String>(0).unwrap_or_default()))?;
        let named = (1..=Layout::MAX_ROWS).map(Layout::of_height).chain(names.iter().flat_map(|name| name.parse()));
        let mut layouts = Vec::new();
        for (strip, layout) in named.map(|layout| (layout.id(), layout)).collect::<BTreeMap<_, _>>() {
            let Shelf { chunks, strips, .. } = Shelf::of(strip);
            let traces = format!(
                "SELECT 1 FROM main.{chunks} WHERE strip = ?1 UNION ALL SELECT 1 FROM main.{strips} WHERE strip = ?1"
            );
            layouts.extend(self.db.prepare_cached(&traces)?.exists([strip])?.then_some(layout));
        }
        Ok(layouts)
    }

    /// The least width at which the stored tallies differ from a recount of all their ranks.
    pub(crate) fn disputed_width(&self, Recount { layout, tally, .. }: &Recount) -> Result<Option<u32>> {
        let stored = self.tally_past(layout.id(), None)?;
        let counts = [&stored, tally].map(|it| BTreeSet::from_iter(&it.counts));
        let hooks = [&stored, tally].map(|it| BTreeSet::from_iter(&it.hooks));
        let by_counts = counts[0].symmetric_difference(&counts[1]).map(|((width, _), _)| *width);
        Ok(by_counts.chain(hooks[0].symmetric_difference(&hooks[1]).map(|hook| hook.top_width)).min())
    }

    /// A chunk that ends past `end` counts as unsound. It ends early, with only a part, once `goes_on` returns `false`.
    pub(crate) fn recount(&self, layout: Layout, end: u64, goes_on: impl Fn() -> bool) -> Result<Recount> {
        let mut found = Recount { layout, sound: Intervals::default(), tally: Tally::default(), unsound: Vec::new() };
        let (mut from, mut width, mut offsets) = (i64::MIN as u64, Some(16), Vec::new());
        // Nothing says how wide the strip is, so it is widened whenever a sound chunk reaches past it.
        while let Some(strip) = width.take().map(|width| Strip::of(found.layout.clone(), width)) {
            let tallier = Tallier::new(&strip);
            self.raw_chunks(strip.id(), from, |id, chunk| {
                let ranks = chunk.ranks.clone();
                let is_sound = ranks.end <= end
                    && chunk.unpack(&mut offsets).is_ok()
                    && found.sound.missing(ranks.clone()) == ranks.end - ranks.start;
                if is_sound && ranks.end <= strip.end() {
                    found.tally.absorb(&tallier.tally(ranks.start, &offsets));
                    from = ranks.end;
                    found.sound.insert(ranks);
                } else if is_sound && strip.width() < Region::MAX_WIDTH {
                    width = Some(Region::MAX_WIDTH.min(2 * strip.width()));
                } else {
                    found.unsound.push(id);
                }
                Ok(width.is_none() && goes_on())
            })?;
        }
        Ok(found)
    }
}
