//! Six demonstrations of the budget kernel, each of which checks its own answers.

use holo_budget::Status::{
    self, Converged, Denied, Discarded, Escalated, InvalidAsk, ModelHandled,
};
use holo_budget::{
    Adapter, Allocation, Fraction, Frame, Item, Kernel, Outcome, Pack, Partition, Policy, Rounds,
    Scope, Stream,
};
use serde::Serialize;

use crate::Error;

const ROUNDS: u32 = 3;

type ScriptResult = Result<(), Box<dyn std::error::Error>>;

type Script = fn(&mut Demo) -> ScriptResult;

const SCRIPTS: [(&str, Script); 6] = [
    ("Stage 0", stage_zero),
    ("One stream", one_stream),
    ("Closure", closure),
    ("Exclusions", exclusions),
    ("Adapter", adapter),
    ("Hierarchy", hierarchy),
];

/// What the demonstrations found.
#[derive(Debug, Serialize)]
pub struct DemoReport {
    /// Each demonstration, in order.
    pub demos: Vec<Demo>,
    /// Whether every check gave the expected answer.
    pub ok: bool,
}

/// One demonstration.
#[derive(Debug, Serialize)]
pub struct Demo {
    /// What it checked.
    pub checks: Vec<Check>,
    /// What it is called.
    pub name: &'static str,
}

/// One answer of the kernel, beside the expected one.
#[derive(Debug, Default, Serialize)]
pub struct Check {
    /// What the kernel answered.
    pub actual: String,
    /// What it should have answered.
    pub expected: String,
    /// Why it answered so, if it said.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// What was asked about.
    pub subject: String,
}

/// Runs the demonstrations.
pub fn demonstrate() -> Result<DemoReport, Error> {
    let mut demos = Vec::new();
    for (name, script) in SCRIPTS {
        let mut demo = Demo { checks: Vec::new(), name };
        script(&mut demo).map_err(|cause| Error::Demo { name, cause: cause.to_string() })?;
        demos.push(demo);
    }
    Ok(DemoReport::of(demos))
}

fn stage_zero(demo: &mut Demo) -> ScriptResult {
    let pack = Pack::naive().trigger_when(|item| item.payload.contains("retention"));
    let items = eight_items();
    let staged: Vec<_> = items.iter().map(|item| pack.stage(item)).collect();
    let unchanged =
        staged.iter().zip(eight_items()).filter(|(staged, raw)| staged.item == raw).count();
    let flagged: Vec<_> = staged
        .iter()
        .filter(|staged| staged.trigger_fired)
        .map(|staged| &*staged.item.id)
        .collect();
    demo.check("items unchanged", &unchanged, &8);
    demo.check("flagged by the trigger", &flagged.join(", ").as_str(), &"purge-logs");
    // A flag changes no decision.
    let outcome =
        Kernel::in_memory(&pack).evaluate(&items[3], Frame::new(&Scope::default(), ROUNDS))?;
    demo.outcome(&outcome, Escalated);
    Ok(())
}

fn one_stream(demo: &mut Demo) -> ScriptResult {
    let (pack, items) = (Pack::naive(), eight_items());
    let mut kernel = Kernel::in_memory(&pack);
    kernel.store.exclude_transient("flaky-monitor");
    let stream = kernel.supervise(&items, Frame::new(&Scope::default(), ROUNDS))?;
    demo.outcomes(&stream.outcomes, &EIGHT_STATUSES);
    demo.check("deliveries", &kernel.transport.len(), &2);
    Ok(())
}

fn closure(demo: &mut Demo) -> ScriptResult {
    let pack = Pack::naive();
    let [_, polish, routine, risky, ..] = eight_items();
    let streams = [
        Stream::new("A", vec![routine, polish]),
        Stream {
            stakes: risky.stakes,
            model_confidence: risky.model_confidence,
            ..Stream::new("B", vec![risky.clone()])
        },
        Stream { meta: out_of_scope(), ..Stream::new("C", vec![risky]) },
    ];
    let mut kernel = Kernel::in_memory(&pack);
    let visits =
        kernel.closure(&streams, Frame::new(&Scope::default(), ROUNDS), Partition::Shared)?;
    for (visit, expected) in visits.iter().zip([ModelHandled, Escalated, Discarded]) {
        demo.outcome(&visit.verdict, expected);
        if let Some(grant) = &visit.grant {
            demo.outcomes(&grant.items.outcomes, &[ModelHandled, Converged]);
        }
    }
    demo.check("streams entered", &visits.iter().filter(|visit| visit.grant.is_some()).count(), &1);
    Ok(())
}

fn exclusions(demo: &mut Demo) -> ScriptResult {
    let (pack, scope) = (Pack::naive(), Scope::default());
    let mut kernel = Kernel::in_memory(&pack);
    let mut ask = |kernel: &mut Kernel, id, expected| -> ScriptResult {
        let item = Item { source: "pager".into(), ..item(id, 95, 20) };
        demo.outcome(&kernel.evaluate(&item, Frame::new(&scope, ROUNDS))?, expected);
        Ok(())
    };
    kernel.store.exclude_transient("pager");
    ask(&mut kernel, "transient", Denied)?;
    kernel.store.retract_transient("pager");
    ask(&mut kernel, "transient, retracted", Escalated)?;
    kernel.store.exclude_permanent("pager");
    kernel.store.retract_transient("pager");
    ask(&mut kernel, "permanent, retracted", Denied)
}

fn adapter(demo: &mut Demo) -> ScriptResult {
    let pack = Pack::naive();
    let (feed, kernel) = (eight_items().into_iter(), Kernel::in_memory(&pack));
    let mut adapter = Adapter { feed, kernel, scope: Scope::default() };
    let items: Vec<_> = adapter.ingest().collect();
    let rounds = Rounds { max: ROUNDS, remaining: ROUNDS };
    let outcomes =
        items.iter().map(|item| adapter.run_embedded(item, rounds).map(|ran| ran.outcome));
    let outcomes = outcomes.collect::<Result<Vec<_>, _>>()?;
    demo.outcomes(&outcomes, &EIGHT_STATUSES);
    demo.check("deliveries", &adapter.kernel.transport.len(), &2);
    let denied =
        outcomes.last().and_then(|outcome| outcome.ask.as_ref()).ok_or("no ask was formed")?;
    adapter.escalate_async(denied)?;
    demo.check("after a direct escalation", &adapter.kernel.transport.len(), &3);
    demo.check("seen as resolved", &items.iter().any(|item| adapter.detect_resolved(item)), &false);
    Ok(())
}

fn hierarchy(demo: &mut Demo) -> ScriptResult {
    let root = Scope::default();
    let mut case = |name, policy, partition, asks, expected: usize| -> ScriptResult {
        let streams = ["east", "west"].map(|id| Stream::new(id, vec![item("ask", 50, 10); asks]));
        let pack = Pack::new(policy)?;
        let mut kernel = Kernel::in_memory(&pack);
        kernel.closure(&streams, Frame::new(&root, ROUNDS), partition)?;
        demo.check(name, &admitted(&kernel), &format!("{expected} asked, {expected} at the root"));
        Ok(())
    };
    let budget = |budget| Policy { budget, ..Policy::naive() };
    case("one pool of 1", budget(1), Partition::Shared, 1, 1)?;
    case("3, partitioned", budget(3), Partition::PerStream, 1, 2)?;
    // At one budget, partitioning matters only where a child has a ceiling of its own.
    let east = (root.child("east").to_string(), Allocation { ceiling: Some(1), weight: 1.0 });
    let capped = Policy { scopes: [east].into(), ..budget(10) };
    case("one pool of 10, 2 asks each", capped.clone(), Partition::Shared, 2, 4)?;
    case("the same, east held to 1", capped, Partition::PerStream, 2, 3)
}

fn admitted(kernel: &Kernel) -> String {
    let root = kernel.store.spent(Scope::default().as_str());
    format!("{} asked, {root} at the root", kernel.transport.len())
}

const EIGHT_STATUSES: [Status; 8] =
    [Discarded, Converged, ModelHandled, Escalated, Escalated, Denied, InvalidAsk, Denied];

fn eight_items() -> [Item; 8] {
    [
        Item { meta: out_of_scope(), ..item("other-team", 0, 100) },
        Item { changes: vec!["substantive".into(), "cosmetic".into()], ..item("reword", 0, 95) },
        item("bump-patch", 0, 90),
        Item { payload: "Cut log retention to a week?".into(), ..item("purge-logs", 95, 20) },
        item("change-schema", 50, 10),
        item("rename-flag", 30, 55),
        Item { payload: String::new(), ..item("blank", 50, 10) },
        Item { source: "flaky-monitor".into(), ..item("disk-alert", 50, 10) },
    ]
}

fn item(id: &str, stakes: u8, model_confidence: u8) -> Item {
    Item {
        stakes: Fraction::percent(stakes),
        model_confidence: Fraction::percent(model_confidence),
        ..Item::new(id, "Go ahead?")
    }
}

fn out_of_scope() -> holo_budget::Meta {
    [("out_of_scope".into(), true.into())].into_iter().collect()
}

impl Demo {
    fn check<T: ToString>(&mut self, subject: &str, actual: &T, expected: &T) {
        let (actual, expected) = (actual.to_string(), expected.to_string());
        self.checks.push(Check { actual, expected, subject: subject.into(), ..Check::default() });
    }

    fn outcome(&mut self, outcome: &Outcome, expected: Status) {
        self.checks.push(Check {
            actual: outcome.status().to_string(),
            expected: expected.to_string(),
            reason: outcome.reason.to_string(),
            subject: outcome.id.to_string(),
        });
    }

    fn outcomes(&mut self, outcomes: &[Outcome], expected: &[Status]) {
        if outcomes.len() != expected.len() {
            self.check("outcomes", &outcomes.len(), &expected.len());
        }
        for (outcome, &expected) in outcomes.iter().zip(expected) {
            self.outcome(outcome, expected);
        }
    }
}

impl DemoReport {
    /// The report on `demos`.
    pub fn of(demos: Vec<Demo>) -> Self {
        let ok =
            demos.iter().flat_map(|demo| &demo.checks).all(|check| check.actual == check.expected);
        Self { demos, ok }
    }
}
