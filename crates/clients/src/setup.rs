//! Tells which setups are in place, although clients share some of their files.

use crate::edit::{PROGRAM, TextFile};
use crate::part::Part;
use crate::{Client, Reach, Role, Site, layout};

/// One client's shared or local setup, of which something was found.
pub(crate) struct Setup {
    pub(crate) client: Client,
    pub(crate) reach: Reach,
    pub(crate) parts: Vec<Part>,
}

impl Setup {
    /// Every setup that has a part in place which no other setup accounts for.
    pub(crate) fn all(site: &Site) -> Vec<Self> {
        let mut candidates = Vec::new();
        for client in Client::ALL {
            for reach in [Reach::Shared, Reach::Local] {
                let parts = layout::parts(client, reach, site).unwrap_or_default();
                if parts.iter().any(is_sign) {
                    candidates.push(Self { client, reach, parts });
                }
            }
        }
        let has_own_sign = |setup: &Self| {
            let others = || candidates.iter().filter(|other| !other.is(setup.client, setup.reach));
            setup.parts.iter().any(|part| !others().any(|other| other.needs(part)) && is_sign(part))
        };
        let verdicts: Vec<_> = candidates.iter().map(has_own_sign).collect();
        candidates
            .into_iter()
            .zip(verdicts)
            .filter_map(|(setup, is_own)| is_own.then_some(setup))
            .collect()
    }

    pub(crate) fn is(&self, client: Client, reach: Reach) -> bool {
        (self.client, self.reach) == (client, reach)
    }

    pub(crate) fn needs(&self, part: &Part) -> bool {
        self.parts.iter().any(|own| own.is_same(part))
    }
}

/// Only a server or a hook counts. Several clients read the same guidance, and the guard can be
/// installed by itself.
fn is_sign(part: &Part) -> bool {
    let is_side_part =
        matches!(part.role, Role::Guidance | Role::Exclusion | Role::AllowRules | Role::PreToolUse);
    if part.is_borrowed || is_side_part {
        return false;
    }
    // Most files never mention holo, and some are large.
    let text = TextFile::read(&part.path).map(|file| file.text()).unwrap_or_default();
    text.contains(PROGRAM) && !matches!(part.edit.find(&text), Ok(None))
}
