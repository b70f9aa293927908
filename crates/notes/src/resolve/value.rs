//! Compares a value in a note with the constant or setting that is named beside it.

use holo_syntax::{Declaration, Kind};

use super::clause::Clause;
use super::lookup::{Changed, Lookup, LookupMode, SearchArea, SoughtDeclaration};
use super::scope::Scope;
use crate::project::{Site, own_key};
use crate::terms::spelling::{is_number, is_placeholder, stems};
use crate::terms::unit::equivalents;
use crate::terms::{Form, Reading, Term};

/// How many names beside a value, or constants with its words, are considered.
pub(super) const MAX_TRIED: usize = 4;

/// What stands between a name and its value when a note states it outright.
const COPULAS: &[&str] = &["is", "are", "equals", "default", "defaults", "currently", "now"];

impl<'a> Scope<'a> {
    /// As in "`MAX_RETRIES` is 3". `None` if no name with a value stands near.
    pub(crate) fn value_of_name(self, value: &Term, clause: &Clause<'a>) -> Option<Lookup> {
        let mut differing = None;
        for name in clause.others(&Reading::Name { is_called: false }).into_iter().take(MAX_TRIED) {
            let sites = self.valued(name);
            if sites.first().is_some_and(|site| self.is_being_set(name, site.declaration.kind)) {
                return Some(Lookup::NOTHING);
            }
            if let Some(site) = sites.iter().find(|site| agrees(site, value)) {
                return Some(self.agreeing(*site, value));
            }
            let site = sites.into_iter().find(|site| differs(site, value, clause));
            differing = differing.or(site.map(|site| (site, name)));
        }
        let (site, name) = differing?;
        let between = self.note.text.get(name.span.end..value.span.start);
        let sought = changed(site, value, between.is_some_and(states_outright));
        Some(sought.map_or(Lookup::NOTHING, Lookup::seek))
    }

    /// "Set `LIMIT` to 4" and `PORT=4000` say nothing of what it is otherwise.
    fn is_being_set(self, name: &Term, kind: Kind) -> bool {
        let before = self.note.text[..name.span.start].trim_end_matches([' ', '`']);
        let is_assigned = self.note.text[name.span.end..].starts_with('=');
        [" set", "Set"].iter().any(|verb| before.ends_with(verb))
            || is_assigned && kind == Kind::Variable
    }

    /// The constants, variables and settings that `name` could mean. If the sentence names the
    /// file of any, only those.
    fn valued(self, name: &Term) -> Vec<Site<'a>> {
        let own = name.text.rsplit(['.', ':']).next().unwrap_or_default();
        let constants = stems(own).take(1).flat_map(|stem| self.project.constants(&stem));
        let constants = constants.filter(|site| site.declaration.name == own).take(MAX_TRIED);
        let mut sites: Vec<_> = constants.filter_map(|site| self.real(site)).collect();
        sites.extend(self.variable_or_setting(name));
        sites.sort_by_key(|site| site.file.purpose);
        if sites.iter().any(|site| self.names_file(site.file)) {
            sites.retain(|site| self.names_file(site.file));
        }
        sites
    }

    /// The definition behind a line that looks like a constant. A check leaves that to the history.
    pub(super) fn real(
        self,
        site @ Site { file, declaration: line }: Site<'a>,
    ) -> Option<Site<'a>> {
        if self.mode == LookupMode::Check || !line.kind.is_definition() {
            return Some(site);
        }
        let is_match = |definition: &Declaration| {
            let has_value = line.value.as_ref().and_then(|value| definition.has_value(value));
            definition.answers_to(&line.name) && has_value == Some(true)
        };
        self.project.definitions(file).find(|site| is_match(site.declaration))
    }

    pub(super) fn agreeing(self, site: Site<'_>, value: &Term) -> Lookup {
        let name = &site.declaration.name;
        // "30 minutes" has the digits of `timeout_seconds = 30`, and is another time.
        let in_its_unit = equivalents(self.note.text, &value.text, own_key(name));
        let is_meant =
            in_its_unit.iter().any(|amount| site.declaration.has_value(amount) == Some(true));
        let mention = site.mention(name, Some(&value.text));
        Lookup::Present(mention.filter(|_| is_meant && self.mode != LookupMode::Check))
    }
}

/// A search for the time when the declaration had the value that the note states.
pub(super) fn changed(
    site: Site<'_>,
    value: &Term,
    is_stated_outright: bool,
) -> Option<SoughtDeclaration> {
    let Declaration { kind, name, .. } = site.declaration.clone();
    let (mention, stated) = (site.mention(&name, Some(&value.text))?, value.text.clone());
    let now = site.declaration.value_like(&stated)?;
    let area =
        SearchArea::File { path: site.file.path.to_string(), is_definition: kind.is_definition() };
    let mut sought =
        SoughtDeclaration::new(own_key(&site.declaration.name), area, move |_, declaration| {
            declaration.answers_to(&name) && declaration.has_value(&stated) == Some(true)
        });
    // An item of a list need not be on the line of its key.
    sought.words.push(value.text.to_ascii_lowercase());
    Some(sought.before(Changed { mention, now, is_stated_outright }))
}

pub(super) fn agrees(site: &Site<'_>, value: &Term) -> bool {
    site.declaration.has_value(&value.text) == Some(true)
}

/// Whether `value` could be an earlier value of the declaration, which the clause does not also
/// give as it is now.
pub(super) fn differs(site: &Site<'_>, value: &Term, clause: &Clause<'_>) -> bool {
    // An address is often called by one of its parts.
    let is_comparable = |now: String| {
        is_number(&now) == is_number(&value.text)
            && !now.contains("${")
            && !(now.contains("://") && now.split('/').any(|part| part == value.text))
    };
    is_literal(value)
        && !is_placeholder(&value.text)
        && !agrees(site, value)
        && site.declaration.value_like(&value.text).is_some_and(is_comparable)
        && !clause.others(&Reading::Value).into_iter().any(|other| agrees(site, other))
}

/// Whether it is more than a bare word, which is too often no value at all.
pub(super) fn is_literal(value: &Term) -> bool {
    value.text.contains(|c: char| c.is_ascii_digit())
        || value.form == Form::Marked
        || ["true", "false", "on", "off", "enabled", "disabled"].contains(&value.text.as_str())
}

/// Whether the text between a name and a value says that the one has the other.
fn states_outright(between: &str) -> bool {
    let mut words = between.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    match words.next() {
        None => between.contains(['=', ':']),
        Some(first) => {
            COPULAS.contains(&first)
                && words.all(|word| COPULAS.contains(&word) || ["set", "to"].contains(&word))
        }
    }
}
