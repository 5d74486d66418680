//! A listing ten times the size of another, all of it reachable.

use std::fmt::Write;

const COPIES: usize = 10;
/// The line numbers that each copy has to itself.
const SPAN: usize = 990;
const JUMPS: [&str; 4] = ["GO TO ", "GO SUB ", "RESTORE ", "RUN "];

/// Renumbered copies of a plain listing, behind a menu that can start any of them.
pub fn listing(original: &str) -> String {
    let lines: Vec<_> = original.lines().filter_map(|row| split_number(row.trim_start())).collect();
    assert!(lines.len() < SPAN, "the listing has too many lines to copy");
    let renumber = |copy: usize, line: usize| {
        2 * COPIES + copy * SPAN + lines.partition_point(|&(number, _)| number < line)
    };
    let mut text = "1 INPUT choice\n".to_owned();
    for copy in 0..COPIES {
        writeln!(text, "{} IF choice={copy} THEN GO TO {}", 2 + copy, renumber(copy, 0)).unwrap();
    }
    for copy in 0..COPIES {
        for &(number, statements) in &lines {
            let statements = JUMPS.iter().fold(statements.to_owned(), |statements, jump| {
                let parts = statements.split(jump).map(|part| match split_number(part) {
                    Some((target, rest)) => format!("{}{rest}", renumber(copy, target)),
                    None => part.to_owned(),
                });
                parts.collect::<Vec<_>>().join(jump)
            });
            writeln!(text, "{}{statements}", renumber(copy, number)).unwrap();
        }
    }
    text
}

fn split_number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
