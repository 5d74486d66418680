//! `zx2rs lsp`: the Language Server Protocol's messages. What they ask of a listing is in [`document`].

mod document;

use anyhow::Result;
use document::{Document, TOKEN_TYPES};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Notification as Notice,
    PublishDiagnostics,
};
use lsp_types::request::{
    DocumentSymbolRequest, GotoDefinition, References, Request as Question,
    SemanticTokensFullRequest,
};
use lsp_types::*;
use std::collections::HashMap;
use zx2rs_transpiler::Options;

struct Server<'a> {
    options: &'a Options,
    /// By URI.
    documents: HashMap<String, Document>,
}

pub fn serve(options: &Options) -> Result<()> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(serde_json::to_value(capabilities())?)?;
    let mut server = Server { options, documents: HashMap::new() };
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(notice) => {
                if let Some(diagnostics) = server.hear(notice) {
                    connection.sender.send(
                        Notification::new(PublishDiagnostics::METHOD.to_owned(), diagnostics)
                            .into(),
                    )?;
                }
            }
            Message::Response(_) => {}
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

fn capabilities() -> ServerCapabilities {
    let legend =
        SemanticTokensLegend { token_types: TOKEN_TYPES.to_vec(), token_modifiers: Vec::new() };
    let colouring = SemanticTokensOptions {
        legend,
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(colouring.into()),
        ..Default::default()
    }
}

impl Server<'_> {
    /// Gives the diagnostics of a document that has changed. A notice that makes no sense has no answer.
    fn hear(
        &mut self,
        Notification { method, params }: Notification,
    ) -> Option<PublishDiagnosticsParams> {
        let (uri, version, text) = match method.as_str() {
            DidOpenTextDocument::METHOD => {
                let TextDocumentItem { uri, version, text, .. } =
                    serde_json::from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                (uri, version, text)
            }
            DidChangeTextDocument::METHOD => {
                let mut change: DidChangeTextDocumentParams =
                    serde_json::from_value(params).ok()?;
                (
                    change.text_document.uri,
                    change.text_document.version,
                    change.content_changes.pop()?.text,
                )
            }
            DidCloseTextDocument::METHOD => {
                let uri = serde_json::from_value::<DidCloseTextDocumentParams>(params)
                    .ok()?
                    .text_document
                    .uri;
                self.documents.remove(uri.as_str());
                return Some(PublishDiagnosticsParams::new(uri, Vec::new(), None));
            }
            _ => return None,
        };
        let document = Document::new(uri.path().as_str(), &text, self.options);
        let diagnostics = document.diagnostics();
        self.documents.insert(uri.as_str().to_owned(), document);
        Some(PublishDiagnosticsParams::new(uri, diagnostics, Some(version)))
    }

    fn answer(&self, request: Request) -> Response {
        let document = |name: &TextDocumentIdentifier| self.documents.get(name.uri.as_str());
        let places = |at: TextDocumentPositionParams, wanted: &dyn Fn(bool) -> bool| {
            let ranges = document(&at.text_document)?.mentions(at.position, wanted);
            Some(Vec::from_iter(
                ranges.into_iter().map(|range| Location::new(at.text_document.uri.clone(), range)),
            ))
        };
        match request.method.as_str() {
            GotoDefinition::METHOD => reply::<GotoDefinition>(request, |asked| {
                places(asked.text_document_position_params, &|is_definition| is_definition)
                    .map(Into::into)
            }),
            References::METHOD => reply::<References>(request, |asked| {
                places(asked.text_document_position, &|is_definition| {
                    !is_definition || asked.context.include_declaration
                })
            }),
            DocumentSymbolRequest::METHOD => reply::<DocumentSymbolRequest>(request, |asked| {
                Some(document(&asked.text_document)?.outline().into())
            }),
            SemanticTokensFullRequest::METHOD => {
                reply::<SemanticTokensFullRequest>(request, |asked| {
                    Some(
                        SemanticTokens {
                            result_id: None,
                            data: document(&asked.text_document)?.tokens(),
                        }
                        .into(),
                    )
                })
            }
            method => Response::new_err(
                request.id.clone(),
                ErrorCode::MethodNotFound as i32,
                format!("{method} is not supported"),
            ),
        }
    }
}

fn reply<Q: Question>(request: Request, answer: impl FnOnce(Q::Params) -> Q::Result) -> Response {
    match serde_json::from_value(request.params) {
        Ok(asked) => Response::new_ok(request.id, answer(asked)),
        Err(error) => {
            Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string())
        }
    }
}
