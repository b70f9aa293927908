//! Tests that need the real embedding model. The first run downloads it from the model hub.

mod command_line;
mod model;
mod support;
