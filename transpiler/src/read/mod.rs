//! From a file of any kind to tokenised programs.
