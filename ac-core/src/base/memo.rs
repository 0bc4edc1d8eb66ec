//! Results that are slow to work out, kept by a hash of what they depend on.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// It forgets the oldest past this many.
const MOST: usize = 16;

/// Its clones share what it keeps.
#[derive(Clone)]
pub(crate) struct Memo<T>(Arc<Mutex<Vec<Kept<T>>>>);

type Kept<T> = (u64, Arc<OnceLock<T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Memo<T> {
    /// The cell for a result, which is empty if the key is new.
    pub(crate) fn get(&self, key: u64) -> Arc<OnceLock<T>> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cell)) = kept.iter().find(|(known, _)| *known == key) {
            return cell.clone();
        }
        let cell = Arc::<OnceLock<T>>::default();
        kept.insert(0, (key, cell.clone()));
        kept.truncate(MOST);
        cell
    }
}
