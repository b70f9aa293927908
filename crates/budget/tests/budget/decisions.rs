//! Stage 0, the decisions before admission, and retry.

use holo_budget::{Options, Pack, PolicyError, Route, Status};

use super::*;

const EFFORTS: &[&str] = &["low", "medium", "high", "unheard-of"];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_trigger_is_reported_and_decides_nothing(item in items()) {
        let (plain, hooked) = (Pack::naive(), Pack::naive().trigger_when(|item| item.source == "ci"));
        prop_assert!(!plain.stage(&item).trigger_fired);
        prop_assert_eq!(hooked.stage(&item).trigger_fired, item.source == "ci");
        let [with, without] =
            [&hooked, &plain].map(|pack| judge(&mut Kernel::in_memory(pack), &item, "r"));
        prop_assert_eq!(with, without);
    }

    #[test]
    fn the_first_decision_that_applies_settles_an_item(item in items()) {
        let pack = Pack::naive();
        let outcome = judge(&mut Kernel::in_memory(&pack), &item, "r");
        let last = item.changes.iter().map(String::as_str).rfind(|kind| *kind != "transient_failure");
        let early = [
            (item.meta["out_of_scope"] == true, Status::Discarded),
            (matches!(last, Some("cosmetic" | "polish")), Status::Converged),
            (item.model_confidence.get() >= 0.6, Status::ModelHandled),
            (item.payload == " ", Status::InvalidAsk),
        ];
        let early = early.into_iter().find_map(|(applies, status)| applies.then_some(status));
        match early {
            Some(status) => prop_assert_eq!(outcome.status(), status),
            None => prop_assert!(matches!(outcome.status(), Status::Escalated | Status::Denied)),
        }
        prop_assert_eq!(outcome.ask.is_some(), early.is_none());
        prop_assert_eq!(outcome.spend.is_none(), early == Some(Status::Discarded));
        prop_assert_eq!(outcome.pack.as_deref(), Some("naive@1"));
    }

    #[test]
    fn effort_never_exceeds_the_ceiling_in_force(
        wanted in 0..4_usize, own in 0..3_usize, given in 0..4_usize, rounds in 0..4_u32,
    ) {
        let policy = Policy { effort_ceiling: EFFORTS[own].into(), ..Policy::naive() };
        let pack = Pack::new(policy).unwrap();
        let route = Route { effort: EFFORTS[wanted].into(), model: "m".into(), rationale: "".into() };
        let held = wanted.min(if given == 3 { own } else { given });
        let expected = if rounds <= 1 && held > 0 { held - 1 } else { held };
        prop_assert_eq!(pack.spend(route, rounds, Some(EFFORTS[given])).effort, EFFORTS[expected]);
    }

    #[test]
    fn an_ask_has_two_to_four_options_and_recommends_one(
        count in 0..7_usize, recommended in 0..9_usize,
        min_options in 0..7_usize, max_options in 0..7_usize, per_item: bool,
    ) {
        let own = Options { labels: vec!["mine".into(); count], recommended };
        let options = if per_item { Vec::new() } else { own.labels.clone() };
        let policy = Policy { max_options, min_options, options, recommended, ..Policy::naive() };
        let pack = Pack::new(policy).unwrap().phrase_with(move |_| per_item.then(|| own.clone()));
        let ask = judge(&mut Kernel::in_memory(&pack), &item("a", 0, 0), "r").ask.unwrap();
        let labels = &ask.options.labels;
        prop_assert!((min_options.clamp(2, 4)..=4).contains(&labels.len()));
        prop_assert_eq!(ask.options.recommended, recommended.min(labels.len() - 1));
        for (position, label) in (1..).zip(labels) {
            let kept = position <= count.min(max_options);
            prop_assert_eq!(label, &if kept { "mine".into() } else { format!("Option {position}") });
        }
    }

    #[test]
    fn retry_is_bounded_and_repeats_only_the_transient(
        max_retries in 0..5_u32, transient in 0..7_u32, then in select(&[Ok(()), Err(None)][..]),
    ) {
        let pack = Pack::new(Policy { max_retries, ..Policy::naive() }).unwrap();
        let mut calls = 0;
        let action = || {
            calls += 1;
            if calls <= transient { Err(Some(calls)) } else { then }
        };
        let result = pack.retry(action, Option::is_some);
        prop_assert_eq!(calls, transient.min(max_retries) + 1);
        prop_assert_eq!(result, if transient > max_retries { Err(Some(calls)) } else { then });
    }
}

#[test]
fn numbers_out_of_range_are_refused() {
    for bad in [f64::NAN, f64::INFINITY, -0.01, 1.01] {
        assert!(Fraction::new(bad).is_err());
        let refusal = Pack::new(Policy { judgment_threshold: bad, ..Policy::naive() }).unwrap_err();
        assert!(matches!(refusal, PolicyError::Threshold("judgment_threshold", _)));
    }
    for weight in [f64::NAN, f64::INFINITY] {
        let scopes = [("r".into(), Allocation { ceiling: None, weight })].into();
        let refusal = Pack::new(Policy { scopes, ..Policy::naive() }).unwrap_err();
        assert_eq!(refusal, PolicyError::Weight("r".into()));
    }
    assert!(Fraction::new(-0.0).unwrap().cmp(&Fraction::ZERO).is_eq());
}
