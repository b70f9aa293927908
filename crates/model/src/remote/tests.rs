//! Both dialects, against the scripted server.
