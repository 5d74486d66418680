//! Choosing and opening the console of a run.

use super::options::Options;
use crate::host::native::{Filter, complain};
use crate::host::{Console, Unattended};
use crate::program::Program;
use std::io;

/// Where a program shows its screen and gets its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interface {
    /// A window, with sound, at the original pace.
    Window,
    /// The terminal, with sound, at the original pace.
    Terminal,
    /// Standard input and output as plain text, at full speed.
    Text,
    /// Nothing, at full speed. [`Program::headless`] can give such a run keys and answers.
    Headless,
}

/// Opens the interface that the options name, or else the best that there is.
pub fn open(program: &Program, options: &Options) -> io::Result<(Interface, Box<dyn Console>)> {
    let open = |interface: Interface| Ok((interface, interface.open(program, options)?));
    match options.interface {
        Some(interface) => open(interface),
        None => open(Interface::Window)
            .or_else(|error| if has_terminal() { open(Interface::Terminal) } else { Err(error) })
            .or_else(|_| open(Interface::Text)),
    }
}

impl Interface {
    fn open(self, program: &Program, options: &Options) -> io::Result<Box<dyn Console>> {
        let cannot =
            |what: &'static str| move |cause| io::Error::other(format!("cannot {what}: {cause}"));
        match self {
            Self::Window => window(program, options).map_err(cannot("open a window")),
            Self::Terminal => terminal(program, options).map_err(cannot("use the terminal")),
            Self::Text => Ok(Box::new(Filter::new(io::stdin().lock(), io::stdout()))),
            Self::Headless => Ok(Box::new(Unattended(complain))),
        }
    }
}

cfg_select! {
    feature = "window" => {
        fn window(program: &Program, options: &Options) -> io::Result<Box<dyn Console>> {
            Ok(live(crate::host::native::window::Window::open(program.name())?, program, options))
        }
    }
    _ => {
        fn window(_: &Program, _: &Options) -> io::Result<Box<dyn Console>> {
            Err(io::Error::other("the program was built without the `window` feature"))
        }
    }
}

cfg_select! {
    feature = "terminal" => {
        use crate::host::native::terminal::Terminal;

        fn has_terminal() -> bool {
            Terminal::is_present()
        }

        fn terminal(program: &Program, options: &Options) -> io::Result<Box<dyn Console>> {
            Ok(live(Terminal::open(program.name())?, program, options))
        }
    }
    _ => {
        fn has_terminal() -> bool {
            false
        }

        fn terminal(_: &Program, _: &Options) -> io::Result<Box<dyn Console>> {
            Err(io::Error::other("the program was built without the `terminal` feature"))
        }
    }
}

#[cfg(any(feature = "window", feature = "terminal"))]
fn live(
    device: impl crate::host::live::Device + 'static,
    program: &Program,
    options: &Options,
) -> Box<dyn Console> {
    use crate::host::live::Live;

    let mut setup = program.setup(super::store(program, options, Default::default()));
    setup.speed = options.speed.unwrap_or(setup.speed);
    setup.steering = options.keys.unwrap_or(setup.steering);
    setup.loudspeaker =
        if options.mute { None } else { crate::host::native::loudspeaker(program.name()) };
    Box::new(Live::new(crate::host::native::gamepad::WithGamepad::new(device), setup))
}
