//! Claims that one answer can settle, and the answers that are open for them.

use std::collections::HashSet;

use holo_notes::Change;
use holo_text::plain::{clip, quote};
use serde::Serialize;

use super::answer::{AnswerOption, Choice};
use super::cause::GroupCause;
use super::item::{Advice, Item};
use super::key::Key;
use super::stakes::{Weight, score};
use crate::error::{Result, ReviewError};

/// How much of a claim's text an option shows.
const LABEL_CHARS: usize = 200;

/// Any further side of a conflict can still be kept by its id.
const SIDES_OFFERED: usize = 9;

/// Claims with one cause and the same sort of advice, or the sides of one conflict.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Names it, as it is shown here.
    pub key: Key,
    /// The cause, in a line.
    pub title: String,
    /// What its claims have in common.
    pub cause: GroupCause,
    /// The claims. There is at least one.
    pub claims: Vec<Item>,
    /// The claims that are stale only because they depend on those.
    pub dependents: Vec<Item>,
    /// Why it matters more than others.
    pub why: Vec<Weight>,
    /// The answers on offer.
    pub options: Vec<AnswerOption>,
    /// The name of the one that is recommended, if holo can tell.
    pub recommended: Option<String>,
    /// Why it is recommended.
    pub because: Option<&'static str>,
}

impl Group {
    /// How much it matters, in hundredths.
    pub fn stakes(&self) -> u8 {
        score(&self.why)
    }

    /// Whether its drafts can be adopted unread.
    pub fn is_certain(&self) -> bool {
        self.claims.iter().all(Item::is_certain)
    }

    /// Whether it is several claims, and not one claim or the sides of one conflict.
    pub fn is_several(&self) -> bool {
        self.claims.len() > 1 && self.cause != GroupCause::Conflict
    }

    /// Whether it is a conflict between claims, and not only between the versions of one. Of those,
    /// `correct` and `retract` are about the first.
    pub fn is_contradiction(&self) -> bool {
        let first = self.claims[0].claim.claim;
        self.cause == GroupCause::Conflict
            && self.claims.iter().any(|side| side.claim.claim != first)
    }

    /// Groups that are settled in this order come after the claims that they depend on.
    pub fn rank(&self) -> usize {
        self.claims.iter().map(|item| item.basis.rank).min().unwrap_or(0)
    }

    /// Its claims, and then their dependents.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.claims.iter().chain(&self.dependents)
    }

    /// Its claims, in runs that have the same changes.
    pub fn by_change(&self) -> impl Iterator<Item = &[Item]> {
        self.claims.chunk_by(|one, next| one.changes == next.changes)
    }

    /// Smaller groups: one for each change, or else for each claim. A conflict stays whole.
    pub fn split(&self) -> Vec<Self> {
        if !self.is_several() {
            vec![self.clone()]
        } else if self.by_change().count() > 1 {
            self.by_change().map(|claims| self.part(claims)).collect()
        } else {
            self.singles().collect()
        }
    }

    /// It with only the claims that are `wanted`, unless that leaves none.
    pub fn only(&self, wanted: impl Fn(&Item) -> bool) -> Option<Self> {
        let claims: Vec<_> = self.claims.iter().filter(|item| wanted(item)).cloned().collect();
        (!claims.is_empty()).then(|| Self { why: self.why.clone(), ..self.part(&claims) })
    }

    /// A group for each claim, with its own dependents. For a conflict, each has a different side
    /// first.
    pub fn singles(&self) -> impl Iterator<Item = Self> {
        self.claims.iter().map(|item| self.around(item))
    }

    /// The choice that an option's name or number means, or `recommended`. In a conflict, `keep`
    /// keeps the first side.
    pub fn choose(&self, given: &str) -> Result<Choice> {
        let given = given.trim().to_ascii_lowercase();
        let offered = self.options.iter().map(|option| option.name.clone()).collect();
        let name = match (&*given, &self.recommended) {
            ("recommended", Some(name)) => name,
            ("recommended", None) => return Err(ReviewError::NoAdvice { offered }.into()),
            ("yes", _) => "confirm",
            (name, _) => name,
        };
        let mut numbered = (1_usize..).zip(&self.options);
        let listed = numbered.find(|(number, own)| own.name == name || number.to_string() == name);
        match (listed, name) {
            (Some((_, option)), _) => Ok(option.choice),
            (None, "keep") if self.cause == GroupCause::Conflict => {
                Ok(Choice::Keep { version: self.claims[0].claim.id })
            }
            (None, "confirm") if self.is_open_to(Choice::Confirm) => Ok(Choice::Confirm),
            (None, _) => Err(ReviewError::NoSuchOption { given, offered }.into()),
        }
    }

    pub(super) fn new(cause: GroupCause, claims: Vec<Item>, dependents: Vec<Item>) -> Self {
        let keys: Vec<_> = claims.iter().chain(&dependents).map(|item| item.key).collect();
        let cause = match sole_change(&claims) {
            Some(change) if cause != GroupCause::Conflict => GroupCause::Change(change.clone()),
            _ => cause,
        };
        let mut group = Self {
            key: Key::of(&keys),
            title: cause.to_string(),
            cause,
            claims,
            dependents,
            why: Vec::new(),
            options: Vec::new(),
            recommended: None,
            because: None,
        };
        group.options = group.offer();
        if let Some((choice, because)) = group.recommend() {
            (group.recommended, group.because) = (Some(choice.to_string()), Some(because));
        }
        group
    }

    /// Whether `choice` may be given. A claim that its evidence speaks against can be confirmed,
    /// although that is not offered: the ledger then checks its text, and says what differs.
    pub(super) fn is_open_to(&self, choice: Choice) -> bool {
        match choice {
            Choice::Dismiss => true,
            Choice::Confirm if self.is_certain() || self.claims[0].basis.is_refuted => true,
            Choice::Keep { version } if self.cause == GroupCause::Conflict => {
                self.claims.iter().any(|side| side.claim.id == version)
            }
            _ => self.options.iter().any(|option| option.choice == choice),
        }
    }

    /// The group in which an answer is about `item` alone.
    fn around(&self, item: &Item) -> Self {
        if self.cause == GroupCause::Conflict {
            let mut group = self.clone();
            group.claims.sort_by_key(|side| side.claim.id != item.claim.id);
            return group;
        }
        self.part(std::slice::from_ref(item))
    }

    fn part(&self, claims: &[Item]) -> Self {
        let roots: HashSet<_> = claims.iter().map(|item| item.claim.claim).collect();
        let is_theirs = |item: &&Item| item.basis.through.is_some_and(|on| roots.contains(&on));
        let dependents = self.dependents.iter().filter(is_theirs).cloned().collect();
        Self::new(self.cause.clone(), claims.to_vec(), dependents)
    }

    /// A dependent by itself. Its advice went with the answer to its root, so it has none.
    fn detached(&self, dependent: &Item) -> Self {
        let item = Item { advice: None, ..dependent.clone() };
        Self::new(self.cause.clone(), vec![item], Vec::new())
    }

    fn offer(&self) -> Vec<AnswerOption> {
        let (first, is_one) = (&self.claims[0], !self.is_several());
        let them = match &first.claim.text {
            Some(text) if self.is_contradiction() => &label(text),
            _ if is_one => "it",
            _ => "them",
        };
        let confirm = Choice::Confirm.offered(format!("mark {them} as still true"));
        let correct = Choice::Correct.offered(format!("reword {them}"));
        let retract = Choice::Retract.offered(format!("withdraw {them}"));
        let adopt = Choice::Adopt.offered(match first.draft() {
            Some(text) if is_one => format!("correct it to {}", label(text)),
            None if is_one => "keep its text, and cite the new name".to_owned(),
            _ => "take the drafts".to_owned(),
        });
        let mut options = match (&self.cause, &first.advice) {
            (GroupCause::Unapproved | GroupCause::Conflict, _) => {
                let sides = self.claims.iter().filter(|_| self.cause == GroupCause::Conflict);
                let mut options: Vec<_> = sides.take(SIDES_OFFERED).map(keep).collect();
                options.extend([correct, retract]);
                return options;
            }
            _ if self.is_certain() => vec![adopt, correct, retract],
            (_, Some(Advice::Correct { .. })) => vec![adopt, confirm, correct, retract],
            (_, Some(Advice::Retract)) => vec![retract, confirm, correct],
            _ => vec![confirm, correct, retract],
        };
        if !self.claims.iter().any(Item::can_be_confirmed) {
            options.retain(|option| option.choice != Choice::Confirm);
        }
        // Dependents hold again by themselves unless a text changes.
        let has_draft = self.claims.iter().any(|item| item.draft().is_some());
        if has_draft && !self.dependents.iter().all(Item::is_certain) {
            options.push(Choice::AdoptAll.offered("adopt, and mark the dependents as still true"));
        }
        if !self.dependents.is_empty() {
            options.push(Choice::RetractAll.offered("withdraw the dependents too"));
        }
        options
    }

    fn recommend(&self) -> Option<(Choice, &'static str)> {
        let first = &self.claims[0];
        match first.advice.as_ref()? {
            Advice::Correct { certain: false, .. } => None,
            Advice::Correct { .. } | Advice::Follow => {
                Some((Choice::Adopt, "only a value or a name changed"))
            }
            Advice::Retract => Some((Choice::Retract, "a commit removed what it is about")),
            Advice::Keep => {
                let version = first.claim.id;
                Some((Choice::Keep { version }, "its evidence holds, and the others' does not"))
            }
        }
    }
}

/// The group that `typed` names among `groups`: the start of its key, or else of one claim's key
/// or id, for that claim alone.
pub(super) fn find(groups: &[Group], typed: &str) -> Result<Group> {
    let prefix = typed.trim().to_ascii_lowercase();
    if prefix.is_empty() {
        return Err(crate::Error::Empty("id"));
    }
    let is_key = |key: Key| key.to_string().starts_with(&prefix);
    let is_named =
        |item: &&Item| is_key(item.key) || item.claim.id.to_string().starts_with(&prefix);
    let mut found = groups.iter().flat_map(|group| {
        let whole = is_key(group.key).then(|| group.clone());
        let claims = group.claims.iter().filter(is_named).map(|item| group.around(item));
        let dependents = group.dependents.iter().filter(is_named).map(|item| group.detached(item));
        whole.into_iter().chain(claims).chain(dependents)
    });
    Err(match (found.next(), found.next()) {
        (Some(group), None) => return Ok(group),
        (Some(_), Some(_)) => ReviewError::Ambiguous(prefix.clone()),
        (None, _) if Key::is_meant_by(typed) => ReviewError::UnknownKey(clip(&prefix, 80)),
        (None, _) => ReviewError::Resolved,
    }
    .into())
}

fn sole_change(claims: &[Item]) -> Option<&Change> {
    let first = claims[0].changes.first()?;
    claims.iter().all(|item| item.changes.contains(first)).then_some(first)
}

fn keep(side: &Item) -> AnswerOption {
    let verb = if side.withdraws { "the retraction of " } else { "" };
    let text = label(side.claim.text.as_deref().unwrap_or_default());
    Choice::Keep { version: side.claim.id }.offered(format!("keep {verb}{text}"))
}

fn label(text: &str) -> String {
    quote(&clip(text, LABEL_CHARS))
}
