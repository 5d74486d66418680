//! Where SAVE puts its files.

use std::collections::HashMap;
use std::io;

/// A flat set of files. See [`Host::save`](super::Host::save).
pub trait Store {
    fn save(&mut self, file_name: &str, bytes: &[u8]) -> io::Result<()>;

    fn load(&mut self, file_name: &str) -> io::Result<Option<Vec<u8>>>;
}

/// Files that last as long as the run.
#[derive(Default)]
pub struct MemoryStore {
    files: HashMap<String, Vec<u8>>,
    size: usize,
}

impl MemoryStore {
    /// Keeps a program that saves under ever new names from taking all memory.
    const CAPACITY: usize = 8 << 20;
}

impl Store for MemoryStore {
    fn save(&mut self, file_name: &str, bytes: &[u8]) -> io::Result<()> {
        let size = self.size - self.files.get(file_name).map_or(0, Vec::len) + bytes.len();
        if size > Self::CAPACITY {
            let message = "temporary saves are limited to 8 MB; name a folder with --saves";
            return Err(io::Error::new(io::ErrorKind::StorageFull, message));
        }
        self.files.insert(file_name.to_owned(), bytes.to_vec());
        self.size = size;
        Ok(())
    }

    fn load(&mut self, file_name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.files.get(file_name).cloned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_store_refuses_new_files_but_still_replaces_old_ones() {
        let mut store = MemoryStore::default();
        store.save("a.tap", &vec![1; MemoryStore::CAPACITY]).unwrap();
        assert_eq!(store.save("b.tap", &[2]).unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(store.load("b.tap").unwrap(), None);
        store.save("a.tap", &[3]).unwrap();
        assert_eq!(store.load("a.tap").unwrap(), Some(vec![3]));
    }
}
