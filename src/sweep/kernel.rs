//! Dispatches on the instruction set at run time, so that one binary runs on every node of a cluster.

use std::fmt;

use super::line::Line;
#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
use crate::cpu::InstructionSet as Set;
use crate::fault::{Fault, Result};

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernel(Set);

impl Kernel {
    #[cfg(test)]
    pub(crate) const PORTABLE: Self = Self(Set::Portable);

    #[cfg(test)]
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        Set::available().map(Self)
    }

    pub(crate) fn chosen() -> Result<Self> {
        Set::chosen().map(Self).map_err(Fault::input)
    }

    /// Runs ordinary code with this instruction set, as far as that code is inlined.
    #[inline]
    pub(crate) fn accelerate<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: a `Kernel` holds only a set that the CPU has.
        unsafe { self.0.run(work) }
    }

    /// # Safety
    /// As the task requires.
    pub(super) unsafe fn run<T: Task>(self, task: T) -> T::Output {
        // SAFETY: a `Kernel` holds only a set that the CPU has; the rest is passed on to the caller.
        unsafe {
            match self.0 {
                #[cfg(target_arch = "x86_64")]
                Set::Avx512 => crate::cpu::with_avx512(
                    #[inline(always)]
                    || task.run::<avx512::Avx512>(),
                ),
                #[cfg(target_arch = "x86_64")]
                Set::Avx2 => crate::cpu::with_avx2(
                    #[inline(always)]
                    || task.run::<avx2::Avx2>(),
                ),
                #[cfg(target_arch = "aarch64")]
                Set::Neon => task.run::<Neon>(),
                Set::Portable => task.run::<Portable>(),
            }
        }
    }
}

/// Work that is written once, and compiled for each kernel.
pub(super) trait Task {
    type Output;

    /// # Safety
    /// The CPU has the kernel's instructions, and the task's buffers are as it says.
    unsafe fn run<L: Line>(self) -> Self::Output;
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}
