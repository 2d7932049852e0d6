//! Finds the finished ranks that have no sound chunk, so that a run can recompute them.
//!
//! The holes are never written down: they are what `finished` has and the chunks lack. So a repair
//! that is stopped loses nothing, and the next one finds what is left.

use super::control::{Control, Event};
use super::plan::Plan;
use crate::fault::Result;
use crate::rank::Intervals;
use crate::store::Writer;

/// Deletes every unsound chunk, and adds the holes to the plan.
pub(super) fn plan_repairs(writer: &mut Writer, plan: &mut Plan, control: &Control) -> Result<()> {
    let say = |message: String| (control.report)(Event::Repair(&message));
    for (layout, _) in writer.store().layouts()? {
        let strip = layout.id();
        say(format!("checking the chunks of strip {layout}"));
        let finished = writer.store().finished(strip)?;
        let (mut sound, mut unsound, mut offsets) = (Intervals::default(), Vec::new(), Vec::new());
        writer.store().raw_chunks(strip, i64::MIN as u64, |id, chunk| {
            let ranks = chunk.ranks.clone();
            if chunk.unpack(&mut offsets).is_ok()
                && finished.covers(&ranks)
                && sound.missing(ranks.clone()) == ranks.end - ranks.start
            {
                sound.insert(ranks);
            } else {
                unsound.push(id);
            }
            control.tick();
            Ok(!control.is_stopping())
        })?;
        if control.is_stopping() {
            break;
        }
        let holes = finished.without(&sound);
        holes.iter().for_each(|hole| say(format!("strip {layout}: recomputing ranks {}..{}", hole.start, hole.end)));
        writer.commit(&|obstacle| control.keeps_waiting(obstacle), |store| store.delete_chunks(strip, &unsound))?;
        plan.add_holes(writer.store(), layout, &holes)?;
    }
    Ok(())
}
