//! Puts what `assist` answers into the protocol's types.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::json_rpc::ResponseObject;
use gen_lsp_types::{
    self as lsp, CompletionItemKind, ErrorCodes, LspErrorCodes, Position, SymbolKind, TextEdit,
    WorkspaceEdit,
};

use super::client::failure;
use super::requests::{Question, Request};
use super::uris::{Uris, builtins_folder};
use super::{guarded, positions, publish};
use crate::assist::{self, Attempt, Category, Heading, Project, Refusal, View};
use crate::diagnostic::{Diagnostic, Location};
use crate::files::{Environment, is_yield_file};
use crate::source::{File, Sources};

/// All that an answer may look at.
pub struct Context<'a> {
    pub environment: &'a Environment,
    pub uris: &'a Uris,
    /// The document's ruleset, and what is known to be wrong with it.
    pub home: Option<&'a Arc<Attempt>>,
    pub diagnostics: &'a [Diagnostic],
}

pub fn answer(request: &Request, context: &Context) -> ResponseObject {
    let id = request.id.clone();
    match guarded(|| Answer { context, path: &request.path }.to(request)) {
        Ok(Ok(response)) => response,
        Ok(Err(refusal)) => {
            failure(id, ErrorCodes::Custom(LspErrorCodes::RequestFailed.into()), refusal)
        }
        Err(bug) => failure(id, ErrorCodes::InternalError, bug),
    }
}

struct Answer<'a> {
    context: &'a Context<'a>,
    path: &'a Path,
}

impl<'a> Answer<'a> {
    fn to(&self, request: &Request) -> Result<ResponseObject, Refusal> {
        use ResponseObject as Response;
        let id = request.id.clone();
        Ok(match &request.question {
            Question::Completion(at) => {
                Response::from_success::<lsp::CompletionRequest>(id, self.completion(at.position))
            }
            Question::Hover(at) => {
                Response::from_success::<lsp::HoverRequest>(id, self.hover(at.position))
            }
            Question::Definition(at) => {
                Response::from_success::<lsp::DefinitionRequest>(id, self.definition(at.position))
            }
            Question::QuickFixes(within) => {
                Response::from_success::<lsp::CodeActionRequest>(id, self.quick_fixes(within.range))
            }
            Question::Outline => {
                Response::from_success::<lsp::DocumentSymbolRequest>(id, self.outline())
            }
            Question::Formatting => {
                Response::from_success::<lsp::DocumentFormattingRequest>(id, self.formatting())
            }
            Question::References(of) => {
                let with_declarations =
                    of.context.is_none_or(|context| context.include_declaration);
                let found = self.references(of.position, with_declarations);
                Response::from_success::<lsp::ReferencesRequest>(id, found)
            }
            Question::PrepareRename(at) => {
                let name = self.prepare_rename(at.position)?;
                Response::from_success::<lsp::PrepareRenameRequest>(id, Some(name.into()))
            }
            Question::Rename(to) => {
                let edit = self.rename(to.position, &to.new_name)?;
                Response::from_success::<lsp::RenameRequest>(id, Some(edit))
            }
        })
    }

    fn view(&self) -> Option<View<'a>> {
        View::of(self.context.home?.loaded.as_ref()?, self.path)
    }

    /// The document as it is now, which may be newer than its ruleset's load.
    fn newest_text(&self) -> Option<File> {
        let files = &self.context.environment.files;
        Some(File::new(files.shown(self.path), Some(self.path.to_owned()), files.peek(self.path)?))
    }

    fn completion(&self, position: Position) -> Option<lsp::CompletionResponse> {
        let (view, file) = (self.view()?, self.newest_text()?);
        let offers =
            assist::complete(View { file: &file, ..view }, positions::offset(&file, position));
        let items = offers.into_iter().map(|offer| lsp::CompletionItem {
            text_edit: offer.replaces.map(|word| {
                TextEdit { range: positions::range(&file, &word), new_text: offer.label.clone() }
                    .into()
            }),
            label: offer.label,
            kind: Some(match offer.category {
                Category::Type => CompletionItemKind::Enum,
                Category::Member => CompletionItemKind::EnumMember,
                Category::Column => CompletionItemKind::Field,
                Category::Input => CompletionItemKind::Variable,
                Category::Let | Category::Rule => CompletionItemKind::Function,
                _ => CompletionItemKind::Keyword,
            }),
            detail: offer.detail,
            documentation: offer.description.map(Into::into),
            ..Default::default()
        });
        Some(items.collect::<Vec<_>>().into())
    }

    fn hover(&self, position: Position) -> Option<lsp::Hover> {
        let view = self.view()?;
        let hover = assist::hover(view, positions::offset(view.file, position))?;
        let value =
            format!("```yield\n{}\n```\n\n{}", hover.signature.replace('`', "'"), hover.markdown());
        Some(lsp::Hover {
            contents: lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }.into(),
            range: Some(positions::range(view.file, &hover.range)),
        })
    }

    fn definition(&self, position: Position) -> Option<lsp::DefinitionResponse> {
        let view = self.view()?;
        let place = assist::definition(view, positions::offset(view.file, position))?;
        Some(lsp::Definition::from(self.context.uris.location(&place)?).into())
    }

    fn quick_fixes(&self, range: lsp::Range) -> Option<Vec<lsp::CodeActionResponse>> {
        let (file, uris) = (self.view()?.file, self.context.uris);
        let range = positions::offset(file, range.start)..positions::offset(file, range.end);
        let fixes = assist::quick_fixes(self.context.diagnostics, file, range);
        let actions = fixes.into_iter().filter_map(|fix| {
            let action = lsp::CodeAction {
                kind: Some(lsp::CodeActionKind::QuickFix),
                // An editor may apply a preferred fix without asking.
                is_preferred: fix.mends.fix.as_ref().map(|fix| fix.is_certain),
                diagnostics: Some(vec![publish::converted(fix.mends, uris)]),
                edit: Some(self.edit([(fix.place, fix.replacement)])?),
                title: fix.title,
                ..Default::default()
            };
            Some(action.into())
        });
        Some(actions.collect())
    }

    /// `None` unless every place is in a file that the editor can change.
    fn edit<'e>(
        &self,
        edits: impl IntoIterator<Item = (&'e Location, &'e str)>,
    ) -> Option<WorkspaceEdit> {
        let mut changes: HashMap<lsp::Uri, Vec<TextEdit>> = HashMap::new();
        for (place, text) in edits {
            let uri = self.context.uris.of_path(place.source.path.as_ref()?)?;
            let range = positions::range(&place.source, &place.range);
            changes.entry(uri).or_default().push(TextEdit { range, new_text: text.to_owned() });
        }
        Some(WorkspaceEdit { changes: Some(changes), ..Default::default() })
    }

    fn outline(&self) -> Option<lsp::DocumentSymbolResponse> {
        let view = self.view()?;
        Some(symbols(view.file, assist::outline(view)).into())
    }

    fn formatting(&self) -> Option<Vec<TextEdit>> {
        if !is_yield_file(self.path) {
            return None;
        }
        let mut sources = Sources::default();
        let id = sources.add(self.newest_text()?);
        let file = sources.file(id);
        let new_text = crate::syntax::format(id, &file.text).ok()?;
        if new_text == file.text {
            return Some(Vec::new());
        }
        Some(vec![TextEdit { range: positions::range(file, &(0..file.text.len())), new_text }])
    }

    /// Asks about the name at a position. `None` if the document is in no ruleset.
    fn in_project<T>(
        &self,
        position: Position,
        ask: impl FnOnce(&Project, usize) -> T,
    ) -> Option<T> {
        let Context { environment, uris, home, .. } = *self.context;
        let copies = builtins_folder();
        let mut workspace = uris.workspace();
        workspace.retain(|place| !place.starts_with(&copies));
        let project =
            Project { environment, workspace: &workspace, home: home?.clone(), path: self.path };
        Some(ask(&project, positions::offset(self.view()?.file, position)))
    }

    fn references(
        &self,
        position: Position,
        with_declarations: bool,
    ) -> Option<Vec<lsp::Location>> {
        let find =
            |project: &Project, offset| assist::references(project, offset, with_declarations);
        let places = self.in_project(position, find)??;
        Some(places.iter().filter_map(|place| self.context.uris.location(place)).collect())
    }

    fn prepare_rename(&self, position: Position) -> Result<lsp::PrepareRenamePlaceholder, Refusal> {
        let name = self.in_project(position, assist::prepare_rename).ok_or(Refusal::NoName)??;
        if self.path.starts_with(builtins_folder()) {
            let folder = self.path.parent().and_then(Path::file_name).unwrap_or_default();
            return Err(Refusal::Builtin {
                name: name.text,
                ruleset: folder.to_string_lossy().into(),
            });
        }
        let range = positions::range(&name.place.source, &name.place.range);
        Ok(lsp::PrepareRenamePlaceholder { range, placeholder: name.text })
    }

    fn rename(&self, position: Position, new_name: &str) -> Result<WorkspaceEdit, Refusal> {
        let old = self.prepare_rename(position)?.placeholder;
        let rename = |project: &Project, offset| assist::rename(project, offset, new_name);
        let edits = self.in_project(position, rename).ok_or(Refusal::NoName)??;
        self.edit(edits.iter().map(|edit| (&edit.place, edit.text.as_str())))
            .ok_or(Refusal::Imported(old))
    }
}

fn symbols(file: &File, headings: Vec<Heading>) -> Vec<lsp::DocumentSymbol> {
    #[allow(deprecated, reason = "the struct has no default to leave `deprecated` to")]
    let symbol = |heading: Heading| lsp::DocumentSymbol {
        name: heading.title,
        detail: Some(heading.detail.to_owned()),
        kind: match heading.category {
            Category::Type => SymbolKind::Enum,
            Category::Member => SymbolKind::EnumMember,
            Category::Column => SymbolKind::Field,
            Category::Input => SymbolKind::Variable,
            Category::Let => SymbolKind::Constant,
            Category::Rule => SymbolKind::Function,
            Category::Stage => SymbolKind::Operator,
            Category::Action => SymbolKind::Event,
            Category::Never | Category::Test => SymbolKind::Boolean,
            Category::Keyword => SymbolKind::Key,
        },
        tags: None,
        deprecated: None,
        range: positions::range(file, &heading.range),
        selection_range: positions::range(file, &heading.title_range),
        children: Some(symbols(file, heading.children)),
    };
    headings.into_iter().map(symbol).collect()
}
