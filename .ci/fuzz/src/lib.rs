//! What every target expects of a file.

use zx2rs_transpiler::{Options, convert};

/// The file as `output_name`'s kind, or nothing if it is refused. Its messages must render.
pub fn converted(file_name: &str, bytes: &[u8], output_name: &str) -> Option<Vec<u8>> {
    match convert(file_name, bytes, &Options::new(), output_name) {
        Ok(converted) => {
            assert!(!converted.warnings().to_string().contains('\x1B'));
            Some(converted.bytes().to_vec())
        }
        Err(errors) => {
            assert!(errors.has_errors() && !errors.to_string().contains('\x1B'));
            None
        }
    }
}

/// A file is either refused, or gives a listing that is read as itself.
pub fn check_file(file_name: &str, bytes: &[u8]) {
    if let Some(listing) = converted(file_name, bytes, "out.bas") {
        let again = converted("out.bas", &listing, "out.bas").expect("a listing is readable");
        assert_eq!(String::from_utf8_lossy(&again), String::from_utf8_lossy(&listing));
    }
}
