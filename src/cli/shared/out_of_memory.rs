//! The last resort under a `ulimit` on memory. Rust aborts when an allocation fails, and this gives advice instead.

/// A database is as safe as after a kill.
#[cfg(unix)]
#[allow(unsafe_code)]
pub(in crate::cli) fn advise_instead_of_aborting() {
    const ADVICE: &str = "chomp: the memory that this process may use has run out; raise `ulimit -v` and `ulimit -d`, \
                          or ask for less or for fewer --threads. Earlier work is kept\n";
    let advise = || {
        // SAFETY: the pointer and the length are those of one static string.
        unsafe { libc::write(libc::STDERR_FILENO, ADVICE.as_ptr().cast(), ADVICE.len()) };
        signal_hook::low_level::exit(crate::cli::Exit::Failed as i32)
    };
    // SAFETY: the handler calls only `write` and `_exit`, which a signal handler may.
    let _ = unsafe { signal_hook::low_level::register(signal_hook::consts::SIGABRT, advise) };
}

#[cfg(not(unix))]
pub(in crate::cli) fn advise_instead_of_aborting() {}
