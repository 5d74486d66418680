use super::*;
use crate::machine::Colour;
use Machine::Spectrum48;

#[test]
fn a_line_takes_the_ink_but_leaves_the_paper() -> Result<(), Halt> {
    let mut zx = Rig::new(Spectrum48);
    zx.permanent_colour(Colour::Ink, n(2))?;
    zx.permanent_colour(Colour::Paper, n(1))?;
    for (x, y, across, up) in [(3, 5, 250, 77), (200, 170, -41, -163), (9, 100, 70, -70)] {
        zx.begin_drawing();
        zx.plot(n(x), n(y))?;
        zx.begin_drawing();
        zx.temporary_colour(Colour::Over, n(1))?;
        zx.draw(n(across), n(up))?;
    }
    assert_eq!((zx.attr(n(21), n(0))?, zx.point(n(253), n(82))?), (58, 1));
    assert_eq!(zx.fingerprint(), 2_120_264_076);
    Ok(())
}

#[test]
fn a_line_stops_at_the_edge() -> Result<(), Halt> {
    for (across, up, last) in [(200, 20, [255, 116]), (20, 200, [108, 176]), (0, -200, [100, 255])]
    {
        let mut zx = Rig::new(Spectrum48);
        zx.plot(n(-100), n(100))?;
        assert_eq!(zx.draw(n(across), n(up)), fails(Report::IntegerOutOfRange));
        assert_eq!([zx.peek(23677), zx.peek(23678)], last);
    }
    Ok(())
}

#[test]
fn circles_of_every_size() -> Result<(), Halt> {
    let mut zx = Rig::new(Spectrum48);
    for radius in 0..=87 {
        zx.begin_drawing();
        zx.temporary_colour(Colour::Over, n(1))?;
        zx.circle(n(128), n(88), n(radius))?;
    }
    assert_eq!(zx.fingerprint(), 482_993_960);
    Ok(())
}

#[test]
fn arcs_both_ways_and_one_of_many_turns() -> Result<(), Halt> {
    let mut zx = Rig::new(Spectrum48);
    for angle in (-4..=4).chain([1001]) {
        zx.begin_drawing();
        zx.plot(n(100), n(70))?;
        zx.begin_drawing();
        zx.draw_arc(n(40), n(25), n(angle))?;
    }
    assert_eq!(zx.fingerprint(), 4_280_672_038);
    Ok(())
}

#[test]
fn screen_reads_inverse_characters_but_not_graphics() -> Result<(), Halt> {
    let mut zx = Rig::new(Spectrum48);
    zx.print("\x14\x01q▚█")?;
    let read = [0, 1, 2].map(|column| zx.screen_character(n(0), n(column)));
    assert_eq!(read, [Ok(Some(b'q')), Ok(None), Ok(Some(b' '))]);
    Ok(())
}

#[test]
fn the_ts2068_has_more_screen_modes() {
    use crate::host::Flash;
    let mut zx = Rig::new(Machine::Ts2068);
    zx.poke(0x4000, 0x80);
    zx.poke(0x6000, 0b0100_1010);
    zx.port_out(255, 2);
    assert_eq!(zx.view().picture(Flash::Normal).pixels[..2], [10, 9]);
    zx.port_out(255, 6 | 1 << 3);
    let wide = zx.view().picture(Flash::Normal);
    assert_eq!((wide.width, &wide.pixels[..10]), (512, &[1, 6, 6, 6, 6, 6, 6, 6, 6, 1][..]));
}
