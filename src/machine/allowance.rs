//! The threads and the memory that some work gets.

use std::ops::RangeInclusive;

use super::{Room, default_memory};
use crate::fault::Fault;

/// What the caller asks for.
pub(crate) struct Wish {
    pub(crate) threads: RangeInclusive<usize>,
    pub(crate) memory: Option<u64>,
    /// The work is for another machine, so the limits on this process do not bind it.
    pub(crate) runs_elsewhere: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) threads: usize,
    pub(crate) bytes: u64,
    /// What a hard limit leaves beside the threads.
    pub(crate) room: Option<Room>,
}

impl Allowance {
    /// The most threads that leave the work its floor of memory, or else the fewest. With less than `enough` it would
    /// be refused. Both are given the number of threads.
    pub(crate) fn fit(wish: &Wish, floor: impl Fn(usize) -> u64, enough: impl Fn(usize) -> u64) -> Self {
        let mut threads = *wish.threads.end();
        loop {
            let room = Room::for_threads(threads).filter(|_| !wish.runs_elsewhere);
            // The default leaves much of a low `ulimit` unused, so it gives way to what the work needs.
            let default = || default_memory().max(if room.is_some_and(Room::is_ulimit) { enough(threads) } else { 0 });
            let bytes = wish.memory.unwrap_or_else(default).min(room.map_or(u64::MAX, Room::bytes));
            if threads <= *wish.threads.start() || floor(threads) <= bytes {
                return Self { threads, bytes, room };
            }
            threads -= 1;
        }
    }

    /// For work that needs so many bytes. It blames the hard limit, if that is too low.
    pub(crate) fn refusal(self, work: String, least: u64) -> Fault {
        let Self { threads, bytes, room } = self;
        match room.filter(|room| room.bytes() < least) {
            Some(room) => room.refusal(work, threads, least),
            None => Fault::TooLittleMemory { budget: bytes, work, threads, least_megabytes: least.div_ceil(1_000_000) },
        }
    }
}
