//! Breaks long expressions into lines.
//!
//! A general formatter gives every link of a chain a line of its own, which turns one PRINT into a
//! page. So expressions are lifted out while the rest is formatted, and are then laid out here, with
//! lines filled and a new one started wherever the print position moves.

use super::layout::WIDTH;
use super::names;
use quote::ToTokens;
use std::iter;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, ExprMethodCall, ExprPath};

const PLACEHOLDER: &str = "__expression_";
const STEP: usize = 4;

/// The expressions of a file, each replaced there by a numbered name.
#[derive(Default)]
pub(super) struct Lifted(Vec<Code>);

impl Lifted {
    pub fn lift_from(&mut self, mut file: syn::File) -> syn::File {
        self.visit_file_mut(&mut file);
        file
    }

    /// A formatted line, with its expression in place of the name.
    pub fn put_back(&self, line: &str) -> String {
        let Some((before, rest)) = line.split_once(PLACEHOLDER) else { return line.to_owned() };
        let (number, after) =
            rest.split_at(rest.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(rest.len()));
        let mut page = Page { text: before.to_owned(), column: width(before) };
        let after = self.put_back(after);
        if let Some(code) = number.parse().ok().and_then(|number: usize| self.0.get(number)) {
            page.write(code, before.len() - before.trim_start().len(), width(&after));
        }
        page.text + &after
    }
}

impl VisitMut for Lifted {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if !matches!(
            expression,
            Expr::MethodCall(_) | Expr::Call(_) | Expr::Try(_) | Expr::Unary(_) | Expr::Binary(_)
        ) {
            return visit_mut::visit_expr_mut(self, expression);
        }
        let name = names::ident(&format!("{PLACEHOLDER}{}", self.0.len()));
        self.0.push(Code::of(expression));
        *expression = Expr::Path(ExprPath { attrs: Vec::new(), qself: None, path: name.into() });
    }
}

/// An expression, as pieces between which a line may break.
struct Code {
    pieces: Vec<Piece>,
    width: usize,
}

enum Piece {
    Word(String),
    /// A place for a break. The text is what stands there if none is made.
    Gap(&'static str, Preference),
    /// Between brackets, with commas.
    List(&'static str, Vec<Code>, &'static str),
    /// An operand, which is broken only if it cannot fit on a line of its own.
    Operand(Code),
}

#[derive(Clone, Copy, PartialEq)]
enum Preference {
    IfFull,
    Always,
}

fn width(text: &str) -> usize {
    text.chars().count()
}

impl Piece {
    fn width(&self) -> usize {
        match self {
            Self::Word(word) => width(word),
            Self::Gap(text, _) => text.len(),
            Self::List(_, items, _) => {
                items.iter().map(|item| item.width + 2).sum::<usize>().max(2)
            }
            Self::Operand(code) => code.width,
        }
    }
}

impl Code {
    fn of(expression: &Expr) -> Self {
        let mut pieces = Vec::new();
        add(&mut pieces, expression);
        Self { width: pieces.iter().map(Piece::width).sum(), pieces }
    }
}

fn add(pieces: &mut Vec<Piece>, expression: &Expr) {
    let word = |tokens: &dyn ToTokens| Piece::Word(tokens.to_token_stream().to_string());
    let list = |open, items: &mut dyn Iterator<Item = &Expr>, close| {
        Piece::List(open, items.map(Code::of).collect(), close)
    };
    match expression {
        Expr::MethodCall(last) => add_chain(pieces, last),
        Expr::Binary(sum) => {
            let is_sum = |operator: &BinOp| matches!(operator, BinOp::Add(_) | BinOp::Sub(_));
            match &*sum.left {
                Expr::Binary(left) if is_sum(&left.op) == is_sum(&sum.op) => add(pieces, &sum.left),
                left => pieces.push(Piece::Operand(Code::of(left))),
            }
            let operator = Piece::Word(format!("{} ", sum.op.to_token_stream()));
            pieces.extend([
                Piece::Gap(" ", Preference::IfFull),
                operator,
                Piece::Operand(Code::of(&sum.right)),
            ]);
        }
        Expr::Call(call) => {
            add(pieces, &call.func);
            pieces.push(list("(", &mut call.args.iter(), ")"));
        }
        Expr::Field(field) => {
            add(pieces, &field.base);
            pieces.push(Piece::Word(format!(".{}", field.member.to_token_stream())));
        }
        Expr::Index(index) => {
            add(pieces, &index.expr);
            pieces.extend([
                Piece::Word("[".into()),
                Piece::Operand(Code::of(&index.index)),
                Piece::Word("]".into()),
            ]);
        }
        Expr::Try(attempt) => {
            add(pieces, &attempt.expr);
            pieces.push(Piece::Word("?".into()));
        }
        Expr::Unary(unary) => {
            pieces.push(word(&unary.op));
            add(pieces, &unary.expr);
        }
        Expr::Reference(reference) => {
            pieces.push(Piece::Word("&".into()));
            add(pieces, &reference.expr);
        }
        Expr::Closure(closure) => {
            let inputs: Vec<_> =
                closure.inputs.iter().map(|input| input.to_token_stream().to_string()).collect();
            pieces.extend([
                Piece::Word(format!("|{}| ", inputs.join(", "))),
                Piece::Operand(Code::of(&closure.body)),
            ]);
        }
        Expr::Paren(inner) => pieces.extend([
            Piece::Word("(".into()),
            Piece::Operand(Code::of(&inner.expr)),
            Piece::Word(")".into()),
        ]),
        Expr::Tuple(tuple) => pieces.push(list("(", &mut tuple.elems.iter(), ")")),
        Expr::Array(array) => pieces.push(list("[", &mut array.elems.iter(), "]")),
        Expr::Macro(call) => pieces.push(Piece::Word(format!(
            "{}!({})",
            call.mac.path.to_token_stream(),
            call.mac.tokens
        ))),
        Expr::Path(path) if let Some(name) = path.path.get_ident() => {
            pieces.push(Piece::Word(name.to_string()))
        }
        Expr::Path(path) => {
            pieces.push(Piece::Word(path.to_token_stream().to_string().replace(' ', "")))
        }
        literal => pieces.push(word(literal)),
    }
}

/// A loop, because a PRINT can have thousands of items.
fn add_chain(pieces: &mut Vec<Piece>, last: &ExprMethodCall) {
    fn previous(call: &ExprMethodCall) -> Option<&ExprMethodCall> {
        if let Expr::MethodCall(previous) = &*call.receiver { Some(previous) } else { None }
    }
    let links: Vec<_> = iter::successors(Some(last), |call| previous(call)).collect();
    for call in links.into_iter().rev() {
        match previous(call) {
            Some(previous) => {
                let moves =
                    (call.method == "at" || call.method == "newline") && previous.method == "item";
                pieces.push(Piece::Gap(
                    "",
                    if moves { Preference::Always } else { Preference::IfFull },
                ));
            }
            None => add(pieces, &call.receiver),
        }
        let arguments = Piece::List("(", call.args.iter().map(Code::of).collect(), ")");
        pieces.extend([Piece::Word(format!(".{}", call.method)), arguments]);
    }
}

struct Page {
    text: String,
    column: usize,
}

impl Page {
    /// `trailing` is the width of what must follow on the last line.
    fn write(&mut self, code: &Code, indent: usize, trailing: usize) {
        // Far to the right, more breaks only make things worse.
        let fits = self.column + code.width + trailing <= WIDTH || indent > WIDTH - 30;
        let mut own_indent = indent;
        let mut runs = code.pieces.chunk_by(|_, next| !matches!(next, Piece::Gap(..))).peekable();
        while let Some(run) = runs.next() {
            let mut remaining = run.iter().map(Piece::width).sum::<usize>()
                + if runs.peek().is_none() { trailing } else { 0 };
            for piece in run {
                let overflows = !fits && self.column + remaining > WIDTH;
                remaining -= piece.width();
                match piece {
                    Piece::Gap(_, preference)
                        if overflows || !fits && *preference == Preference::Always =>
                    {
                        own_indent = indent + STEP;
                        self.new_line(own_indent);
                    }
                    Piece::Gap(text, _) => self.push(text),
                    Piece::Word(word) => self.push(word),
                    Piece::Operand(operand) => self.write(operand, own_indent, remaining),
                    Piece::List(open, items, close) => {
                        self.push(open);
                        self.write_list(items, own_indent, overflows);
                        self.push(close);
                    }
                }
            }
        }
    }

    fn write_list(&mut self, items: &[Code], indent: usize, overflows: bool) {
        // A lone literal is no shorter on a line of its own.
        let is_broken =
            overflows && items.iter().any(|item| item.pieces.len() > 1 || items.len() > 1);
        for (index, item) in items.iter().enumerate() {
            if is_broken {
                self.new_line(indent + STEP);
                self.write(item, indent + STEP, 1);
                self.push(",");
            } else {
                self.push(if index > 0 { ", " } else { "" });
                self.write(item, if overflows { indent } else { WIDTH }, 0);
            }
        }
        if is_broken {
            self.new_line(indent);
        }
    }

    fn push(&mut self, text: &str) {
        self.text += text;
        self.column += width(text);
    }

    fn new_line(&mut self, indent: usize) {
        self.text += &format!("\n{:indent$}", "");
        self.column = indent;
    }
}
