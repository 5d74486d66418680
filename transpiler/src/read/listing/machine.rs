//! Tells which machine a listing is for.

use super::Notation;
use super::escape::Dialect;
use super::layout::SourceLine;
use super::lexer::tokenise;
use super::names::Names;
use super::notes::{Notes, Topic};
use super::outline::Statement;
use super::vocabulary::{Role, Vocabulary, is_capitals};
use crate::diagnostic::Diagnostic;
use crate::read::codes::{Part, first_operands, parts};
use zx2rs_language::syntax::parse_line;
use zx2rs_language::{Keyword, Machine};

/// Keywords whose effect differs between the ZX81 and the Spectrum.
const TELLING: [Keyword; 6] =
    [Keyword::Plot, Keyword::Code, Keyword::Chr, Keyword::Peek, Keyword::Poke, Keyword::Usr];

/// How many lines show each thing that only some machines have.
#[derive(Default)]
struct Signs {
    zx81_keywords: usize,
    /// RAND, which people also write for the Spectrum's RANDOMIZE.
    zx81_spellings: usize,
    zx81_escapes: usize,
    spectrum: usize,
    spectrum_128: usize,
    timex: usize,
}

/// `text` is the whole file, with its prose and comments.
pub(super) fn recognise(
    file_name: &str,
    text: &str,
    lines: &[&SourceLine],
    names: &Names,
    notes: &mut Notes,
) -> Machine {
    let mut signs = Signs::default();
    lines.iter().for_each(|line| signs.add(line, names));
    let zx81 = signs.zx81_keywords + signs.zx81_spellings + signs.zx81_escapes;
    let file_name =
        std::path::Path::new(file_name).file_name().unwrap_or_default().to_string_lossy();
    let (machine, doubt) =
        if zx81 >= signs.spectrum.max(1) && (signs.zx81_keywords > 0 || signs.spectrum == 0) {
            (Machine::Zx81, None)
        } else if signs.timex > 0 && signs.timex >= signs.spectrum_128 {
            (Machine::Ts2068, None)
        } else if signs.spectrum_128 > 0 {
            (Machine::Spectrum128, None)
        } else if signs.spectrum > 0 {
            (Machine::Spectrum48, None)
        } else {
            weigh(mention_leaning(&file_name) + mention_leaning(text), lines, names)
        };
    let contradiction = || {
        let warning = Diagnostic::warning(format!(
            "this listing names the ZX81, but it is taken for the {machine}"
        ));
        (machine != Machine::Zx81
            && [text, &file_name].into_iter().any(|text| mentions(text, ZX81_NAMES)))
        .then(|| {
            warning.with_help(format!(
                "say --machine {} to confirm that, or --machine zx81",
                machine.id()
            ))
        })
    };
    doubt
        .or_else(contradiction)
        .into_iter()
        .for_each(|warning| notes.add(Topic::WholeFile, warning));
    machine
}

impl Signs {
    fn add(&mut self, line: &SourceLine, names: &Names) {
        let code = &line.outline.code;
        let commands = line.outline.statements().filter(is_command);
        let mut keywords: Vec<Keyword> =
            commands.filter_map(|statement| statement.keyword()).collect();
        for (word, from_word) in line
            .outline
            .words()
            .filter(|(word, _)| word.len() > 1 && !names.contains(word.as_bytes()))
        {
            let keyword =
                Vocabulary::ANY.whole_word(from_word.as_bytes()).map(|found| found.keyword);
            let is_written_as_keyword =
                is_capitals(word.as_bytes()) || !line.outline.starts_in_capitals();
            keywords
                .extend(keyword.filter(|&keyword| {
                    is_written_as_keyword && Role::of(keyword) != Role::Command
                }));
        }
        let lacks = |machine| keywords.iter().any(|keyword| keyword.code(machine).is_none());
        let only_on = |machine| {
            keywords.iter().any(|keyword| {
                keyword.code(machine).is_some() && keyword.code(Machine::Spectrum48).is_none()
            })
        };
        let says_rand = line.outline.statements().any(|statement| {
            statement.split().0.eq_ignore_ascii_case("RAND") && is_command(&statement)
        });
        // listbasic prints FREE and STICK as the characters that share their codes.
        let has_timex_symbol = code.contains('~') || code.contains("|(");

        self.zx81_keywords += usize::from(only_on(Machine::Zx81) || code.contains("**"));
        self.zx81_spellings += usize::from(says_rand);
        self.zx81_escapes += usize::from(has_zx81_escape(line.body.text()));
        self.spectrum += usize::from(
            lacks(Machine::Zx81)
                || code.contains([':', '\'', '#'])
                || line.outline.statements().any(|s| has_prompt(&s)),
        );
        let names_ram_disk = line.outline.statements().any(|statement| {
            statement.command.is_some() && statement.split().1.trim_start().starts_with('!')
        });
        self.spectrum_128 += usize::from(only_on(Machine::Spectrum128) || names_ram_disk);
        self.timex += usize::from(only_on(Machine::Ts2068) || has_timex_symbol);
    }
}

/// `PLAYER=1` lacks its LET, and does not play anything.
fn is_command(statement: &Statement) -> bool {
    let (_, operands) = statement.split();
    !operands
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '$')
        .trim_start()
        .starts_with('=')
}

fn has_prompt(statement: &Statement) -> bool {
    statement.keyword() == Some(Keyword::Input) && statement.text.contains(['"', ';'])
}

fn has_zx81_escape(text: &str) -> bool {
    let is_zx81_character = |c| matches!(c, '▒' | '🮎'..='🮒' | '🅐'..='🆉');
    let starts_escape = |at: usize| match text.as_bytes()[at..] {
        [b'\\', first @ (b'#' | b',' | b'~' | b'@' | b';' | b'!'), second, ..]
            if first == second =>
        {
            true
        }
        [b'\\', b'!' | b'|', b':' | b'.' | b'\'', ..] => true,
        [b'%', first, b'%', second, ..] => {
            first.is_ascii_alphabetic() && second.is_ascii_alphabetic()
        }
        _ => false,
    };
    text.match_indices(['\\', '%']).any(|(at, _)| starts_escape(at))
        || !text.is_ascii() && text.contains(is_zx81_character)
}

/// Chooses for a listing whose keywords both the ZX81 and the Spectrum have, and warns if the choice matters.
fn weigh(mentioned: i32, lines: &[&SourceLine], names: &Names) -> (Machine, Option<Diagnostic>) {
    let cleanly = |machine, line: &SourceLine| {
        let tokenised =
            tokenise(Dialect::new(machine, Notation::usual_for(machine)), names, &line.body);
        let is_clean = tokenised.notes.iter().all(|(topic, _)| *topic == Topic::Names);
        (is_clean && parse_line(machine, &tokenised.bytes).error.is_none())
            .then_some(tokenised.bytes)
    };
    let on_zx81 = |line: &&SourceLine| {
        is_capitals(line.body.text().as_bytes()).then(|| cleanly(Machine::Zx81, line))?
    };
    let Some(tokenised) = lines.iter().map(on_zx81).collect::<Option<Vec<_>>>() else {
        return (Machine::Spectrum48, None);
    };
    let has_escapes = |line: &&&SourceLine| line.body.text().contains(['\\', '%']);
    if lines.iter().filter(has_escapes).any(|line| cleanly(Machine::Spectrum48, line).is_none()) {
        return (Machine::Zx81, None);
    }

    let leanings = lines
        .iter()
        .zip(&tokenised)
        .map(|(line, bytes)| text_leaning(line) + operand_leaning(bytes));
    let leaning = leanings.sum::<i32>() + mentioned;
    let (machine, other) = if leaning > 0 {
        (Machine::Zx81, Machine::Spectrum48)
    } else {
        (Machine::Spectrum48, Machine::Zx81)
    };
    let telling = lines.iter().zip(&tokenised).find_map(|(line, bytes)| {
        let parts = parts(Machine::Zx81, bytes);
        let keyword = TELLING
            .into_iter()
            .find(|&keyword| parts.iter().any(|(_, part)| *part == Part::Keyword(keyword)));
        Some((
            line,
            keyword.map(Keyword::name).or(line.body.text().contains('%').then_some("`%`"))?,
        ))
    });
    // The ZX81's INPUT has no prompt, so its programs print one, where a Spectrum's need not.
    let prints_prompt = lines.array_windows().find(|pair| {
        pair.map(|line| line.outline.command().map(|command| command.keyword))
            == [Some(Keyword::Print), Some(Keyword::Input)]
    });
    let unsure_input = prints_prompt.filter(|_| leaning == 0).map(|[_, input]| (input, "INPUT"));
    let doubt = telling.or(unsure_input).map(|(line, what)| {
        let message = format!(
            "this listing fits both the ZX81 and the Spectrum, where {what} differs; it is taken for the {machine}"
        );
        let help =
            format!("say --machine {} to confirm that, or --machine {}", machine.id(), other.id());
        Diagnostic::warning(message).at(line.body.span.clone()).with_help(help)
});
    (machine, doubt)
}

/// Above zero for the ZX81, and below it for the Spectrum.
fn text_leaning(line: &SourceLine) -> i32 {
    let text = line.body.text();
    let spelling = |statement: Statement| match statement.split().0 {
        "GOTO" | "GOSUB" | "CONT" => 1,
        "GO TO" | "GO SUB" | "RANDOMIZE" | "CONTINUE" => -1,
        _ => 0,
    };
    let percent = |(at, _)| if text[at + 1..].starts_with(char::is_alphanumeric) { 2 } else { -2 };
    let symbols =
        -2 * i32::from(line.outline.code.contains('^')) - 2 * i32::from(text.contains(['#', '[']));
    line.outline.statements().map(spelling).sum::<i32>()
        + text.match_indices('%').map(percent).sum::<i32>()
        + symbols
}

const ZX81_NAMES: &[&str] = &["ZX81", "TS1000", "SINCLAIR1000"];

fn mention_leaning(text: &str) -> i32 {
    3 * (i32::from(mentions(text, ZX81_NAMES)) - i32::from(mentions(text, &["SPECTRUM", "2068"])))
}

fn mentions(text: &str, names: &[&str]) -> bool {
    let text = text.to_ascii_uppercase().replace([' ', '-', '_', '/'], "");
    names.iter().any(|name| text.contains(name))
}

fn operand_leaning(bytes: &[u8]) -> i32 {
    use Keyword::{Chr, Pause, Peek, Plot, Poke, Usr};
    let leaning = |(keyword, value): (Keyword, f64)| match (keyword, value as u32) {
        (Peek | Poke | Usr, 16385..=17500) => 5,
        (Peek | Poke | Usr, 22528..=23800 | 32768..) | (Plot, 64..) | (Pause, 0) => -5,
        (Pause, 32768..) | (Chr, 118) => 3,
        (Chr, 28 | 37 | 38 | 128) => 1,
        (Chr, 13 | 32 | 48 | 64 | 65 | 143 | 144) => -1,
        _ => 0,
    };
    first_operands(Machine::Zx81, bytes).into_iter().map(leaning).sum()
}
