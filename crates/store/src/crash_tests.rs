//! A failure or a power cut at every file operation.
