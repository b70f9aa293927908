//! A pack: a validated policy together with the rules that need code.

use std::borrow::Cow;
use std::fmt;

use crate::{Item, Options, Policy, PolicyError, StagedItem};

type Rule<T = bool> = Box<dyn Fn(&Item) -> T + Send + Sync>;

/// A checked [`Policy`], and the rules that need code.
pub struct Pack {
    pub(crate) policy: Policy,
    /// The place of `policy.effort_ceiling` among the levels.
    pub(crate) top_level: usize,
    tag: String,
    options: Options,
    discards: Vec<Rule>,
    requirements: Vec<(&'static str, Rule)>,
    trigger: Option<Rule>,
    phrasing: Option<Rule<Option<Options>>>,
}

impl Pack {
    /// A pack with no rules yet.
    pub fn new(policy: Policy) -> Result<Self, PolicyError> {
        policy.check()?;
        let unknown = || PolicyError::UnknownCeiling(policy.effort_ceiling.clone());
        let options = Options { labels: policy.options.clone(), recommended: policy.recommended };
        Ok(Self {
            top_level: policy.level(&policy.effort_ceiling).ok_or_else(unknown)?,
            tag: format!("{}@{}", policy.name, policy.version),
            options: options.fitted(&policy),
            discards: Vec::new(),
            requirements: Vec::new(),
            trigger: None,
            phrasing: None,
            policy,
        })
    }

    /// `naive@1`: a budget of 3 that discards what has `meta.out_of_scope` and asks nothing blank.
    #[expect(clippy::missing_panics_doc, reason = "the policy is a constant")]
    pub fn naive() -> Self {
        let pack = Self::new(Policy::naive()).expect("the naive policy is valid");
        pack.discard_out_of_scope().require_payload()
    }

    /// Adds a rule that discards the items it matches. Rules are tried in the order added.
    pub fn discard_when(mut self, rule: impl Fn(&Item) -> bool + Send + Sync + 'static) -> Self {
        self.discards.push(Box::new(rule));
        self
    }

    /// Adds a rule that every question must pass. `what` completes "the question lacks ...".
    pub fn require(
        mut self,
        what: &'static str,
        rule: impl Fn(&Item) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.requirements.push((what, Box::new(rule)));
        self
    }

    /// Sets the hook of [Stage 0](Self::stage). Without one, the trigger never fires.
    pub fn trigger_when(self, hook: impl Fn(&Item) -> bool + Send + Sync + 'static) -> Self {
        Self { trigger: Some(Box::new(hook)), ..self }
    }

    /// Sets a function that gives an item its own options. On `None`, the policy's are used.
    pub fn phrase_with(
        self,
        phrasing: impl Fn(&Item) -> Option<Options> + Send + Sync + 'static,
    ) -> Self {
        Self { phrasing: Some(Box::new(phrasing)), ..self }
    }

    /// The policy.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// `name@version`.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// Stage 0: calls the trigger once, and leaves the item as it is.
    pub fn stage<'a>(&self, item: &'a Item) -> StagedItem<'a> {
        StagedItem { item, trigger_fired: self.trigger.as_ref().is_some_and(|hook| hook(item)) }
    }

    /// Calls `action` again, without delay, after each of up to `max_retries` transient errors.
    /// The decisions never use it.
    pub fn retry<T, E>(
        &self,
        mut action: impl FnMut() -> Result<T, E>,
        is_transient: impl Fn(&E) -> bool,
    ) -> Result<T, E> {
        for _ in 0..self.policy.max_retries {
            match action() {
                Err(error) if is_transient(&error) => {}
                settled => return settled,
            }
        }
        action()
    }

    pub(crate) fn discard_out_of_scope(self) -> Self {
        self.discard_when(|item| item.flag("out_of_scope"))
    }

    pub(crate) fn require_payload(self) -> Self {
        self.require("a payload", |item| !item.payload.trim().is_empty())
    }

    /// The index of the first rule that discards `item`.
    pub(crate) fn discarding_rule(&self, item: &Item) -> Option<usize> {
        self.discards.iter().position(|rule| rule(item))
    }

    /// Whether the last change that was not transient was cosmetic.
    pub(crate) fn has_converged(&self, item: &Item) -> bool {
        let Policy { cosmetic, substantive, transient, .. } = &self.policy;
        let last = item.changes.iter().rfind(|kind| !transient.contains(kind));
        last.is_some_and(|kind| !substantive.contains(kind) && cosmetic.contains(kind))
    }

    /// The first requirement that a question about `item` fails.
    pub(crate) fn unmet_requirement(&self, item: &Item) -> Option<&'static str> {
        self.requirements.iter().find(|(_, rule)| !rule(item)).map(|&(what, _)| what)
    }

    pub(crate) fn options_for(&self, item: &Item) -> Cow<'_, Options> {
        match self.phrasing.as_ref().and_then(|phrase| phrase(item)) {
            Some(own) => Cow::Owned(own.fitted(&self.policy)),
            None => Cow::Borrowed(&self.options),
        }
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pack").field("policy", &self.policy).finish_non_exhaustive()
    }
}
