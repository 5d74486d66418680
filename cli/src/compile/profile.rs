//! How hard the compiler works.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Profile {
    /// An unoptimised program on a lightly optimised runtime: the shortest wait.
    Quick,
    /// The fastest executable.
    Release,
    /// A small WebAssembly module.
    Web,
}

impl Profile {
    /// The profile in `templates/cached-project.toml`.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Release => "release",
            Self::Web => "web",
        }
    }

    /// What rustc gets for the program, and not for the runtime.
    pub(super) fn program_flags(self, target: Option<&str>) -> Vec<&'static str> {
        let on_glibc = target
            .map_or(cfg!(all(target_os = "linux", target_env = "gnu")), |target| {
                target.contains("-linux-gnu")
            });
        let particular = match self {
            // With the unwinder linked in, the executable needs no libgcc_s beside libc.
            Self::Release if on_glibc => &["-lstatic:-bundle,+whole-archive=gcc_eh"][..],
            Self::Quick | Self::Release => &[],
            // As much stack as a native program has.
            Self::Web => &["-Clink-arg=-zstack-size=8388608"],
        };
        [&["--cap-lints=allow"], particular].concat()
    }
}
