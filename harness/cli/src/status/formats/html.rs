//! One self-contained page, with each chart's figures as a table beneath it.

use anyhow::Result;
use askama::Template;

use super::prose;
use crate::status::charts;
use crate::status::document::{Align, Document};

#[derive(Template)]
#[template(path = "status.html")]
struct Body<'a> {
    document: &'a Document,
    prose: Option<String>,
}

pub fn render(document: &Document) -> Result<String> {
    let body = Body { document, prose: document.prose.as_deref().map(prose::to_html) }.render()?;
    Ok(format!("<!doctype html><meta charset=\"utf-8\"><style>{}</style>{body}", charts::STYLE))
}
