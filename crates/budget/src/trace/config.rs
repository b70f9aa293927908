//! A scenario's configuration: a policy, and switches for the rules and traits that need code.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::{Item, Meta, OutOfBand, Pack, Policy, PolicyError, Route, Router, StakesRouter};

/// Keys that are left out are as in the naive pack.
#[derive(Debug)]
pub(super) struct Config {
    policy: Policy,
    switches: Switches,
    /// The keys as written, so that a patch can be applied to them.
    keys: Meta,
}

#[derive(Debug, Deserialize)]
#[serde(default)]
#[expect(clippy::struct_excessive_bools, reason = "the format has them")]
struct Switches {
    can_observe_oob: bool,
    discard_out_of_scope: bool,
    oob_hook: bool,
    require_payload: bool,
    trigger: Option<String>,
    /// The keys of the policy.
    #[serde(flatten)]
    rest: Meta,
}

impl Config {
    pub(super) fn pack(&self) -> Result<Pack, PolicyError> {
        let mut pack = Pack::new(self.policy.clone())?;
        if self.switches.discard_out_of_scope {
            pack = pack.discard_out_of_scope();
        }
        if self.switches.require_payload {
            pack = pack.require_payload();
        }
        if let Some(text) = self.switches.trigger.clone() {
            pack = pack.trigger_when(move |item| item.payload.contains(&text));
        }
        Ok(pack)
    }

    /// Whether this configuration, with the keys of `patch` replaced, makes a pack.
    pub(super) fn accepts(&self, patch: &Meta) -> bool {
        let keys = self.keys.clone().into_iter().chain(patch.clone()).collect();
        Self::from_keys(keys).is_ok_and(|config| config.pack().is_ok())
    }

    fn from_keys(keys: Meta) -> serde_json::Result<Self> {
        let mut switches = Switches::deserialize(&keys)?;
        let mut policy = json!(Policy::naive());
        for (key, value) in std::mem::take(&mut switches.rest) {
            let counts_from_zero =
                matches!(&*key, "max_options" | "max_retries" | "min_options" | "recommended");
            let negative = value.as_i64().is_some_and(i64::is_negative);
            policy[key] = if counts_from_zero && negative { 0.into() } else { value };
        }
        Ok(Self { policy: Policy::deserialize(policy)?, switches, keys })
    }
}

impl Default for Config {
    fn default() -> Self {
        Self { policy: Policy::naive(), switches: Switches::default(), keys: Meta::new() }
    }
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            can_observe_oob: false,
            discard_out_of_scope: true,
            oob_hook: false,
            require_payload: true,
            trigger: None,
            rest: Meta::new(),
        }
    }
}

impl<'de> Deserialize<'de> for Config {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_keys(Meta::deserialize(deserializer)?)
            .map_err(|error| D::Error::custom(format_args!("config: {error}")))
    }
}

impl Router for Config {
    fn route<'a>(&'a self, item: &'a Item) -> Route<'a> {
        let Some(effort) = item.meta.get("router_effort").and_then(Value::as_str) else {
            return StakesRouter.route(item);
        };
        let model = format!("naive-{effort}").into();
        Route { effort: effort.into(), model, rationale: "the item names its effort".into() }
    }
}

impl OutOfBand for Config {
    fn can_observe(&self) -> bool {
        self.switches.can_observe_oob
    }

    fn is_resolved(&self, item: &Item) -> bool {
        self.switches.oob_hook && item.flag("resolved_oob")
    }
}
