//! A request's body, in memory or fetched a page at a time.

use std::io;

const PAGE_SIZE: usize = 16 * 1024;

/// The raw body, for bindings. Any `&impl AsRef<[u8]>` converts into it.
#[derive(Clone, Copy)]
pub enum Body<'a> {
    /// A body in memory.
    Whole(&'a [u8]),
    /// A body held elsewhere. WASM memory never shrinks, so a large one is not copied in whole.
    Paged {
        /// Its length in bytes.
        size: usize,
        /// Fills the buffer with the bytes that start at the offset. It is never asked to pass `size`.
        read: &'a (dyn Fn(usize, &mut [u8]) + Sync),
    },
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Body<'a> {
    fn from(bytes: &'a T) -> Self {
        Self::Whole(bytes.as_ref())
    }
}

impl<'a> Body<'a> {
    pub(crate) fn size(self) -> usize {
        match self {
            Self::Whole(bytes) => bytes.len(),
            Self::Paged { size, .. } => size,
        }
    }

    /// Passes every byte to `sink`, in order.
    pub(crate) fn feed(self, sink: &mut dyn FnMut(&[u8])) {
        match self {
            Self::Whole(bytes) => sink(bytes),
            Self::Paged { .. } => self.feed_pages(sink),
        }
    }

    // Kept apart, so that a whole body does not pay for the page on the stack.
    #[inline(never)]
    fn feed_pages(self, sink: &mut dyn FnMut(&[u8])) {
        let mut page = [0; PAGE_SIZE];
        for offset in (0..self.size()).step_by(PAGE_SIZE) {
            sink(self.read_at(offset, &mut page));
        }
    }

    /// Copies as much as fits, from `offset` on, and returns the part of `buffer` that it filled.
    pub(crate) fn read_at(self, offset: usize, buffer: &mut [u8]) -> &[u8] {
        let count = buffer.len().min(self.size().saturating_sub(offset));
        let (filled, _) = buffer.split_at_mut(count);
        match self {
            Self::Whole(bytes) => {
                filled.copy_from_slice(bytes.get(offset..offset + count).unwrap_or_default())
            }
            Self::Paged { read, .. } => read(offset, filled),
        }
        filled
    }

    pub(crate) fn is_utf8(self) -> bool {
        let mut page = [0; PAGE_SIZE];
        let mut offset = 0;
        while offset < self.size() {
            // A character that the page cuts in two is read again, at the start of the next.
            offset += match str::from_utf8(self.read_at(offset, &mut page)) {
                Ok(text) => text.len(),
                Err(error) if error.valid_up_to() > 0 => error.valid_up_to(),
                Err(_) => return false,
            };
        }
        true
    }

    pub(crate) fn reader(self) -> impl io::Read + 'a {
        io::BufReader::with_capacity(PAGE_SIZE, Reader { body: self, offset: 0 })
    }
}

struct Reader<'a> {
    body: Body<'a>,
    offset: usize,
}

impl io::Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.body.read_at(self.offset, buffer).len();
        self.offset += count;
        Ok(count)
    }
}
