//! How hard the compiler works.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Profile {
    /// An unoptimised program on an optimised runtime: the shortest wait.
    Quick,
    /// The fastest executable.
    Release,
    /// A small WebAssembly module.
    Web,
}

impl Profile {
    /// How Cargo builds the runtime. See also `templates/workshop/manifest.toml`.
    pub(super) fn cargo_arguments(self) -> &'static [&'static str] {
        match self {
            // Said here because the user's Cargo settings would override the manifest.
            Self::Quick | Self::Release => &["--release", "--config=profile.release.lto=true"],
            Self::Web => &["--profile=web", "--no-default-features"],
        }
    }

    /// How rustc builds the program.
    pub(super) fn rustc_arguments(self, target: &str) -> Vec<&'static str> {
        let mut arguments = vec!["-Cstrip=symbols", "-Cpanic=abort"];
        arguments.extend(match self {
            Self::Quick => ["-Copt-level=0", "-Cdebug-assertions=off"],
            Self::Release => ["-Copt-level=3", "-Clto=fat"],
            Self::Web => ["-Copt-level=s", "-Clto=fat"],
        });
        if self == Self::Web {
            // As much stack as a native program has.
            arguments.push("-Clink-arg=-zstack-size=8388608");
        }
        if self == Self::Release && target.contains("-linux-gnu") {
            // With the unwinder linked in, the executable needs no libgcc_s beside libc.
            arguments.push("-lstatic:-bundle,+whole-archive=gcc_eh");
        }
        arguments
    }
}
