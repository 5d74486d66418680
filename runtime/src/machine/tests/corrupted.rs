//! A program may POKE anything anywhere. The real machine crashes; this one must not.

use super::*;
use crate::host::Flash;
use crate::machine::Colour;

const ROUNDS: u32 = 60;

struct Random(u32);

impl Random {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) % limit
    }

    /// A byte that is as often as not at an extreme.
    fn byte(&mut self) -> u8 {
        let extremes = [0, 0, 1, 2, 24, 25, 33, 63, 64, 92, 118, 127, 128, 254, 255, 255];
        extremes.get(self.below(32) as usize).copied().unwrap_or(self.below(256) as u8)
    }

    fn number(&mut self) -> Number {
        n([self.below(24), self.byte().into()][self.below(2) as usize] as i32)
    }
}

#[test]
fn nothing_panics_whatever_the_system_variables_hold() {
    let script = "key y 999\n".to_owned() + &"input 1\n".repeat(200);
    for (machine, round) in
        Machine::ALL.into_iter().flat_map(|machine| (0..ROUNDS).map(move |round| (machine, round)))
    {
        let world = World { is_filter: round % 4 == 0, ..World::default() };
        let (mut zx, mut random) = (Rig::with(machine, Some(&script), world), Random(round));
        let (first, count) = if machine == Machine::Zx81 { (16384, 61) } else { (23552, 204) };
        zx.load_program(&[0, 10, 2, 0, 234, 13], &[]);
        for _ in 0..100 {
            zx.poke(first + random.below(count) as u16, random.byte());
            // Most operations end in a report, which is as it should be.
            let _ = operate(&mut zx, &mut random);
        }
        assert_eq!(zx.view().picture(Flash::Normal).pixels.len(), 256 * 192);
    }
}

fn operate(zx: &mut Rig, random: &mut Random) -> Result<(), Halt> {
    let (a, b) = (random.number(), random.number());
    let is_zx81 = zx.view().machine() == Machine::Zx81;
    match random.below(24) {
        0 => zx.begin_print(Stream::Screen)?,
        1 => zx.begin_print(Stream::Printer)?,
        2 => zx.print_at(a, b)?,
        3 => zx.print_tab(a)?,
        4 => zx.print_comma()?,
        5 => zx.print_newline()?,
        6 => zx.clear_screen(),
        7 => zx.plot(a, b)?,
        8 => zx.begin_input()?,
        9 => drop(zx.answer(Answer::Text)?),
        10 => zx.end_input(),
        11 => drop(zx.show_report(Report::Ok, a.to_u16()? * 257, random.byte())),
        12 => zx.clear(None)?,
        13 => drop(zx.write_variables(&[1, 2, 3])),
        14 => zx.set_position(10, 1),
        15 => zx.list(None, n(0))?,
        16 if a.to_f64() == 0.0 => zx.reset(),
        17 => zx.load_program(&[], &[(30_000, &[0])]),
        18 | 19 if is_zx81 => zx.scroll()?,
        18 => zx.draw(a, -b)?,
        19 => zx.permanent_colour(Colour::Ink, a)?,
        20 if !is_zx81 => drop(zx.screen_character(a, b)?),
        _ => zx.print_codes(&[(); 9].map(|()| random.byte()))?,
    }
    Ok(())
}
