//! The codec's kernel for AVX-512: the same bytes and the same checks, sixteen gaps at a time.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::MAX_BYTES;
use super::streams::Streams;

/// Joins sixteen strings of bits into four, as (bits, length). Those over 64 bits come out wrong.
#[inline]
#[target_feature(enable = "avx512cd,avx512vbmi2,avx512vl,bmi2,popcnt")]
fn joined(bits: __m512i, lengths: __m512i) -> [[u64; 2]; 4] {
    let (even, odd) = (|pairs| _mm512_maskz_mov_epi32(0x5555, pairs), |pairs| _mm512_srli_epi64(pairs, 32));
    let bits = _mm512_or_si512(even(bits), _mm512_sllv_epi64(odd(bits), even(lengths)));
    let lengths = _mm512_add_epi64(even(lengths), odd(lengths));
    let bits = _mm512_or_si512(bits, _mm512_sllv_epi64(_mm512_bsrli_epi128(bits, 8), lengths));
    let lengths = _mm512_add_epi64(lengths, _mm512_bsrli_epi128(lengths, 8));
    bytemuck::cast(_mm512_unpacklo_epi64(bits, lengths))
}

#[target_feature(enable = "avx512cd,avx512vbmi2,avx512vl,bmi2,popcnt")]
pub(super) fn encode(offsets: &[u32], streams: &mut Streams) -> usize {
    let (order, one, mut done) = (streams.order as i32, _mm512_set1_epi32(1), 0);
    let mut cursors = streams.cursors;
    while let Some(window) = offsets.get(done..done + 17) {
        let load = |sixteen: &[u32]| bytemuck::pod_read_unaligned::<__m512i>(bytemuck::cast_slice(sixteen));
        let steps = _mm512_sub_epi32(load(&window[1..]), load(&window[..16]));
        let values = _mm512_add_epi32(steps, _mm512_set1_epi32((1 << order) - 1));
        let lengths = _mm512_sub_epi32(_mm512_set1_epi32(31), _mm512_lzcnt_epi32(values));
        let zeros = _mm512_sub_epi32(lengths, _mm512_set1_epi32(order));
        let mantissas = joined(_mm512_xor_si512(values, _mm512_sllv_epi32(one, lengths)), lengths);
        let unary = joined(_mm512_sllv_epi32(one, zeros), _mm512_add_epi32(zeros, one));
        // A unary code is at most one bit longer than its mantissa.
        let longest = mantissas.iter().fold(0, |longest, [_, length]| longest.max(*length));
        let bits: u64 = mantissas.iter().map(|[_, length]| length).sum();
        if longest > 52 || !Streams::has_room(cursors, 2 * bits as usize + 16) {
            break;
        }
        for (mantissa, unary) in mantissas.into_iter().zip(unary) {
            cursors = streams.push(cursors, [mantissa, unary]);
        }
        done += 16;
    }
    streams.cursors = cursors;
    done
}

/// Each step of decoding waits for the one before, so it is taken for this many groups of sixteen in turn.
const GROUPS: usize = 4;

/// An array with the value of the expression for each group.
macro_rules! each {
    ($group:ident => $value:expr) => {{
        let value = |$group: usize| $value;
        [value(0), value(1), value(2), value(3)]
    }};
}

#[target_feature(enable = "avx512cd,avx512vbmi2,avx512vl,bmi2,popcnt")]
pub(super) fn decode(order: u32, streams: &[u8], unary: &[[u8; 8]], offsets: &mut [u32]) -> Option<usize> {
    // Where each unary code begins, and where the last ends.
    let mut ends = [MaybeUninit::<u16>::uninit(); 8 * MAX_BYTES + 64];
    let mut in_half: __m512i = bytemuck::cast(std::array::from_fn::<u16, 32, _>(|bit| bit as u16 + 1));
    let mut count = 0;
    ends[0].write(0);
    for half in unary.as_flattened().as_chunks().0.iter().map(|half| u32::from_le_bytes(*half)) {
        let room = ends.get_mut(1 + count..33 + count)?;
        debug_assert_eq!(size_of_val(room), 64);
        // SAFETY: it has 64 bytes.
        unsafe { _mm512_storeu_si512(room.as_mut_ptr().cast(), _mm512_mask_compress_epi16(in_half, half, in_half)) };
        in_half = _mm512_add_epi16(in_half, _mm512_set1_epi16(32));
        count += half.count_ones() as usize;
    }
    if count != offsets.len() {
        return None;
    }
    // A mantissa is `order - 1` bits longer than its unary code. So where it starts needs no running sum.
    // SAFETY: the ends are written up to `count`, and no later one is asked for.
    let (end_at, excess) = (|at: usize| i32::from(unsafe { ends[at].assume_init() }), order as i32 - 1);
    let lane: __m512i = bytemuck::cast(std::array::from_fn::<i32, 16, _>(|lane| lane as i32));
    let (one, last_lane, excesses) =
        (_mm512_set1_epi32(1), _mm512_set1_epi32(15), _mm512_mullo_epi32(lane, _mm512_set1_epi32(excess)));
    let (mut last, mut all_lengths, mut all_numbers) =
        (_mm512_set1_epi32(-1), _mm512_setzero_si512(), _mm512_setzero_si512());
    for (offsets, first) in offsets.chunks_mut(16 * GROUPS).zip((0..).step_by(16 * GROUPS)) {
        let all_lanes = _bzhi_u64(!0, offsets.len() as u32);
        let (lanes, firsts) = (each!(g => (all_lanes >> (16 * g)) as u16), each!(g => count.min(first + 16 * g)));
        let start = each!(g => end_at(firsts[g]) + firsts[g] as i32 * excess);
        streams.get(start[GROUPS - 1] as usize / 8..)?;
        let bytes = each!(g => streams.get(start[g] as usize / 8..).unwrap_or_default());
        debug_assert!(first + offsets.len() <= count);
        // SAFETY: the masks keep each load to the stream, and to the ends that are written.
        let (window, [before, after]) = unsafe {
            let ends_from = |g: usize, next: usize| {
                _mm512_cvtepu16_epi32(_mm256_maskz_loadu_epi16(lanes[g], ends.as_ptr().add(firsts[g] + next).cast()))
            };
            (
                each!(g => _mm512_maskz_loadu_epi8(_bzhi_u64(!0, bytes[g].len().min(64) as u32), bytes[g].as_ptr().cast())),
                [each!(g => ends_from(g, 0)), each!(g => ends_from(g, 1))],
            )
        };
        let lengths = each!(g => _mm512_maskz_add_epi32(lanes[g], _mm512_sub_epi32(after[g], before[g]), _mm512_set1_epi32(excess)));
        let skew = each!(g => _mm512_set1_epi32((start[g] & 7) - end_at(firsts[g])));
        let starts = each!(g => _mm512_add_epi32(_mm512_add_epi32(before[g], excesses), skew[g]));
        let word = each!(g => _mm512_srli_epi32(starts[g], 5));
        let low = each!(g => _mm512_permutexvar_epi32(word[g], window[g]));
        let high = each!(g => _mm512_permutexvar_epi32(_mm512_add_epi32(word[g], one), window[g]));
        let top = each!(g => _mm512_sllv_epi32(one, lengths[g]));
        let mantissas =
            each!(g => _mm512_and_si512(_mm512_shrdv_epi32(low[g], high[g], starts[g]), _mm512_sub_epi32(top[g], one)));
        let gaps = each!(g => _mm512_maskz_sub_epi32(lanes[g], _mm512_or_si512(mantissas[g], top[g]), _mm512_set1_epi32(1 << order)));
        let (sums, zero) = (each!(g => _mm512_mask_add_epi32(gaps[g], lanes[g], gaps[g], one)), _mm512_setzero_si512());
        let sums = each!(g => _mm512_add_epi32(sums[g], _mm512_alignr_epi32(sums[g], zero, 15)));
        let sums = each!(g => _mm512_add_epi32(sums[g], _mm512_alignr_epi32(sums[g], zero, 14)));
        let sums = each!(g => _mm512_add_epi32(sums[g], _mm512_alignr_epi32(sums[g], zero, 12)));
        let sums = each!(g => _mm512_add_epi32(sums[g], _mm512_alignr_epi32(sums[g], zero, 8)));
        let totals = each!(g => _mm512_permutexvar_epi32(last_lane, sums[g]));
        for g in 0..GROUPS {
            let found = _mm512_add_epi32(last, sums[g]);
            // SAFETY: the mask keeps the store to these offsets.
            unsafe { _mm512_mask_storeu_epi32(offsets.as_mut_ptr().wrapping_add(16 * g).cast(), lanes[g], found) };
            last = _mm512_add_epi32(last, totals[g]);
            all_lengths = _mm512_or_si512(all_lengths, lengths[g]);
            all_numbers = _mm512_or_si512(all_numbers, _mm512_or_si512(gaps[g], found));
        }
    }
    let mantissa_bits = (end_at(count) + count as i32 * excess) as usize;
    // While every gap and every offset is below 2^31, no sum has wrapped.
    (_mm512_reduce_or_epi32(all_lengths) < 32 && _mm512_reduce_or_epi32(all_numbers) >= 0).then_some(mantissa_bits)
}
