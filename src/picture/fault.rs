//! What the user is told of a file that cannot be read. A library's own words go only to the log.

use std::fmt::Display;

use anyhow::{Error, Result, anyhow, ensure};

use crate::job;

/// An image of this many pixels costs too little for its header to be doubted.
pub const HARMLESS_AREA: u64 = 1 << 22;

pub fn damaged(cause: impl Display) -> Error {
    log::debug!("cannot decode: {cause}");
    anyhow!("the file is damaged or cut short")
}

/// For a sound file. `advice` completes "save it".
pub fn unsupported(feature: impl Display, advice: &str) -> Error {
    anyhow!("Glisten does not read {feature}; save it {advice}")
}

/// Runs a decoder, which may panic on nonsense.
pub fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    job::catch_panic(|| Ok(decode())).map_err(damaged)?
}

/// Refuses a header that promises more pixels than its format can pack into `bytes`.
pub fn check_fill(pixels: u64, bytes: u64, most_per_byte: u64) -> Result<()> {
    ensure!(
        pixels <= bytes.saturating_mul(most_per_byte).max(HARMLESS_AREA),
        damaged(format!("{bytes} bytes cannot hold {pixels} pixels"))
    );
    Ok(())
}
