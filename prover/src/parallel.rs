//! Works through a list on several threads, and hands the results over in the list's order, so that
//! the output does not depend on the timing.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// As much as a main thread has on Linux, so that an item fares the same on any thread.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on each item, and `consume` on each result. Only `work` runs on other threads, of
/// which there is by default one for each processor.
pub fn for_each<T: Sync, R: Send>(
    items: &[T],
    threads: Option<u16>,
    work: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(R),
) {
    let Ok(()) = try_for_each(items, threads, work, |result| {
        consume(result);
        Ok::<_, Infallible>(())
    });
}

/// Like [`for_each`], but stops early if `consume` fails.
pub fn try_for_each<T: Sync, R: Send, E>(
    items: &[T],
    threads: Option<u16>,
    work: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let threads = match threads {
        Some(threads) => usize::from(threads),
        None => thread::available_parallelism().map_or(1, usize::from),
    };
    let next_item = AtomicUsize::new(0);
    let worker = |sender: mpsc::Sender<(usize, R)>| {
        loop {
            let index = next_item.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            if sender.send((index, work(item))).is_err() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..threads.min(items.len()) {
            let own_sender = sender.clone();
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            if builder.spawn_scoped(scope, || worker(own_sender)).is_err() {
                // The system has no more threads to give, so this one does their share.
                worker(sender.clone());
                break;
            }
        }
        drop(sender);

        let mut early_results = BTreeMap::new();
        let mut next_result = 0;
        for (index, result) in results {
            early_results.insert(index, result);
            while let Some(result) = early_results.remove(&next_result) {
                consume(result)?;
                next_result += 1;
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_their_order_when_the_first_is_slowest() {
        // One thread waits in item 0 until the other has finished item 1 and started item 2.
        let barrier = Barrier::new(2);
        let work = |&item: &u32| {
            if item != 1 {
                barrier.wait();
            }
            item
        };
        let mut results = Vec::new();
        for_each(&[0, 1, 2], Some(2), work, |result| results.push(result));
        assert_eq!(results, [0, 1, 2]);
    }

    #[test]
    fn the_first_error_is_returned() {
        let fail_from_2 = |item| if item < 2 { Ok(()) } else { Err(item) };
        assert_eq!(try_for_each(&[0, 1, 2, 3], Some(3), |&item| item, fail_from_2), Err(2));
    }
}
