//! Each rule of each receipt, held and broken.
