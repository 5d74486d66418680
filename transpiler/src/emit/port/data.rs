//! A port's DEF FNs, its DATA, and the values that it was saved with.

use super::expression::real_literal;
use super::{Context, declared, element_type, handed, parameter_type};
use crate::emit::format::{self, word};
use crate::emit::layout::comment;
use crate::emit::{names, tables};
use crate::form::port::{Kind, Slot};
use crate::form::{Expr, Op, Question};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use std::collections::BTreeMap;
use zx2rs_language::charset;
use zx2rs_language::number::Number;
use zx2rs_language::syntax::{self, Type};
use zx2rs_language::tape::StoredValue;

impl<'a> Context<'a> {
    pub(super) fn definitions(&'a self) -> Vec<String> {
        let mut functions = Vec::from_iter(&self.port.form.functions);
        functions.sort_by_key(|(_, function)| function.statement);
        let writer = self.writer(None);
        let define = |(name, function): (&syntax::TypedLetter, &crate::form::Function)| {
            let (body, slots) = (&function.body, &self.port.parameters[name]);
            let parameters = slots.iter().map(|&slot| {
                let is_used = body.descendants().any(|part| part.slot() == Some(slot));
                let (name, kind) =
                    (writer.name(slot), word(&parameter_type(&self.port.slots[slot])));
                if is_used { quote!(#name: #kind) } else { quote!(_: #kind) }
            });
            let parameters =
                declared(self.port.needs_of(body), quote!(&Vars)).into_iter().chain(parameters);
            let (kind, name) = (kind_of(body), names::function(*name));
            let (result, value) = (word(element_type(kind)), writer.value(body, kind, false));
            let remark = self.remark(function.statement).map(|line| comment(0, &line));
            remark.unwrap_or_default()
                + &self.comments.format(quote!(fn #name(#(#parameters),*) -> #result { #value }))
        };
        functions.into_iter().map(define).collect()
    }

    /// Whether any item of a type must be worked out as it is read.
    pub(super) fn has_formulas(&self, kind: Type) -> bool {
        self.port.form.data.values().flatten().any(|item| item.kind == kind && !is_plain(item))
    }

    pub(super) fn read(&self, read: &Expr) -> TokenStream {
        let (table, reader, context) =
            (table_name(read.kind), reader_name(read.kind), handed(self.port.needs_of(read)));
        if self.has_formulas(read.kind) {
            quote!(#reader(#(#context),*))
        } else {
            quote!(zx.read(#table))
        }
    }

    pub(super) fn data(&'a self) -> Vec<String> {
        let steps = self.port.form.statements.iter().flatten().flat_map(|step| step.expressions());
        let reads = BTreeMap::from_iter(
            steps.filter(|value| value.op == Op::Ask(Question::Read)).map(|read| (read.kind, read)),
        );
        reads.into_values().map(|read| self.table(read)).collect()
    }

    fn table(&'a self, read: &Expr) -> String {
        let (writer, kind, mut lines) =
            (self.writer(None), kind_of(read), Vec::<(u16, Vec<_>)>::new());
        for (&id, items) in &self.port.form.data {
            let (line, own) = (
                self.program.position(id).line,
                items.iter().filter(|item| item.kind == read.kind),
            );
            match lines.last_mut() {
                Some((last, earlier)) if *last == line => earlier.extend(own),
                _ => lines.push((line, own.collect())),
            }
        }
        let (mut rows, mut arms) = (String::new(), Vec::new());
        for (line, items) in lines.into_iter().filter(|(_, items)| !items.is_empty()) {
            let entries = items.iter().enumerate().map(|(index, item)| match &item.op {
                Op::Text(codes) => {
                    Literal::string(&charset::decode(self.program.machine(), codes)).to_string()
                }
                Op::Number(_) => format::expression(writer.value(item, kind, false)),
                _ => {
                    let (line, index, value) = (
                        Literal::u16_unsuffixed(line),
                        Literal::usize_unsuffixed(index),
                        writer.value(item, kind, false),
                    );
                    arms.push(quote!((#line, #index) => #value,));
                    String::from(match kind {
                        Kind::Text => "\"\"",
                        Kind::Real => "0.0",
                        _ => "0",
                    })
                }
            });
            rows += &format!("    ({line}, &[{}]),\n", tables::list(4, entries.collect()));
        }
        let (table, element) =
            (table_name(read.kind), if kind == Kind::Text { "&str" } else { element_type(kind) });
        let constant = format!("const {table}: Data<{element}> = &[\n{rows}];\n");
        if arms.is_empty() {
            return constant;
        }
        let (reader, result, context) = (
            reader_name(read.kind),
            word(element_type(kind)),
            declared(self.port.needs_of(read), quote!(&Vars)),
        );
        let owned = (kind == Kind::Text).then(|| quote!(.to_owned()));
        let function = quote!(fn #reader(#(#context),*) -> #result {
            let item = zx.read(#table);
            match zx.latest_datum() { #(#arms)* _ => item #owned, }
        });
        format!(
            "{constant}\n// Some items are worked out as they are read.\n{}",
            self.comments.format(function)
        )
    }

    /// The statements that give fields the values that the program was saved with.
    pub(super) fn saved_values(&self) -> String {
        let machine = self.program.machine();
        let text = |codes: &[u8]| Literal::string(&charset::decode(machine, codes)).to_string();
        let assignment = |slot: &Slot| {
            let number = |&bytes: &[u8; 5]| match Number::from_bytes_on(machine, bytes) {
                value if slot.kind == Kind::Whole => (value.to_f64() as i32).to_string(),
                value => format::expression(
                    real_literal(&syntax::Literal { value, digits: String::new() }).tokens,
                ),
            };
            let array = |sizes: &[u16], elements: Vec<String>, conversion| {
                let sizes = match sizes {
                    [only] => only.to_string(),
                    _ if sizes.len() <= 4 => {
                        format!("({})", Vec::from_iter(sizes.iter().map(u16::to_string)).join(", "))
                    }
                    _ => format!("{sizes:?}.map(f64::from)"),
                };
                format!("Array::of({sizes}, [{}]{conversion})", tables::list(4, elements))
            };
            let value = match slot.saved.as_ref()? {
                StoredValue::Number(value) | StoredValue::Loop { value, .. } => number(value),
                StoredValue::NumberArray { dimensions, values } => {
                    array(dimensions, values.iter().map(number).collect(), "")
                }
                StoredValue::TextArray { dimensions, codes }
                    if let [rows @ .., width] = &dimensions[..]
                        && !rows.is_empty() =>
                {
                    array(
                        rows,
                        codes.chunks(usize::from(*width).max(1)).map(text).collect(),
                        ".map(String::from)",
                    )
                }
                _ if slot.is_array => return None,
                StoredValue::Text(codes) | StoredValue::TextArray { codes, .. } => {
                    format!("{}.to_owned()", text(codes))
                }
            };
            Some(format!("    v.{} = {value};\n", names::field(&slot.variable)))
        };
        self.port.slots.iter().filter_map(assignment).collect()
    }
}

fn kind_of(expression: &Expr) -> Kind {
    match expression.kind {
        Type::Text => Kind::Text,
        Type::Number if expression.range.is_whole => Kind::Whole,
        Type::Number => Kind::Real,
    }
}

fn is_plain(item: &Expr) -> bool {
    matches!(item.op, Op::Number(_) | Op::Text(_))
}

fn table_name(kind: Type) -> TokenStream {
    if kind == Type::Text { quote!(STRINGS) } else { quote!(NUMBERS) }
}

fn reader_name(kind: Type) -> TokenStream {
    if kind == Type::Text { quote!(read_string) } else { quote!(read_number) }
}
