//! Counting the live claims of each scope.

use std::collections::BTreeMap;

use holo_receipts::{Kind, Scope, Status};
use holo_store::{Cursor, Tag};
use serde::Serialize;

use crate::Ledger;
use crate::error::Result;

/// How many claims are examined at a time. Writers get their turn in between.
const BATCH: usize = 1 << 14;

/// A scope, and the scopes in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ScopeTree {
    /// Its labels, joined by `/`. The root has none, and also holds the claims with no scope.
    pub path: String,
    /// How many live claims have each status, here and in every scope below.
    pub claims: BTreeMap<Status, u64>,
    /// The scopes directly in it, by name.
    pub children: Vec<ScopeTree>,
}

impl Ledger {
    /// Every scope that has a live claim. It reads and examines them all.
    pub fn scopes(&self) -> Result<ScopeTree> {
        let (mut tree, mut cursor) = (ScopeTree::default(), Cursor::default());
        loop {
            let snapshot = self.store.read()?;
            let originals = snapshot.page(Tag::Kind(Kind::Claim), &mut cursor, BATCH)?;
            if originals.is_empty() {
                return Ok(tree);
            }
            let roots = || originals.iter().map(|original| original.id);
            let claims = self.load(&snapshot, roots())?;
            drop(snapshot);
            let assessment = self.assess(claims);
            for (claim, sides) in roots().filter_map(|root| assessment.get(root)) {
                if let Some(side) = sides.first().filter(|side| side.status.is_live()) {
                    tree.count(claim.wording(claim.current()).scope(), side.status);
                }
            }
        }
    }
}

impl ScopeTree {
    fn count(&mut self, scope: Option<&Scope>, status: Status) {
        let mut node = self;
        *node.claims.entry(status).or_default() += 1;
        for path in scope.into_iter().flat_map(Scope::ancestry) {
            node = node.child(path);
            *node.claims.entry(status).or_default() += 1;
        }
    }

    fn child(&mut self, path: &str) -> &mut Self {
        let found = self.children.binary_search_by(|child| child.path.as_str().cmp(path));
        let at = found.unwrap_or_else(|at| {
            self.children.insert(at, Self { path: path.to_owned(), ..Self::default() });
            at
        });
        &mut self.children[at]
    }
}
