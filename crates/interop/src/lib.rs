//! holo-interop.
