//! holo-web.
