//! Statements as Rust, apart from where they send control.

use super::assign::Turn;
use super::expression::{Expressions, Rust};
use super::streams::joined;
use super::{Context, names};
use proc_macro2::TokenStream;
use quote::quote;
use zx2rs_language::program::StatementId;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::*;

/// The Rust for a statement that goes on to the next.
pub(super) struct Work {
    /// Whole Rust statements.
    pub before: TokenStream,
    /// The call that ends the BASIC statement. It gives a `Result`.
    pub call: TokenStream,
    /// Whole Rust statements.
    pub after: TokenStream,
}

impl Work {
    pub fn of(call: TokenStream) -> Self {
        Self { before: TokenStream::new(), call, after: TokenStream::new() }
    }

    /// Calls in a row, of which the last ends the statement.
    fn of_all(mut calls: Vec<TokenStream>) -> Option<Self> {
        let last = calls.pop()?;
        Some(Self { before: quote!(#(#calls?;)*), ..Self::of(last) })
    }

    pub fn statements(self) -> TokenStream {
        let Self { before, call, after } = self;
        joined([before, call, quote!(?;), after])
    }
}

impl<'a> Context<'a> {
    pub(super) fn expressions(&'a self) -> Expressions<'a> {
        Expressions { context: self, parameters: &[], is_stored: false }
    }

    /// `None` for a statement that does nothing, or nothing but jump.
    pub(super) fn work(&'a self, id: StatementId) -> Option<Work> {
        let mut work = self.expressions().work(self.program.command(id))?;
        if self.program.calls_machine_code(id) {
            // A FOR is not over until its first turn has been asked for.
            work.after = match self.program.command(id) {
                Command::For(_) => quote!(zx.write_back(v);),
                _ => quote!(zx.after_machine_code(v)?;),
            };
        }
        Some(work)
    }

    /// The number that decides where an IF, a GO TO or a GO SUB leads.
    pub(super) fn decision(&'a self, id: StatementId, number: &NumberExpr) -> TokenStream {
        let number = self.expressions().number(number).tokens;
        if self.program.calls_machine_code(id) {
            quote!(zx.written_back(#number, v))
        } else {
            number
        }
    }

    /// The iterator for a FOR that is a Rust `for`.
    pub(super) fn count(&'a self, header: &ForHeader) -> TokenStream {
        self.expressions()
            .start_loop(header, if header.step.is_some() { "count_by" } else { "count" })
    }

    /// The `Flow` of a statement that leaves it to the runtime to find where it goes.
    pub(super) fn own_exit(&'a self, id: StatementId) -> TokenStream {
        let emit = self.expressions();
        let or = |line: &Option<NumberExpr>, default| {
            line.as_ref().map_or(default, |line| emit.number(line).tokens)
        };
        match self.program.command(id) {
            Command::GoTo(line) => {
                let line = self.decision(id, line);
                quote!(zx.jump(#line))
            }
            Command::GoSub(line) => {
                let line = self.decision(id, line);
                quote!(zx.call(#line))
            }
            Command::Run(line) => {
                let line = or(line, quote!(0));
                quote!(zx.run(#line))
            }
            Command::Delete(first, last) => {
                let (first, last) = (or(first, quote!(0)), or(last, quote!(9999)));
                quote!(zx.delete(#first, #last))
            }
            Command::Tape(tape) => emit.tape(tape),
            Command::Return => quote!(Ok(Next::Return)),
            Command::New => quote!(zx.new_program()),
            Command::Continue => quote!(zx.continue_program()),
            Command::OnErr(_) => quote!(zx.on_error_continue()),
            Command::Microdrive => quote!(zx.microdrive()),
            _ => quote!(zx.fail(Report::Nonsense)),
        }
    }
}

pub(super) fn counter(variable: Letter) -> TokenStream {
    let field = names::field(&Variable::Number(variable.to_string()));
    quote!(v.#field)
}

impl Expressions<'_> {
    fn work(self, command: &Command) -> Option<Work> {
        Some(Work::of(match command {
            Command::LetNumber(target, value) => {
                self.assign_number(target, self.number(value).tokens, Turn::Last)
            }
            Command::LetText(target, value) => self.let_text(target, value),
            Command::Dim(name, sizes) => return Some(self.dim(*name, sizes)),
            Command::Read(targets) => return Work::of_all(self.read(targets)),
            Command::Input(items) => return Work::of_all(self.input(items)),
            Command::Restore(None) => quote!(zx.restore(0)),
            Command::Restore(Some(line)) => self.method("restore", [line]),
            Command::For(header) => self.start_loop(
                header,
                if header.step.is_some() { "start_for_step" } else { "start_for" },
            ),
            Command::Stop => quote!(zx.stop()),
            Command::Clear(None) => quote!(zx.clear(v)),
            Command::Clear(Some(ramtop)) => {
                let ramtop = self.number(ramtop);
                quote!(zx.clear_to(v, #ramtop))
            }
            Command::OnErr(OnErr::GoTo(line)) => self.method("on_error_go_to", [line]),
            Command::OnErr(OnErr::Reset) => quote!(zx.on_error_reset()),
            Command::Print(device, items) => self.print(*device, items),
            Command::List { device, stream, from } => {
                let from = from.as_ref().map_or(quote!(0), |from| self.number(from).tokens);
                match (stream.as_ref().map(|stream| self.number(stream)), device) {
                    (Some(stream), _) => quote!(zx.list_to(#stream, #from)),
                    (None, Device::Screen) => quote!(zx.list(#from)),
                    (None, Device::Printer) => quote!(zx.llist(#from)),
                }
            }
            Command::Draw(shape, colours, operands) => self.drawing(*shape, colours, operands),
            Command::Simple(simple, operands) => self.simple(*simple, operands)?,
            Command::Open(stream, channel) => {
                let (stream, channel) = (self.number(stream), self.text_argument(channel));
                quote!(zx.open(#stream, #channel))
            }
            Command::Play(channels) => {
                let channels = channels.iter().map(|channel| self.owned_text(channel));
                quote!(zx.play(&[#(#channels),*]))
            }
            Command::Tape(tape) if tape.action != TapeAction::Merge => self.tape(tape),
            Command::ListRamDisk => quote!(zx.list_ram_disk()),
            Command::EraseFromRamDisk(name) => {
                let name = self.text_argument(name);
                quote!(zx.erase_from_ram_disk(#name))
            }
            _ => return None,
        }))
    }

    fn start_loop(
        self,
        ForHeader { variable, first, limit, step }: &ForHeader,
        method: &str,
    ) -> TokenStream {
        let (counter, method) = (counter(*variable), names::ident(method));
        let operands = [first, limit].into_iter().chain(step).map(|operand| self.number(operand));
        quote!(#counter.#method(zx #(, #operands)*))
    }

    fn method<'e>(
        self,
        name: &str,
        operands: impl IntoIterator<Item = &'e NumberExpr>,
    ) -> TokenStream {
        let call = self.link(name, operands);
        quote!(zx #call)
    }

    /// One call in a chain of them.
    pub(super) fn link<'e>(
        self,
        name: &str,
        operands: impl IntoIterator<Item = &'e NumberExpr>,
    ) -> TokenStream {
        let (name, operands) =
            (names::ident(name), operands.into_iter().map(|operand| self.number(operand)));
        quote!(.#name(#(#operands),*))
    }

    fn simple(self, simple: Simple, operands: &[NumberExpr]) -> Option<TokenStream> {
        let numbers = || operands.iter().map(|operand| self.number(operand));
        let name = match simple {
            Simple::Reset | Simple::Spectrum => return None,
            Simple::Randomize if operands.is_empty() => return Some(quote!(zx.randomize(0))),
            Simple::Poke => {
                let operands = numbers();
                return Some(quote!(zx.poke(v #(, #operands)*)));
            }
            Simple::Sound => {
                let numbers: Vec<_> = numbers().map(Rust::into_number).collect();
                let settings = numbers.chunks(2).map(|pair| quote!((#(#pair),*)));
                return Some(quote!(zx.sound(&[#(#settings),*])));
            }
            Simple::Colour(colour) => colour_name(colour),
            Simple::Beep => "beep",
            Simple::Border => "border",
            Simple::Close => "close",
            Simple::Cls => "cls",
            Simple::Copy => "copy",
            Simple::Fast => "fast",
            Simple::Out => "out",
            Simple::Pause => "pause",
            Simple::Randomize => "randomize",
            Simple::Scroll => "scroll",
            Simple::Slow => "slow",
        };
        Some(self.method(name, operands))
    }

    fn drawing(
        self,
        shape: Shape,
        colours: &[(Colour, NumberExpr)],
        operands: &[NumberExpr],
    ) -> TokenStream {
        let name = match shape {
            Shape::Plot => "plot",
            Shape::Unplot => "unplot",
            Shape::Line => "draw",
            Shape::Arc => "draw_arc",
            Shape::Circle => "circle",
        };
        let pen = (!colours.is_empty()).then(|| quote!(.pen()));
        let (colours, shape) = (
            colours.iter().map(|(colour, value)| self.link(colour_name(*colour), [value])),
            self.link(name, operands),
        );
        quote!(zx #pen #(#colours)* #shape)
    }

    fn tape(self, tape: &TapeCommand) -> TokenStream {
        let (name, medium) = (
            self.text_argument(&tape.name),
            (tape.medium == Medium::RamDisk).then(|| quote!(.in_ram())),
        );
        let content = match &tape.content {
            TapeContent::Program { autostart } => {
                autostart.as_ref().map(|line| self.link("line", [line]))
            }
            TapeContent::Code { start, length } => {
                let [start, length] = [start, length].map(|operand| {
                    operand.as_ref().map_or(quote!(0), |operand| self.number(operand).tokens)
                });
                Some(quote!(.code(#start, #length)))
            }
            TapeContent::Screen => Some(quote!(.screen())),
            TapeContent::Array(TypedLetter { letter: Letter(letter), kind: Type::Number }) => {
                Some(quote!(.array(#letter)))
            }
            TapeContent::Array(TypedLetter { letter: Letter(letter), kind: Type::Text }) => {
                Some(quote!(.text_array(#letter)))
            }
        };
        let action = match tape.action {
            TapeAction::Save => quote!(save),
            TapeAction::Load => quote!(load),
            TapeAction::Verify => quote!(verify),
            TapeAction::Merge => quote!(merge),
        };
        quote!(zx.file(#name) #medium #content .#action(v))
    }
}

pub(super) fn colour_name(colour: Colour) -> &'static str {
    match colour {
        Colour::Ink => "ink",
        Colour::Paper => "paper",
        Colour::Flash => "flash",
        Colour::Bright => "bright",
        Colour::Inverse => "inverse",
        Colour::Over => "over",
    }
}
