//! The instruction sets that this CPU has, and the one to use. The sweep, the codec and the full check follow it.
#![allow(unsafe_code)]

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InstructionSet {
    /// With VBMI2: Ice Lake, Zen 4 or later.
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

impl InstructionSet {
    /// The fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            has_avx512().then_some(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            has_avx2().then_some(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("neon").then_some(Self::Neon),
            Some(Self::Portable),
        ];
        sets.into_iter().flatten()
    }

    /// The one that `CHOMP_KERNEL` names, or else the fastest. It is always an available one.
    #[inline]
    pub(crate) fn chosen() -> Result<Self, &'static str> {
        static CHOSEN: LazyLock<Result<InstructionSet, String>> = LazyLock::new(|| {
            let name = std::env::var_os("CHOMP_KERNEL").unwrap_or_default();
            let is_wanted = |set: &InstructionSet| name.is_empty() || name.eq_ignore_ascii_case(set.name());
            InstructionSet::available().find(is_wanted).ok_or_else(|| {
                let names: Vec<&str> = InstructionSet::available().map(InstructionSet::name).collect();
                format!("CHOMP_KERNEL is {name:?}; unset it, or name one this CPU has: {}", names.join(", "))
            })
        });
        CHOSEN.as_ref().copied().map_err(String::as_str)
    }

    /// Runs ordinary code with these instructions, as far as that code is inlined.
    ///
    /// # Safety
    /// The CPU has them.
    #[inline]
    pub(crate) unsafe fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            // SAFETY: passed on to the caller.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => unsafe { with_avx512(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => unsafe { with_avx2(work) },
            // Ordinary code for aarch64 has NEON already.
            #[cfg(target_arch = "aarch64")]
            Self::Neon => work(),
            Self::Portable => work(),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }
}

/// The same with the chosen set.
#[inline]
pub(crate) fn accelerate<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: the chosen set is an available one.
    unsafe { InstructionSet::chosen().unwrap_or(InstructionSet::Portable).run(work) }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(crate) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vbmi2,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
pub(crate) fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Every feature that an AVX2 kernel enables.
#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

/// Every feature that an AVX-512 kernel enables. Skylake, which lacks VBMI2, sweeps no faster with
/// AVX-512 than with AVX2.
#[cfg(target_arch = "x86_64")]
fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512cd")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512vl")
}
