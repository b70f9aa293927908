//! The model's network, a BERT encoder: from the tokens of some texts to a vector for each.
//!
//! The texts lie end to end in one matrix, a row to a token, with no padding. Only attention looks
//! across rows, and it takes one text at a time, so no text affects another.

use rayon::prelude::*;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::Error;
use crate::tensors::{Location, Tensors};
use crate::tokenizer::Token;

// The shape of the network, from the publisher's config.json.
pub(crate) const WIDTH: usize = 384;
const INNER_WIDTH: usize = 1536;
const HEAD_WIDTH: usize = 32;
const LAYERS: usize = 6;
const WORDS: usize = 30_522;
const POSITIONS: usize = 512;
const NORM_EPSILON: f32 = 1e-12;

pub(crate) struct Encoder {
    tensors: Tensors,
    /// This table is half of the file and a text needs a few rows of it, so it stays on disk.
    words: Location,
    positions: Vec<f32>,
    segments: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Encoder {
    pub(crate) fn load(tensors: Tensors) -> Result<Self, Error> {
        let layers = (0..LAYERS).into_par_iter().map(|number| Layer::load(&tensors, number));
        Ok(Self {
            words: tensors.locate("embeddings.word_embeddings.weight", &[WORDS, WIDTH])?,
            positions: tensors
                .load("embeddings.position_embeddings.weight", &[POSITIONS, WIDTH])?,
            segments: tensors.load("embeddings.token_type_embeddings.weight", &[2, WIDTH])?,
            norm: Norm::load(&tensors, "embeddings.LayerNorm")?,
            layers: layers.collect::<Result<_, _>>()?,
            tensors,
        })
    }

    /// For each text, the sum of its tokens' final states, which points the same way as their mean.
    pub(crate) fn encode(&self, texts: &[Vec<Token>]) -> Result<Vec<[f32; WIDTH]>, Error> {
        let gemm = GemmExecutor::new();
        let mut states = self.look_up(texts)?;
        let mut buffers = Buffers::new(states.len() / WIDTH);
        for layer in &self.layers {
            layer.apply(&gemm, texts, &mut states, &mut buffers);
        }

        let mut rows = states.chunks_exact(WIDTH);
        let mut sums = vec![[0.0; WIDTH]; texts.len()];
        for (text, sum) in texts.iter().zip(&mut sums) {
            rows.by_ref().take(text.len()).for_each(|row| add(sum, row));
        }
        if !sums.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(Error::damaged(self.tensors.path(), "some weights are not numbers"));
        }
        Ok(sums)
    }

    fn look_up(&self, texts: &[Vec<Token>]) -> Result<Vec<f32>, Error> {
        let mut states = Vec::new();
        let mut row = [0.0; WIDTH];
        for text in texts {
            for (token, position) in text.iter().zip(self.positions.chunks_exact(WIDTH)) {
                self.tensors.read(self.words, token * WIDTH, &mut row)?;
                add(&mut row, &self.segments[..WIDTH]);
                add(&mut row, position);
                states.extend(row);
            }
        }
        self.norm.apply(&mut states);
        Ok(states)
    }
}

/// What a layer computes on the way, allocated once for all layers.
struct Buffers {
    queries: Vec<f32>,
    keys: Vec<f32>,
    values: Vec<f32>,
    attended: Vec<f32>,
    inner: Vec<f32>,
}

impl Buffers {
    fn new(rows: usize) -> Self {
        let [queries, keys, values, attended, inner] =
            [WIDTH, WIDTH, WIDTH, WIDTH, INNER_WIDTH].map(|width| vec![0.0; rows * width]);
        Self { queries, keys, values, attended, inner }
    }

    /// Fills `attended`, for each text and each head, with softmax(Q Kᵀ / √d) V.
    fn attend(&mut self, gemm: &GemmExecutor, texts: &[Vec<Token>]) {
        #[expect(clippy::cast_precision_loss, reason = "a small number")]
        let scaled = GemmOptions { alpha: (HEAD_WIDTH as f32).sqrt().recip(), ..<_>::default() };
        let [queries, keys, values] =
            [&self.queries, &self.keys, &self.values].map(|all| matrix(all, WIDTH));
        let (mut weights, mut mixed) = (Vec::new(), Vec::new());
        let mut rows = 0..0;
        for length in texts.iter().map(Vec::len) {
            rows = rows.end..rows.end + length;
            weights.resize(length * length, 0.0);
            mixed.resize(length * HEAD_WIDTH, 0.0);
            for head in (0..WIDTH).step_by(HEAD_WIDTH).map(|start| start..start + HEAD_WIDTH) {
                let [queries, keys, values] =
                    [queries, keys, values].map(|all| all.slice((rows.clone(), head.clone())));
                let keys = GemmInputB::Unpacked(keys.transposed());
                multiply(gemm, queries, keys, scaled.clone(), &mut weights);
                for row in weights.chunks_exact_mut(length) {
                    Softmax::new_mut(row).dispatch();
                }
                let values = GemmInputB::Unpacked(values);
                multiply(
                    gemm,
                    matrix(&weights, length),
                    values,
                    GemmOptions::default(),
                    &mut mixed,
                );
                for (row, part) in rows.clone().zip(mixed.chunks_exact(HEAD_WIDTH)) {
                    self.attended[row * WIDTH..][head.clone()].copy_from_slice(part);
                }
            }
        }
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    attention_norm: Norm,
    widen: Linear,
    narrow: Linear,
    output_norm: Norm,
}

impl Layer {
    fn load(tensors: &Tensors, number: usize) -> Result<Self, Error> {
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let linear = |part, inputs, outputs| Linear::load(tensors, &name(part), inputs, outputs);
        Ok(Self {
            query: linear("attention.self.query", WIDTH, WIDTH)?,
            key: linear("attention.self.key", WIDTH, WIDTH)?,
            value: linear("attention.self.value", WIDTH, WIDTH)?,
            merge: linear("attention.output.dense", WIDTH, WIDTH)?,
            attention_norm: Norm::load(tensors, &name("attention.output.LayerNorm"))?,
            widen: linear("intermediate.dense", WIDTH, INNER_WIDTH)?,
            narrow: linear("output.dense", INNER_WIDTH, WIDTH)?,
            output_norm: Norm::load(tensors, &name("output.LayerNorm"))?,
        })
    }

    fn apply(
        &self,
        gemm: &GemmExecutor,
        texts: &[Vec<Token>],
        states: &mut [f32],
        buffers: &mut Buffers,
    ) {
        self.query.write(gemm, states, &mut buffers.queries);
        self.key.write(gemm, states, &mut buffers.keys);
        self.value.write(gemm, states, &mut buffers.values);
        buffers.attend(gemm, texts);
        self.merge.add(gemm, &buffers.attended, states);
        self.attention_norm.apply(states);

        self.widen.write(gemm, states, &mut buffers.inner);
        Gelu {}.map_mut(&mut buffers.inner);
        self.narrow.add(gemm, &buffers.inner, states);
        self.output_norm.apply(states);
    }
}

/// Multiplies each row by a matrix, and adds a bias.
struct Linear {
    weights: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Linear {
    fn load(tensors: &Tensors, name: &str, inputs: usize, outputs: usize) -> Result<Self, Error> {
        let weights = tensors.load(&format!("{name}.weight"), &[outputs, inputs])?;
        Ok(Self {
            weights: <GemmExecutor>::new().prepack_b(matrix(&weights, inputs).transposed()),
            bias: tensors.load(&format!("{name}.bias"), &[outputs])?,
        })
    }

    fn write(&self, gemm: &GemmExecutor, input: &[f32], output: &mut [f32]) {
        self.apply(gemm, input, 0.0, output);
    }

    fn add(&self, gemm: &GemmExecutor, input: &[f32], output: &mut [f32]) {
        self.apply(gemm, input, 1.0, output);
    }

    /// Adds the result to `beta` times what `output` held.
    fn apply(&self, gemm: &GemmExecutor, input: &[f32], beta: f32, output: &mut [f32]) {
        let bias = Some(BiasVector::Row(&self.bias));
        let options = GemmOptions { beta, bias, ..GemmOptions::default() };
        let input = matrix(input, self.weights.rows());
        multiply(gemm, input, GemmInputB::Packed(&self.weights), options, output);
    }
}

/// Gives each row a mean of 0 and a variance of 1, and then a learned scale and bias.
struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    fn load(tensors: &Tensors, name: &str) -> Result<Self, Error> {
        Ok(Self {
            scale: tensors.load(&format!("{name}.weight"), &[WIDTH])?,
            bias: tensors.load(&format!("{name}.bias"), &[WIDTH])?,
        })
    }

    fn apply(&self, states: &mut [f32]) {
        #[expect(clippy::cast_precision_loss, reason = "a small number")]
        let width = WIDTH as f32;
        for row in states.chunks_exact_mut(WIDTH) {
            let mean = Sum::new(row).dispatch() / width;
            let variance = SumSquareSub::new(row, mean).dispatch() / width;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + NORM_EPSILON).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

fn matrix(values: &[f32], columns: usize) -> Matrix<'_> {
    Matrix::from_data([values.len() / columns, columns], values)
}

fn multiply(
    gemm: &GemmExecutor,
    left: Matrix<'_>,
    right: GemmInputB<'_, f32>,
    options: GemmOptions<'_, f32, f32, f32>,
    product: &mut [f32],
) {
    gemm.gemm(product, GemmInputA::Unpacked(left), right, options)
        .expect("every tensor's shape was checked when it was loaded");
}

fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}
