//! The figures that holo-invariance publishes, as far as they can be reproduced without its inputs.

use holo_probe::demo::{self, SumOfSquares, TextModel};
use holo_probe::{CompareError, Probe, Report, Signature, chart, compare, numeric, text};

const PUBLISHED: [(&str, [f64; 10]); 4] = [
    ("ExactMatch", [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.78, 1.0, 0.87, 1.0]),
    ("Concept", [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.93, 1.0, 0.82, 1.0]),
    ("LengthOnly", [1.0; 10]),
    ("Random", [0.04, 0.27, 0.22, 0.33, 0.13, 0.20, 0.31, 0.27, 0.47, 0.20]),
];

fn signature(name: &str, values: &[f64]) -> Signature {
    let transforms = text::transforms().into_iter().take(values.len());
    let names = transforms.map(|transform| transform.name().to_owned());
    let (model_name, transform_names) = (name.into(), names.collect());
    Signature { model_name, sim_threshold: 0.9, values: values.into(), transform_names }
}

fn text_reports(seed: u64) -> [Report; 4] {
    TextModel::ALL.map(|(name, model)| {
        Probe::new(name, text::transforms()).seed(seed).run(&model, &demo::texts()).unwrap()
    })
}

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected} ± {within}");
}

#[test]
fn the_text_models_show_the_published_pattern() {
    for seed in 0..3 {
        let [exact, concept, length, random] = text_reports(seed);
        for (report, (_, published)) in [&exact, &concept, &length].into_iter().zip(PUBLISHED) {
            assert_eq!(report.signature.values.len(), 10);
            for (result, published) in report.results.iter().zip(published) {
                let (name, exact) = (&result.name, result.metrics.unwrap().invariance >= 1.0);
                // How far short synonyms fall depends on word lists that were not published.
                assert!(exact == (published >= 1.0) || name == "synonym_swap", "{name}");
            }
            assert!(report.results.iter().all(|result| result.n_trials == 45));
        }
        assert!(concept.signature.get("synonym_swap") > exact.signature.get("synonym_swap"));
        assert!(random.results.iter().all(|result| result.in_group() == Some(false)));
        let models = [&exact, &concept, &length, &random].map(|report| report.signature.clone());
        let likeness = compare(&models).unwrap().similarity;
        for (a, b) in [(0, 1), (0, 2), (1, 2)] {
            assert!(likeness[a][b] > Some(0.8) && likeness[a][3] < Some(-0.8), "{likeness:?}");
        }
        assert_near(random.signature.values.iter().sum::<f64>() / 10.0, 0.26, 0.06);
    }
}

#[test]
fn the_published_signatures_give_the_published_similarities() {
    let found = compare(&PUBLISHED.map(|(name, values)| signature(name, &values))).unwrap();
    let expected = [
        [1.0, 0.9635, 0.9203, -0.9772],
        [0.9635, 1.0, 0.9559, -0.9906],
        [0.9203, 0.9559, 1.0, -0.9782],
        [-0.9772, -0.9906, -0.9782, 1.0],
    ];
    for (row, expected) in expected.into_iter().enumerate() {
        for (column, expected) in expected.into_iter().enumerate() {
            assert_near(found.similarity[row][column].unwrap(), expected, 1e-4);
        }
    }
}

#[test]
fn the_sum_of_squares_gives_the_published_rates() {
    let probe = Probe::new("SumOfSquares", numeric::transforms());
    let report = probe.run(&SumOfSquares, &demo::vectors(4000, 0)).unwrap();
    for (name, invariance, decision_change, within, in_group) in [
        ("permute", 1.0, 0.0, 0.0, true),
        ("scale_1.5", 0.0, 1.0, 0.0, false),
        ("shift_+0.5", 0.33, 0.92, 0.03, false),
        ("sign_flip", 1.0, 0.0, 0.0, true),
        ("noise_0.1", 0.98, 0.48, 0.03, true),
        ("zero_pad", 1.0, 0.0, 0.0, true),
    ] {
        let result = report.result(name).unwrap();
        assert_eq!((result.n_trials, result.in_group()), (12_000, Some(in_group)), "{name}");
        assert_near(result.metrics.unwrap().invariance, invariance, within);
        assert_near(result.metrics.unwrap().decision_change, decision_change, within);
    }
    let similarity = |name| report.result(name).unwrap().metrics.unwrap().mean_similarity;
    assert_near(similarity("permute"), 1.0, 1e-9);
    assert_near(similarity("scale_1.5"), 8.0 / 13.0, 1e-9);
    assert_near(similarity("noise_0.1"), 0.97, 0.01);
}

#[test]
fn a_comparison_matches_transforms_by_name_and_keeps_the_shared_ones() {
    let (a, mut b) = (signature("a", &[1.0, 0.2, 0.5]), signature("b", &[0.9, 0.1]));
    b.transform_names.reverse();
    let found = compare(&[a, b]).unwrap();
    assert_eq!(found.transform_names, ["case_flip", "case_flip_letters"]);
    assert_eq!(found.signatures, [[1.0, 0.2], [0.1, 0.9]]);
    assert_near(found.similarity[0][1].unwrap(), -1.0, 1e-9);
}

#[test]
fn a_model_that_is_the_average_is_like_nothing() {
    let found = compare(&[0.1, 0.2, 0.3].map(|value| signature("m", &[value]))).unwrap();
    assert_eq!(found.similarity[0], [Some(1.0), None, Some(-1.0)]);
    assert_eq!(found.similarity[1], [None; 3]);
    assert_eq!(chart::comparison(&found).unwrap().matches("n/a").count(), 5);
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let a = || signature("a", &[1.0]);
    let error = |b| compare(&[a(), b]).unwrap_err();
    assert_eq!(compare(&[a()]), Err(CompareError::TooFew));
    assert_eq!(error(Signature { sim_threshold: 0.8, ..a() }), CompareError::Thresholds(0.9, 0.8));
    assert_eq!(error(signature("b", &[])), CompareError::NothingShared);
    assert_eq!(error(signature("b", &[1.5])), CompareError::Malformed("b".into()));
    assert_eq!(error(Signature { values: vec![], ..a() }), CompareError::Malformed("a".into()));
}
