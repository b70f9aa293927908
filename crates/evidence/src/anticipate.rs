//! Cites a place as it will read after an edit.
