//! The file through which test processes read their switches and count: a row of 64-bit cells. polymut and Rust's
//! runtime both compile this.

pub const TICKS: usize = 0;
pub const LIMIT: usize = 1;
/// Whether the limit was passed.
pub const LOOPED: usize = 2;
/// Where the samples start, in a file that has room for any.
pub const SAMPLES: usize = 3;
/// From here, an arm and a count of visits for each site.
pub const SITES: usize = 4;

/// A visit is one tick, which ends the loops that have no counter: iterators', and those in a `const fn`.
pub const TICKS_PER_TURN: u64 = 16;
/// The file is also open under this number, for a child process whose environment was cleared.
pub const INHERITED: i32 = 211;

/// A site's samples are rows of three cells: two operands and a result. The first row holds the operands that
/// await their result, and the number of rows that follow.
pub const ROW: usize = 3;
/// Past this many rows at one site, only booleans are told.
pub const MOST_SAMPLES: usize = 64;
/// With the first row, and one each for true, false and unknown.
pub const CELLS_PER_SITE: usize = ROW * (MOST_SAMPLES + 4);

/// A value's lowest bits give its kind. The others hold a signed integer, a boolean, or all but the end of an `f64`.
pub const KIND_BITS: u32 = 2;
pub const KIND: u64 = (1 << KIND_BITS) - 1;
pub const OPAQUE: u64 = 0;
pub const WHOLE: u64 = 1;
pub const BOOL: u64 = 2;
pub const FLOAT: u64 = 3;
