//! Hands tasks to threads. Tasks come in lanes, and a thread stays in its lane, since changing costs a load.

use std::collections::VecDeque;
use std::thread;

use anyhow::Result;
use parking_lot::Mutex;

use super::pool::{self, Seat};
use crate::process::interrupt;

pub trait Hand: Send {
    /// It has no seat, and takes a task only while a core is idle. Spares come after the others.
    fn is_spare(&self) -> bool {
        false
    }
}

impl Hand for () {}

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

/// Does one thing with every hand at once, spares aside, and so waits for no seat.
pub fn each<Own: Hand, Done: Send>(
    hands: &mut [Own],
    work: impl Fn(&mut Own) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    let tasks: Vec<&mut Own> = hands.iter_mut().filter(|hand| !hand.is_spare()).collect();
    deal(&mut vec![(); tasks.len()], [tasks], |(), hand| work(hand))
}

/// Does every task, with a thread for each hand. The first error ends all.
pub fn drain<Own: Hand, Task: Send, Done: Send>(
    hands: &mut [Own],
    lanes: impl IntoIterator<Item = Vec<Task>>,
    work: impl Fn(&mut Own, Task) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    deal(hands, lanes, |hand, task| {
        let _seat = (!hand.is_spare()).then(Seat::take);
        work(hand, task)
    })
}

fn deal<Own: Hand, Task: Send, Done: Send>(
    hands: &mut [Own],
    lanes: impl IntoIterator<Item = Vec<Task>>,
    work: impl Fn(&mut Own, Task) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    let tasks: Vec<VecDeque<Task>> = lanes.into_iter().map(VecDeque::from).collect();
    let needed = tasks.iter().map(VecDeque::len).sum();
    let lanes = Mutex::new(Lanes { tasks, entered: 0 });
    let has_work = || lanes.lock().tasks.iter().any(|lane| !lane.is_empty());
    // One spare at a time looks for an idle core, or all would start for the same one.
    let lookout = Mutex::new(());
    let take = |hand: &Own, current: Option<usize>| {
        let _lookout = (hand.is_spare() && current.is_none()).then(|| lookout.lock());
        let may_work = !hand.is_spare() || pool::wait_for_idle_core(has_work, current.is_some());
        may_work.then(|| lanes.lock().take(current))?
    };
    let serve = |hand: &mut Own, first: Option<(usize, Task)>| {
        let (mut next, mut done) = (first.or_else(|| take(hand, None)), Vec::new());
        while let Some((lane, task)) = next {
            let result = interrupt::check().and_then(|()| work(hand, task));
            done.push(result.inspect_err(|_| lanes.lock().tasks.iter_mut().for_each(VecDeque::clear))?);
            next = take(hand, Some(lane));
        }
        Ok(done)
    };
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for hand in hands.iter_mut().take(needed) {
            let first = if hand.is_spare() { None } else { take(hand, None) };
            threads.push(scope.spawn(|| serve(hand, first)));
        }
        let done = threads.into_iter().map(|thread| {
            thread.thread().unpark();
            thread.join().expect("a panic ends the process")
        });
        Ok(done.collect::<Result<Vec<Vec<Done>>>>()?.into_iter().flatten().collect())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use anyhow::ensure;

    use super::*;

    #[test]
    fn a_hand_keeps_its_lane_then_opens_a_new_one_then_helps_the_longest() {
        let tasks = ["ab", "", "cdef", "ghi"].map(|lane| VecDeque::from_iter(lane.chars())).into();
        let mut lanes = Lanes { tasks, entered: 0 };
        let taken = [None, None, Some(0), Some(0), None, Some(3), Some(3), Some(3), None, None];
        let taken = taken.map(|lane| lanes.take(lane).map_or('.', |(_, task)| task));
        assert_eq!(String::from_iter(taken), "acbgdhief.");
    }

    #[test]
    fn sixty_four_hands_work_at_once() {
        let all_busy = Barrier::new(64);
        let work = |(): &mut (), task| Ok((all_busy.wait(), task).1);
        let mut done = deal(&mut [(); 64], [Vec::from_iter(0..128)], work).unwrap();
        done.sort_unstable();
        assert!(done.into_iter().eq(0..128));
    }

    #[test]
    fn an_error_ends_the_work_of_every_hand() {
        let (started, both_busy) = (Mutex::new(0), Barrier::new(2));
        let work = |(): &mut (), task| {
            *started.lock() += 1;
            if task < 2 {
                both_busy.wait();
            }
            ensure!(task > 0);
            thread::yield_now();
            Ok(())
        };
        assert!(deal(&mut [(); 2], [Vec::from_iter(0..1_000_000)], work).is_err());
        assert!(*started.lock() < 1_000_000);
    }

    #[test]
    fn each_passes_over_the_spares() {
        struct Numbered(usize);
        impl Hand for Numbered {
            fn is_spare(&self) -> bool {
                self.0 > 1
            }
        }
        assert_eq!(each(&mut [0, 1, 2].map(Numbered), |hand| Ok(hand.0)).unwrap(), [0, 1]);
    }

    #[test]
    fn no_more_hands_work_than_there_are_seats() {
        pool::open(1);
        let busy = Mutex::new(());
        let work = |(): &mut (), _| Ok(busy.try_lock().inspect(|_| thread::yield_now()).is_some());
        assert_eq!(drain(&mut [(); 4], [vec![(); 2000]], work).unwrap(), [true; 2000]);
    }
}
