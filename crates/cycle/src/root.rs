//! The root cycle, which is the scheduler: it finds work, spawns it, and folds back the results.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::policy::Allowance;
use crate::schema::{from_json, parse_json};
use crate::{
    Accept, Child, Code, Cycle, CycleId, DebtState, Fields, Fit, Halt, Integrate, MAX_PAGE, Offer,
    Refusal, Run, Stop, Type,
};

/// The most candidates of one kind that a root cycle considers.
pub const MAX_CANDIDATES: usize = 256;

/// A source of work for the root.
pub trait ChildKind {
    /// The [`kind`](Cycle::kind) of its children.
    const NAME: &'static str;

    /// One piece of that work.
    type Child: Cycle;

    /// Up to `limit` candidates, the most pressing first. It is asked even when the policy allows
    /// none, so that the root can report them; it must only look.
    fn find(&mut self, lease: &Fit, limit: usize) -> Result<Vec<Self::Child>, Halt>;

    /// Takes the output of a child of this root cycle into the root's own state.
    #[allow(unused_variables, reason = "the names document the default")]
    fn fold(
        &mut self,
        lease: &mut Integrate,
        output: <Self::Child as Cycle>::Output,
    ) -> Result<(), Halt> {
        Ok(())
    }
}

/// One root cycle: spawns what the policy allows, then folds back every completed cycle.
#[derive(Default)]
pub struct Root<'k> {
    kinds: Vec<Box<dyn AnyKind + 'k>>,
    proposal: Proposal,
    selections: Vec<Selection>,
}

/// The output of a root cycle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RootOutput {
    /// One for each kind, in the order they ran.
    pub kinds: Vec<Selection>,
}

/// How many candidates of one kind were found, spawned and completed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// How many completed.
    pub completed: usize,
    /// Why some were not spawned.
    pub excluded: Option<Code>,
    /// How many there were, up to [`MAX_CANDIDATES`].
    pub found: usize,
    /// The kind.
    pub kind: String,
    /// How many were spawned.
    pub spawned: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Proposal {
    kinds: Option<Vec<String>>,
    settle: bool,
}

impl<'k> Root<'k> {
    /// A root cycle with no kinds of child. It still folds back what has completed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kind. Kinds run in the order added, so a later child sees what an earlier one shared.
    pub fn with<K: ChildKind + 'k>(mut self, kind: K) -> Self {
        self.kinds.push(Box::new(Candidates { kind, found: Vec::new(), completed: Vec::new() }));
        self
    }

    /// Also folds back halted cycles, which otherwise stay open as debts.
    pub fn settling(mut self) -> Self {
        self.proposal.settle = true;
        self
    }

    /// Narrows it to an outside proposal: `{"kinds"?: [NAME], "settle"?: BOOL}`.
    pub fn proposed(mut self, json: &str) -> Result<Self, Refusal> {
        let fields = Fields::new().optional("kinds", Type::Texts, "");
        let mut proposal = parse_json(json)?;
        fields.optional("settle", Type::Flag, "").check("the proposal", &mut proposal)?;
        let proposal: Proposal = from_json(proposal)?;
        if let Some(names) = &proposal.kinds {
            let is_known = |name: &String| self.kinds.iter().any(|kind| kind.name() == name);
            if let Some(name) = names.iter().find(|name| !is_known(name)) {
                return Err(Code::UnknownKind.because(format!("no kind is called {name:?}")));
            }
            self.kinds.retain(|kind| names.iter().any(|name| name == kind.name()));
        }
        Ok(Self { proposal, ..self })
    }
}

impl Cycle for Root<'_> {
    type Output = RootOutput;

    fn kind(&self) -> &'static str {
        "root"
    }

    fn fit(&mut self, lease: &Fit) -> Result<(), Stop> {
        self.selections.clear();
        for kind in &mut self.kinds {
            let found = kind.find(lease)?;
            let kind = kind.name().into();
            self.selections.push(Selection { found, kind, ..Default::default() });
        }
        Ok(())
    }

    fn offer(&mut self, lease: &mut Offer) -> Result<(), Stop> {
        Ok(lease.emit("candidates", lease.digest(&self.selections)?)?)
    }

    fn accept(&mut self, lease: &mut Accept) -> Result<(), Stop> {
        let mut left = Allowance(lease.allowance().cloned());
        for (kind, selection) in self.kinds.iter_mut().zip(&mut self.selections) {
            let mut spend = || left.spend_on_child(kind.name()).err();
            let refused = (0..selection.found).find_map(|index| Some((index, spend()?)));
            if let Some((allowed, refusal)) = refused {
                selection.excluded = Some(refusal.code);
                kind.keep(allowed);
            }
        }
        Ok(lease.emit("policy", lease.digest(&lease.allowance())?)?)
    }

    fn run(&mut self, lease: &mut Run) -> Result<RootOutput, Halt> {
        for (kind, selection) in self.kinds.iter_mut().zip(&mut self.selections) {
            kind.spawn(lease, selection);
        }
        Ok(RootOutput { kinds: self.selections.clone() })
    }

    fn integrate(&mut self, lease: &mut Integrate, _: &RootOutput) -> Result<(), Halt> {
        let view = lease.kernel.view();
        let mut owed = view.open(DebtState::Completed, None, MAX_PAGE)?;
        if self.proposal.settle {
            owed.extend(view.open(DebtState::Halted, None, MAX_PAGE)?);
        }
        // This cycle's own children are folded below, each by its kind.
        owed.retain(|debt| debt.parent != Some(lease.cycle()) || debt.state == DebtState::Halted);
        owed.sort_by_key(|debt| debt.cycle);
        for debt in owed {
            lease.fold::<IgnoredAny>(debt.cycle)?;
        }
        self.kinds.iter_mut().try_for_each(|kind| kind.fold(lease))
    }
}

/// A [`ChildKind`] with its types erased, so that a root can hold several.
trait AnyKind {
    fn name(&self) -> &'static str;
    fn find(&mut self, lease: &Fit) -> Result<usize, Halt>;
    fn keep(&mut self, count: usize);
    fn spawn(&mut self, lease: &mut Run, selection: &mut Selection);
    fn fold(&mut self, lease: &mut Integrate) -> Result<(), Halt>;
}

struct Candidates<K: ChildKind> {
    kind: K,
    found: Vec<K::Child>,
    completed: Vec<CycleId>,
}

impl<K: ChildKind> AnyKind for Candidates<K> {
    fn name(&self) -> &'static str {
        K::NAME
    }

    fn find(&mut self, lease: &Fit) -> Result<usize, Halt> {
        self.completed.clear();
        self.found = self.kind.find(lease, MAX_CANDIDATES)?;
        self.keep(MAX_CANDIDATES);
        Ok(self.found.len())
    }

    fn keep(&mut self, count: usize) {
        self.found.truncate(count);
    }

    fn spawn(&mut self, lease: &mut Run, selection: &mut Selection) {
        for child in self.found.drain(..) {
            let child = lease.spawn(child);
            selection.spawned += usize::from(child.is_ok());
            match child {
                Ok(Child::Published(cycle, _)) => self.completed.push(cycle),
                Ok(Child::Refused | Child::Halted) => {}
                Err(refusal) => selection.excluded = Some(refusal.code),
            }
        }
        selection.completed = self.completed.len();
    }

    fn fold(&mut self, lease: &mut Integrate) -> Result<(), Halt> {
        for cycle in self.completed.drain(..) {
            if let Some(output) = lease.fold(cycle)? {
                self.kind.fold(lease, output)?;
            }
        }
        Ok(())
    }
}
