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
    // The place of each one bit, modulo 256. No word is zero, so their distances are exact.
    let mut places = [MaybeUninit::<u8>::uninit(); 8 * MAX_BYTES + 128];
    let mut in_word: __m512i = bytemuck::cast(std::array::from_fn::<u8, 64, _>(|bit| bit as u8));
    let mut count = 0;
    places[0].write(u8::MAX);
    for word in unary.iter().map(|word| u64::from_le_bytes(*word)) {
        let room = places.get_mut(1 + count..65 + count).filter(|_| word != 0)?;
        debug_assert_eq!(room.len(), 64);
        // SAFETY: it has 64 bytes.
        unsafe { _mm512_storeu_si512(room.as_mut_ptr().cast(), _mm512_mask_compress_epi8(in_word, word, in_word)) };
        in_word = _mm512_add_epi8(in_word, _mm512_set1_epi8(64));
        count += word.count_ones() as usize;
    }
    if count != offsets.len() {
        return None;
    }
    let (one, last_lane) = (_mm512_set1_epi32(1), _mm512_set1_epi32(15));
    let (mut last, mut mantissa_bits) = (_mm512_set1_epi32(-1), 0);
    let (mut all_lengths, mut all_numbers) = (_mm512_setzero_si512(), _mm512_setzero_si512());
    for (group, offsets) in offsets.chunks_mut(16).enumerate() {
        let lanes = _bzhi_u32(0xffff, offsets.len() as u32) as u16;
        let (places, bytes) = (places[16 * group..].as_ptr().cast::<i8>(), streams.get(mantissa_bits / 8..)?);
        debug_assert!(lanes.count_ones() as usize == offsets.len() && 16 * group + offsets.len() <= count);
        // SAFETY: the masks keep each load to the places that are written, and to the stream.
        let (before, after, window) = unsafe {
            let window = _mm512_maskz_loadu_epi8(_bzhi_u64(!0, bytes.len().min(64) as u32), bytes.as_ptr().cast());
            (_mm_maskz_loadu_epi8(lanes, places), _mm_maskz_loadu_epi8(lanes, places.add(1)), window)
        };
        let distances = _mm512_cvtepu8_epi32(_mm_sub_epi8(after, before));
        let lengths = _mm512_maskz_add_epi32(lanes, distances, _mm512_set1_epi32(order as i32 - 1));
        let ends = running_sums(lengths);
        let starts = _mm512_add_epi32(_mm512_sub_epi32(ends, lengths), _mm512_set1_epi32(mantissa_bits as i32 % 8));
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
        mantissa_bits += _mm512_cvtsi512_si32(_mm512_permutexvar_epi32(last_lane, ends)) as usize;
        all_lengths = _mm512_or_si512(all_lengths, lengths);
        all_numbers = _mm512_or_si512(all_numbers, _mm512_or_si512(gaps, found));
    }
    // While every gap and every offset is below 2^31, no sum has wrapped.
    (_mm512_reduce_or_epi32(all_lengths) < 32 && _mm512_reduce_or_epi32(all_numbers) >= 0).then_some(mantissa_bits)
}
