//! What a stage of METEOR should find, by trying every alignment.

pub(crate) type Pair = (usize, usize);

/// What a stage minimises: minus the links, the crossings, the chunks.
pub(crate) fn rank(links: &[Pair]) -> (isize, usize, usize) {
    let crossed = |a: &Pair| links.iter().filter(|b| a.0 < b.0 && a.1 > b.1).count();
    let chunks = links.iter().filter(|a| !links.contains(&(a.0 + 1, a.1 + 1))).count();
    (-(links.len() as isize), links.iter().map(crossed).sum(), chunks)
}

pub(crate) fn best_rank(links: &mut Vec<Pair>, open: &[Pair]) -> (isize, usize, usize) {
    let Some((&pair, rest)) = open.split_first() else { return rank(links) };
    let without = best_rank(links, rest);
    if links.iter().any(|link| link.0 == pair.0 || link.1 == pair.1) {
        return without;
    }
    links.push(pair);
    let with = best_rank(links, rest);
    links.pop();
    with.min(without)
}

/// The size of a maximum matching, by Kuhn's algorithm.
pub(crate) fn most_links(open: &[Pair]) -> usize {
    fn place(i: usize, open: &[Pair], seen: &mut Vec<usize>, links: &mut Vec<Pair>) -> bool {
        open.iter().filter(|pair| pair.0 == i).any(|&(_, j)| {
            if seen.contains(&j) {
                return false;
            }
            seen.push(j);
            let holder = links.iter().find(|link| link.1 == j).map(|link| link.0);
            let is_placed = holder.is_none_or(|holder| place(holder, open, seen, links));
            if is_placed {
                links.retain(|link| link.1 != j);
                links.push((i, j));
            }
            is_placed
        })
    }
    let (mut links, last) = (Vec::new(), open.last().map_or(0, |pair| pair.0));
    (0..=last).filter(|&i| place(i, open, &mut Vec::new(), &mut links)).count()
}

/// From the last word back, each takes the last free word that fits.
pub(crate) fn greedy(mut links: Vec<Pair>, open: &[Pair]) -> Vec<Pair> {
    for &pair in open.iter().rev() {
        if !links.iter().any(|link| link.0 == pair.0 || link.1 == pair.1) {
            links.push(pair);
        }
    }
    links.sort_unstable();
    links
}
