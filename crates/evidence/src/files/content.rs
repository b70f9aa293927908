//! One file's content and digest. Its parsed forms are each built on first use.

use std::sync::OnceLock;

use holo_git::{Object, Objects};
use holo_identity::Digest;
use holo_receipts::WorkspacePath;
use holo_syntax::{Declaration, Document, Format, Language, Layout, Outline, SyntaxError};

use crate::Error;
use crate::text::flat::FlatText;

#[derive(Debug)]
pub(crate) struct Content {
    pub(crate) path: WorkspacePath,
    pub(crate) digest: Digest,
    /// `None` for a binary file.
    text: Option<String>,
    forms: ParsedForms,
}

#[derive(Debug, Default)]
struct ParsedForms {
    flat: OnceLock<FlatText>,
    flat_code: OnceLock<FlatText>,
    layout: OnceLock<Layout>,
    outline: OnceLock<Result<Outline, SyntaxError>>,
    document: OnceLock<Result<Document, SyntaxError>>,
    definitions: OnceLock<Result<Vec<Declaration>, SyntaxError>>,
    declarations: OnceLock<Result<Vec<Declaration>, SyntaxError>>,
}

impl Content {
    // digest = SHA-256(the text as UTF-8, each line ended by \n), or SHA-256(bytes) if not text
    pub(crate) fn new(path: WorkspacePath, bytes: &[u8]) -> Self {
        let text = holo_text::decode(bytes).ok().filter(|text| !text.contains('\0')).map(|text| {
            let unended = !text.is_empty() && !text.ends_with('\n');
            [&*text, if unended { "\n" } else { "" }].concat()
        });
        let digest = Digest::of(text.as_ref().map_or(bytes, String::as_bytes));
        Self { path, digest, text, forms: ParsedForms::default() }
    }

    pub(crate) fn text(&self) -> Result<&str, Error> {
        self.text.as_deref().ok_or_else(|| Error::Binary { path: self.path.clone() })
    }

    pub(crate) fn flat(&self) -> Result<&FlatText, Error> {
        let text = self.text()?;
        Ok(self.forms.flat.get_or_init(|| FlatText::new(text)))
    }

    /// Like `flat`, without the comments.
    pub(crate) fn flat_code(&self) -> Result<&FlatText, Error> {
        let code = self.layout()?.code();
        Ok(self.forms.flat_code.get_or_init(|| FlatText::new(code)))
    }

    pub(crate) fn layout(&self) -> Result<&Layout, Error> {
        let text = self.text()?;
        if self.forms.layout.get().is_none() && Layout::lacks_grammar(self.path.as_str(), text) {
            return Err(self.unsupported("in a language that this build of holo reads"));
        }
        Ok(self.forms.layout.get_or_init(|| Layout::of(self.path.as_str(), text)))
    }

    pub(crate) fn outline(&self) -> Result<&Outline, Error> {
        let language = Language::of(self.path.as_str())
            .ok_or_else(|| self.unsupported("source code in a language that holo reads"))?;
        let text = self.text()?;
        self.parsed(self.forms.outline.get_or_init(|| Outline::parse(language, text)))
    }

    pub(crate) fn document(&self) -> Result<&Document, Error> {
        let format = Format::of(self.path.as_str())
            .ok_or_else(|| self.unsupported("a JSON, TOML or YAML file"))?;
        let text = self.text()?;
        self.parsed(self.forms.document.get_or_init(|| Document::parse(format, text)))
    }

    pub(crate) fn definitions(&self) -> Result<&Vec<Declaration>, Error> {
        let (path, text) = (self.path.as_str(), self.text()?);
        self.parsed(self.forms.definitions.get_or_init(|| holo_syntax::definitions(path, text)))
    }

    pub(crate) fn declarations(&self) -> Result<&Vec<Declaration>, Error> {
        let (path, text) = (self.path.as_str(), self.text()?);
        self.parsed(self.forms.declarations.get_or_init(|| holo_syntax::declarations(path, text)))
    }

    fn unsupported(&self, expected: &'static str) -> Error {
        Error::Unsupported { path: self.path.clone(), expected }
    }

    pub(crate) fn parsed<'a, T>(&self, parse: &'a Result<T, SyntaxError>) -> Result<&'a T, Error> {
        parse.as_ref().map_err(|error| self.syntax_error(error))
    }

    pub(crate) fn syntax_error(&self, error: &SyntaxError) -> Error {
        Error::Syntax { path: self.path.clone(), source: error.clone() }
    }

    /// The file that `commit` has at `path`, if any. It is an error if this clone cannot tell.
    pub(crate) fn at_commit(
        objects: &Objects<'_>,
        commit: &str,
        path: &WorkspacePath,
    ) -> Result<Option<Self>, Error> {
        Ok(match objects.get(commit, path.as_str())? {
            Object::File(bytes) => Some(Self::new(path.clone(), &bytes)),
            _ => None,
        })
    }
}
