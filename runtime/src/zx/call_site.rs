//! What the interpreter would have in hand as it reached a USR or a PEEK.
//!
//! Compiled code keeps none of it, so it is worked out from the text of the statement.

use super::Zx;
use crate::machine::Pointer;
use zx2rs_language::number::Number;
use zx2rs_language::{Keyword, Machine, charset};

/// A waiting operator and an open bracket take this much of the processor's stack.
const OPERATOR_SIZE: u16 = 2;
const BRACKET_SIZE: u16 = 4;
/// A waiting operand takes this much of the calculator's.
const OPERAND_SIZE: u16 = 5;
const FUNCTION_PRIORITY: u8 = 16;
const NEGATION_PRIORITY: u8 = 9;
const NOT_PRIORITY: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CallSite {
    /// The bytes on the processor's stack below the error return, before USR adds its own.
    pub stack_depth: u16,
    operands: u16,
    /// Where in the line the function's operand ends.
    end: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Keyword(Keyword),
    Symbol(char),
    /// A part of a name, a number or a string.
    Operand,
    /// The stored form that ends a number, and its value if that is an address.
    Stored(Option<u16>),
}

/// Something that has been begun and not finished.
#[derive(Clone, Copy)]
enum Waiting {
    Prefix(u8),
    Infix(u8),
    Bracket,
    /// An earlier argument of a statement or a function.
    Argument,
}

impl Zx {
    /// Sets STKEND and CH ADD as they are at the running statement's `function` of `address`.
    pub(crate) fn expose_call_site(&self, function: Keyword, address: u16) -> CallSite {
        let (machine, position) = (self.machine(), self.position());
        let text = self.lines.index_of(position.line).map(|index| &self.lines.all()[index].text);
        let line = text.map_or(&[][..], |text| &self.program.lines[text.clone()]);
        let site = CallSite::find(machine, line, position.statement, function, address);
        let (stack_bottom, character) =
            if machine == Machine::Zx81 { (16_410, 16_406) } else { (23_651, 23_645) };
        let stack_end = self.read_word(stack_bottom).wrapping_add(OPERAND_SIZE * site.operands);
        let program = self.computer().pointer(Pointer::Prog);
        self.computer().set_pointer(Pointer::StkEnd, stack_end);
        let offset = text.map_or(0, |text| text.start) + site.end;
        self.write_word(character, program.wrapping_add(offset as u16));
        site
    }
}

impl CallSite {
    /// Of several calls in a statement, takes one that names the address, or else the first.
    fn find(machine: Machine, line: &[u8], statement: u8, function: Keyword, address: u16) -> Self {
        let tokens = statement_tokens(machine, line, statement);
        let calls = || (0..tokens.len()).filter(|&at| tokens[at].1 == Token::Keyword(function));
        let names_address = |&at: &usize| {
            let operand = tokens[at + 1..].iter().find(|(_, token)| *token != Token::Operand);
            operand.is_some_and(|(_, token)| *token == Token::Stored(Some(address)))
        };
        let call = calls().find(names_address).or(calls().next()).unwrap_or(0);
        let (before, after) = tokens.split_at(call);
        let command = tokens.first().map(|&(_, token)| token);
        let mut site = Self {
            stack_depth: statement_depth(machine, command),
            operands: 0,
            end: operand_end(after).unwrap_or(line.len().saturating_sub(1)),
        };
        for waiting in waiting_after(before) {
            let (stack, operands) = match waiting {
                Waiting::Prefix(_) => (OPERATOR_SIZE, 0),
                Waiting::Infix(_) => (OPERATOR_SIZE, 1),
                Waiting::Bracket => (BRACKET_SIZE, 0),
                Waiting::Argument => (0, 1),
            };
            site.stack_depth = site.stack_depth.wrapping_add(stack);
            site.operands += operands;
        }
        site
    }
}

/// The stack in use at a USR that is the whole of a statement's expression.
fn statement_depth(machine: Machine, command: Option<Token>) -> u16 {
    match (machine, command) {
        (Machine::Zx81, Some(Token::Keyword(Keyword::Print | Keyword::Lprint))) => 10,
        (Machine::Zx81, Some(Token::Keyword(Keyword::Let | Keyword::If))) => 12,
        (Machine::Zx81, _) => 14,
        (Machine::Ts2068, Some(Token::Keyword(Keyword::If))) => 18,
        (Machine::Ts2068, _) => 20,
        (_, Some(Token::Keyword(Keyword::If))) => 14,
        _ => 16,
    }
}

/// The tokens of one statement with their offsets, and then whatever ends it.
fn statement_tokens(machine: Machine, line: &[u8], wanted: u8) -> Vec<(usize, Token)> {
    let stored_form = if machine == Machine::Zx81 { 126 } else { 14 };
    let (mut tokens, mut statement, mut is_quoted, mut next) = (Vec::new(), 1, false, 0);
    while let Some(&code) = line.get(next) {
        let offset = next;
        next += 1;
        let token = match (Keyword::from_code(machine, code), charset::to_char(machine, code)) {
            (None, '"') => {
                is_quoted = !is_quoted;
                Token::Operand
            }
            _ if is_quoted => continue,
            _ if code == stored_form => {
                next += 5;
                let bytes = line[offset + 1..].first_chunk();
                Token::Stored(bytes.and_then(|&bytes| Number::from_bytes(bytes).to_u16().ok()))
            }
            (Some(Keyword::Rnd | Keyword::Inkey | Keyword::Pi | Keyword::Free), _) => {
                Token::Operand
            }
            (Some(keyword), _) => Token::Keyword(keyword),
            (None, ' ') => continue,
            (None, '0'..='9' | 'a'..='z' | 'A'..='Z' | '.' | '$') => Token::Operand,
            (None, symbol) => Token::Symbol(symbol),
        };
        if statement == wanted {
            tokens.push((offset, token));
        }
        if matches!(token, Token::Symbol(':') | Token::Keyword(Keyword::Then)) {
            if statement == wanted {
                break;
            }
            statement += 1;
        }
    }
    tokens
}

fn waiting_after(tokens: &[(usize, Token)]) -> Vec<Waiting> {
    let command = tokens.first().map(|&(_, token)| token);
    let is_printing =
        matches!(command, Some(Token::Keyword(Keyword::Print | Keyword::Lprint | Keyword::Input)));
    let mut is_target = matches!(command, Some(Token::Keyword(Keyword::Let | Keyword::For)));
    let (mut waiting, mut follows_operand) = (Vec::new(), false);
    for &(_, token) in tokens.iter().skip(1) {
        let is_bracketed = waiting.iter().any(|item| matches!(item, Waiting::Bracket));
        match (token, infix_priority(token)) {
            (Token::Operand | Token::Stored(_), _) => {}
            (Token::Symbol('('), _) => waiting.push(Waiting::Bracket),
            (Token::Symbol(')'), _) => {
                while waiting.pop().is_some_and(|item| !matches!(item, Waiting::Bracket)) {}
            }
            (Token::Symbol('='), _) if is_target && !is_bracketed => is_target = false,
            (_, Some(priority)) if follows_operand => {
                finish_operators(&mut waiting, priority);
                waiting.push(Waiting::Infix(priority));
            }
            (Token::Symbol('-'), _) => waiting.push(Waiting::Prefix(NEGATION_PRIORITY)),
            (Token::Keyword(Keyword::Not), _) => waiting.push(Waiting::Prefix(NOT_PRIORITY)),
            (Token::Keyword(keyword), _)
                if (Keyword::ValString..=Keyword::Chr).contains(&keyword) =>
            {
                waiting.push(Waiting::Prefix(FUNCTION_PRIORITY));
            }
            (Token::Symbol(',' | ';' | '\''), _) if is_printing && !is_bracketed => waiting.clear(),
            (Token::Symbol(',') | Token::Keyword(Keyword::To | Keyword::Step), _) => {
                finish_operators(&mut waiting, 0);
                waiting.push(Waiting::Argument);
            }
            _ => {}
        }
        follows_operand = matches!(token, Token::Operand | Token::Stored(_) | Token::Symbol(')'));
    }
    waiting
}

/// Works out the operators that bind at least as tightly as `priority`.
fn finish_operators(waiting: &mut Vec<Waiting>, priority: u8) {
    while let Some(Waiting::Prefix(own) | Waiting::Infix(own)) = waiting.last()
        && *own >= priority
    {
        waiting.pop();
    }
}

fn infix_priority(token: Token) -> Option<u8> {
    match token {
        Token::Keyword(Keyword::Or) => Some(2),
        Token::Keyword(Keyword::And) => Some(3),
        Token::Symbol('=' | '<' | '>')
        | Token::Keyword(Keyword::LessOrEqual | Keyword::GreaterOrEqual | Keyword::NotEqual) => {
            Some(5)
        }
        Token::Symbol('+' | '-') => Some(6),
        Token::Symbol('*' | '/') => Some(8),
        Token::Symbol('^' | '↑') | Token::Keyword(Keyword::Power) => Some(10),
        _ => None,
    }
}

/// The offset of the first token after a function and its operand.
fn operand_end(call: &[(usize, Token)]) -> Option<usize> {
    let (mut depth, mut has_operand) = (0_usize, false);
    let end = call.iter().find(|&&(_, token)| {
        match token {
            Token::Operand | Token::Stored(_) => has_operand = true,
            Token::Symbol('(') => depth += 1,
            Token::Symbol(')') if depth > 0 => depth -= 1,
            _ => return has_operand && depth == 0,
        }
        false
    });
    end.map(|&(offset, _)| offset)
}
