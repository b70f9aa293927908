//! Counters, ceilings, the bar and exclusions.

use std::collections::BTreeSet;

use holo_budget::{Gate, Once, Pack, Reason, State, Status};

use super::*;

/// One counter and one ramp. It shares no code with the kernel, and knows nothing of scopes.
struct OnePool {
    spent: u32,
}

impl OnePool {
    fn offer(&mut self, policy: &Policy, stakes: f64, sure: f64) -> (bool, f64) {
        let used = f64::from(self.spent) / f64::from(policy.budget);
        let ramp = policy.base + (policy.cap - policy.base) * used;
        let bar = if self.spent < policy.budget { ramp } else { policy.cap };
        let admitted = stakes >= policy.high_stakes || stakes / 2.0 + (1.0 - sure) / 2.0 >= bar;
        self.spent += u32::from(admitted);
        (admitted, bar)
    }
}

/// Whether the kernel and one pool agree on every verdict, and on every bit of every bar.
fn agrees_with_one_pool(policy: Policy, asks: &[(Item, &str)]) -> bool {
    let pack = Pack::new(policy).expect("a valid policy");
    let (mut kernel, mut pool) = (Kernel::in_memory(&pack), OnePool { spent: 0 });
    asks.iter().all(|(ask, path)| {
        let (admitted, bar) =
            pool.offer(pack.policy(), ask.stakes.get(), ask.model_confidence.get());
        matches!(judge(&mut kernel, ask, path).reason,
            Reason::Gate(gate) if (gate.admits(), gate.bar()) == (admitted, Some(bar)))
    })
}

fn is_under(path: &str, ancestor: &str) -> bool {
    format!("{path}/").starts_with(&format!("{ancestor}/"))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn without_allocations_all_scopes_are_one_pool(mut policy in policies(), asks in scoped(asks())) {
        let neutral = Allocation { ceiling: Some(policy.budget), weight: 1.0 };
        policy.scopes.values_mut().for_each(|allocation| *allocation = neutral);
        prop_assert!(agrees_with_one_pool(policy.clone(), &asks));
        policy.scopes.clear();
        prop_assert!(agrees_with_one_pool(policy, &asks));
    }

    #[test]
    fn a_ceiling_is_within_its_ancestors(policy in policies(), path in select(PATHS)) {
        let pack = Pack::new(policy).unwrap();
        let ceiling = pack.ceiling(&Scope::new(path));
        prop_assert!((1..=pack.policy().budget).contains(&ceiling));
        for ancestor in PATHS.iter().filter(|ancestor| is_under(path, ancestor)) {
            prop_assert!(ceiling <= pack.ceiling(&Scope::new(*ancestor)));
        }
    }

    #[test]
    fn no_bar_falls_or_leaves_its_range(policy in policies(), asks in scoped(asks())) {
        let pack = Pack::new(policy.clone()).unwrap();
        let mut kernel = Kernel::in_memory(&pack);
        let mut bars = vec![policy.base; PATHS.len()];
        for (ask, path) in asks {
            judge(&mut kernel, &ask, path);
            for (path, bar) in PATHS.iter().zip(&mut bars) {
                let now = pack.bar(&kernel.store, &Scope::new(*path));
                prop_assert!((*bar..=policy.cap).contains(&now));
                *bar = now;
            }
        }
    }

    #[test]
    fn a_counter_is_the_total_of_its_subtree(policy in policies(), asks in scoped(asks())) {
        let pack = Pack::new(policy).unwrap();
        let (mut kernel, mut admitted) = (Kernel::in_memory(&pack), Vec::new());
        for (ask, path) in asks {
            if judge(&mut kernel, &ask, path).status() == Status::Escalated {
                admitted.push(path);
            }
        }
        for ancestor in PATHS.iter().chain(&["__global__"]) {
            let total = admitted.iter().filter(|path| is_under(path, ancestor)).count();
            prop_assert_eq!(kernel.store.spent(ancestor) as usize, total);
        }
    }

    #[test]
    fn ordinary_asks_never_pass_a_ceiling(policy in policies(), asks in scoped(asks())) {
        let pack = Pack::new(policy.clone()).unwrap();
        let mut kernel = Kernel::in_memory(&pack);
        for (ask, path) in asks {
            if ask.stakes.get() < policy.high_stakes && ask.ask_confidence().get() < policy.cap {
                judge(&mut kernel, &ask, path);
            }
        }
        for path in PATHS {
            prop_assert!(kernel.store.spent(path) <= pack.ceiling(&Scope::new(*path)));
        }
    }

    #[test]
    fn only_an_escalation_charges_or_delivers(policy in policies(), items in scoped(items())) {
        let pack = Pack::new(Policy { once: Some(Once::Ever), ..policy }).unwrap();
        let mut kernel = Kernel::in_memory(&pack);
        for (item, path) in items {
            let before = kernel.store.clone();
            let outcome = judge(&mut kernel, &item, path);
            let escalated = outcome.status() == Status::Escalated;
            prop_assert_eq!(kernel.store != before, escalated);
            let delivered = std::mem::take(&mut kernel.transport);
            prop_assert_eq!(delivered, Vec::from_iter(outcome.ask.filter(|_| escalated)));
        }
    }

    #[test]
    fn exclusion_beats_everything_and_only_the_transient_lifts(
        steps in vec((0..6, select(SOURCES), asks(), select(PATHS)), 0..20),
    ) {
        let pack = Pack::naive();
        let mut kernel = Kernel::in_memory(&pack);
        let (mut for_good, mut for_now) = (BTreeSet::new(), BTreeSet::new());
        for (action, source, ask, path) in steps {
            match action {
                0 => { kernel.store.exclude_permanent(source); for_good.insert(source); }
                1 | 2 => { kernel.store.exclude_transient(source); for_now.insert(source); }
                3 | 4 => { kernel.store.retract_transient(source); for_now.remove(source); }
                _ => { kernel.store.roll_over(kernel.store.window() + 1); }
            }
            let excluded = for_good.union(&for_now).any(|source| *source == ask.source);
            let reason = judge(&mut kernel, &ask, path).reason;
            prop_assert_eq!(reason == Reason::Gate(Gate::Excluded), excluded);
        }
    }

    #[test]
    fn the_hard_cap_holds_and_nothing_repeats(most in 1..15_u32, asks in scoped(asks())) {
        let (hard_cap, once) = (Some(most), Some(Once::PerWindow));
        let pack = Pack::new(Policy { hard_cap, once, high_stakes: 0.0, ..Policy::naive() }).unwrap();
        let mut kernel = Kernel::in_memory(&pack);
        let mut first_seen = Vec::new();
        for (ask, path) in &asks {
            judge(&mut kernel, ask, path);
            if !first_seen.contains(&&*ask.id) && first_seen.len() < most as usize {
                first_seen.push(&ask.id);
            }
        }
        prop_assert_eq!(kernel.transport.iter().map(|ask| &*ask.id).collect::<Vec<_>>(), first_seen);
    }

    #[test]
    fn a_reloaded_state_decides_as_one_that_never_stopped(
        policy in policies(),
        asks in scoped(asks()),
    ) {
        let pack = Pack::new(Policy { once: Some(Once::Ever), ..policy }).unwrap();
        let mut steady = Kernel::in_memory(&pack);
        steady.store.exclude_permanent("mail");
        let mut saved = serde_json::to_string(&steady.store).unwrap();
        for (day, (ask, path)) in (0..).map(|n| n / 10).zip(asks) {
            let state: State = serde_json::from_str(&saved).unwrap();
            let mut restarted = Kernel::new(&pack, state, Vec::new());
            prop_assert_eq!(restarted.store.roll_over(day), steady.store.roll_over(day));
            prop_assert_eq!(judge(&mut restarted, &ask, path), judge(&mut steady, &ask, path));
            saved = serde_json::to_string(&restarted.store).unwrap();
            prop_assert_eq!(&saved, &serde_json::to_string(&steady.store).unwrap());
        }
    }
}

#[test]
fn a_child_ceiling_parts_the_kernel_from_one_pool() {
    let scopes = [("r/a".into(), Allocation { ceiling: Some(1), weight: 1.0 })].into();
    let asks = [(item("a", 50, 10), "r/a"), (item("b", 50, 10), "r/a")];
    assert!(!agrees_with_one_pool(Policy { scopes, ..Policy::naive() }, &asks));
}

#[test]
fn the_stored_form_is_fixed() {
    let pack = Pack::new(Policy { once: Some(Once::Ever), ..Policy::naive() }).unwrap();
    let mut kernel = Kernel::in_memory(&pack);
    kernel.store.roll_over(7);
    kernel.store.exclude_transient("mail");
    kernel.store.exclude_transient("ci");
    judge(&mut kernel, &item("a", 95, 0), "r/a");
    assert_eq!(
        serde_json::to_string(&kernel.store).unwrap(),
        r#"{"asked":{"a":"ever"},"permanent":[],"spent":{"r":1,"r/a":1},"transient":["ci","mail"],"window":7}"#
    );
    kernel.store.retain_asked(|id| id != "a");
    assert_eq!(judge(&mut kernel, &item("a", 95, 0), "r/a").status(), Status::Escalated);
}
