//! Choosing a model on the command line.
