//! One self-contained page, with each chart's figures as a table beneath it.

use anyhow::Result;
use askama::Template;

use super::prose;
use crate::pages::Page;
use crate::status::charts;
use crate::status::document::{Align, Document};

const STYLE: &str = include_str!("../../../templates/status/page.css");

#[derive(Template)]
#[template(path = "status/body.html")]
struct Body<'a> {
    document: &'a Document,
    prose: Option<String>,
}

pub fn render(document: &Document) -> Result<String> {
    let body = Body { document, prose: document.prose.as_deref().map(prose::to_html) }.render()?;
    Page { title: &document.title, body: &body, styles: &[STYLE, charts::STYLE], scripts: &[] }
        .render()
}
