//! The jobs that a wake can do, and the policy that limits them.

use holo_cycle::Policy;

/// The most questions a day that a policy may allow. More would be a review, not an inbox.
pub const MAX_QUESTIONS: u32 = 100;

/// A kind of job that a wake does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "`description` says what each does")]
pub enum Job {
    Check,
    Observe,
    Recheck,
    Draft,
    Raise,
}

impl Job {
    /// Every job, in the order they run.
    pub const ALL: [Self; 5] =
        [Self::Check, Self::Observe, Self::Recheck, Self::Draft, Self::Raise];

    /// The job that a policy or a cycle calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|job| job.name() == name)
    }

    /// Its name in a policy, and the kind of its cycles.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    /// What it does, for people.
    pub fn description(self) -> &'static str {
        self.row().2
    }

    /// Its name, its limit in the standard policy, and its description.
    const fn row(self) -> (&'static str, u32, &'static str) {
        match self {
            Self::Check => {
                ("check", 8, "run an allowed command that has no result for today's files")
            }
            Self::Observe => ("observe", 8, "add a snapshot to an open episode"),
            Self::Recheck => ("recheck", 1, "check the claims, and close the settled questions"),
            Self::Draft => ("draft", 32, "propose a correction where a cited value changed"),
            Self::Raise => ("raise", 1, "ask about the most important conflicts and stale claims"),
        }
    }
}

/// Every job, and five questions a day.
pub fn standard_policy() -> Policy {
    let policy = Policy { messages: 5, ..Policy::default() };
    Job::ALL.iter().fold(policy, |policy, job| policy.allow(job.name(), job.row().1))
}

/// The standard policy with other `limits` for some jobs, where 0 turns one off, and another
/// number of `questions` a day.
pub fn adjusted_policy(limits: &[(Job, u32)], questions: Option<u32>) -> Policy {
    let mut policy = limits
        .iter()
        .fold(standard_policy(), |policy, &(job, limit)| policy.allow(job.name(), limit));
    policy.kinds.retain(|_, limit| *limit > 0);
    policy.messages = questions.unwrap_or(policy.messages);
    // Enough for every job, so that the first ones cannot starve the last.
    policy.fuel = policy.kinds.values().copied().fold(0, u32::saturating_add);
    policy
}
