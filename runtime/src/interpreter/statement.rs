//! Which operation each statement calls.

use super::{Interpreter, Onward};
use crate::value::Text;
use crate::zx::Flow;
use zx2rs_language::number::Number;
use zx2rs_language::program::StatementId;
use zx2rs_language::syntax::*;
use zx2rs_language::{Halt, Report};

impl Interpreter<'_> {
    pub(super) fn obey(&mut self, id: StatementId) -> Result<Onward, Halt> {
        let (zx, work_out) = (self.zx, self.evaluator());
        match self.parsed.program.command(id) {
            Command::If(condition) => {
                let holds = work_out.number(condition).is_true()?;
                return Ok(if holds { Onward::Statement } else { Onward::Line });
            }
            Command::For(header) => return self.start_loop(id, header),
            Command::Next(letter) => {
                let variable = self.variables.numbers.entry(letter.name());
                if variable.next(zx)? {
                    return Ok(Onward::After(
                        variable.loop_origin().ok_or(Report::NextWithoutFor)?,
                    ));
                }
            }
            Command::GoTo(line) => return zx.target(work_out.number(line)).map(Onward::To),
            Command::GoSub(line) => {
                let line = zx.subroutine(work_out.number(line))?;
                return zx.push_caller().map(|()| Onward::To(line));
            }
            Command::Return => return zx.pop_caller().map(Onward::After),
            command => self.work(command)?,
        }
        Ok(Onward::Statement)
    }

    /// A statement that goes on to the next, or else halts.
    fn work(&mut self, command: &Command) -> Result<(), Halt> {
        let (zx, work_out) = (self.zx, self.evaluator());
        match command {
            Command::LetNumber(target, value) => {
                self.let_number(target, |this| this.evaluator().number(value))
            }
            Command::LetText(target, value) => self.let_expression(target, value),
            Command::Dim(name, sizes) => self.dim(*name, sizes),
            Command::Read(targets) => targets.iter().try_for_each(|target| self.read(target)),
            Command::Restore(line) => zx.restore(work_out.number_or(line.as_ref(), 0)),
            Command::Print(device, items) => self.print(*device, items),
            Command::Input(items) => self.input(items),
            Command::List { device, stream, from } => {
                let stream = stream.as_ref().map(|stream| work_out.number(stream));
                let from = work_out.number_or(from.as_ref(), 0);
                match (stream, device) {
                    (Some(stream), _) => zx.list_to(stream, from),
                    (None, Device::Screen) => zx.list(from),
                    (None, Device::Printer) => zx.llist(from),
                }
            }
            Command::Draw(shape, colours, operands) => self.draw(*shape, colours, operands),
            Command::Simple(simple, operands) => self.simple(*simple, &work_out.numbers(operands)),
            Command::Open(stream, channel) => {
                zx.open(work_out.number(stream), work_out.text(channel))
            }
            Command::Play(channels) => zx.play(
                &channels.iter().map(|channel| work_out.text(channel)).collect::<Vec<Text>>(),
            ),
            Command::Tape(tape) => self.tape(tape),
            Command::ListRamDisk => zx.list_ram_disk(),
            Command::EraseFromRamDisk(name) => zx.erase_from_ram_disk(work_out.text(name)),
            Command::Microdrive => halt(zx.microdrive()),
            Command::Stop => zx.stop(),
            Command::Continue => halt(zx.continue_program()),
            Command::Run(line) => halt(zx.run(work_out.number_or(line.as_ref(), 0))),
            Command::New => halt(zx.new_program()),
            Command::Clear(None) => zx.clear(self.variables),
            Command::Clear(Some(ramtop)) => {
                let ramtop = work_out.number(ramtop);
                zx.clear_to(self.variables, ramtop)
            }
            Command::Delete(first, last) => halt(zx.delete(
                work_out.number_or(first.as_ref(), 0),
                work_out.number_or(last.as_ref(), LAST_LINE),
            )),
            Command::OnErr(OnErr::GoTo(line)) => zx.on_error_go_to(work_out.number(line)),
            Command::OnErr(OnErr::Reset) => zx.on_error_reset(),
            Command::OnErr(OnErr::Continue) if zx.is_trapping_errors() => {
                halt(zx.on_error_continue())
            }
            Command::Nonsense => Err(Report::Nonsense.into()),
            _ => Ok(()),
        }
    }

    fn start_loop(&mut self, id: StatementId, header: &ForHeader) -> Result<Onward, Halt> {
        let (zx, work_out) = (self.zx, self.evaluator());
        let (first, limit) = (work_out.number(&header.first), work_out.number(&header.limit));
        let step = work_out.number_or(header.step.as_ref(), 1);
        let variable = self.variables.numbers.entry(header.variable.name());
        variable.start_for_step(zx, first, limit, step)?;
        match self.parsed.skips.get(&id) {
            _ if variable.next(zx)? => Ok(Onward::Statement),
            Some(&next) => Ok(Onward::Past(next)),
            None => Err(zx.dialect.missing_next.into()),
        }
    }

    fn simple(&mut self, simple: Simple, operands: &[Number]) -> Result<(), Halt> {
        let (zx, [first, second]) = (self.zx, leading(operands));
        match simple {
            Simple::Beep => zx.beep(first, second),
            Simple::Border => zx.border(first),
            Simple::Close => zx.close(first),
            Simple::Cls => zx.cls(),
            Simple::Colour(colour) => {
                zx.act(|computer| computer.permanent_colour(colour, first.checked()?))
            }
            Simple::Copy => zx.copy(),
            Simple::Fast => zx.fast(),
            Simple::Out => zx.out(first, second),
            Simple::Pause => zx.pause(first),
            Simple::Poke => zx.poke(self.variables, first, second),
            Simple::Randomize => zx.randomize(first),
            Simple::Scroll => zx.scroll(),
            Simple::Slow => zx.slow(),
            Simple::Sound => {
                zx.sound(&Vec::from_iter(operands.as_chunks().0.iter().map(|&pair| pair.into())))
            }
            Simple::Spectrum => zx.spectrum(),
            Simple::Reset => Ok(()),
        }
    }

    fn draw(
        &self,
        shape: Shape,
        colours: &[(Colour, NumberExpr)],
        operands: &[NumberExpr],
    ) -> Result<(), Halt> {
        let (zx, work_out) = (self.zx, self.evaluator());
        let pen = colours
            .iter()
            .fold(zx.pen(), |pen, (colour, value)| pen.colour(*colour, work_out.number(value)));
        let [x, y, third] = leading(&work_out.numbers(operands));
        match shape {
            Shape::Plot => pen.plot(x, y),
            Shape::Unplot => zx.unplot(x, y),
            Shape::Line => pen.draw(x, y),
            Shape::Arc => pen.draw_arc(x, y, third),
            Shape::Circle => pen.circle(x, y, third),
        }
    }

    fn tape(
        &mut self,
        TapeCommand { action, medium, name, content }: &TapeCommand,
    ) -> Result<(), Halt> {
        let work_out = self.evaluator();
        let file = self.zx.file(work_out.text(name));
        let file = if *medium == Medium::RamDisk { file.in_ram() } else { file };
        let file = match content {
            TapeContent::Program { autostart: None } => file,
            TapeContent::Program { autostart: Some(line) } => file.line(work_out.number(line)),
            TapeContent::Code { start, length } => file.code(
                work_out.number_or(start.as_ref(), 0),
                work_out.number_or(length.as_ref(), 0),
            ),
            TapeContent::Screen => file.screen(),
            TapeContent::Array(TypedLetter { letter, kind: Type::Number }) => file.array(letter.0),
            TapeContent::Array(TypedLetter { letter, kind: Type::Text }) => {
                file.text_array(letter.0)
            }
        };
        match action {
            TapeAction::Save => file.save(self.variables),
            TapeAction::Load => file.load(self.variables),
            TapeAction::Verify => file.verify(self.variables),
            TapeAction::Merge => file.merge(self.variables).map(drop),
        }
    }
}

/// The first operands, and 0 for each that is left out.
fn leading<const COUNT: usize>(operands: &[Number]) -> [Number; COUNT] {
    std::array::from_fn(|index| operands.get(index).copied().unwrap_or(Number::whole(0)))
}

/// A statement that says where it goes by a halt.
fn halt(flow: Flow<()>) -> Result<(), Halt> {
    flow.map(drop)
}
