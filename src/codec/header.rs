//! The record at the start of a chunk. Only this module knows bincode.

use bincode::config::{self, Config};

pub(super) const BYTES: usize = 5;

#[derive(Clone, Copy, Debug, bincode::Encode, bincode::Decode)]
pub(super) struct Header {
    pub(super) count: u16,
    /// The order of the Exp-Golomb code: the fewest bits in a mantissa.
    pub(super) order: u8,
    pub(super) mantissa_bytes: u16,
}

fn layout() -> impl Config {
    config::standard().with_little_endian().with_fixed_int_encoding().with_limit::<BYTES>()
}

impl Header {
    pub(super) fn to_bytes(self) -> [u8; BYTES] {
        let mut bytes = [0; BYTES];
        let written = bincode::encode_into_slice(self, &mut bytes, layout());
        debug_assert!(matches!(written, Ok(BYTES)));
        bytes
    }

    /// The header, and what follows it.
    pub(super) fn split(data: &[u8]) -> Option<(Self, &[u8])> {
        let (header, read) = bincode::decode_from_slice(data, layout()).ok()?;
        Some((header, &data[read..]))
    }
}
