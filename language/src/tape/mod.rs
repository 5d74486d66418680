//! Programs and data as they are saved.
