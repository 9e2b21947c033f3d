//! Lets two readers each have all of one stream, such as a pipe.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

/// Two readers of `source`. Memory holds only what one has read and the other has not.
pub(crate) fn fork<R: Read>(source: R) -> [Branch<R>; 2] {
    let source = Arc::new(Mutex::new(source));
    let (to_first, for_first) = channel();
    let (to_second, for_second) = channel();
    [(for_first, to_second), (for_second, to_first)].map(|(missed, other)| Branch {
        source: source.clone(),
        block: Cursor::default(),
        missed,
        other,
    })
}

pub(crate) struct Branch<R> {
    source: Arc<Mutex<R>>,
    block: Cursor<Vec<u8>>,
    /// What the other branch read first. An empty block is the end.
    missed: Receiver<io::Result<Vec<u8>>>,
    other: Sender<io::Result<Vec<u8>>>,
}

impl<R: Read> Branch<R> {
    fn next_block(&self, most_bytes: usize) -> io::Result<Vec<u8>> {
        // The other branch may hold the lock for long, while it waits for a pipe.
        if let Ok(block) = self.missed.try_recv() {
            return block;
        }
        let mut source = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(block) = self.missed.try_recv() {
            return block;
        }
        let mut block = vec![0; most_bytes];
        let read = source.read(&mut block);
        block.truncate(*read.as_ref().unwrap_or(&0));
        let copy = match &read {
            Ok(_) => Ok(block.clone()),
            Err(cause) => Err(io::Error::new(cause.kind(), cause.to_string())),
        };
        // A branch that was dropped needs nothing more.
        let _ = self.other.send(copy);
        read.map(|_| block)
    }
}

impl<R: Read> Read for Branch<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 && !buffer.is_empty() {
            self.block = Cursor::new(self.next_block(buffer.len())?);
        }
        self.block.read(buffer)
    }
}
