//! The files that a run reads and writes.

use super::options::Options;
use crate::host::native::record::{self, Gif, PaperPicture, PaperText, Wav};
use crate::host::native::{about, is_same_file, read_limited};
use crate::host::{Recorder, Script, View};
use crate::launch::{Ending, Outcome};
use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use zx2rs_language::Machine;

pub fn read_script(path: &Path) -> io::Result<Script> {
    let invalid = |cause: String| about(path, &io::Error::new(ErrorKind::InvalidData, cause));
    let text =
        String::from_utf8(read_limited(path)?).map_err(|_| invalid("not UTF-8 text".into()))?;
    text.parse::<Script>().map_err(|error| invalid(error.to_string()))
}

pub fn read_rom(path: &Path, machine: Machine) -> io::Result<Vec<u8>> {
    let kilobytes: &[usize] = match machine {
        Machine::Spectrum48 => &[16],
        Machine::Spectrum128 => &[16, 32],
        Machine::Ts2068 => &[16, 24],
        Machine::Zx81 => &[8],
    };
    let rom = read_limited(path)?;
    if kilobytes.iter().any(|size| size * 1024 == rom.len()) {
        return Ok(rom);
    }
    let sizes = Vec::from_iter(kilobytes.iter().map(|size| format!("{size}K"))).join(" or ");
    let cause =
        format!("a ROM image of the {machine} has {sizes}, and this has {} bytes", rom.len());
    Err(about(path, &io::Error::new(ErrorKind::InvalidData, cause)))
}

/// Makes sure before the run that each output can be written and will destroy nothing that the run
/// needs. It leaves every file as it was.
pub fn check_outputs(options: &Options, input: Option<&Path>) -> io::Result<()> {
    let mut used = Vec::from_iter(
        [input, options.script.as_deref(), options.rom.as_deref()].into_iter().flatten(),
    );
    let mut created = Vec::new();
    let outputs = [
        &options.scr,
        &options.png,
        &options.gif,
        &options.wav,
        &options.printer,
        &options.summary,
    ];
    let checked = outputs.into_iter().flatten().try_for_each(|path| {
        if used.iter().any(|other| is_same_file(other, path)) {
            return Err(about(path, &io::Error::other("the run already uses this file")));
        }
        used.push(path);
        probe(path, &mut created).map_err(|error| about(path, &error))
    });
    created.iter().try_for_each(fs::remove_file).and(checked)
}

fn probe(path: &Path, created: &mut Vec<PathBuf>) -> io::Result<()> {
    match fs::metadata(path) {
        // Opening a pipe and closing it again would end its reader.
        Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => {}
        Ok(_) => drop(OpenOptions::new().append(true).open(path)?),
        Err(_) => {
            OpenOptions::new().append(true).create(true).open(path)?;
            created.push(fs::canonicalize(path)?);
        }
    }
    Ok(())
}

/// Starts the files that grow during the run.
pub fn recorders(options: &Options, machine: Machine) -> io::Result<Vec<Box<dyn Recorder>>> {
    let mut recorders: Vec<Box<dyn Recorder>> = Vec::new();
    if let Some(path) = &options.gif {
        recorders.push(Box::new(Gif::create(path)?));
    }
    if let Some(path) = &options.wav {
        recorders.push(Box::new(Wav::create(path, machine)?));
    }
    match &options.printer {
        Some(path)
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) =>
        {
            recorders.push(Box::new(PaperPicture::create(path)?));
        }
        Some(path) => recorders.push(Box::new(PaperText::create(path)?)),
        None => {}
    }
    Ok(recorders)
}

/// Writes the files of the final screen, and returns what went wrong.
pub fn write_screen(options: &Options, view: &dyn View) -> impl Iterator<Item = io::Error> + use<> {
    let scr = options.scr.as_deref().map(|path| write(path, &*view.screen()));
    let png = options.png.as_deref().map(|path| write(path, &record::png(view)?));
    [scr, png].into_iter().flatten().filter_map(Result::err)
}

pub fn write_summary(options: &Options, outcome: &Outcome) -> Option<io::Error> {
    write(options.summary.as_deref()?, summary(outcome.ending(), outcome.seconds()).as_bytes())
        .err()
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes).map_err(|error| about(path, &error))
}

fn summary(ending: &Ending, seconds: f64) -> String {
    let end = match ending {
        Ending::Report { .. } | Ending::Reset | Ending::Unsupported => "report",
        Ending::EndOfScript | Ending::Closed => "script",
        Ending::OutOfTime => "time",
    };
    let report = match ending {
        Ending::Report { text, .. } => {
            format!("\"{}\"", String::from_iter(text.chars().map(json_character)))
        }
        _ => "null".to_owned(),
    };
    format!("{{\"end\": \"{end}\", \"report\": {report}, \"seconds\": {seconds:.6}}}\n")
}

fn json_character(character: char) -> String {
    match character {
        '"' | '\\' | '\0'..' ' => format!("\\u{:04x}", u32::from(character)),
        _ => character.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use zx2rs_language::Report;

    #[test]
    fn the_summary_is_json() {
        let ending =
            Ending::Report { report: Report::Ok, text: "0 \"OK".into(), line: 1, statement: 1 };
        let expected = r#"{"end": "report", "report": "0 \u0022OK", "seconds": 1.500000}"#;
        assert_eq!(summary(&ending, 1.5).trim_end(), expected);
        let expected = r#"{"end": "time", "report": null, "seconds": 60.000000}"#;
        assert_eq!(summary(&Ending::OutOfTime, 60.0).trim_end(), expected);
    }

    #[test]
    fn a_refused_call_leaves_every_file_as_it_was() {
        let scratch = tempfile::tempdir().unwrap();
        let [input, fresh, stray] =
            ["game.bas", "new.scr", "no/such.png"].map(|name| scratch.path().join(name));
        fs::write(&input, "10 STOP").unwrap();
        for png in [&input, &fresh, &stray] {
            let options =
                Options { scr: Some(fresh.clone()), png: Some(png.clone()), ..Options::default() };
            let error = check_outputs(&options, Some(&input)).unwrap_err();
            assert!(error.to_string().starts_with(&*png.to_string_lossy()));
            assert_eq!(
                (fs::read_to_string(&input).unwrap().as_str(), fresh.exists()),
                ("10 STOP", false)
            );
        }
    }

    #[test]
    fn a_rom_of_the_wrong_size_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), [0; 8192]).unwrap();
        assert!(read_rom(file.path(), Machine::Zx81).is_ok());
        let error = read_rom(file.path(), Machine::Ts2068).unwrap_err().to_string();
        assert!(error.ends_with("Timex/Sinclair 2068 has 16K or 24K, and this has 8192 bytes"));
    }
}
