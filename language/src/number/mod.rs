//! The five-byte numbers of the ROM.
