//! Keys, ports, sound, time, and text for a filter.

use super::*;
use Machine::{Spectrum48, Spectrum128, Ts2068, Zx81};

#[test]
fn the_keyboard_reads_differently_on_each_machine() -> Result<(), Halt> {
    for (machine, port, code) in [(Spectrum48, 190, b'a'), (Ts2068, 30, b'a'), (Zx81, 126, 38)] {
        let mut zx = Rig::scripted(machine, "key a 2");
        assert_eq!((zx.port_in(65022)?, zx.port_in(31)?, zx.inkey()?), (port, 255, Some(code)));
        assert_eq!(zx.inkey(), Err(Halt::EndOfScript));
    }
    Ok(())
}

#[test]
fn last_k_shows_what_a_person_presses() {
    let held = Keys { matrix: [0, 1, 0, 0, 0, 0, 0, 0], character: Some('a'), joystick: 0 };
    let pressing =
        |machine| Rig::with(machine, None, World { held, typed: Some('a'), ..World::default() });
    let mut zx = pressing(Spectrum48);
    assert_eq!([zx.peek(23560), zx.peek(23556)], *b"aA");
    assert_eq!(pressing(Zx81).word(16421), 0xFDFD);
}

#[test]
fn stick_reads_the_joystick() {
    let held = Keys { joystick: 0b1_1001, ..Keys::default() };
    let mut zx = Rig::with(Ts2068, None, World { held, ..World::default() });
    assert_eq!([zx.stick(n(1), n(1)), zx.stick(n(2), n(1))], [Ok(9), Ok(1)]);
    assert_eq!(zx.stick(n(3), n(1)), fails(Report::InvalidArgument));
}

#[test]
fn middle_c_lasts_a_second_while_frames_stands_still() -> Result<(), Halt> {
    let mut zx = Rig::new(Spectrum48);
    zx.beep(n(1), n(0))?;
    assert_eq!(zx.world.borrow().sounds, [Sound::Tone { half_period: 6686.0, length: 3_503_464 }]);
    assert_eq!((zx.now() / 100_000, zx.peek(23672)), (35, 0));
    Ok(())
}

#[test]
fn beep_has_limits() {
    let mut zx = Rig::new(Spectrum48);
    for (duration, pitch) in [(0, -61), (0, 70), (11, 0), (-1, 0), (10, 69)] {
        assert_eq!(zx.beep(n(duration), n(pitch)), fails(Report::IntegerOutOfRange));
    }
    assert_eq!([zx.beep(n(10), n(-60)), zx.beep(n(1), n(69))], [Ok(()); 2]);
}

#[test]
fn ports_reach_the_border_the_speaker_and_the_sound_chip() -> Result<(), Halt> {
    let ay = Sound::Ay { register: 8, value: 15 };
    for (machine, select, write) in [(Spectrum128, 65533, 49149), (Ts2068, 245, 246)] {
        let mut zx = Rig::new(machine);
        [(254, 18), (select, 8), (write, 15)]
            .into_iter()
            .for_each(|(port, value)| zx.port_out(port, value));
        assert_eq!(zx.world.borrow().sounds, [Sound::Speaker { high: true }, ay]);
        assert_eq!(zx.view().border(), 2);
    }
    assert_eq!(Rig::new(Ts2068).sound(n(17), n(0)), fails(Report::Nonsense));
    Ok(())
}

#[test]
fn a_circle_is_shown_as_it_is_drawn_and_break_waits_for_its_end() -> Result<(), Halt> {
    let mut zx =
        Rig::with(Spectrum48, None, World { sync_period: Some(69_888), ..World::default() });
    zx.circle(n(128), n(88), n(80))?;
    assert_eq!((zx.world.borrow().syncs, zx.now() / 100_000), (31, 35));
    zx.world.borrow_mut().break_pressed = true;
    zx.circle(n(128), n(88), n(40))?;
    assert_eq!((zx.point(n(128), n(48))?, zx.budget()), (1, -1));
    assert_eq!([zx.sync(), zx.sync()], [fails(Report::Break), Ok(())]);
    Ok(())
}

#[test]
fn a_filter_gets_plain_text_and_never_a_full_screen() -> Result<(), Halt> {
    for machine in [Spectrum48, Zx81] {
        let mut zx = Rig::with(machine, None, World { is_filter: true, ..World::default() });
        for _ in 0..50 {
            for letter in ["A", "B"] {
                zx.print(letter)?;
                zx.print_comma()?;
            }
            zx.print("C")?;
            zx.print_tab(n(3))?;
            zx.print_codes(&[245])?;
            zx.print("D\n")?;
        }
        zx.show_report(Report::Ok, 1, 1);
        let transcript = &zx.world.borrow().transcript;
        let lines: Vec<&str> = transcript.lines().collect();
        assert_eq!(lines, ["A               B", "C  PRINT D"].repeat(50), "{machine}");
    }
    Ok(())
}
