//! Maximum flow by shortest augmenting paths, on networks of a few dozen nodes.

use std::collections::VecDeque;

pub struct Flow {
    /// Each edge is followed by its reverse, whose room is the flow along it.
    edges: Vec<Edge>,
    leaving: Vec<Vec<usize>>,
}

struct Edge {
    to: usize,
    room: u32,
}

impl Flow {
    pub fn new(nodes: usize) -> Self {
        Self { edges: Vec::new(), leaving: vec![Vec::new(); nodes] }
    }

    pub fn connect(&mut self, from: usize, to: usize, capacity: u32) {
        self.leaving[from].push(self.edges.len());
        self.edges.push(Edge { to, room: capacity });
        self.leaving[to].push(self.edges.len());
        self.edges.push(Edge { to: from, room: 0 });
    }

    /// Sends as much as possible, and returns the nodes that each unit visits after the source.
    pub fn solve(mut self, source: usize, sink: usize) -> Vec<Vec<usize>> {
        while let Some(path) = self.shortest(source, sink, |edge| self.edges[edge].room > 0) {
            for edge in path {
                self.edges[edge].room -= 1;
                self.edges[reverse(edge)].room += 1;
            }
        }
        let mut units = Vec::new();
        while let Some(path) = self.shortest(source, sink, |edge| self.carries(edge)) {
            path.iter().for_each(|&edge| self.edges[reverse(edge)].room -= 1);
            units.push(path.iter().map(|&edge| self.edges[edge].to).collect());
        }
        units
    }

    fn carries(&self, edge: usize) -> bool {
        edge < reverse(edge) && self.edges[reverse(edge)].room > 0
    }

    /// The edges of a shortest path among those that are `open`.
    fn shortest(&self, from: usize, to: usize, open: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
        let mut reached_by = vec![None; self.leaving.len()];
        let mut frontier = VecDeque::from([from]);
        while reached_by[to].is_none() {
            for &edge in &self.leaving[frontier.pop_front()?] {
                let next = self.edges[edge].to;
                if next != from && reached_by[next].is_none() && open(edge) {
                    reached_by[next] = Some(edge);
                    frontier.push_back(next);
                }
            }
        }
        let earlier = |&edge: &usize| reached_by[self.edges[reverse(edge)].to];
        let mut path: Vec<_> = std::iter::successors(reached_by[to], earlier).collect();
        path.reverse();
        Some(path)
    }
}

fn reverse(edge: usize) -> usize {
    edge ^ 1
}
