//! What woven Rust code calls. Its switches and counters are in a file that every process of a trial maps.
//! Under a test command that no worker drives, each process takes its switch from the environment.

#![no_std]

#[path = "../board/layout.rs"]
mod layout;

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;

use layout::*;

static mut CELLS: *mut u64 = null_mut();
static mut LENGTH: usize = 0;
/// The file that lists the visited sites: a line for each site, blank until its first visit.
static mut TRAIL: *mut [u8; LINE] = null_mut();
static mut TRACES: bool = false;

const LINE: usize = 10;
const O_RDWR: c_int = 2;
const SEEK_END: c_int = 2;
const PROT_READ_WRITE: c_int = 3;
const MAP_SHARED: c_int = 1;

extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
    fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    fn strtoul(text: *const c_char, rest: *mut *const c_char, base: c_int) -> usize;
    fn calloc(count: usize, size: usize) -> *mut c_void;
    fn fopen(path: *const c_char, mode: *const c_char) -> *mut c_void;
    fn fputs(text: *const c_char, stream: *mut c_void) -> c_int;
    fn fileno(stream: *mut c_void) -> c_int;
    fn fflush(stream: *mut c_void) -> c_int;
    fn fclose(stream: *mut c_void) -> c_int;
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
    let (on, sites) = (getenv(c"POLYMUT_ON".as_ptr()), getenv(c"POLYMUT_SITES".as_ptr()));
    if !on.is_null() && !sites.is_null() {
        return make_cells(on, strtoul(sites, null_mut(), 10));
    }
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

/// Cells of this process's own, with the switch that `on` names as `site:arm`, if any.
unsafe fn make_cells(mut on: *const c_char, sites: usize) {
    CELLS = calloc(SITES + 2 * sites, size_of::<u64>()).cast();
    LENGTH = SITES + 2 * sites;
    *CELLS.add(LIMIT) = u64::MAX;
    let site = strtoul(on, &mut on, 10);
    if *on != 0 && site < sites {
        *CELLS.add(SITES + 2 * site) = strtoul(on.add(1), null_mut(), 10) as u64;
    }
    let path = getenv(c"POLYMUT_TRAIL".as_ptr());
    if !path.is_null() {
        map_trail(path, sites);
    }
}

/// A `const fn` can make no system call, and a process may be killed. So the lines are there from the start.
unsafe fn map_trail(path: *const c_char, sites: usize) {
    let stream = fopen(path, c"a+".as_ptr());
    if stream.is_null() {
        return;
    }
    let (file, length) = (fileno(stream), sites * LINE);
    // Processes that start together only append too many.
    for _ in lseek(file, 0, SEEK_END).max(0) as usize / LINE..sites {
        fputs(c"\n\n\n\n\n\n\n\n\n\n".as_ptr(), stream);
    }
    if fflush(stream) == 0 {
        let lines = mmap(null_mut(), length, PROT_READ_WRITE, MAP_SHARED, file, 0);
        (TRAIL, TRACES) = (lines.cast(), lines as isize != -1);
    }
    fclose(stream);
}

/// Writes a site's number on its line of the trail.
const unsafe fn leave_trace(site: usize) {
    let (mut line, mut rest, mut digit) = ([b'\n'; LINE], site, LINE - 1);
    while digit > 0 {
        digit -= 1;
        line[digit] = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
    *TRAIL.add(site) = line;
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
        if TRACES && *CELLS.add(arm + 1) == 0 {
            leave_trace(site);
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

/// Notes an operand in slot 0 or 1, or their result in slot 2. It has no bound, so it changes no inference.
pub fn see<T: ?Sized>(site: usize, slot: usize, value: &T) -> &T {
    // SAFETY: the name is that of the value's own type.
    unsafe { note(site, slot, cell_of(core::any::type_name::<T>(), core::ptr::from_ref(value).cast())) };
    value
}

pub fn pass<T>(site: usize, slot: usize, value: T) -> T {
    see(site, slot, &value);
    value
}

/// Any other type's name has a path or a sign.
unsafe fn cell_of(type_name: &str, value: *const u8) -> u64 {
    let whole = |number: i128| match number.unsigned_abs() < 1 << 53 {
        true => (number as u64) << KIND_BITS | WHOLE,
        false => OPAQUE,
    };
    let float = |number: f64| if number.is_finite() { number.to_bits() | FLOAT } else { OPAQUE };
    match type_name {
        "bool" => u64::from(*value) << KIND_BITS | BOOL,
        "u8" => whole((*value).into()),
        "i8" => whole((*value.cast::<i8>()).into()),
        "u16" => whole((*value.cast::<u16>()).into()),
        "i16" => whole((*value.cast::<i16>()).into()),
        "u32" => whole((*value.cast::<u32>()).into()),
        "i32" => whole((*value.cast::<i32>()).into()),
        "u64" => whole((*value.cast::<u64>()).into()),
        "i64" => whole((*value.cast::<i64>()).into()),
        "usize" => whole(*value.cast::<usize>() as i128),
        "isize" => whole(*value.cast::<isize>() as i128),
        "f32" => float((*value.cast::<f32>()).into()),
        "f64" => float(*value.cast::<f64>()),
        _ => OPAQUE,
    }
}

/// Threads can spoil a sample, and no more.
unsafe fn note(site: usize, slot: usize, value: u64) {
    let start = if LENGTH > 0 { *CELLS.add(SAMPLES) as usize } else { 0 };
    if start == 0 || start + (site + 1) * CELLS_PER_SITE > LENGTH {
        return;
    }
    let rows = CELLS.add(start + site * CELLS_PER_SITE).cast::<[u64; ROW]>();
    if slot < 2 {
        (*rows)[slot] = value;
        return;
    }
    let [left, right, count] = *rows;
    let count = count as usize;
    let is_told = |sample| (1..=count).any(|row| *rows.add(row) == sample);
    let mut sample = [left, right, value];
    if count >= MOST_SAMPLES && !is_told(sample) {
        sample = [OPAQUE, OPAQUE, if value & KIND == BOOL { value } else { OPAQUE }];
    }
    let is_new = !is_told(sample) && (count + 2) * ROW <= CELLS_PER_SITE;
    if is_new {
        *rows.add(count + 1) = sample;
    }
    *rows = [OPAQUE, OPAQUE, (count + usize::from(is_new)) as u64];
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
