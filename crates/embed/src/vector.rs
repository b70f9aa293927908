//! A text's meaning as a direction, in a form that is small to store and quick to compare.

use rayon::prelude::*;
use rten_simd::{Isa, SimdOp};

use crate::encoder::WIDTH;

/// A scan of fewer vectors is over before another thread could help.
const VECTORS_PER_TASK: usize = 8192;
/// Rounding can take the cosine of two sound vectors this far, and no further.
const MAX_COSINE: f32 = 1.001;

/// What a text means to the model. Rounding it to bytes moves a cosine by about 0.001.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Vector([u8; Self::BYTES]);

impl Vector {
    /// The size of the stored form: a signed byte for each of 384 dimensions, and then the
    /// little-endian `f32` that scales them to unit length.
    pub const BYTES: usize = WIDTH + size_of::<f32>();

    /// The stored form.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        self.0
    }

    /// Reads the stored form. Any bytes will do, though damaged ones mean nothing.
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        Self(*bytes)
    }

    /// The cosine between two vectors, from -1 to 1. It is 0 where damage makes it impossible.
    pub fn similarity(&self, other: &Self) -> f32 {
        self.similarities(std::slice::from_ref(&other.0))[0]
    }

    /// The [`similarity`](Self::similarity) to each of many vectors in their stored form.
    pub fn similarities(&self, stored: &[[u8; Self::BYTES]]) -> Vec<f32> {
        let mut cosines = vec![0.0; stored.len()];
        let scan = |stored, cosines| Scan { query: self, stored, cosines }.dispatch();
        if stored.len() <= VECTORS_PER_TASK {
            scan(stored, &mut cosines);
        } else {
            let tasks = stored.par_chunks(VECTORS_PER_TASK);
            let tasks = tasks.zip(cosines.par_chunks_mut(VECTORS_PER_TASK));
            tasks.for_each(|(stored, cosines)| scan(stored, cosines));
        }
        cosines
    }

    /// Rounds a direction of any length, so that its largest value becomes 127 or -127.
    pub(crate) fn quantize(direction: &[f32; WIDTH]) -> Self {
        let largest = direction.iter().map(|value| value.abs()).fold(f32::MIN_POSITIVE, f32::max);
        #[expect(clippy::cast_possible_truncation, reason = "it is within 127 of zero")]
        let steps = direction.map(|value| (value / largest * 127.0).round() as i8);
        let length = steps.iter().map(|&step| f32::from(step).powi(2)).sum::<f32>().sqrt();

        let mut bytes = [0; Self::BYTES];
        bytes[..WIDTH].copy_from_slice(&steps.map(i8::cast_unsigned));
        bytes[WIDTH..].copy_from_slice(&length.recip().to_le_bytes());
        Self(bytes)
    }
}

/// A plain loop, which `dispatch` has the compiler vectorise once for each instruction set.
struct Scan<'a> {
    query: &'a Vector,
    stored: &'a [[u8; Vector::BYTES]],
    cosines: &'a mut [f32],
}

impl SimdOp for Scan<'_> {
    type Output = ();

    #[expect(clippy::inline_always, reason = "only inlined code gets the wider instructions")]
    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        let query: [i16; WIDTH] = std::array::from_fn(|at| self.query.0[at].cast_signed().into());
        let query_scale = scale(&self.query.0);
        for (stored, result) in self.stored.iter().zip(self.cosines) {
            let mut dot = 0;
            for (&left, &right) in query.iter().zip(stored) {
                dot += i32::from(left) * i32::from(right.cast_signed());
            }
            #[expect(clippy::cast_precision_loss, reason = "384 * 128 * 128 fits in 23 bits")]
            let cosine = dot as f32 * query_scale * scale(stored);
            // NaN fails the comparison too.
            *result = if cosine.abs() <= MAX_COSINE { cosine.clamp(-1.0, 1.0) } else { 0.0 };
        }
    }
}

fn scale(stored: &[u8; Vector::BYTES]) -> f32 {
    let [.., a, b, c, d] = *stored;
    f32::from_le_bytes([a, b, c, d])
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn direction(rng: &mut Rng) -> [f32; WIDTH] {
        std::array::from_fn(|_| rng.f32() - 0.5)
    }

    fn plain_cosine(left: &[f32], right: &[f32]) -> f32 {
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        dot(left, right) / (dot(left, left) * dot(right, right)).sqrt()
    }

    #[test]
    fn a_scan_of_any_size_gives_the_cosines_of_the_unrounded_directions() {
        let mut rng = Rng::with_seed(1);
        let query = direction(&mut rng);
        let mut directions = vec![query, query.map(|value| value * -40.0)];
        directions.resize_with(VECTORS_PER_TASK + 3, || direction(&mut rng));
        let stored: Vec<_> =
            directions.iter().map(|one| Vector::quantize(one).to_bytes()).collect();

        let vector = Vector::quantize(&query);
        for count in [0, 1, 9, stored.len()] {
            let cosines = vector.similarities(&stored[..count]);
            assert_eq!(cosines.len(), count);
            for ((cosine, direction), stored) in cosines.iter().zip(&directions).zip(&stored) {
                assert!((cosine - plain_cosine(&query, direction)).abs() < 0.002);
                let alone = vector.similarity(&Vector::from_bytes(stored));
                assert_eq!(cosine.to_bits(), alone.to_bits());
            }
        }
    }

    #[test]
    fn the_stored_form_is_signed_bytes_and_then_a_scale() {
        let mut direction = [0.0; WIDTH];
        direction[1] = -0.5;
        let mut expected = [0; Vector::BYTES];
        expected[1] = (-127_i8).cast_unsigned();
        expected[WIDTH..].copy_from_slice(&(1.0_f32 / 127.0).to_le_bytes());
        assert_eq!(Vector::quantize(&direction).to_bytes(), expected);
    }

    #[test]
    fn garbage_gives_a_number_in_range_and_an_impossible_scale_gives_zero() {
        let mut rng = Rng::with_seed(2);
        let mut garbage = vec![[0; Vector::BYTES]; 300];
        rng.fill(garbage.as_flattened_mut());
        garbage.extend([[0; Vector::BYTES], [0x80; Vector::BYTES], [0xff; Vector::BYTES]]);
        garbage.push(Vector::quantize(&[0.0; WIDTH]).to_bytes());
        for query in garbage.iter().map(Vector::from_bytes) {
            assert!(query.similarities(&garbage).iter().all(|cosine| cosine.abs() <= 1.0));
        }

        let sound = Vector::quantize(&direction(&mut rng));
        for scale in [f32::NAN, f32::INFINITY, 1.0] {
            let mut damaged = sound.to_bytes();
            damaged[WIDTH..].copy_from_slice(&scale.to_le_bytes());
            assert_eq!(sound.similarities(&[damaged]), [0.0]);
        }
    }
}
