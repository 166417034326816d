//! What woven Rust code calls. Its switches and counters are in a file that every process of a trial maps.
//!
//! The file is a row of 64-bit cells: ticks so far, the limit of ticks, whether that was passed, and then an arm
//! and a count of visits for each site. `src/adapters/cargo/board.rs` is the other side.

#![no_std]

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;

const TICKS: usize = 0;
const LIMIT: usize = 1;
const LOOPED: usize = 2;
const SITES: usize = 3;

/// A visit is one tick, which ends the loops that have no counter: iterators', and those in a `const fn`.
const TICKS_PER_TURN: u64 = 16;
/// The file is also open under this number, for a child process whose environment was cleared.
const INHERITED: c_int = 211;

static mut CELLS: *mut u64 = null_mut();
static mut LENGTH: usize = 0;

extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
    fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    fn close(file: c_int) -> c_int;
    fn lseek(file: c_int, offset: isize, from: c_int) -> isize;
    fn mmap(
        at: *mut c_void,
        length: usize,
        access: c_int,
        flags: c_int,
        file: c_int,
        offset: isize,
    ) -> *mut c_void;
    fn _exit(status: c_int) -> !;
}

/// Runs before `main`, since a `const fn` could not call it.
#[used]
#[cfg_attr(target_vendor = "apple", link_section = "__DATA,__mod_init_func")]
#[cfg_attr(not(target_vendor = "apple"), link_section = ".init_array.00100")]
static START: unsafe extern "C" fn() = map_cells;

unsafe extern "C" fn map_cells() {
    const O_RDWR: c_int = 2;
    const SEEK_END: c_int = 2;
    const PROT_READ_WRITE: c_int = 3;
    const MAP_SHARED: c_int = 1;

    let path = getenv(c"POLYMUT_SWITCHES".as_ptr());
    let file = if path.is_null() { INHERITED } else { open(path, O_RDWR) };
    let bytes = lseek(file, 0, SEEK_END).max(0) as usize;
    let cells = mmap(null_mut(), bytes, PROT_READ_WRITE, MAP_SHARED, file, 0);
    if cells as isize != -1 {
        (CELLS, LENGTH) = (cells.cast(), bytes / size_of::<u64>());
    }
    if file != INHERITED {
        close(file);
    }
}

/// Notes a visit to a site, and returns the arm to run.
///
/// It is `const` so that a `const fn` can hold switches. The compiler refuses to evaluate it, and so points out
/// the functions that run while compiling, whose mutants need a build of their own.
#[inline(never)]
pub const fn at(site: usize) -> u32 {
    let arm = SITES + 2 * site;
    // SAFETY: the cells are mapped for good and the index is checked. Threads can lose a count, and no more.
    unsafe {
        if arm + 1 >= LENGTH {
            return 0;
        }
        *CELLS.add(arm + 1) += 1;
        assert!(tick(1), "polymut: endless loop");
        *CELLS.add(arm) as u32
    }
}

/// Counts one pass through a loop's body, and ends the process once there have been too many.
#[inline(never)]
pub fn turn() {
    // SAFETY: as in `at`.
    unsafe {
        if LENGTH > 0 && !tick(TICKS_PER_TURN) {
            _exit(101);
        }
    }
}

/// Whether the trial is still within its limit.
const unsafe fn tick(ticks: u64) -> bool {
    *CELLS.add(TICKS) += ticks;
    if *CELLS.add(TICKS) > *CELLS.add(LIMIT) {
        *CELLS.add(LOOPED) = 1;
    }
    *CELLS.add(LOOPED) == 0
}

/// Stops the compiler with a constant's mutated value: `same`, or its digits in base 16, `a` to `p`.
#[track_caller]
pub const fn tell(original: u128, mut mutant: u128) {
    assert!(mutant != original, "polymut: same");
    let mut text = *b"polymut: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
    let mut digit = text.len();
    while mutant > 0 {
        digit -= 1;
        text[digit] += (mutant % 16) as u8;
        mutant /= 16;
    }
    if let Ok(text) = core::str::from_utf8(&text) {
        panic!("{}", text);
    }
}

/// One type for two iterators, so that a function which returns `impl Iterator` can have arms.
pub enum Either<First, Second> {
    First(First),
    Second(Second),
}

pub fn either<First, Second>(first: Option<First>, second: Option<Second>) -> Option<Either<First, Second>>
where
    First: Iterator,
    Second: Iterator<Item = First::Item>,
{
    first.map(Either::First).or(second.map(Either::Second))
}

impl<First: Iterator, Second: Iterator<Item = First::Item>> Iterator for Either<First, Second> {
    type Item = First::Item;

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::First(first) => first.next(),
            Self::Second(second) => second.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::First(first) => first.size_hint(),
            Self::Second(second) => second.size_hint(),
        }
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        match self {
            Self::First(first) => first.nth(skipped),
            Self::Second(second) => second.nth(skipped),
        }
    }
}
