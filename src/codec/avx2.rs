//! The codec's kernel for AVX2: the same bytes and the same checks, eight gaps at a time.

use std::arch::x86_64::*;

use super::streams::Streams;

/// The places of the one bits of each byte, counted from 1.
static ONES: [[u8; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut ones, mut count) = (byte as u8, 0);
        while ones != 0 {
            table[byte][count] = ones.trailing_zeros() as u8 + 1;
            (ones, count) = (ones & (ones - 1), count + 1);
        }
        byte += 1;
    }
    table
};

#[inline(always)]
fn load<T: bytemuck::Pod>(entries: &[T]) -> __m256i {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&entries[..32 / size_of::<T>()]))
}

#[inline(always)]
fn store(values: __m256i, entries: &mut [u32]) {
    entries[..8].copy_from_slice(&bytemuck::cast::<_, [u32; 8]>(values));
}

/// Joins eight strings of bits, each shorter than 32, into four. Returns their bits and their lengths.
#[inline]
#[target_feature(enable = "avx2,bmi2,popcnt")]
fn in_pairs(bits: __m256i, lengths: __m256i) -> [__m256i; 2] {
    let even = |pairs| _mm256_blend_epi32(pairs, _mm256_setzero_si256(), 0xaa);
    let odd = |pairs| _mm256_srli_epi64(pairs, 32);
    let bits = _mm256_or_si256(even(bits), _mm256_sllv_epi64(odd(bits), even(lengths)));
    [bits, _mm256_add_epi64(even(lengths), odd(lengths))]
}

/// Joins those four into two, as (bits, length). Those over 64 bits come out wrong.
#[inline]
#[target_feature(enable = "avx2,bmi2,popcnt")]
fn in_fours([bits, lengths]: [__m256i; 2]) -> [[u64; 2]; 2] {
    let bits = _mm256_or_si256(bits, _mm256_sllv_epi64(_mm256_bsrli_epi128(bits, 8), lengths));
    bytemuck::cast(_mm256_unpacklo_epi64(bits, _mm256_add_epi64(lengths, _mm256_bsrli_epi128(lengths, 8))))
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub(super) fn encode(offsets: &[u32], streams: &mut Streams) -> usize {
    let (order, one, mut done) = (streams.order as i32, _mm256_set1_epi32(1), 0);
    let mut cursors = streams.cursors;
    while let Some(window) = offsets.get(done..done + 9) {
        let steps = _mm256_sub_epi32(load(&window[1..]), load(window));
        let values = _mm256_add_epi32(steps, _mm256_set1_epi32((1 << order) - 1));
        // The exponent of a float is the length, as long as the float is exact.
        if _mm256_testz_si256(values, _mm256_set1_epi32(-1 << 24)) == 0 {
            break;
        }
        let exponents = _mm256_srli_epi32(_mm256_castps_si256(_mm256_cvtepi32_ps(values)), 23);
        let lengths = _mm256_sub_epi32(exponents, _mm256_set1_epi32(127));
        let zeros = _mm256_sub_epi32(lengths, _mm256_set1_epi32(order));
        let mantissas = in_pairs(_mm256_xor_si256(values, _mm256_sllv_epi32(one, lengths)), lengths);
        let unary = in_pairs(_mm256_sllv_epi32(one, zeros), _mm256_add_epi32(zeros, one));
        // A unary code is at most one bit longer than its mantissa.
        let [low, high] = in_fours(mantissas);
        if !Streams::has_room(cursors, 2 * (low[1] + high[1]) as usize + 8) {
            break;
        }
        if order < 11 && low[1].max(high[1]) <= 52 {
            let [unary_low, unary_high] = in_fours(unary);
            cursors = streams.push(cursors, [low, unary_low]);
            cursors = streams.push(cursors, [high, unary_high]);
        } else {
            let [mantissas, unary]: [[[u64; 4]; 2]; 2] = bytemuck::cast([mantissas, unary]);
            for pair in 0..4 {
                let codes = [[mantissas[0][pair], mantissas[1][pair]], [unary[0][pair], unary[1][pair]]];
                cursors = streams.push(cursors, codes);
            }
        }
        done += 8;
    }
    streams.cursors = cursors;
    done
}

/// Writes a zero, and then where each unary code ends. Returns how many there are.
#[inline]
#[target_feature(enable = "avx2,bmi2,popcnt")]
fn list_ends(unary: &[[u8; 8]], ends: &mut [u32]) -> Option<usize> {
    let (mut before, mut count) = (_mm256_setzero_si256(), 0);
    ends[0] = 0;
    for word in unary {
        let (room, bits) = (ends.get_mut(1 + count..)?.first_chunk_mut::<72>()?, u64::from_le_bytes(*word));
        for (index, &byte) in word.iter().enumerate() {
            let places = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(ONES[usize::from(byte)])));
            let earlier = (bits & ((1 << (8 * index)) - 1)).count_ones() as usize;
            store(_mm256_add_epi32(before, places), &mut room[earlier..]);
            before = _mm256_add_epi32(before, _mm256_set1_epi32(8));
        }
        count += bits.count_ones() as usize;
    }
    Some(count)
}

#[inline]
#[target_feature(enable = "avx2,bmi2,popcnt")]
fn running_sums(mut values: __m256i) -> __m256i {
    values = _mm256_add_epi32(values, _mm256_slli_si256(values, 4));
    values = _mm256_add_epi32(values, _mm256_slli_si256(values, 8));
    let halves = _mm256_shuffle_epi32(values, 0xff);
    _mm256_add_epi32(values, _mm256_permute2x128_si256(halves, halves, 0x08))
}

/// The 32 bytes from this one on, with zeros past the end.
#[inline(always)]
fn window_at(streams: &[u8], byte: usize) -> Option<__m256i> {
    let rest = streams.get(byte..)?;
    if rest.len() >= 32 {
        return Some(load(rest));
    }
    let mut padded = [0_u8; 32];
    padded[..rest.len()].copy_from_slice(rest);
    Some(load(&padded))
}

/// The ends of the unary codes are listed in the offsets' own memory, and replaced eight at a time.
#[target_feature(enable = "avx2,bmi2,popcnt")]
pub(super) fn decode(order: u32, streams: &[u8], unary: &[[u8; 8]], offsets: &mut Vec<u32>) -> Option<usize> {
    let count = offsets.len();
    offsets.resize(count + 73, 0);
    if list_ends(unary, offsets)? != count {
        return None;
    }
    // A mantissa is `order - 1` bits longer than its unary code.
    let (splat, excess) = (|number| _mm256_set1_epi32(number), order as i32 - 1);
    let mantissa_bits = (offsets[count] as i32 + count as i32 * excess) as usize;
    let (one, lane) = (splat(1), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    let excesses = _mm256_mullo_epi32(lane, splat(excess));
    let (mut last, mut all_lengths, mut all_numbers) = (splat(-1), splat(0), splat(0));
    for first in (0..count).step_by(8) {
        let group = offsets.get_mut(first..)?.first_chunk_mut::<9>()?;
        let lanes = _mm256_cmpgt_epi32(splat((count - first) as i32), lane);
        let (before, after) = (load(group), load(&group[1..]));
        let lengths = _mm256_and_si256(lanes, _mm256_add_epi32(_mm256_sub_epi32(after, before), splat(excess)));
        let start = group[0] as i32 + first as i32 * excess;
        let window = window_at(streams, start as usize / 8)?;
        let starts = _mm256_add_epi32(_mm256_add_epi32(before, excesses), splat((start & 7) - group[0] as i32));
        let (word, shift) = (_mm256_srli_epi32(starts, 5), _mm256_and_si256(starts, splat(31)));
        let low = _mm256_srlv_epi32(_mm256_permutevar8x32_epi32(window, word), shift);
        let high = _mm256_permutevar8x32_epi32(window, _mm256_add_epi32(word, one));
        let bits = _mm256_or_si256(low, _mm256_sllv_epi32(high, _mm256_sub_epi32(splat(32), shift)));
        let top = _mm256_sllv_epi32(one, lengths);
        let values = _mm256_or_si256(_mm256_and_si256(bits, _mm256_sub_epi32(top, one)), top);
        let gaps = _mm256_and_si256(lanes, _mm256_sub_epi32(values, splat(1 << order)));
        let steps = running_sums(_mm256_sub_epi32(gaps, lanes));
        let found = _mm256_add_epi32(last, steps);
        store(found, group);
        last = _mm256_add_epi32(last, _mm256_permutevar8x32_epi32(steps, splat(7)));
        all_lengths = _mm256_or_si256(all_lengths, lengths);
        all_numbers = _mm256_or_si256(all_numbers, _mm256_or_si256(gaps, found));
    }
    offsets.truncate(count);
    // While every gap and every offset is below 2^31, no sum has wrapped.
    let is_sound = _mm256_testz_si256(all_lengths, splat(!31)) & _mm256_testz_si256(all_numbers, splat(i32::MIN));
    (is_sound == 1).then_some(mantissa_bits)
}
