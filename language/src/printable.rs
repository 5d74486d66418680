//! A user's text on its way to a terminal.

/// The text with nothing in it that a terminal would obey, or that would reorder the line around it.
pub fn printable(text: &str) -> String {
    text.replace(is_obeyed, "\u{FFFD}")
}

fn is_obeyed(character: char) -> bool {
    let sets_direction = matches!(
        character,
        '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
    );
    let ends_line = matches!(character, '\u{2028}' | '\u{2029}');
    sets_direction || ends_line || character.is_control() && character != '\t'
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn only_what_a_terminal_obeys_is_replaced() {
        assert_eq!(printable("\x1b[m\u{9b}\u{202e}\u{2067}\n\u{2028}"), "�[m�����");
        assert_eq!(printable("£ é\t▚ שלום"), "£ é\t▚ שלום");
    }
}
