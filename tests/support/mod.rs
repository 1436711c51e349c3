//! What the tests share.

pub mod fake_server;
pub mod sandbox;
pub mod session;
pub mod terminal;
pub mod tree;

use std::time::Duration;

/// How long anything may take before a test gives up. It is generous because machines that run tests are busy.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + PATIENCE;
    while !condition() {
        assert!(std::time::Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
