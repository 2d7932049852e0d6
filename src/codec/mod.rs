//! The packed chunk: the P-positions of one range of ranks. docs/database.md gives it to the byte.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod header;
mod pack;
mod streams;
mod unpack;
#[cfg_attr(not(target_arch = "x86_64"), path = "no_vectors.rs")]
mod vectors;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use pack::pack;
use vectors::Vectors;

/// The most bytes in a chunk: four, with their keys, fill a page of the database.
pub(crate) const MAX_BYTES: usize = 4050;
/// The most ranks that a chunk may span.
pub(crate) const MAX_SPAN: u64 = 1 << 31;

/// One row of the `chunks` table. Nothing in it is trusted until it is unpacked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chunk<'a> {
    /// The key of its strip.
    pub(crate) strip: u64,
    pub(crate) ranks: Range<u64>,
    pub(crate) checksum: u32,
    pub(crate) data: Cow<'a, [u8]>,
}

/// What is wrong with a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("fails its checksum")]
    Checksum,
    #[error("is malformed")]
    Malformed,
}

impl Chunk<'_> {
    /// Full chunks fill their pages exactly, so writers keep the short ones from between them.
    pub(crate) fn is_full(&self) -> bool {
        self.data.len() > MAX_BYTES * 9 / 10
    }

    /// It covers the key too, so that a chunk filed under other ranks shows.
    pub(crate) fn true_checksum(&self) -> u32 {
        let mut key = [0; 24];
        for (bytes, number) in key.chunks_exact_mut(8).zip([self.strip, self.ranks.start, self.ranks.end]) {
            bytes.copy_from_slice(&u64::to_le_bytes(number));
        }
        let mut crc = crc32fast::Hasher::new();
        crc.update(&key);
        crc.update(&self.data);
        crc.finalize()
    }
}

/// The offsets for which `origin + offset` is one of these ranks.
pub(crate) fn within<'a>(origin: u64, offsets: &'a [u32], ranks: &Range<u64>) -> &'a [u32] {
    let below = |rank| offsets.partition_point(|&offset| origin + u64::from(offset) < rank);
    &offsets[below(ranks.start)..below(ranks.end)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_offsets(rng: &mut fastrand::Rng) -> (Vec<u32>, u32) {
        let (bits, mut next) = (rng.u32(0..31), 0);
        let mut offsets = Vec::new();
        for _ in 0..rng.usize(..4).pow(9) {
            let gap = rng.u32(..1 << bits) >> rng.u32(..=bits);
            if next + gap >= (1 << 31) - 9 {
                break;
            }
            offsets.push(next + gap);
            next += gap + 1;
        }
        (offsets, next.max(1) + rng.u32(..9))
    }

    #[test]
    fn what_is_packed_unpacks() {
        let mut rng = fastrand::Rng::with_seed(7);
        let mut unpacked = Vec::new();
        for _ in 0..300 {
            let ((offsets, span), origin) = (random_offsets(&mut rng), rng.u64(..1 << 62));
            let (mut next, mut ranks) = (origin, Vec::new());
            for chunk in pack(9, origin..origin + u64::from(span), origin, &offsets) {
                assert!(chunk.ranks.start == next && chunk.data.len() <= MAX_BYTES);
                chunk.unpack(&mut unpacked).unwrap();
                ranks.extend(unpacked.iter().map(|&offset| next + u64::from(offset)));
                next = chunk.ranks.end;
            }
            assert_eq!(next, origin + u64::from(span));
            assert!(ranks.into_iter().eq(offsets.iter().map(|&offset| origin + u64::from(offset))));
        }
    }

    #[test]
    fn the_vector_kernels_give_the_same_bytes_and_refuse_the_same() {
        let kernels = Vectors::available();
        for name in &["AVX-512", "AVX2"][..2 - kernels.len()] {
            // Past the harness, which would hide it.
            let note = format!("NOT RUN: the codec's {name} kernel, which this CPU lacks\n");
            std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
        }
        let mut rng = fastrand::Rng::with_seed(9);
        for &vectors in kernels.iter().flat_map(|kernel| [kernel; 600]) {
            let (offsets, _) = random_offsets(&mut rng);
            let (mut data, count) = pack::pack_some(0, &offsets, None);
            assert!((data.clone(), count) == pack::pack_some(0, &offsets, Some(vectors)));
            for _ in 0..4 {
                let [singly, by_vectors] = [None, Some(vectors)].map(|vectors| {
                    let mut offsets = Vec::new();
                    unpack::decode(&data, &mut offsets, vectors).map(|_| offsets)
                });
                assert!(singly == by_vectors, "{data:?}");
                let at = rng.usize(..data.len());
                match rng.u8(..3) {
                    0 => data.truncate(at + 1),
                    1 => data.insert(at, rng.u8(..)),
                    _ => data[at] ^= 1 << rng.u8(..8),
                }
            }
        }
    }

    #[test]
    fn the_example_in_the_manual_is_right() {
        let chunk = pack(2, 0..21, 0, &[1, 4, 8, 13, 19]).remove(0);
        let hex: Vec<String> = chunk.data.iter().map(|byte| format!("{byte:02x}")).collect();
        let manual = include_str!("../../docs/database.md");
        for fact in [hex.join(" "), chunk.checksum.to_string()] {
            assert!(manual.contains(&fact), "{fact}");
        }
    }

    #[test]
    fn any_change_is_refused_or_under_a_new_checksum_unpacks_within_bounds() {
        let mut rng = fastrand::Rng::with_seed(8);
        let (mut unpacked, mut refused) = (Vec::new(), 0);
        for _ in 0..2000 {
            let (offsets, span) = random_offsets(&mut rng);
            let mut chunk = pack(9, 0..span.into(), 0, &offsets[..offsets.len().min(600)]).remove(0);
            let at = rng.usize(..chunk.data.len());
            match rng.u8(..4) {
                0 => chunk.data.to_mut().truncate(at),
                1 => chunk.data.to_mut().insert(at, rng.u8(..)),
                2 => chunk.ranks.end ^= 1 << rng.u32(..64),
                _ => chunk.data.to_mut()[at] ^= 1 << rng.u8(..8),
            }
            assert!(chunk.unpack(&mut unpacked).is_err());
            chunk.checksum = chunk.true_checksum();
            if chunk.unpack(&mut unpacked).is_ok() {
                assert!(unpacked.is_sorted_by(|a, b| a < b));
                assert!(unpacked.iter().all(|&offset| chunk.ranks.contains(&offset.into())));
            } else {
                refused += 1;
            }
        }
        assert!(refused > 1000);
    }
}
