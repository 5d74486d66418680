//! The one HTML file that holds a program compiled to WebAssembly.
//!
//! The page's script is the other half of the runtime's web host.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use zx2rs_language::{Machine, printable};

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 5] = [
    include_str!("screen.js"),
    include_str!("keyboard.js"),
    include_str!("sound.js"),
    include_str!("files.js"),
    include_str!("run.js"),
];
const BEST_COMPRESSION: u8 = 10;

/// The page for the program `name`, whose module is `wasm`.
pub fn page(name: &str, machine: Machine, wasm: &[u8]) -> String {
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(wasm, BEST_COMPRESSION);
    // One pass over the template, so that nothing in a name is taken for a slot.
    let pieces = TEMPLATE.split('@').map(|piece| match piece {
        "name" => escaped(name),
        "machine" => machine.to_string(),
        "style" => STYLE.to_owned(),
        "script" => SCRIPTS.join("\n"),
        "module" => STANDARD.encode(&compressed),
        markup => markup.to_owned(),
    });
    pieces.collect()
}

/// The text in a form that is only text, in an element or in an attribute.
fn escaped(text: &str) -> String {
    let escape = |character| match character {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", u32::from(character)),
        _ => character.into(),
    };
    printable(text).chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let page = page("</title><b a=\"@script@\">", Machine::Zx81, b"");
        assert!(page.contains("<title>&#60;/title&#62;&#60;b a=&#34;@script@&#34;&#62;</title>"));
        assert!(!page.contains("<b a="));
    }

    #[test]
    fn the_module_can_be_taken_out_again() {
        let page = page("game", Machine::Spectrum48, b"\0asm and more");
        let (_, rest) = page.split_once(r#"type="application/octet-stream">"#).unwrap();
        let compressed = STANDARD.decode(rest.split_once('<').unwrap().0).unwrap();
        let module = miniz_oxide::inflate::decompress_to_vec_zlib(&compressed).unwrap();
        assert_eq!(module, b"\0asm and more");
    }
}
