//! The file through which test processes read their switches and count. A language's runtime is the other side.

#[path = "../../../adapters/board/layout.rs"]
mod layout;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::explain::Value;
use crate::platform;
use crate::protocol::{Reach, Request, Sample, Site, Switch};
use layout::*;

pub const PATH_VARIABLE: &str = "POLYMUT_SWITCHES";
const CELL_BYTES: usize = 8;

pub struct Board {
    file: File,
    sites: usize,
}

impl Board {
    /// Always a new file, which no process left over from an earlier trial can write.
    pub fn new(path: &Path, sites: usize, request: &Request) -> io::Result<Self> {
        let _ = fs::remove_file(path);
        let board = Self { file: File::options().read(true).write(true).create_new(true).open(path)?, sites };
        let samples = if request.observe { sites * CELLS_PER_SITE } else { 0 };
        board.file.set_len(((board.first_sample() + samples) * CELL_BYTES) as u64)?;
        board.set(LIMIT, request.turns.unwrap_or(u64::MAX).saturating_mul(TICKS_PER_TURN))?;
        if request.observe {
            board.set(SAMPLES, board.first_sample() as u64)?;
        }
        let cells = || request.on.iter().map(|&Switch(site, arm)| (SITES + 2 * site as usize, arm));
        if let Some(((first, _), (last, _))) = cells().min().zip(cells().max()) {
            let mut row = vec![[0; CELL_BYTES]; last - first + 1];
            cells().for_each(|(cell, arm)| row[cell - first] = u64::from(arm).to_ne_bytes());
            board.at(first)?.write_all(row.as_flattened())?;
        }
        platform::hand_down(&board.file, INHERITED)?;
        Ok(board)
    }

    pub fn turns(&self) -> io::Result<u64> {
        Ok(self.get(TICKS, 1)?[0].div_ceil(TICKS_PER_TURN))
    }

    pub fn has_looped(&self) -> io::Result<bool> {
        Ok(self.get(LOOPED, 1)?[0] != 0)
    }

    pub fn is_visited(&self, site: Site) -> io::Result<bool> {
        Ok(self.get(SITES + 2 * site as usize + 1, 1)?[0] != 0)
    }

    /// The visits to the sites from `first` on.
    pub fn reach(&self, first: Site) -> io::Result<Reach> {
        let cells = self.get(SITES + 2 * first as usize, 2 * (self.sites - first as usize))?;
        Ok((first..).zip(cells.into_iter().skip(1).step_by(2)).filter(|&(_, visits)| visits > 0).collect())
    }

    pub fn samples(&self, site: Site, test: &str) -> io::Result<Vec<Sample>> {
        let cells = self.get(self.first_sample() + site as usize * CELLS_PER_SITE, CELLS_PER_SITE)?;
        let rows = cells.as_chunks::<ROW>().0;
        let sample = |row: &[u64; ROW]| {
            let [left, right, result] = row.map(value);
            Sample(site, Some(test.into()), left, right, result)
        };
        Ok(rows[1..].iter().take(rows[0][2] as usize).map(sample).collect())
    }

    fn first_sample(&self) -> usize {
        SITES + 2 * self.sites
    }

    fn get(&self, first: usize, count: usize) -> io::Result<Vec<u64>> {
        let mut bytes = vec![0; count * CELL_BYTES];
        self.at(first)?.read_exact(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().map(|cell| u64::from_ne_bytes(*cell)).collect())
    }

    fn set(&self, cell: usize, value: u64) -> io::Result<()> {
        self.at(cell)?.write_all(&value.to_ne_bytes())
    }

    fn at(&self, cell: usize) -> io::Result<&File> {
        (&self.file).seek(SeekFrom::Start((cell * CELL_BYTES) as u64)).map(|_| &self.file)
    }
}

fn value(cell: u64) -> Value {
    match cell & KIND {
        WHOLE => Value::Whole(cell as i64 >> KIND_BITS),
        BOOL => Value::Bool(cell >> KIND_BITS != 0),
        FLOAT => Value::Float(f64::from_bits(cell & !KIND)),
        OPAQUE => Value::Opaque,
        _ => unreachable!("two bits have four values"),
    }
}
