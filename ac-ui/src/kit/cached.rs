//! A value that a panel shows, worked out on another thread whenever what it depends on changes.

use ac_core::{Progress, Result};
use egui::Context;

use super::Job;

/// A value of type `T` that depends on inputs of type `K`.
pub struct Cached<K, T> {
    /// The graph and the inputs that were last asked about.
    asked: Option<(u64, K)>,
    job: Option<Job<T>>,
    value: Option<Result<T>>,
}

impl<K, T> Default for Cached<K, T> {
    fn default() -> Self {
        Self { asked: None, job: None, value: None }
    }
}

impl<K: PartialEq + Clone + Send + 'static, T: Send + 'static> Cached<K, T> {
    /// The value for `inputs` in the graph of `epoch`. Until it is ready, the last one for that graph.
    pub fn get(
        &mut self,
        ctx: &Context,
        epoch: u64,
        inputs: K,
        work: impl FnOnce(K, &Progress) -> Result<T> + Send + 'static,
    ) -> Option<&Result<T>> {
        if let Some(value) = Job::take(&mut self.job) {
            self.value = Some(value);
        }
        let same_graph = self.asked.as_ref().is_some_and(|(known, _)| *known == epoch);
        if !same_graph {
            (self.value, self.job, self.asked) = (None, None, None);
        }
        // One at a time, so that dragging a slider does not start a thread in every frame.
        if self.job.is_none() && self.asked.as_ref().is_none_or(|(_, known)| *known != inputs) {
            self.asked = Some((epoch, inputs.clone()));
            self.job = Some(Job::spawn(ctx, |progress| work(inputs, progress)));
        }
        self.value.as_ref()
    }

    /// The newest value for the graph of `epoch`.
    pub fn last(&self, epoch: u64) -> Option<&T> {
        let (known, _) = self.asked.as_ref()?;
        self.value.as_ref().filter(|_| *known == epoch)?.as_ref().ok()
    }

    /// What [`get`](Self::get) gave last.
    pub fn latest(&self) -> Option<&Result<T>> {
        self.value.as_ref()
    }

    /// How much of a value has been worked out, while one is.
    pub fn fraction(&self) -> Option<f32> {
        self.job.as_ref().map(Job::fraction)
    }

    /// Whether a value is being worked out.
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}
