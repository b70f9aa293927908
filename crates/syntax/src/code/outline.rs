//! The definitions of one source file, by qualified name.

use std::ops::{Range, RangeInclusive};

use holo_identity::Digest;

use super::Language;
use super::allowance::Allowance;
use super::dialect::Definition;
use super::parse::{INVALID, first_error, parse};
use super::scope::{self, Scope};
use super::spelling::Spelling;
use super::tree::{Node, Tree};
use crate::{SyntaxError, text};

/// A function, method, type or constant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    /// Its qualified name: `Type.method`.
    pub name: String,
    /// The digest of the definition, comments and formatting aside.
    pub digest: Digest,
    /// The same without its body. A constant has no body, so this equals `digest`.
    pub signature: Digest,
    /// The lines it stands on, counted from 1.
    pub lines: RangeInclusive<u32>,
    /// The definition as written, with its decorators or attributes.
    pub text: String,
    /// The same up to its body.
    pub signature_text: String,
}

/// The definitions of a source file.
#[derive(Debug, Clone)]
pub struct Outline {
    parts: Vec<Part>,
}

impl Outline {
    /// Reads a file. An error anywhere refuses all of it, as no part can then be placed for sure.
    pub fn parse(language: Language, source: &str) -> Result<Self, SyntaxError> {
        let (source, dialect) = (&*text::clean(source), language.dialect());
        let parsed = parse(language, source)?;
        if let Some(offset) = first_error(&parsed) {
            return Err(SyntaxError::at(source, offset, INVALID));
        }
        let tree = Tree::new(&parsed, source, dialect);
        if let Some(fault) = tree.nodes().find_map(|node| dialect.fault(node)) {
            return Err(SyntaxError::at(source, fault.bytes().start, INVALID));
        }
        let mut cutter = Cutter::new(source, Spelling::new(&tree, dialect));
        let mut parts = Vec::new();
        let define = |node, scope: Scope<'_>| dialect.define(node, scope.local);
        for definition in scope::qualified(&tree, dialect, define)? {
            parts.push(cutter.cut(definition)?);
        }
        Ok(Self { parts })
    }

    /// Every definition, in the order of the file. A name that is defined twice is listed twice.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Every definition of exactly this qualified name; failing that, every one whose name ends
    /// with it, so that `method` finds `Type.method`. `::` may stand for `.`.
    pub fn find(&self, name: &str) -> Vec<&Part> {
        let name = name.replace("::", ".");
        let exact: Vec<_> = self.parts.iter().filter(|part| part.name == name).collect();
        if !exact.is_empty() {
            return exact;
        }
        let suffix = format!(".{name}");
        self.parts.iter().filter(|part| part.name.ends_with(&suffix)).collect()
    }
}

/// Cuts parts out of a file.
struct Cutter<'t> {
    source: &'t str,
    spelling: Spelling,
    newlines: Vec<usize>,
    allowance: Allowance<'t>,
}

impl<'t> Cutter<'t> {
    fn new(source: &'t str, spelling: Spelling) -> Self {
        let newlines = source.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { source, spelling, newlines, allowance: Allowance::new(source) }
    }

    fn cut(&mut self, definition: Definition<'t>) -> Result<Part, SyntaxError> {
        let Range { start, end } = definition.written;
        for &node in &definition.nodes {
            self.allowance.charge(node.bytes().len(), start)?;
        }
        let head = definition.body.map_or(end, |body| body.bytes().start);
        let text = |end| self.source.get(start..end).unwrap_or_default().trim_end().to_owned();
        Ok(Part {
            digest: self.digest(&definition, None),
            signature: self.digest(&definition, definition.body),
            name: definition.name,
            lines: self.line(start)..=self.line(end.saturating_sub(1)),
            text: text(end),
            signature_text: text(head),
        })
    }

    // digest = SHA-256("holo-symbol-1", 0x00, the tokens of each node, ["#", place in decimal])
    fn digest(&self, definition: &Definition<'t>, hole: Option<Node<'t>>) -> Digest {
        let pieces = definition.nodes.iter().flat_map(|&node| self.spelling.around(node, hole));
        let mut bytes = pieces.collect::<Vec<_>>().concat();
        if let Some(place) = definition.place {
            bytes.extend(format!("#{place}").bytes());
        }
        Digest::tagged("holo-symbol-1", &bytes)
    }

    fn line(&self, offset: usize) -> u32 {
        let line = self.newlines.partition_point(|&newline| newline < offset) + 1;
        u32::try_from(line).unwrap_or(u32::MAX)
    }
}
