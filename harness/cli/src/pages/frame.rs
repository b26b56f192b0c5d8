//! What every page shares: its head, its stylesheet, and the policy that keeps it inert.

use anyhow::Result;
use askama::Template;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

const SHARED_STYLE: &str = include_str!("../../templates/pages/frame.css");

/// The browser is told to run these scripts and apply these styles, and no others. So `style`
/// attributes do nothing, and markup that slipped past escaping could neither run nor fetch.
#[derive(Default)]
pub struct Page<'a> {
    /// Plain text, for the browser's tab.
    pub title: &'a str,
    /// HTML, with everything from outside quiver escaped.
    pub body: &'a str,
    pub styles: &'a [&'a str],
    /// Modules, each after those that it imports. They are joined into one, without their imports.
    pub scripts: &'a [&'a str],
}

#[derive(Template)]
#[template(path = "pages/frame.html")]
struct Frame<'a> {
    page: &'a Page<'a>,
    policy: String,
    style: String,
    script: String,
}

impl Page<'_> {
    pub fn render(&self) -> Result<String> {
        let style = joined(&[&[SHARED_STYLE], self.styles].concat());
        let script = joined(self.scripts);
        let script: String =
            script.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect();
        let policy = format!(
            "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; \
             style-src {}; script-src {}",
            source(&style),
            source(&script)
        );
        Ok(Frame { page: self, policy, style, script }.render()?)
    }
}

/// Browsers hash a text after reading CRLF, which a checkout on Windows may have, as LF.
fn joined(texts: &[&str]) -> String {
    texts.concat().replace("\r\n", "\n")
}

/// How a policy allows this text alone.
fn source(text: &str) -> String {
    if text.is_empty() {
        return "'none'".to_owned();
    }
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
