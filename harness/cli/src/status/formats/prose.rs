//! The author's Markdown in the formats that are not Markdown.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::bbcode::escape;

const LINK_SCHEMES: [&str; 3] = ["http", "https", "mailto"];

pub fn to_html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, inert_events(markdown));
    // A wide table scrolls in a box, and the page's policy allows classes but no `style` attributes.
    html.replace("<table>", "<div class=\"wide\" tabindex=\"0\"><table>")
        .replace("</table>", "</table></div>")
        .replace("<th style=\"text-align: ", "<th class=\"")
        .replace("<td style=\"text-align: ", "<td class=\"")
}

pub fn to_bbcode(markdown: &str) -> String {
    let pieces = inert_events(markdown).map(|event| match event {
        Event::Text(text) | Event::Code(text) => escape(&text),
        Event::Start(Tag::Link { dest_url, .. }) => {
            format!("[url={}]", dest_url.replace('[', "%5B").replace(']', "%5D"))
        }
        Event::Start(tag) => opening_tag(&tag).to_owned(),
        Event::End(tag) => closing_tag(tag).to_owned(),
        Event::SoftBreak => " ".to_owned(),
        Event::HardBreak | Event::Rule => "\n".to_owned(),
        _ => String::new(),
    });
    pieces.collect::<String>().trim_end().to_owned()
}

fn opening_tag(tag: &Tag) -> &'static str {
    match tag {
        Tag::Heading { .. } | Tag::Strong => "[b]",
        Tag::Emphasis => "[i]",
        Tag::BlockQuote(_) => "[quote]",
        Tag::CodeBlock(_) | Tag::Table(_) => "[code]\n",
        Tag::List(None) => "[list]\n",
        Tag::List(Some(_)) => "[list=1]\n",
        Tag::Item => "[*]",
        _ => "",
    }
}

fn closing_tag(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Heading(_) => "[/b]\n\n",
        TagEnd::Strong => "[/b]",
        TagEnd::Emphasis => "[/i]",
        TagEnd::Link => "[/url]",
        TagEnd::BlockQuote(_) => "[/quote]\n\n",
        TagEnd::CodeBlock | TagEnd::Table => "[/code]\n\n",
        TagEnd::List(_) => "[/list]\n\n",
        TagEnd::Paragraph => "\n\n",
        TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow => "\n",
        TagEnd::TableCell => "\t",
        _ => "",
    }
}

/// Prose quotes testers, so nothing in it may run or be fetched: HTML is shown as text, and a
/// picture becomes a link to it. Its top headings step down beneath the report's own.
fn inert_events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Html(html) | Event::InlineHtml(html) => Event::Text(html),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id },
        ) => {
            let dest_url = if is_plain_address(&dest_url) { dest_url } else { "#".into() };
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Event::Start(Tag::Heading { level: level.max(HeadingLevel::H2), id, classes, attrs })
        }
        Event::End(TagEnd::Heading(level)) => {
            Event::End(TagEnd::Heading(level.max(HeadingLevel::H2)))
        }
        other => other,
    })
}

fn is_plain_address(address: &str) -> bool {
    address
        .split_once(':')
        .is_none_or(|(scheme, _)| LINK_SCHEMES.contains(&&*scheme.to_lowercase()))
}
