//! Chooses the model and effort for an item: a router proposes them, and the pack limits them.

use std::borrow::Cow;

use serde::Serialize;

use crate::outcome::owned;
use crate::{Item, Pack};

/// Proposes a model and an effort for an item.
pub trait Router {
    /// Called once for each item that is not discarded.
    fn route<'a>(&'a self, item: &'a Item) -> Route<'a>;
}

/// What a [`Router`] proposes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route<'a> {
    /// One of the pack's levels. Any other name gets the ceiling.
    pub effort: Cow<'a, str>,
    /// Used when the pack has no model for the final level.
    pub model: Cow<'a, str>,
    /// The reason for the choice.
    pub rationale: Cow<'a, str>,
}

/// The model and effort that an item is allowed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Spend<'a> {
    /// One of the pack's levels, never above the ceiling in force.
    pub effort: Cow<'a, str>,
    /// The model to use.
    pub model: Cow<'a, str>,
    /// The router's reason.
    pub rationale: Cow<'a, str>,
}

/// The naive router: `high` from stakes of 0.7, `medium` from 0.4, and `low` below.
#[derive(Clone, Copy, Debug, Default)]
pub struct StakesRouter;

impl Router for StakesRouter {
    fn route<'a>(&'a self, item: &'a Item) -> Route<'a> {
        let (effort, model, rationale) = match item.stakes.get() {
            0.7.. => ("high", "naive-high", "the stakes are high"),
            0.4.. => ("medium", "naive-medium", "the stakes are moderate"),
            _ => ("low", "naive-low", "the stakes are low"),
        };
        Route { effort: effort.into(), model: model.into(), rationale: rationale.into() }
    }
}

impl Pack {
    /// Limits `route` to the effort ceiling, then lowers it by one level on the last round.
    ///
    /// `ceiling` replaces the pack's own, if it names a level.
    pub fn spend<'a>(
        &'a self,
        route: Route<'a>,
        rounds_remaining: u32,
        ceiling: Option<&str>,
    ) -> Spend<'a> {
        let top = self.top_level_or(ceiling);
        let level = self.policy.level(&route.effort).map_or(top, |level| level.min(top));
        let effort = &self.policy.levels[level.saturating_sub(usize::from(rounds_remaining <= 1))];
        let model = self.policy.models.get(effort).map_or(route.model, Cow::from);
        Spend { effort: effort.into(), model, rationale: route.rationale }
    }

    /// The ceiling in force inside a stream. Its `own` can only lower the `inherited` one.
    pub(crate) fn narrowed(&self, inherited: Option<&str>, own: Option<&str>) -> &str {
        let top = self.top_level_or(inherited);
        let own = own.and_then(|name| self.policy.level(name));
        &self.policy.levels[own.map_or(top, |own| own.min(top))]
    }

    fn top_level_or(&self, ceiling: Option<&str>) -> usize {
        ceiling.and_then(|name| self.policy.level(name)).unwrap_or(self.top_level)
    }
}

impl Spend<'_> {
    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Spend<'static> {
        let Self { effort, model, rationale } = self;
        Spend { effort: owned(effort), model: owned(model), rationale: owned(rationale) }
    }
}
