use super::*;
use Machine::{Spectrum48, Zx81};

const FLASH: u8 = 0x80;

fn typing(machine: Machine, edits: impl IntoIterator<Item = Edit>) -> Rig {
    Rig::with(machine, None, World { edits: edits.into_iter().collect(), ..World::default() })
}

#[test]
fn a_prompt_is_followed_by_quotes_around_a_flashing_cursor() -> Result<(), Halt> {
    let mut zx = Rig::scripted(Spectrum48, "input ann");
    zx.poke(23658, 8);
    zx.begin_input()?;
    zx.more("Name?")?;
    assert_eq!(zx.answer(Answer::Text)?, "\"ANN\"");
    assert_eq!(zx.answer(Answer::Line), Err(Halt::EndOfScript));
    assert_eq!(zx.row(23), "Name?\"ANN\"C");
    assert_eq!([9, 10].map(|column| zx.attribute(23, column) & FLASH), [0, FLASH]);
    Ok(())
}

#[test]
fn a_long_answer_pushes_the_screen_up_for_good() -> Result<(), Halt> {
    let mut zx = Rig::scripted(Spectrum48, &format!("input {}", "x".repeat(64)));
    zx.print("\x16\x14\0last\n")?;
    zx.begin_input()?;
    zx.answer(Answer::Line)?;
    zx.end_input();
    zx.print("next")?;
    assert_eq!([18, 19, 21, 23].map(|row| zx.row(row)), ["last", "next", "", ""]);
    Ok(())
}

#[test]
fn the_cursor_moves_and_deletes() -> Result<(), Halt> {
    use Edit::{Backspace, Delete, End, Enter, Home, Insert, Left};
    let text = |text: &str| Insert(text.to_owned());
    let edits = [text("abc\n"), Left, Backspace, Home, Delete, text("£"), End, text("d"), Enter];
    let mut zx = typing(Spectrum48, edits);
    zx.begin_input()?;
    assert_eq!(zx.answer(Answer::Text)?, "\"£cd\"");
    assert_eq!(zx.row(23), "\"£cd\"");
    Ok(())
}

#[test]
fn a_bad_number_is_marked_and_can_be_mended() -> Result<(), Halt> {
    for (machine, shown) in [(Spectrum48, "1?+L"), (Zx81, "1S+L")] {
        let mut zx = typing(machine, [Edit::Insert("1+".into()), Edit::Enter]);
        zx.begin_input()?;
        assert_eq!(zx.ask(Answer::Number, &mut |_| Err(1)), Err(Halt::EndOfScript));
        assert_eq!(zx.row(23), shown);
    }
    Ok(())
}

#[test]
fn a_refused_answer_from_a_script_leaves_no_trace() -> Result<(), Halt> {
    let mut zx = Rig::scripted(Spectrum48, "input 1+++\ninput 2");
    zx.begin_input()?;
    let answer = zx.ask(Answer::Number, &mut |line| if line.len() > 1 { Err(1) } else { Ok(()) });
    assert_eq!((answer?, zx.row(23)), (b"2".to_vec(), "2".to_owned()));
    Ok(())
}

#[test]
fn an_answer_longer_than_the_screen_arrives_whole() -> Result<(), Halt> {
    for machine in [Spectrum48, Zx81] {
        let mut zx = typing(machine, [Edit::Insert("A".repeat(900)), Edit::Enter]);
        zx.begin_input()?;
        assert_eq!(zx.answer(Answer::Number)?.len(), 900);
        zx.end_input();
    }
    Ok(())
}

#[test]
fn the_upper_screen_has_no_keyboard() -> Result<(), Halt> {
    let mut zx = Rig::scripted(Spectrum48, "input 1");
    zx.begin_input()?;
    zx.select_stream(n(2))?;
    assert_eq!(zx.answer(Answer::Number), fails(Report::InvalidDevice));
    Ok(())
}

#[test]
fn save_waits_for_a_key_unless_it_has_been_poked_not_to() {
    let mut zx = Rig::scripted(Spectrum48, "");
    assert_eq!(zx.wait_for_save_key(), Err(Halt::EndOfScript));
    assert_eq!(zx.row(23), "Start tape, then press any key.");
    zx.poke(23736, 181);
    assert_eq!(zx.wait_for_save_key(), Ok(()));
}
