//! A source that may offer a choice of branches. A plain sequence is the case without any.

use textgauge_text::Id;

/// What leads to a node, which is a row of the cost table.
#[derive(Clone, Copy, Debug)]
pub(super) enum Link {
    Start,
    /// A symbol after the node `from`.
    Symbol {
        id: Id,
        from: u32,
    },
    /// A way past a choice without any symbol. It costs 1, so that it loses a tie.
    Skip(u32),
    /// The ends of two branches.
    Either(u32, u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) link: Link,
    /// The fewest and the most symbols on a path from the start.
    pub(super) fewest: u32,
    pub(super) most: u32,
    /// Every path passes through it, so a strip may end here.
    pub(super) on_every_path: bool,
}

/// Nodes, each after those that lead to it. Node 0 is the start, and the last one is the end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lattice {
    pub(super) nodes: Vec<Node>,
}

impl Lattice {
    /// Leaves only the start, and returns it.
    pub(crate) fn reset(&mut self) -> u32 {
        self.nodes.clear();
        self.push(Node { link: Link::Start, fewest: 0, most: 0, on_every_path: true })
    }

    /// Adds `ids` after the node `from`, and returns the node in which they end.
    pub(crate) fn extend(&mut self, from: u32, ids: &[Id], on_every_path: bool) -> u32 {
        ids.iter().fold(from, |from, &id| {
            let Node { fewest, most, .. } = self.nodes[from as usize];
            let link = Link::Symbol { id, from };
            self.push(Node { link, fewest: fewest + 1, most: most + 1, on_every_path })
        })
    }

    /// Adds a [`Link::Skip`] after the node `from`.
    pub(crate) fn skip(&mut self, from: u32) -> u32 {
        self.push(Node {
            link: Link::Skip(from),
            on_every_path: false,
            ..self.nodes[from as usize]
        })
    }

    /// Adds a node that either of two nodes leads to. The first wins a tie.
    pub(crate) fn join(&mut self, first: u32, second: u32, on_every_path: bool) -> u32 {
        let (a, b) = (self.nodes[first as usize], self.nodes[second as usize]);
        let (fewest, most) = (a.fewest.min(b.fewest), a.most.max(b.most));
        self.push(Node { link: Link::Either(first, second), fewest, most, on_every_path })
    }

    fn push(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }
}
