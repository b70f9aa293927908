//! The definitions of one source file, by qualified name.

use std::ops::{Range, RangeInclusive};

use holo_identity::Digest;

use super::conditions::Conditions;
use super::copy_limit::CopyLimit;
use super::damage::{Damage, DamageSurvey};
use super::dialect::Definition;
use super::lines::Lines;
use super::parser::parse;
use super::spelling::Spelling;
use super::tree::{Node, Tree};
use super::{Language, layout, scope};
use crate::{Context, Layout, SyntaxError, text};

/// A function, method, type or constant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    /// Its qualified name: `Type.method`.
    pub name: String,
    /// The digest of the definition, comments and formatting aside.
    pub digest: Digest,
    /// The digest without its body. A constant has no body, so this equals `digest`.
    pub signature: Digest,
    /// `digest` without the conditions around the definition, such as an `#if`.
    pub own_digest: Digest,
    /// `signature` without those conditions.
    pub own_signature: Digest,
    /// Every condition around it, and the decorators of the definitions that contain it.
    pub context: Context,
    /// Its lines, counted from 1.
    pub lines: RangeInclusive<u32>,
    /// The definition as written, with its decorators or attributes.
    pub text: String,
    /// `text` up to the start of the body.
    pub signature_text: String,
}

/// The definitions of a source file.
#[derive(Debug, Clone)]
pub struct Outline {
    parts: Vec<Part>,
    damage: Option<Damage>,
}

impl Outline {
    /// Reads a file, as far as it parses. The only error is one that takes unreasonable work.
    pub fn parse(language: Language, source: &str) -> Result<Self, SyntaxError> {
        let (source, dialect) = (&*text::clean(source), language.dialect());
        let parsed = parse(language, source)?;
        let tree = Tree::new(&parsed, source, dialect);
        let mut conditions = Conditions::default();
        let definitions = scope::qualified(&tree, dialect, |node, scope| {
            conditions.enter(node, dialect);
            let defined = dialect.define(node, scope.local).into_iter();
            defined.map(|definition| definition.under(conditions.in_force())).collect()
        })?;

        let lines = Lines::new(source);
        let mut survey = DamageSurvey::new(&parsed, &tree, dialect, &lines);
        let spelling = Spelling::new(&tree, dialect);
        let layout = layout::of_tree(language, &parsed, &tree, &spelling)?;
        let copy_limit = CopyLimit::new(source);
        let mut builder = PartBuilder { source, spelling, layout, lines: &lines, copy_limit };
        let mut parts = Vec::new();
        for definition in definitions {
            let Definition { name, written, nodes, .. } = &definition;
            let is_lost =
                survey.as_mut().is_some_and(|survey| survey.record_if_lost(name, written));
            if !is_lost && nodes.last().is_some_and(|&node| builder.spelling.covers(node)) {
                parts.push(builder.build(definition)?);
            }
        }
        Ok(Self { parts, damage: survey.map(DamageSurvey::finish) })
    }

    /// Every definition that parsed, in the order of the file. A name that is defined twice is
    /// listed twice.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The first syntax error in the file, if it has any.
    pub fn error(&self) -> Option<SyntaxError> {
        self.damage.as_ref().map(Damage::first_error)
    }

    /// Every definition of exactly this qualified name; failing that, every one whose name ends
    /// with it, so that `method` finds `Type.method`. `::` may stand for `.`.
    ///
    /// It ignores code that did not parse. [`lookup`](Self::lookup) does not.
    pub fn find(&self, name: &str) -> Vec<&Part> {
        let dotted = name.replace("::", ".");
        let is_exact = |part: &&Part| part.name == name || part.name == dotted;
        let exact: Vec<_> = self.parts.iter().filter(is_exact).collect();
        if !exact.is_empty() {
            return exact;
        }
        let suffix = format!(".{dotted}");
        let found = self.parts.iter().filter(|part| part.name.ends_with(&suffix));
        // `A` means the class `space.A`, and not its constructor `space.A.A`.
        let doubled = suffix.repeat(2);
        let (constructors, others): (Vec<_>, Vec<_>) =
            found.partition(|part| part.name.ends_with(&doubled));
        if others.is_empty() { constructors } else { others }
    }

    /// Like [`find`](Self::find), but fails if a syntax error could make the answer incomplete.
    ///
    /// That is so when a definition of this name has an error, when the name's last word occurs in
    /// a region that did not parse, or when nothing is found but that word is in a file with an
    /// error.
    pub fn lookup(&self, name: &str) -> Result<Vec<&Part>, SyntaxError> {
        let found = self.find(name);
        let Some(damage) = &self.damage else { return Ok(found) };
        let dotted = name.replace("::", ".");
        let is_exact = |other: &str| other == name || other == dotted;
        let by_suffix = !found.iter().any(|part| is_exact(&part.name));
        let (suffix, word) = (format!(".{dotted}"), last_word(&dotted));
        let doubt = damage
            .error_affecting(|lost| is_exact(lost) || by_suffix && lost.ends_with(&suffix))
            .or_else(|| damage.error_hiding(word))
            .or_else(|| {
                (found.is_empty() && damage.file_mentions(word)).then(|| damage.first_error())
            });
        doubt.map_or(Ok(found), Err)
    }
}

/// A word that any definition of `name` must spell out: `get` for `A.get?`, and `==` for `A.==`.
fn last_word(name: &str) -> &str {
    let own = name.rsplit('.').next().unwrap_or(name);
    own.rsplit(|c| !text::is_word_char(c)).find(|word| !word.is_empty()).unwrap_or(own)
}

/// Builds a [`Part`] from each definition of a file.
struct PartBuilder<'t> {
    source: &'t str,
    spelling: Spelling,
    layout: Layout,
    lines: &'t Lines,
    copy_limit: CopyLimit<'t>,
}

impl<'t> PartBuilder<'t> {
    fn build(&mut self, definition: Definition<'t>) -> Result<Part, SyntaxError> {
        let Range { start, end } = definition.written;
        for &node in &definition.nodes {
            self.copy_limit.charge(node.bytes().len(), start)?;
        }
        let head = definition.body.map_or(end, |body| body.bytes().start);
        let text = |end| self.source.get(start..end).unwrap_or_default().trim_end().to_owned();
        let digests =
            |skip| [None, definition.body].map(|hole| self.digest(&definition, skip, hole));
        let whole @ [digest, signature] = digests(0);
        let [own_digest, own_signature] =
            if definition.conditions == 0 { whole } else { digests(definition.conditions) };
        Ok(Part {
            digest,
            signature,
            own_digest,
            own_signature,
            context: self.layout.conditions(&definition.written),
            name: definition.name,
            lines: self.line(start)..=self.line(end.saturating_sub(1)),
            text: text(end),
            signature_text: text(head),
        })
    }

    // digest = SHA-256("holo-symbol-1", 0x00, the tokens of each node, ["#", place in decimal])
    fn digest(&self, definition: &Definition<'t>, skip: usize, hole: Option<Node<'t>>) -> Digest {
        let nodes = definition.nodes.iter().skip(skip);
        let pieces = nodes.flat_map(|&node| self.spelling.around(node, hole));
        let mut bytes = pieces.collect::<Vec<_>>().concat();
        if let Some(place) = definition.place {
            bytes.extend(format!("#{place}").bytes());
        }
        Digest::tagged("holo-symbol-1", &bytes)
    }

    fn line(&self, offset: usize) -> u32 {
        let line = self.lines.at(offset) + 1;
        u32::try_from(line).unwrap_or(u32::MAX)
    }
}
