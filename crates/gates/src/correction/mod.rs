//! Whether a correction is justified, and borne out by its evidence.
