//! The built-in transforms of a vector of numbers.

use std::f64::consts::TAU;

use crate::{Rng, Transform};

/// How many zeros `zero_pad` appends.
const PADDING: usize = 4;

/// `permute`, `scale_1.5`, `shift_+0.5`, `sign_flip`, `noise_0.1` and `zero_pad`.
pub fn transforms() -> Vec<Transform<Vec<f64>>> {
    vec![
        Transform::new("permute", |vector: &Vec<f64>, rng| {
            let mut vector = vector.clone();
            rng.shuffle(&mut vector);
            vector
        }),
        each("scale_1.5", |x, _| x * 1.5),
        each("shift_+0.5", |x, _| x + 0.5),
        each("sign_flip", |x, _| -x),
        each("noise_0.1", |x, rng| x + 0.1 * normal(rng)),
        Transform::new("zero_pad", |vector: &Vec<f64>, _| [vector, &[0.0; PADDING][..]].concat()),
    ]
}

/// A draw from the standard normal distribution, by Box and Muller's method.
pub fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()
}

fn each(name: &str, change: fn(f64, &mut Rng) -> f64) -> Transform<Vec<f64>> {
    Transform::new(name, move |vector: &Vec<f64>, rng| {
        vector.iter().map(|&x| change(x, rng)).collect()
    })
}
