//! The struct of variables, and the tables of entries and DATA.

use super::layout::{comment, fill};
use super::rust::Binding;
use super::{Context, format, literal, names};
use crate::analyse::Plan;
use crate::analyse::graph::NodeId;
use crate::form::{self, Expr, Form, Op};
use proc_macro2::Ident;
use quote::quote;
use std::collections::{BTreeSet, HashMap, HashSet};
use zx2rs_language::program::Position;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::*;

pub(super) fn variables(variables: &BTreeSet<Variable>, floats: &HashSet<String>) -> String {
    let field = |variable: &Variable| {
        let kind = match variable {
            Variable::Number(name) if floats.contains(name) => "FloatVariable",
            Variable::Number(_) => "Variable",
            Variable::Array(_) => "ArrayVariable",
            Variable::Text(_) => "TextVariable",
        };
        format!("        {}: {kind} = \"{variable}\",\n", names::field(variable))
    };
    let fields: String = variables.iter().map(field).collect();
    let fields = if fields.is_empty() { fields } else { format!("\n{fields}    ") };
    format!("variables! {{\n    struct Vars {{{fields}}}\n}}\n")
}

pub(super) fn entries(plan: &Plan, form: &Form, names: &HashMap<NodeId, Ident>) -> String {
    let entry = |(position, head): (&Position, _)| {
        let assumed = Vec::from_iter(form.assumed[head].iter().map(Variable::to_string)).join(" ");
        format!("({}, {}, {}, \"{assumed}\")", position.line, position.statement, names[head])
    };
    format!(
        "    const ENTRIES: &[Entry<Self>] = &[{}];\n",
        list(4, plan.entries.iter().map(entry).collect())
    )
}

/// The inside of an array: on the same line if it is short.
pub(super) fn list(indent: usize, entries: Vec<String>) -> String {
    let joined = entries.join(", ");
    if joined.len() < 40 && !joined.contains('\n') {
        joined
    } else {
        format!("\n{}{:indent$}", fill(indent + 4, entries), "")
    }
}

pub(super) fn data<'a>(context: &'a Context<'a>) -> Option<String> {
    let (program, mut rows) = (context.program, String::new());
    for (index, line) in program.lines.iter().enumerate() {
        let statements = line.statements.clone().filter_map(|id| match program.command(id) {
            Command::Data(items) => Some(items.iter().zip(&context.form.data[&id])),
            _ => None,
        });
        let items: Vec<_> =
            statements.flatten().map(|(item, lowered)| datum(context, item, lowered)).collect();
        if !items.is_empty() {
            rows += &comment(8, &context.show_line(index));
            rows += &format!("        ({}, &[{}]),\n", line.number, list(8, items));
        }
    }
    (!rows.is_empty())
        .then(|| format!("    const DATA: &[(u16, &[Datum<Self>])] = &[\n{rows}    ];\n"))
}

fn datum<'a>(context: &'a Context<'a>, item: &Expression, lowered: &Expr) -> String {
    let (program, emit) = (context.program, context.expressions());
    let cycles = || literal::cycles(context.prices.datum(program, item));
    let tokens = match (item, &lowered.op) {
        (Expression::Text(TextExpr::Literal(codes)), _) => {
            return format!("Str({})", literal::string(program.machine(), codes));
        }
        (Expression::Number(number), Op::Number(folded))
            if form::as_integer(folded.value).is_some() =>
        {
            let value = emit.any(lowered).tokens.to_string().replace(' ', "");
            return if is_signed_literal(number) {
                format!("Int({value})")
            } else {
                format!("Folded({value}, {})", cycles())
            };
        }
        (Expression::Number(NumberExpr::Literal(_)), _) => {
            let number = emit.any(lowered);
            quote!(Num(#number))
        }
        _ => {
            let value = emit.owned(lowered).bound(Binding::Atom);
            let (zx, v) = (names::parameter("zx", &value), names::parameter("v", &value));
            let cycles = literal::tokens(&cycles());
            quote!(Formula(#cycles, |#zx, #v| #value.into()))
        }
    };
    format::expression(tokens)
}

fn is_signed_literal(number: &NumberExpr) -> bool {
    let magnitude =
        if let NumberExpr::Unary(Unary::Negate, operand) = number { operand } else { number };
    matches!(magnitude, NumberExpr::Literal(_))
}
