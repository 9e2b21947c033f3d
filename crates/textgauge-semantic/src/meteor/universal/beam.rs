//! Picks among the offers from left to right over the reference, keeping the best few paths.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use textgauge_core::Pace;

use super::offers::Offer;
use crate::Stage;

const WIDTH: usize = 40;

/// An alignment of the reference's first words.
#[derive(Clone, Copy, Default)]
struct Path {
    covered: u32,
    /// Those that have ended.
    chunks: u32,
    distance: u32,
    /// The first word of the reference that it has not passed.
    next: usize,
    /// Where its open chunk ends in the hypothesis.
    open_end: Option<usize>,
    /// Its last link in [`Beam::links`], from 1.
    last_link: usize,
    /// The rank of the path that it grew from, and the offer that it took just now.
    parent: usize,
    taken: Option<usize>,
}

/// One bit for each word of the hypothesis that is linked.
type Used = SmallVec<[u64; 2]>;

#[derive(Default)]
pub(super) struct Beam {
    paths: Vec<(Path, Used)>,
    grown: Vec<Path>,
    /// An offer, and the link before it on its path.
    links: Vec<(usize, usize)>,
}

impl Path {
    fn close_chunk(&mut self) {
        self.chunks += u32::from(self.open_end.take().is_some());
    }

    fn with(mut self, index: usize, Offer { spans: [ours, theirs], stage }: &Offer) -> Self {
        // The tool counts half of an inexact match, rounded down, so one of single words adds nothing.
        let count =
            |span: &Range<usize>| if *stage == Stage::Exact { span.len() } else { span.len() / 2 };
        self.covered += (count(ours) + count(theirs)) as u32;
        if self.open_end != Some(ours.start) {
            self.close_chunk();
        }
        Self { next: theirs.end, open_end: Some(ours.end), taken: Some(index), ..self }
    }

    fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.covered), self.chunks, self.distance)
    }
}

impl Beam {
    /// The offers taken and their chunks, for texts of these `lengths`.
    pub(super) fn search(&mut self, offers: &[Offer], lengths: [usize; 2]) -> (Vec<Offer>, usize) {
        let mut claims = lengths.map(|length| vec![0u32; length]);
        for offer in offers {
            for (claims, span) in claims.iter_mut().zip(&offer.spans) {
                claims[span.clone()].iter_mut().for_each(|count| *count += 1);
            }
        }
        let is_unrivalled = |offer: &Offer| {
            claims
                .iter()
                .zip(&offer.spans)
                .all(|(claims, span)| claims[span.clone()].iter().all(|&n| n == 1))
        };
        self.links.clear();
        self.paths = vec![(Path::default(), smallvec![0; lengths[0].div_ceil(64)])];
        let mut first = 0;
        let mut pace = Pace::default();
        for position in 0..lengths[1] {
            let count =
                offers[first..].iter().take_while(|offer| offer.spans[1].start == position).count();
            let is_forced = count == 1 && is_unrivalled(&offers[first]);
            self.grow(position, offers, first..first + count, is_forced);
            pace.advance(self.grown.len());
            self.keep_best(offers);
            first += count;
        }
        self.paths.iter_mut().for_each(|(path, _)| path.close_chunk());
        let best =
            self.paths.iter().map(|(path, _)| *path).min_by_key(Path::rank).unwrap_or_default();
        let earlier = |&link: &usize| Some(self.links.get(link.wrapping_sub(1))?.1);
        let links =
            std::iter::successors(Some(best.last_link), earlier).take_while(|&link| link > 0);
        (links.map(|link| offers[self.links[link - 1].0].clone()).collect(), best.chunks as usize)
    }

    /// Extends each path by each of the `starting` offers that it can take, and by none.
    fn grow(&mut self, position: usize, offers: &[Offer], starting: Range<usize>, is_forced: bool) {
        self.grown.clear();
        for (parent, (path, used)) in self.paths.iter().enumerate() {
            let mut path = Path { parent, taken: None, ..*path };
            if position < path.next {
                self.grown.push(path);
                continue;
            }
            for (index, offer) in starting.clone().zip(&offers[starting.clone()]) {
                let [ours, theirs] = &offer.spans;
                if ours.clone().any(|word| used[word / 64] >> (word % 64) & 1 == 1) {
                    continue;
                }
                self.grown.push(path.with(index, offer));
                // The tool charges this to the path that did not take the offer.
                path.distance += ours.start.abs_diff(theirs.start) as u32;
            }
            if !is_forced {
                path.close_chunk();
                self.grown.push(path);
            }
        }
    }

    fn keep_best(&mut self, offers: &[Offer]) {
        self.grown.sort_by_key(Path::rank);
        let kept = self.grown.iter().take(WIDTH).map(|&path| {
            let (mut path, mut used) = (path, self.paths[path.parent].1.clone());
            if let Some(index) = path.taken {
                offers[index].spans[0].clone().for_each(|word| used[word / 64] |= 1 << (word % 64));
                self.links.push((index, path.last_link));
                path.last_link = self.links.len();
            }
            (path, used)
        });
        self.paths = kept.collect();
    }
}
