//! The computer: memory, screen, keyboard and sound, behaving as its ROM makes it.
