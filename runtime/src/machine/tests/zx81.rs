use super::*;
use crate::host::Flash;
use crate::machine::Pointer::Vars;
use Machine::Zx81;

#[test]
fn a_full_screen_is_report_5() {
    let mut zx = Rig::new(Zx81);
    assert_eq!(zx.print(&"A\n".repeat(22)), Ok(()));
    assert_eq!(zx.print("B"), fails(Report::OutOfScreen));
    assert_eq!(zx.show_report(Report::OutOfScreen, 20, 1), "5/20");
    assert_eq!([21, 22, 23].map(|row| zx.row(row)), ["A", "", "5/20"]);
    assert_eq!(zx.show_report(Report::Break, 20, 1), "D/20");
}

#[test]
fn scroll_leaves_a_short_line_and_moves_the_variables() -> Result<(), Halt> {
    let mut zx = Rig::new(Zx81);
    zx.write_variables(&[1, 2, 3]);
    let full = zx.pointer(Vars);
    zx.scroll()?;
    assert_eq!(zx.pointer(Vars), full - 32);
    zx.print_tab(n(3))?;
    zx.more("AB\n")?;
    assert_eq!((zx.pointer(Vars), zx.row(21).as_str()), (full - 27, "   AB"));
    zx.clear_screen();
    assert_eq!((zx.pointer(Vars), zx.read_variables()), (full, &[1, 2, 3][..]));
    Ok(())
}

#[test]
fn printing_on_a_short_line_is_slower_with_more_variables() -> Result<(), Halt> {
    for (size, rom_cycles) in [(0, 74_000), (1006, 497_000)] {
        let mut zx = Rig::new(Zx81);
        zx.fast();
        zx.set_variables_size(size);
        zx.scroll()?;
        let start = zx.now();
        zx.print(&"A".repeat(20))?;
        zx.print_newline()?;
        assert!((zx.now() - start).abs_diff(rom_cycles) < rom_cycles / 20, "{size}");
    }
    Ok(())
}

#[test]
fn starting_a_listing_takes_one_quick_cls() {
    let mut zx = Rig::new(Zx81);
    zx.load_program(&[0, 10, 2, 0, 234, 118], &[]);
    assert!(zx.now().abs_diff(1_250_000) < 100_000, "{}", zx.now());
}

#[test]
fn with_a_low_ramtop_a_clear_screen_is_25_newlines() {
    let mut zx = Rig::new(Zx81);
    zx.poke(16389, 68);
    zx.clear_screen();
    assert_eq!(zx.pointer(Vars) - zx.word(16396), 25);
}

#[test]
fn tab_and_comma_pass_over_what_is_there() -> Result<(), Halt> {
    let mut zx = Rig::new(Zx81);
    zx.print(&"X".repeat(40))?;
    zx.print_at(n(0), n(0))?;
    zx.print_comma()?;
    zx.more("A")?;
    zx.print_tab(n(34))?;
    zx.more("B")?;
    assert_eq!([zx.row(0), zx.row(1)], [" XXXXXXXXXXXXXXXAXXXXXXXXXXXXXXX", "XXBXXXXX"]);
    Ok(())
}

#[test]
fn plot_replaces_a_letter_and_joins_a_block() -> Result<(), Halt> {
    let mut zx = Rig::new(Zx81);
    zx.print("A█")?;
    zx.plot(n(0), n(43))?;
    zx.plot(n(1), n(42))?;
    zx.unplot(n(2), n(43))?;
    zx.print("B")?;
    assert_eq!(zx.row(0), "▚▟B");
    assert_eq!(zx.plot(n(64), n(0)), fails(Report::IntegerOutOfRange));
    Ok(())
}

#[test]
fn the_display_file_can_be_poked() {
    let mut zx = Rig::new(Zx81);
    let file = zx.word(16396);
    zx.poke(file + 1 + 33 + 2, 38 | 128);
    let cell = zx.view().cells()[34];
    assert_eq!((cell.character, cell.inverse), (Some('A'), true));
}

#[test]
fn input_waits_on_the_bottom_line_and_keeps_the_print_position() -> Result<(), Halt> {
    let mut zx = Rig::scripted(Zx81, "input ann");
    zx.print("A")?;
    assert_eq!(zx.answer(Answer::Text)?, "\"ANN\"");
    zx.print("B")?;
    assert_eq!(zx.answer(Answer::Text), Err(Halt::EndOfScript));
    assert_eq!([zx.row(0), zx.row(23)], ["AB", "\"L\""]);
    Ok(())
}

#[test]
fn fast_is_four_times_as_quick_and_shows_nothing() -> Result<(), Halt> {
    let mut zx = Rig::new(Zx81);
    zx.print("█")?;
    let (start, frames) = (zx.now(), zx.word(16436));
    zx.spend(65_000);
    assert_eq!(zx.view().picture(Flash::Normal).pixels[0], 0);
    zx.fast();
    zx.spend(65_000);
    assert_eq!(zx.view().picture(Flash::Normal).pixels[0], 7);
    assert_eq!((zx.now() - start, frames - zx.word(16436)), (5 * 65_000, 4));
    Ok(())
}

#[test]
fn a_saved_screen_stays_only_if_the_program_starts_itself() -> Result<(), Halt> {
    let program = [0, 10, 2, 0, 234, 118];
    let mut saver = Rig::new(Zx81);
    saver.load_program(&program, &[]);
    saver.print("TITLE")?;
    for (next_line, top_row) in [(16509u16, "TITLE"), (16515, "")] {
        saver.poke(16425, next_line as u8);
        saver.poke(16426, (next_line >> 8) as u8);
        let saved: Vec<u8> =
            (16393..saver.pointer(Vars)).map(|address| saver.peek(address)).collect();
        let mut zx = Rig::new(Zx81);
        zx.load_program(&program, &[(16393, &saved)]);
        assert_eq!(zx.row(0), top_row);
    }
    Ok(())
}
