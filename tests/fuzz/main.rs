//! The entry point for libFuzzer. `FUZZ_TARGET` chooses among the targets in `src/checks/fuzz.rs`.
#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let wanted = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let (_, target) =
        oterminus::checks::fuzz::TARGETS.into_iter().find(|(name, _)| *name == wanted).expect("a target");
    target(bytes);
});

#[cfg(not(fuzzing))]
fn main() {
    eprintln!("use tests/fuzz/run, which builds this with coverage");
}
