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

#[inline]
#[target_feature(enable = "avx512cd,avx512vbmi2,avx512vl,bmi2,popcnt")]
fn running_sums(mut values: __m512i) -> __m512i {
    let zero = _mm512_setzero_si512();
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 15));
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 14));
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 12));
    _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 8))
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
    for (offsets, first) in offsets.chunks_mut(16).zip((0..).step_by(16)) {
        let (lanes, start) = (_bzhi_u32(0xffff, offsets.len() as u32) as u16, end_at(first) + first as i32 * excess);
        let (group, bytes) = (ends[first..].as_ptr().cast::<i16>(), streams.get(start as usize / 8..)?);
        debug_assert!(lanes.count_ones() as usize == offsets.len() && first + offsets.len() <= count);
        // SAFETY: the masks keep each load to the ends that are written, and to the stream.
        let (before, after, window) = unsafe {
            let window = _mm512_maskz_loadu_epi8(_bzhi_u64(!0, bytes.len().min(64) as u32), bytes.as_ptr().cast());
            (_mm256_maskz_loadu_epi16(lanes, group), _mm256_maskz_loadu_epi16(lanes, group.add(1)), window)
        };
        let (before, after) = (_mm512_cvtepu16_epi32(before), _mm512_cvtepu16_epi32(after));
        let lengths = _mm512_maskz_add_epi32(lanes, _mm512_sub_epi32(after, before), _mm512_set1_epi32(excess));
        let starts =
            _mm512_add_epi32(_mm512_add_epi32(before, excesses), _mm512_set1_epi32((start & 7) - end_at(first)));
        let word = _mm512_srli_epi32(starts, 5);
        let [low, high] = [word, _mm512_add_epi32(word, one)].map(|word| _mm512_permutexvar_epi32(word, window));
        let top = _mm512_sllv_epi32(one, lengths);
        let mantissas = _mm512_and_si512(_mm512_shrdv_epi32(low, high, starts), _mm512_sub_epi32(top, one));
        let gaps = _mm512_maskz_sub_epi32(lanes, _mm512_or_si512(mantissas, top), _mm512_set1_epi32(1 << order));
        let steps = running_sums(_mm512_mask_add_epi32(gaps, lanes, gaps, one));
        let found = _mm512_add_epi32(last, steps);
        // SAFETY: the mask keeps the store to this group.
        unsafe { _mm512_mask_storeu_epi32(offsets.as_mut_ptr().cast(), lanes, found) };
        last = _mm512_add_epi32(last, _mm512_permutexvar_epi32(last_lane, steps));
        all_lengths = _mm512_or_si512(all_lengths, lengths);
        all_numbers = _mm512_or_si512(all_numbers, _mm512_or_si512(gaps, found));
    }
    let mantissa_bits = (end_at(count) + count as i32 * excess) as usize;
    // While every gap and every offset is below 2^31, no sum has wrapped.
    (_mm512_reduce_or_epi32(all_lengths) < 32 && _mm512_reduce_or_epi32(all_numbers) >= 0).then_some(mantissa_bits)
}
