//! Which content git carries.
