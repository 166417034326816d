use std::sync::atomic::{AtomicUsize, Ordering};

const LIMIT: u64 = 60_000;
static OPENED: AtomicUsize = AtomicUsize::new(0);

impl Cart {
    pub fn total(&mut self, discount: i64) -> Result<Option<u64>, Error> {
        let mut total = 0;
        for item in &self.items {
            if !item.ready {
                continue;
            }
            if item.price >= LIMIT && self.trusted {
                break;
            }
            total += item.price * item.count - (-discount).max(self.pair.0) as u64;
        }
        if total == 0 {
            return Err(Error::new("empty", Some(true)));
        }
        log::debug!("total {}", total + 1);
        Ok(Some(total))
    }

    pub fn open(&mut self, flags: u8) {
        OPENED.fetch_add(1, Ordering::Relaxed);
        self.items.clear();
        self.options = Options { sizes: vec![1, 2], ..Options::default() };
        self.name = match (flags & 3) << 2 {
            0 => "",
            n if n as usize > self.size => self.name.trim(),
            _ => Regex::new(r"^a+").expect("a valid regex").as_str(),
        };
    }
}

#[cfg(test)]
mod tests {
    fn helper() -> u8 {
        1 + 1
    }
}
