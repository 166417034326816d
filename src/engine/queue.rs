//! Hands tasks to threads. Tasks come in lanes, and a thread stays in its lane, since changing costs a load.

use std::collections::VecDeque;
use std::thread;

use anyhow::Result;
use parking_lot::Mutex;

use super::pool::Seat;
use crate::process::interrupt;

struct Lanes<Task> {
    tasks: Vec<VecDeque<Task>>,
    /// The lanes before this one have been entered.
    entered: usize,
}

impl<Task> Lanes<Task> {
    /// From the same lane, else from the first that nobody entered, else from the longest.
    fn take(&mut self, current: Option<usize>) -> Option<(usize, Task)> {
        let lane = current.filter(|&lane| !self.tasks[lane].is_empty()).or_else(|| {
            let unentered = (self.entered..self.tasks.len()).find(|&lane| !self.tasks[lane].is_empty());
            self.entered = unentered.map_or(self.tasks.len(), |lane| lane + 1);
            unentered.or_else(|| (0..self.tasks.len()).max_by_key(|&lane| self.tasks[lane].len()))
        })?;
        Some((lane, self.tasks[lane].pop_front()?))
    }
}

/// Does one thing with every hand at once, and so waits for no seat.
pub fn each<Hand: Send, Done: Send>(
    hands: &mut [Hand],
    work: impl Fn(&mut Hand) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    let tasks: Vec<&mut Hand> = hands.iter_mut().collect();
    deal(&mut vec![(); tasks.len()], [tasks], |(), hand| work(hand))
}

/// Does every task, with a thread for each hand. The first error ends all.
pub fn drain<Hand: Send, Task: Send, Done: Send>(
    hands: &mut [Hand],
    lanes: impl IntoIterator<Item = Vec<Task>>,
    work: impl Fn(&mut Hand, Task) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    deal(hands, lanes, |hand, task| {
        let _seat = Seat::take();
        work(hand, task)
    })
}

fn deal<Hand: Send, Task: Send, Done: Send>(
    hands: &mut [Hand],
    lanes: impl IntoIterator<Item = Vec<Task>>,
    work: impl Fn(&mut Hand, Task) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    let tasks: Vec<VecDeque<Task>> = lanes.into_iter().map(VecDeque::from).collect();
    let needed = tasks.iter().map(VecDeque::len).sum();
    let lanes = Mutex::new(Lanes { tasks, entered: 0 });
    let take = |current| lanes.lock().take(current);
    let serve = |hand: &mut Hand, mut next: Option<(usize, Task)>| {
        let mut done = Vec::new();
        while let Some((lane, task)) = next {
            let result = interrupt::check().and_then(|()| work(hand, task));
            done.push(result.inspect_err(|_| lanes.lock().tasks.iter_mut().for_each(VecDeque::clear))?);
            next = take(Some(lane));
        }
        Ok(done)
    };
    thread::scope(|scope| {
        let start = |hand| {
            let first = take(None);
            scope.spawn(|| serve(hand, first))
        };
        let threads: Vec<_> = hands.iter_mut().take(needed).map(start).collect();
        let done = threads.into_iter().map(|thread| thread.join().expect("a panic ends the process"));
        Ok(done.collect::<Result<Vec<Vec<Done>>>>()?.into_iter().flatten().collect())
    })
}
