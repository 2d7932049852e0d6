//! The chunk decoder. The input is `first_rank`, the span and the checksum, and then the data.

#![no_main]

#[allow(dead_code, reason = "the solver uses the rest")]
#[path = "../../../src/codec/mod.rs"]
mod codec;
#[path = "../../../src/cpu.rs"]
mod cpu;

use codec::{Chunk, Flaw, MAX_BYTES, pack};

fn ranks_of(chunk: &Chunk) -> Result<Vec<u64>, Flaw> {
    // What an earlier chunk left in the buffer must not show through.
    let mut offsets = vec![u32::MAX; 3];
    chunk.unpack(&mut offsets)?;
    Ok(offsets.into_iter().map(|offset| chunk.ranks.start + u64::from(offset)).collect())
}

fn check(input: &[u8]) -> Option<()> {
    let (first, input) = input.split_first_chunk()?;
    let (span, input) = input.split_first_chunk()?;
    let (checksum, data) = input.split_first_chunk()?;
    let first = u64::from_le_bytes(*first);
    let range = first..first.wrapping_add(u32::from_le_bytes(*span).into());
    let mut chunk =
        Chunk { strip: 5, ranks: range.clone(), checksum: u32::from_le_bytes(*checksum), data: data.into() };
    assert_eq!(ranks_of(&chunk) == Err(Flaw::Checksum), chunk.checksum != chunk.true_checksum());

    chunk.checksum = chunk.true_checksum();
    let ranks = ranks_of(&chunk).ok()?;
    assert!(data.len() <= MAX_BYTES && ranks.is_sorted_by(|a, b| a < b));
    assert!(ranks.iter().all(|rank| range.contains(rank)));
    let offsets: Vec<u32> = ranks.iter().map(|rank| (rank - first) as u32).collect();
    let again: Vec<u64> = pack(5, range, first, &offsets).iter().flat_map(|chunk| ranks_of(chunk).unwrap()).collect();
    assert_eq!(again, ranks);
    Some(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});
