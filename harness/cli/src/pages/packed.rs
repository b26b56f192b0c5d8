//! Data for a page's script, which `unpack` in `shared.js` reads.

use std::io::Write;

use anyhow::Result;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

/// JSON, deflated, in base64: short, and with no character that means anything in HTML.
pub fn pack(value: &impl Serialize) -> Result<String> {
    let mut deflater = ZlibEncoder::new(Vec::new(), Compression::default());
    deflater.write_all(&serde_json::to_vec(value)?)?;
    Ok(BASE64_STANDARD.encode(deflater.finish()?))
}
