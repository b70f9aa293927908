//! Judges whether a restarted process carried on as if it had never stopped.
