//! What Cargo's JSON messages say about a build of the runtime.

use serde_json::Value;
use std::path::PathBuf;

#[derive(Debug, Default, PartialEq)]
pub struct Built {
    pub runtime: Option<PathBuf>,
    /// The libraries and procedural macros that rustc must find to use the runtime.
    pub dependencies: Vec<PathBuf>,
    /// What Cargo would give rustc for a program that links the runtime.
    pub arguments: Vec<String>,
}

impl Built {
    pub fn from_messages(lines: &str) -> Self {
        let mut built = Self::default();
        for message in lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
            match message["reason"].as_str() {
                Some("compiler-artifact") => built.note_artifact(&message),
                Some("build-script-executed") => built.note_build_script(&message),
                _ => {}
            }
        }
        built
    }

    fn note_artifact(&mut self, message: &Value) {
        let target = &message["target"];
        let is_macro = target["kind"][0] == "proc-macro";
        let mut files = strings(&message["filenames"]);
        let Some(file) = files.find(|file| is_macro || file.ends_with(".rlib")) else { return };
        if target["name"] == "zx2rs_runtime" {
            self.runtime = Some(file.into());
        } else {
            self.dependencies.push(file.into());
        }
    }

    fn note_build_script(&mut self, message: &Value) {
        self.arguments.extend(strings(&message["linked_paths"]).map(|path| format!("-L{path}")));
        // These come from `templates/workshop/build.rs`.
        for pair in message["env"].as_array().into_iter().flatten() {
            match (pair[0].as_str(), pair[1].as_str()) {
                (Some("ZX2RS_RUSTC_LINKER"), Some(linker)) => {
                    self.arguments.push(format!("-Clinker={linker}"));
                }
                (Some("ZX2RS_CARGO_ENCODED_RUSTFLAGS"), Some(flags)) => {
                    self.arguments.extend(flags.split_terminator('\x1f').map(str::to_owned));
                }
                _ => {}
            }
        }
    }
}

fn strings(array: &Value) -> impl Iterator<Item = &str> {
    array.as_array().into_iter().flatten().filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use super::Built;

    #[test]
    fn libraries_and_the_users_link_settings_are_picked_out() {
        let messages = r#"
{"reason":"compiler-artifact","target":{"name":"derive","kind":["proc-macro"]},"filenames":["d.so"]}
{"reason":"compiler-artifact","target":{"name":"b","kind":["custom-build"]},"filenames":["b"]}
{"reason":"compiler-artifact","target":{"name":"png","kind":["lib"]},"filenames":["p.rlib","p.rmeta"]}
{"reason":"compiler-artifact","target":{"name":"zx2rs_runtime","kind":["lib"]},"filenames":["r.rlib"]}
{"reason":"build-script-executed","linked_paths":["native=out"],"env":[["OTHER","1"]]}
{"reason":"build-script-executed","env":[["ZX2RS_RUSTC_LINKER","cross-cc"]]}
{"reason":"build-script-executed","env":[["ZX2RS_CARGO_ENCODED_RUSTFLAGS","-C\u001fstrip=none"]]}
"#;
        let expected = Built {
            runtime: Some("r.rlib".into()),
            dependencies: vec!["d.so".into(), "p.rlib".into()],
            arguments: ["-Lnative=out", "-Clinker=cross-cc", "-C", "strip=none"]
                .map(String::from)
                .into(),
        };
        assert_eq!(Built::from_messages(messages), expected);
    }
}
