//! The reports, built through the library and read as their users read them.
