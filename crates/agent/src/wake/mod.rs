//! Upkeep of the memory, as one root cycle.
