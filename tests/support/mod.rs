//! What the tests share.

pub mod sandbox;
pub mod session;
pub mod terminal;

use std::time::Duration;

/// How long anything may take before a test gives up. It is generous because machines that run tests are busy.
pub const PATIENCE: Duration = Duration::from_secs(60);
