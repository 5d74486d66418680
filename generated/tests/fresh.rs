//! The checked-in Rust is what the transpiler makes today.

use std::path::Path;
use std::{env, fs};
use zx2rs_transpiler::{Options, Style, check, transpile};

#[test]
fn every_example_is_free_of_warnings_and_its_rust_is_fresh() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifest = include_str!("../Cargo.toml");
    let files = fs::read_dir(root.join("../examples")).unwrap().map(|entry| entry.unwrap().path());
    let listings: Vec<_> = files.filter(|path| path.extension() == Some("bas".as_ref())).collect();
    assert_eq!(2 * listings.len(), manifest.matches("[[example]]").count());

    for path in listings {
        let name = path.file_name().unwrap().to_str().unwrap();
        let listing = fs::read(&path).unwrap();
        for (style, folder) in [(Style::Exact, "src"), (Style::Port, "src/port")] {
            let rust = transpile(name, &listing, &Options::new().style(style)).unwrap().rust();
            let checked_in = root.join(folder).join(name).with_extension("rs");
            if env::var_os("ZX2RS_REWRITE").is_some() {
                fs::write(&checked_in, &rust).unwrap();
            }
            assert!(
                fs::read_to_string(&checked_in).unwrap().lines().eq(rust.lines()),
                "the Rust for {name} is stale: run `ZX2RS_REWRITE=1 cargo test --test fresh`"
            );
        }
        assert_eq!(check(name, &listing, &Options::new()).to_string(), "");
    }
}

#[test]
fn the_manual_shows_what_its_listing_becomes() {
    let block = |page: &str, fence| {
        page.replace('\r', "").split_once(fence).unwrap().1.split_once("```").unwrap().0.to_owned()
    };
    let exact = include_str!("../../docs/generated-rust.md");
    let (port, readme) = (include_str!("../../docs/port.md"), include_str!("../../README.md"));
    for (style, source, page) in
        [(Style::Exact, exact, exact), (Style::Port, exact, port), (Style::Port, readme, readme)]
    {
        let listing = block(source, "```basic\n");
        let program =
            transpile("guess.bas", listing.as_bytes(), &Options::new().style(style)).unwrap();
        assert!(program.rust().contains(&block(page, "```rust\n")), "{}", program.rust());
    }
}
