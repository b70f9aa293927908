//! What two copies need to learn what the other lacks.
