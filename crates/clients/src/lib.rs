//! holo-clients.
