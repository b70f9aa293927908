//! Whether an environment was settled over a window, and whether to look again.
