//! The file through which test processes read their switches and count. `adapters/cargo/runtime.rs` is the other side.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::platform;
use crate::protocol::{Reach, Site, Switch};

pub const PATH_VARIABLE: &str = "POLYMUT_SWITCHES";
const INHERITED: i32 = 211;
const TICKS_PER_TURN: u64 = 16;

const TICKS: u64 = 0;
const LIMIT: u64 = 1;
const LOOPED: u64 = 2;
const SITES: u64 = 3;
const CELL_BYTES: u64 = 8;

pub struct Board(File);

impl Board {
    /// Always a new file, which no process left over from an earlier trial can write.
    pub fn new(path: &Path, sites: u64, on: &[Switch], turns: Option<u64>) -> io::Result<Self> {
        let _ = fs::remove_file(path);
        let board = Self(File::options().read(true).write(true).create_new(true).open(path)?);
        board.0.set_len((SITES + 2 * sites) * CELL_BYTES)?;
        board.set(LIMIT, turns.unwrap_or(u64::MAX).saturating_mul(TICKS_PER_TURN))?;
        for &Switch(site, arm) in on {
            board.set(SITES + 2 * u64::from(site), arm.into())?;
        }
        platform::hand_down(&board.0, INHERITED)?;
        Ok(board)
    }

    pub fn turns(&self) -> io::Result<u64> {
        Ok(self.get(TICKS)?.div_ceil(TICKS_PER_TURN))
    }

    pub fn has_looped(&self) -> io::Result<bool> {
        Ok(self.get(LOOPED)? != 0)
    }

    pub fn is_visited(&self, site: Site) -> io::Result<bool> {
        Ok(self.get(SITES + 2 * u64::from(site) + 1)? != 0)
    }

    pub fn reach(&self) -> io::Result<Reach> {
        let mut bytes = Vec::new();
        self.at(SITES)?.read_to_end(&mut bytes)?;
        let visits = bytes.as_chunks().0.iter().skip(1).step_by(2).map(|cell| u64::from_ne_bytes(*cell));
        Ok((0..).zip(visits).filter(|&(_, visits)| visits > 0).collect())
    }

    fn get(&self, cell: u64) -> io::Result<u64> {
        let mut bytes = [0; CELL_BYTES as usize];
        self.at(cell)?.read_exact(&mut bytes)?;
        Ok(u64::from_ne_bytes(bytes))
    }

    fn set(&self, cell: u64, value: u64) -> io::Result<()> {
        self.at(cell)?.write_all(&value.to_ne_bytes())
    }

    fn at(&self, cell: u64) -> io::Result<&File> {
        (&self.0).seek(SeekFrom::Start(cell * CELL_BYTES)).map(|_| &self.0)
    }
}
