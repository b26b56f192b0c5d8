use std::io::Write;

use super::Format;
use crate::json::Reader;
use crate::json::strategies::json;
use crate::{Json, limits};

fn read(format: &str, bytes: impl AsRef<[u8]>) -> Result<Json, String> {
    format.parse::<Format>().unwrap().parse(bytes.as_ref(), &mut Reader::default())
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

const SAMPLES: [(&str, &str, &str); 6] = [
    ("json", "{\n\"gold\": 5, \"name\": \"Zoë\"\n}\n", r#"{"gold":5,"name":"Zoë"}"#),
    (
        "toml",
        "log = '''a\nb'''\ngold = 5\nodds = inf\n[[units]]\nat = 1.5\n",
        r#"{"log":"a\nb","gold":5,"odds":"inf","units":[{"at":1.5}]}"#,
    ),
    ("text", "gold 5\n\n  Zoë \n", r#"["gold 5","","  Zoë "]"#),
    (
        "ini",
        "version=007\n; a remark\n# another\n[game]\ngold = 5\nname=\"Zoë\"\nover=FALSE\nunit=a\nunit=b\n\
         rows={\"x\",\"say\"\n1,\"a=b\"\n}\n [map] \n####\n#. #\n",
        r#####"{"version":"007","game":{"gold":5,"name":"Zoë","over":false,"unit":["a","b"],
            "rows":"{\"x\",\"say\"","rows_lines":["1,\"a=b\"","}"]},"map":{"lines":["####","#. #"]}}"#####,
    ),
    (
        "xml",
        "<?xml version=\"1.0\"?>\n<game turn=\"2\">\n <unit>a &amp; b</unit>\n <unit hp=\"1\">c</unit>\n <row> .\n. </row>\n</game>\n",
        r##"{"game":{"@turn":2,"unit":["a & b",{"@hp":1,"#text":"c"}],"row":" .\n. ","#order":"unit row"}}"##,
    ),
    (
        "yaml",
        "&top\nbig: 123456789012345678901\ncode: '5'\n3: ~\nship: &s !Frigate {hp: 2, game: *top}\nflag: *s\n",
        r#"{"big":123456789012345678901,"code":"5","3":null,
            "ship":{"!Frigate":{"hp":2,"game":{"*up":2}}},"flag":{"!Frigate":{"hp":2,"game":{"*up":2}}}}"#,
    ),
];

#[test]
fn each_format_gives_one_state_however_it_was_saved() {
    for (format, text, state) in SAMPLES {
        let wide = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
        let (marked, windows) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
        for bytes in [text.into(), marked.into(), windows.into(), wide.collect::<Vec<_>>()] {
            assert_eq!(read(format, &bytes), Ok(json(state)), "{format}");
            assert_eq!(read(&format!("{format}.gz"), packed(&bytes)), Ok(json(state)));
        }
    }
    assert_eq!(
        read("ini", b"name=Fran\xe7ois \xe0 Orl\xe9ans"),
        Ok(json(r#"{"name":"François à Orléans"}"#))
    );
}

#[test]
fn saves_that_differ_give_states_that_differ() {
    for (format, one, other) in [
        ("xml", "<a><b/><c/></a>", "<a><c/><b/></a>"),
        ("xml", "<a><b/><c/><c/><b/><c/></a>", "<a><b/><c/><b/><c/><c/></a>"),
        ("xml", "<a>x<b/></a>", "<a><b/>x</a>"),
        ("xml", "<a>9007199254740993</a>", "<a>9007199254740992</a>"),
        ("ini", "a=1\na=2", "a=3\na=2"),
        ("ini", "[u]\na=1\n[u]\na=2", "[u]\na=3\n[u]\na=2"),
        ("ini", "a=01", "a=1"),
        ("ini", "a=1e2", "a=100"),
        ("ini", "[s]\na=1\rb=2", "[s]\na=1\rb=3"),
        ("ini", "[m]\n#@.#", "[m]\n#.@#"),
        ("yaml", "!Tank {}", "!Ship {}"),
        ("yaml", "a: 1\n---\na: 2", "a: 1\n---\na: 3"),
        ("text", "a \n", "a\n"),
    ] {
        assert_ne!(read(format, one).unwrap(), read(format, other).unwrap(), "{one}");
    }
}

#[test]
fn a_flaw_is_named_with_its_position() {
    for (format, text, problem) in [
        ("json", &b"\n{\"a\":\n  nope}"[..], "expected a value at line 3, column 3"),
        ("json", b"{\"a\":\"\xe9\"}", "not UTF-8 at line 1, column 7"),
        ("toml", b"a = 1\nb = ?", "at line 2, column 5"),
        ("ini", b"a=1\n[game\n", "lacks its ] at line 2, column 6"),
        ("ini", b"{\"a\":1}", "no section and no key"),
        ("xml", b"<a>\n<b></a>", "at line 2, column 4"),
        ("xml", b"<a>\n<b/>", "<a> is not closed at line 2"),
        ("yaml", b"a: 1\nb: [1\nc: 2", "at line 3"),
        ("yaml", b"a: 1\na: 2", "stands twice"),
        ("text", b"ab\ncd\0", "a zero byte at line 2, column 3"),
        ("text", b" \n", "it is empty"),
        ("json.gz", b"{}", "does not unpack"),
    ] {
        let error = read(format, text).unwrap_err();
        assert!(error.contains(problem), "{format}: {error}");
    }
}

#[test]
fn a_save_past_a_limit_is_refused() {
    let doubling = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let chain = (1..200).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1));
    for (format, text) in [
        ("yaml", format!("a0: &a0 x\n{}", doubling.collect::<String>())),
        ("yaml", format!("a0: &a0 x\n{}", chain.collect::<String>())),
        ("xml", "<a>".repeat(100_000)),
        ("text", "a\n".repeat(limits::VALUES)),
    ] {
        assert!(read(format, text).unwrap_err().contains("the limit of"), "{format}");
    }
    let bomb = packed(&[b' '; 1 << 20]).repeat(1000);
    assert!(read("text.gz", bomb).unwrap_err().contains("the limit of 45 MiB"));
}
