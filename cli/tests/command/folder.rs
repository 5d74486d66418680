//! A scratch folder to call the command in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const HELLO: &str = "10 PRINT \"HELLO\"\n";
pub const BROKEN: &str = "10 PRINT 1+\n";

/// All tests share it, so the runtime is built once.
const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/zx2rs-cache");

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// For making a program that no earlier test has left in the cache.
    pub fn unique_word(&self) -> &str {
        self.0.path().file_name().unwrap().to_str().unwrap()
    }

    /// `arguments` are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_zx2rs"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("ZX2RS_CACHE", CACHE).env("NO_COLOR", "1");
        command
    }

    pub fn zx2rs(&self, arguments: &str) -> Finished {
        finish(&mut self.command(arguments), "")
    }
}

pub fn finish(command: &mut Command, input: &str) -> Finished {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    Finished {
        status: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

impl Finished {
    #[track_caller]
    pub fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        self.with_status(0)
    }

    /// Asserts exit status 2, no output, and exactly this message.
    #[track_caller]
    pub fn refused(self, message: &str) {
        let expected = format!("error: {message}\n");
        assert_eq!((self.status, &*self.stdout, &*self.stderr), (Some(2), "", &*expected));
    }

    pub fn first_line(&self) -> &str {
        self.stdout.lines().next().unwrap_or_default().trim_end()
    }
}
