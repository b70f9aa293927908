//! Reads tensors, or single rows of them, from a safetensors file without loading the rest.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::Error;

/// The model's header takes 11 kB. This bounds what a damaged length can allocate.
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub(crate) struct Tensors {
    path: PathBuf,
    file: Mutex<File>,
    metadata: Metadata,
    data_start: u64,
}

/// Where a tensor's values start in the file.
#[derive(Clone, Copy)]
pub(crate) struct Location(u64);

impl Tensors {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        // The file is the header's length, the header as JSON, and then the values.
        let mut file = File::open(path).map_err(Error::reading(path))?;
        let mut header_size = [0; 8];
        file.read_exact(&mut header_size).map_err(Error::reading(path))?;
        let header_size = u64::from_le_bytes(header_size);
        if header_size > MAX_HEADER_BYTES {
            return Err(Error::damaged(path, "it is not a safetensors file"));
        }
        let mut header = Vec::new();
        (&file).take(header_size).read_to_end(&mut header).map_err(Error::reading(path))?;
        let metadata: Metadata = serde_json::from_slice(&header)
            .map_err(|error| Error::damaged(path, format!("its header is invalid: {error}")))?;

        let data_start = 8 + header_size;
        let expected = data_start.saturating_add(metadata.data_len() as u64);
        let found = file.metadata().map_err(Error::reading(path))?.len();
        if found != expected {
            return Err(Error::damaged(path, format!("it has {found} bytes, not {expected}")));
        }
        Ok(Self { path: path.to_owned(), file: Mutex::new(file), metadata, data_start })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn locate(&self, name: &str, shape: &[usize]) -> Result<Location, Error> {
        match self.metadata.info(name) {
            Some(info) if info.dtype == Dtype::F32 && info.shape == shape => {
                Ok(Location(self.data_start + info.data_offsets.0 as u64))
            }
            _ => Err(Error::damaged(&self.path, format!("it has no f32 tensor {name} {shape:?}"))),
        }
    }

    pub(crate) fn load(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let mut values = vec![0.0; shape.iter().product()];
        self.read(self.locate(name, shape)?, 0, &mut values)?;
        Ok(values)
    }

    /// Fills `values` from a tensor, of which the first `skip` values are passed over.
    pub(crate) fn read(
        &self,
        from: Location,
        skip: usize,
        values: &mut [f32],
    ) -> Result<(), Error> {
        let start = SeekFrom::Start(from.0 + (skip * size_of::<f32>()) as u64);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(start).map_err(Error::reading(&self.path))?;
        file.read_exact(bytemuck::cast_slice_mut(values)).map_err(Error::reading(&self.path))?;
        for value in values {
            *value = f32::from_le_bytes(value.to_ne_bytes());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_of_two_rows() -> Vec<u8> {
        let header = br#"{"table":{"dtype":"F32","shape":[2,2],"data_offsets":[0,16]}}"#;
        let values = [1.0, 2.0, 3.0, 4.0].map(f32::to_le_bytes).concat();
        [&(header.len() as u64).to_le_bytes()[..], header, &values].concat()
    }

    fn second_row(content: &[u8], name: &str, shape: &[usize]) -> Result<[f32; 2], Error> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        let (tensors, mut row) = (Tensors::open(file.path())?, [0.0; 2]);
        tensors.read(tensors.locate(name, shape)?, 2, &mut row)?;
        Ok(row)
    }

    #[test]
    fn a_row_is_read_only_from_a_tensor_of_the_right_name_and_shape() {
        let content = file_of_two_rows();
        assert_eq!(second_row(&content, "table", &[2, 2]).unwrap().to_vec(), [3.0, 4.0]);
        for (name, shape) in [("other", [2, 2]), ("table", [1, 4])] {
            let error = second_row(&content, name, &shape).unwrap_err().to_string();
            assert!(error.contains(&format!("no f32 tensor {name} {shape:?}")), "{error}");
        }
    }

    #[test]
    fn a_file_that_is_cut_or_has_a_changed_header_is_damaged() {
        let content = file_of_two_rows();
        let is_damaged = |content: &[u8]| {
            matches!(second_row(content, "table", &[2, 2]), Err(Error::Damaged { .. }))
        };
        for length in 0..content.len() {
            assert!(is_damaged(&content[..length]), "cut to {length}");
        }
        for position in 0..content.len() - 16 {
            let mut changed = content.clone();
            changed[position] ^= 1;
            assert!(is_damaged(&changed), "changed at {position}");
        }
    }
}
