//! The vectors that holo-embed computes from the real weights.

use std::fs::OpenOptions;
use std::io::{Seek, SeekFrom, Write};

use holo_embed::{Error, Model, Source, Vector, install, is_installed};

use crate::support::model_folder;

fn embed(texts: &[&str]) -> Vec<Vector> {
    let model = Model::open(model_folder()).expect("an intact model");
    model.embed(texts).expect("a vector for any text")
}

#[test]
#[ignore = "needs the model: run `cargo xtask e2e semantic`"]
fn vectors_start_as_those_of_onnx_runtime_do() {
    // Recorded with `Model.embed` in benches/onnx_baseline.py. Of the long text, 256 tokens count.
    let long = "We deploy on Fridays. ".repeat(50) + &"Cats sleep a lot. ".repeat(3000);
    for (text, expected) in [
        ("", [-0.1188, 0.0483, -0.0025, -0.011, 0.052, 0.0103]),
        ("The API listens on port 8080.", [-0.08, 0.016, -0.0811, -0.0824, 0.0069, -0.0707]),
        ("Où est le café de Zürich ?", [-0.0063, 0.0573, 0.0436, -0.0111, 0.0302, 0.0513]),
        ("数据库迁移 設定ファイル 데이터", [-0.024, 0.027, 0.0033, -0.0342, -0.0171, 0.0352]),
        (
            "fn parse(args: &[&str]) -> Result<()>",
            [0.0014, 0.0917, -0.0122, 0.0088, -0.0204, -0.0286],
        ),
        ("ship it 🦀\0 now", [-0.0336, 0.0368, 0.0513, 0.0261, 0.0226, -0.0526]),
        (&long, [0.0157, -0.0112, 0.0578, 0.0164, -0.0009, -0.0704]),
    ] {
        let bytes = embed(&[text])[0].to_bytes();
        let scale = f32::from_le_bytes(*bytes.last_chunk().unwrap());
        for (byte, expected) in bytes.into_iter().zip(expected) {
            let found = f32::from(byte.cast_signed()) * scale;
            // Rounding to a byte moves a value by half of the scale at most.
            assert!((found - expected).abs() < scale / 2.0 + 0.0002, "{text:.40}: {found}");
        }
    }
}

#[test]
#[ignore = "needs the model: run `cargo xtask e2e semantic`"]
fn a_question_in_other_words_is_nearest_to_its_answer() {
    let claims = ["Passwords are hashed with argon2", "We ship on Fridays", "Indent with tabs"];
    let questions =
        ["How is a login secret stored?", "Which day is release day?", "Spaces or not?"];
    let stored: Vec<_> = embed(&claims).iter().map(Vector::to_bytes).collect();
    for (answer, question) in embed(&questions).iter().enumerate() {
        let cosines = question.similarities(&stored);
        assert!(cosines.iter().all(|&other| other <= cosines[answer]), "{answer}: {cosines:?}");
        assert!(cosines[answer] > 0.2, "{answer}: {cosines:?}");
    }
}

#[test]
#[ignore = "needs the model: run `cargo xtask e2e semantic`"]
fn a_vector_does_not_depend_on_the_other_texts() {
    let model = Model::open(model_folder()).unwrap();
    let kinds = [0, 1, 2, 3, 7].map(|repeats| "release notes ".repeat(repeats));
    let mut texts: Vec<&str> = kinds.iter().map(String::as_str).cycle().take(300).collect();
    let long = "a long text ".repeat(99);
    texts.insert(7, &long);

    let together = model.embed(&texts).unwrap();
    assert_eq!(together.len(), texts.len());
    for index in (0..texts.len()).step_by(7) {
        assert_eq!(model.embed(&[texts[index]]).unwrap()[0], together[index], "text {index}");
    }
    assert_eq!(model.embed(&[]).unwrap(), []);
}

#[test]
#[ignore = "needs the model: run `cargo xtask e2e semantic`"]
fn damaged_weights_are_reported_and_installing_again_repairs_them() {
    let folder = tempfile::tempdir().unwrap();
    let copy = || install(Source::Folder(model_folder().into()), folder.path(), |_, _| {}).unwrap();
    let run = || Model::open(folder.path())?.embed(&["a text"]);
    copy();

    let weights = folder.path().join("model.safetensors");
    let mut weights = OpenOptions::new().write(true).open(weights).unwrap();
    let within_a_layer = weights.seek(SeekFrom::Start(60_000_000)).unwrap();
    weights.write_all(&f32::NAN.to_le_bytes()).unwrap();
    assert!(matches!(run(), Err(Error::Damaged { .. })));

    weights.set_len(within_a_layer).unwrap();
    drop(weights);
    assert!(!is_installed(folder.path()));
    assert!(matches!(run(), Err(Error::Damaged { .. })));

    copy();
    assert!(is_installed(folder.path()));
    assert_eq!(run().unwrap(), embed(&["a text"]));
}
