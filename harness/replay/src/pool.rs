//! Spreads work over threads, each with its own engine processes.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::engine::Session;
use crate::{Engine, Result, interrupt};

/// How many engines run at once.
#[derive(Debug, Clone, Copy)]
pub struct Jobs(NonZeroUsize);

impl Jobs {
    /// `None` is one for each core.
    pub fn new(count: Option<NonZeroUsize>) -> Self {
        Self(count.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN))
    }

    pub fn count(self) -> usize {
        self.0.get()
    }

    /// Does `work` on each item, starting them in order, and gives the results in that order.
    /// The first error stops all.
    pub fn map<T: Sync, R: Send>(
        self,
        items: &[T],
        work: impl Fn(&mut Sessions, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.map_with(items, work)
    }

    /// Like [`map`](Self::map), for workers that keep something other than sessions between items.
    pub fn map_with<K: Default, T: Sync, R: Send>(
        self,
        items: &[T],
        work: impl Fn(&mut K, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let worker = || {
            let (mut kept, mut results) = (K::default(), Vec::new());
            loop {
                let at = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(at) else { return results };
                let result = interrupt::check().and_then(|()| work(&mut kept, item));
                if result.is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                results.push((at, result));
            }
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> =
                (0..self.count().min(items.len())).map(|_| scope.spawn(worker)).collect();
            let joined = threads.into_iter().map(|thread| thread.join());
            joined
                .flat_map(|results| {
                    results.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        });
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// One worker's session with each engine.
#[derive(Default)]
pub struct Sessions(HashMap<String, Session>);

impl Sessions {
    pub fn get(&mut self, engine: &Arc<Engine>) -> &mut Session {
        self.0.entry(engine.name.clone()).or_insert_with(|| Session::new(engine))
    }
}
