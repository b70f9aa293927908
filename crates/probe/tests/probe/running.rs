//! Trials, repeatability, noise and failure.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use holo_probe::demo::{self, TextModel};
use holo_probe::{Error, FeatureModel, OutputError, Probe, Report, Rng, Transform, chart, text};
use serde_json::{Value, json};

fn add(name: &str, amount: f64) -> Transform<f64> {
    Transform::new(name, move |x, _| x + amount)
}

/// 1 to `count`.
fn numbers(count: u32) -> Vec<f64> {
    (1..=count).map(f64::from).collect()
}

fn same<T: Clone>(input: &T) -> T {
    input.clone()
}

#[test]
fn idle_trials_are_not_counted_and_the_identity_is_in_no_group() {
    let some = Transform::new("some", |&x: &f64, _| if x > 3.0 { -x } else { x });
    let probe = Probe::new("m", vec![add("identity", 0.0), some]);
    let report = json!(probe.run(&same, &numbers(4)).unwrap());
    assert_eq!(report["transform_names"], json!(["some"]));
    assert_eq!(report["signature"], json!([0.0]));
    let (idle, some) = (&report["results"]["identity"], &report["results"]["some"]);
    assert_eq!([&some["n_trials"], &some["n_effective"], &idle["n_effective"]], [12, 3, 0]);
    for field in ["mean_similarity", "invariance", "decision_change", "in_group"] {
        assert_eq!(idle.get(field), Some(&Value::Null), "{field}");
    }
}

#[test]
fn nine_trials_in_ten_make_a_member_and_the_threshold_itself_counts() {
    // Against x + 2, the similarities of 1, 2 and 3 are 1/2, 2/3 and 3/4.
    let member = |threshold| {
        let probe = Probe::new("m", vec![add("two", 2.0)]).threshold(threshold);
        probe.run(&same, &numbers(10)).unwrap().results[0].in_group()
    };
    assert_eq!([member(2.0 / 3.0), member(0.67)], [Some(true), Some(false)]);
}

#[test]
fn a_report_depends_on_its_seed_and_not_on_threads_or_other_transforms() {
    let probe = || Probe::new("m", text::transforms());
    for model in [TextModel::ExactMatch, TextModel::Random] {
        let run = |probe: Probe<String>| probe.run(&model, &demo::texts()).unwrap();
        let (plain, bytes) =
            (run(probe()), |report: &Report| serde_json::to_string(report).unwrap());
        assert_eq!(bytes(&run(probe().jobs(4))), bytes(&plain));
        assert_ne!(run(probe().seed(1)).results, plain.results);
        assert_eq!(
            run(Probe::new("m", text::transforms().split_off(7))).results,
            plain.results[7..]
        );
    }
}

#[test]
fn a_deterministic_model_is_not_asked_what_it_has_answered() {
    let calls = |declared| {
        let calls = AtomicUsize::new(0);
        let model = |&x: &f64| (calls.fetch_add(1, Relaxed), x).1;
        let probe = Probe::new("m", vec![add("a", 0.25), add("b", 0.5)]).deterministic(declared);
        let report = probe.run(&model, &numbers(10)).unwrap();
        assert_eq!((report.deterministic, report.baseline.is_none()), (Some(true), declared));
        assert_eq!(report.results[0].n_effective, 30);
        calls.into_inner()
    };
    assert_eq!([calls(true), calls(false)], [30, 40]);
}

#[test]
fn the_baseline_tells_noise_from_sensitivity() {
    // One reply in five is wrong, whatever was asked.
    let model = FeatureModel {
        generate: |&x: &f64, rng: &mut Rng| Ok::<_, ()>((x > 0.0 && rng.u8(..5) > 0).to_string()),
        features: |reply: &str| Ok(text::word_distribution(reply)),
    };
    let probe = Probe::new("m", vec![add("harmless", 1.0), add("harmful", -1000.0)]);
    let report = probe.run(&model, &numbers(60)).unwrap();
    assert_eq!(report.deterministic, Some(false));
    let noise = report.baseline.unwrap().metrics.unwrap().invariance_ci;
    assert!((noise.low..noise.high).contains(&0.68), "{noise:?}");
    let verdicts: Vec<_> =
        report.results.iter().map(|result| (result.in_group(), result.beyond_noise)).collect();
    assert_eq!(verdicts, [(Some(false), Some(false)), (Some(false), Some(true))]);
}

#[test]
fn the_worst_examples_are_of_different_inputs() {
    let probe = Probe::new("m", vec![add("two", 2.0)]);
    let report = probe.run(&same, &[9.0, 2.0, 1.0, 50.0, 3.0]).unwrap();
    let worst = &report.results[0].worst;
    let inputs: Vec<_> = worst.iter().map(|example| example.input.clone()).collect();
    assert_eq!(inputs, [1.0, 2.0, 3.0]);
    assert_eq!(worst[0].transformed, 3.0);
    assert_eq!(probe.run(&|_: &f64| 1.0, &[1.0]).unwrap().results[0].worst, []);
}

#[test]
fn a_failure_keeps_what_came_before_it_on_any_number_of_threads() {
    let model = |&x: &f64| if x > 105.0 { f64::NAN } else { x };
    for jobs in [1, 4] {
        let probe = Probe::new("m", vec![add("a", 1.0), add("b", 100.0), add("c", 2.0)]).jobs(jobs);
        let failed = probe.run(&model, &numbers(20)).unwrap_err();
        assert_eq!(failed.error, Error::Output(OutputError::NotFinite));
        let report = failed.partial.unwrap();
        assert_eq!(report.signature.transform_names, ["a"]);
        let stopped = report.stopped.unwrap();
        assert_eq!(
            (&*stopped.during, stopped.input, stopped.partial.n_trials),
            ("b", json!(106.0), 15)
        );
    }
}

#[test]
fn settings_that_measure_nothing_are_refused() {
    let probe = || Probe::new("m", vec![add("a", 1.0)]);
    let error = |probe: Probe<f64>| probe.run(&same, &[1.0]).unwrap_err().error;
    assert_eq!(probe().run(&same, &[]).unwrap_err().error, Error::NoInputs);
    assert_eq!(error(probe().repeats(0)), Error::NoRepeats);
    assert_eq!(error(probe().threshold(90.0)), Error::Threshold(90.0));
    assert_eq!(error(probe().transform(add("a", 2.0))), Error::RepeatedTransform("a".into()));
}

#[test]
fn progress_ends_at_its_total() {
    for (model, stages) in [(TextModel::Concept, 11), (TextModel::Random, 12)] {
        let last = Arc::new(Mutex::new((0, 0)));
        let seen = Arc::clone(&last);
        let probe = Probe::new("m", text::transforms());
        let probe = probe
            .on_progress(move |progress| *seen.lock().unwrap() = (progress.done, progress.total));
        probe.run(&model, &demo::texts()).unwrap();
        assert_eq!(*last.lock().unwrap(), (15 * stages, 15 * stages));
    }
}

#[test]
fn names_stay_text_in_a_chart() {
    let probe = Probe::new("<script>&\0", vec![add("</text>", 1.0), add("idle", 0.0)]);
    let svg = chart::signature(&probe.run(&same, &[1.0]).unwrap()).unwrap();
    for part in ["&lt;script&gt;&amp;\u{fffd}", "&lt;/text&gt;", "n/a", "0.67"] {
        assert!(svg.contains(part), "{part}");
    }
}
