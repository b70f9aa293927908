//! Notes.

pub mod markdown;
