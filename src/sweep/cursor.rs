//! The one way in which the sweep reaches memory: a pointer that debug builds check at every access.

use std::mem::MaybeUninit;

/// The bits in a line.
pub(super) const LINE: usize = 512;
/// The words in a line.
pub(super) const WORDS: usize = LINE / 64;

/// Bits are set a byte at a time, since a run of them seldom has two in one byte to wait on.
#[inline(always)]
pub(super) fn byte_of(bit: usize) -> usize {
    (bit / 8) ^ if cfg!(target_endian = "big") { 7 } else { 0 }
}

/// The words of a buffer for this many bits. A load of a line may start at any bit up to the one
/// just past the last, or past the first line, and reads a line and a word. Nothing else reaches as far.
#[inline(always)]
pub(super) fn words_for(bits: usize) -> usize {
    (bits / 64).max(WORDS) + WORDS + 1
}

/// A place in a buffer. In a release build it is a bare pointer.
pub(super) struct Cursor<T> {
    at: *mut T,
    #[cfg(debug_assertions)]
    buffer: (usize, usize),
}

pub(super) type Words = Cursor<u64>;

impl<T> Clone for Cursor<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Cursor<T> {}

impl<T> PartialEq for Cursor<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl<T> Cursor<T> {
    #[inline(always)]
    fn new(at: *mut T, _count: usize) -> Self {
        Self {
            at,
            #[cfg(debug_assertions)]
            buffer: (at.addr(), at.addr() + _count * size_of::<T>()),
        }
    }

    pub(super) fn nowhere() -> Self {
        Self::new(std::ptr::null_mut(), 0)
    }

    /// Nothing may be written through it.
    #[inline(always)]
    pub(super) fn reading(buffer: &[T]) -> Self {
        Self::new(buffer.as_ptr().cast_mut(), buffer.len())
    }

    #[inline(always)]
    pub(super) fn writing(buffer: &mut [T]) -> Self {
        Self::new(buffer.as_mut_ptr(), buffer.len())
    }

    /// Each entry must be written before it is read.
    pub(super) fn filling(buffer: &mut [MaybeUninit<T>]) -> Self {
        Self::new(buffer.as_mut_ptr().cast(), buffer.len())
    }

    #[inline(always)]
    pub(super) fn cast<U>(self) -> Cursor<U> {
        Cursor {
            at: self.at.cast(),
            #[cfg(debug_assertions)]
            buffer: self.buffer,
        }
    }

    #[inline(always)]
    pub(super) fn add(self, count: usize) -> Self {
        Self { at: self.at.wrapping_add(count), ..self }
    }

    #[inline(always)]
    pub(super) fn sub(self, count: usize) -> Self {
        Self { at: self.at.wrapping_sub(count), ..self }
    }

    #[inline(always)]
    pub(super) fn address(self) -> usize {
        self.at.addr()
    }

    /// How many entries it is past another place.
    pub(super) fn past(self, other: *const T) -> usize {
        (self.at.addr() - other.addr()) / size_of::<T>()
    }

    /// The pointer, for an access to this many entries.
    #[inline(always)]
    pub(super) fn span(self, _count: usize) -> *mut T {
        #[cfg(debug_assertions)]
        if self.at.addr() < self.buffer.0 || self.at.addr() + _count * size_of::<T>() > self.buffer.1 {
            overrun();
        }
        self.at
    }

    /// The next entries, as a buffer of their own.
    #[inline(always)]
    pub(super) fn first(self, count: usize) -> Self {
        Self::new(self.span(count), count)
    }

    /// # Safety
    /// For this and the next three: the entries are in the buffer, which is alive, and nothing else refers to them.
    #[inline(always)]
    pub(super) unsafe fn get<'a>(self) -> &'a T {
        // SAFETY: passed on to the caller.
        unsafe { &*self.span(1) }
    }

    #[inline(always)]
    pub(super) unsafe fn get_mut<'a>(self) -> &'a mut T {
        // SAFETY: passed on to the caller.
        unsafe { &mut *self.span(1) }
    }

    #[inline(always)]
    pub(super) unsafe fn write(self, value: T) {
        // SAFETY: passed on to the caller.
        unsafe { self.span(1).write(value) }
    }

    #[inline(always)]
    pub(super) unsafe fn slice<'a>(self, count: usize) -> &'a mut [T] {
        // SAFETY: passed on to the caller.
        unsafe { std::slice::from_raw_parts_mut(self.span(count), count) }
    }
}

impl Words {
    /// Cuts off a buffer for this many bits. What is left starts on a line if this does.
    #[inline(always)]
    pub(super) fn split(self, bits: usize) -> (Self, Self) {
        (self.first(words_for(bits)), self.add(words_for(bits).next_multiple_of(WORDS)))
    }

    /// The 64 bits from this one on.
    ///
    /// # Safety
    /// The word that holds that bit, and the next, are in the buffer.
    #[inline(always)]
    pub(super) unsafe fn word_at(self, bit: usize) -> u64 {
        // SAFETY: passed on to the caller.
        let (low, high) = unsafe { (*self.add(bit / 64).get(), *self.add(bit / 64 + 1).get()) };
        ((u128::from(high) << 64 | u128::from(low)) >> (bit % 64)) as u64
    }

    /// # Safety
    /// The bit is in the buffer.
    #[inline(always)]
    pub(super) unsafe fn set_bit(self, bit: usize) {
        // SAFETY: passed on to the caller.
        unsafe { *self.cast::<u8>().add(byte_of(bit)).get_mut() |= 1 << (bit % 8) }
    }
}

#[cfg(debug_assertions)]
#[cold]
fn overrun() -> ! {
    panic!("the sweep reached outside a buffer")
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "outside a buffer"]
    fn one_word_too_many_is_caught() {
        let mut scratch = [0; 64];
        let (buffer, _) = Words::writing(&mut scratch).split(64);
        buffer.add(WORDS + 1).span(WORDS + 1);
    }
}
