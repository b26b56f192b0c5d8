//! Routes resources to factories by rail and by convoy (PR1, PR2).

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::flow::Flow;
use crate::atlas::{Atlas, Hex, SeaId, Side};

/// The way of one resource.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delivery {
    pub factory: Hex,
    /// The sea areas that it crosses, using one convoy point in each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seas: Vec<SeaId>,
}

impl Delivery {
    fn mirrored(&self, atlas: &Atlas) -> Self {
        let seas = self.seas.iter().map(|&sea| atlas.mirror_sea(sea)).collect();
        Self { factory: atlas.mirror_hex(self.factory), seas }
    }
}

/// The deliveries from each resource hex.
pub type Plan = BTreeMap<Hex, Vec<Delivery>>;

/// What one power has to work with.
#[derive(Debug, Clone, Default)]
pub struct Network {
    pub side: Option<Side>,
    /// The railway hexes that it can use.
    pub rails: BTreeSet<Hex>,
    pub resources: BTreeMap<Hex, u32>,
    /// Each usable factory takes one resource.
    pub factories: BTreeMap<Hex, u32>,
    pub convoys: BTreeMap<SeaId, u32>,
}

/// A node of the flow network.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Source,
    Resource(Hex),
    /// A connected stretch of railway, named by its first hex.
    Railway(Hex),
    /// A sea area is two nodes, so that the edge between them can be as wide as its convoys.
    IntoSea(SeaId),
    OutOfSea(SeaId),
    Factory(Hex),
    Sink,
}

const UNLIMITED: u32 = u32::MAX;

impl Network {
    /// A plan that delivers the most possible.
    pub fn best_plan(&self, atlas: &Atlas) -> Plan {
        if atlas.scenario.mirror.is_none() || self.side != Some(Side::League) {
            return self.solve(atlas);
        }
        // Ties fall by the order of hexes, so the League must see the map as its twin would.
        let plan = self.mirrored(atlas).solve(atlas).into_iter();
        plan.map(|(resource, deliveries)| {
            (atlas.mirror_hex(resource), deliveries.iter().map(|it| it.mirrored(atlas)).collect())
        })
        .collect()
    }

    fn mirrored(&self, atlas: &Atlas) -> Self {
        let turned = |counts: &BTreeMap<Hex, u32>| {
            counts.iter().map(|(&hex, &count)| (atlas.mirror_hex(hex), count)).collect()
        };
        Self {
            side: self.side.map(Side::enemy),
            rails: self.rails.iter().map(|&hex| atlas.mirror_hex(hex)).collect(),
            resources: turned(&self.resources),
            factories: turned(&self.factories),
            convoys: self.convoys.iter().map(|(&sea, &it)| (atlas.mirror_sea(sea), it)).collect(),
        }
    }

    fn solve(&self, atlas: &Atlas) -> Plan {
        let links = self.links(atlas);
        let ends = links.iter().flat_map(|&(from, to, _)| [from, to]);
        let nodes: BTreeSet<_> = ends.chain([Node::Source, Node::Sink]).collect();
        let nodes: Vec<_> = nodes.into_iter().collect();
        let number = |node| nodes.partition_point(|&other| other < node);
        let mut flow = Flow::new(nodes.len());
        for (from, to, capacity) in links {
            flow.connect(number(from), number(to), capacity);
        }
        let mut plan = Plan::new();
        for path in flow.solve(number(Node::Source), number(Node::Sink)) {
            let path: Vec<_> = path.into_iter().map(|number| nodes[number]).collect();
            if let [Node::Resource(resource), ref way @ .., Node::Factory(factory), _] = path[..] {
                let seas = way.iter().filter_map(|node| match node {
                    Node::IntoSea(sea) => Some(*sea),
                    _ => None,
                });
                plan.entry(resource).or_default().push(Delivery { factory, seas: seas.collect() });
            }
        }
        plan
    }

    /// What is left once `plan` has taken its resources, factories and convoy points.
    pub fn after(mut self, plan: &Plan) -> Self {
        fn take<Key: Ord>(stock: &mut BTreeMap<Key, u32>, key: Key) {
            stock.entry(key).and_modify(|count| *count = count.saturating_sub(1));
            stock.retain(|_, count| *count > 0);
        }
        for (&resource, deliveries) in plan {
            for delivery in deliveries {
                take(&mut self.resources, resource);
                take(&mut self.factories, delivery.factory);
                delivery.seas.iter().for_each(|&sea| take(&mut self.convoys, sea));
            }
        }
        self
    }

    /// The shortest way for one resource to reach one factory.
    pub fn delivery(&self, atlas: &Atlas, resource: Hex, factory: Hex) -> Option<Delivery> {
        let only = |hex| BTreeMap::from([(hex, 1)]);
        let one = Self { resources: only(resource), factories: only(factory), ..self.clone() };
        one.best_plan(atlas).remove(&resource)?.pop()
    }

    fn links(&self, atlas: &Atlas) -> Vec<(Node, Node, u32)> {
        let railways = self.railways();
        let railway = |hex: &Hex| railways.get(hex).copied().map(Node::Railway);
        let mut links = Vec::new();
        for (hex, &count) in &self.resources {
            links.push((Node::Source, Node::Resource(*hex), count));
            links.extend(railway(hex).map(|line| (Node::Resource(*hex), line, UNLIMITED)));
        }
        for (hex, &count) in &self.factories {
            links.extend(railway(hex).map(|line| (line, Node::Factory(*hex), UNLIMITED)));
            links.push((Node::Factory(*hex), Node::Sink, count));
        }
        for (&sea, &points) in self.convoys.iter().filter(|(sea, _)| atlas.is_open(**sea)) {
            let (into, out) = (Node::IntoSea(sea), Node::OutOfSea(sea));
            links.push((into, out, points));
            links.extend(atlas.seas_beside(sea).map(|next| (out, Node::IntoSea(next), UNLIMITED)));
            for line in atlas.map.seas[sea].ports.iter().filter_map(railway) {
                links.extend([(line, into, UNLIMITED), (out, line, UNLIMITED)]);
            }
        }
        links
    }

    /// For each railway hex, the first hex of the stretch that it is part of.
    pub fn railways(&self) -> BTreeMap<Hex, Hex> {
        let mut unvisited = self.rails.clone();
        let mut railways = BTreeMap::new();
        while let Some(first) = unvisited.pop_first() {
            let mut frontier = vec![first];
            while let Some(hex) = frontier.pop() {
                railways.insert(hex, first);
                frontier.extend(hex.neighbours().filter(|next| unvisited.remove(next)));
            }
        }
        railways
    }
}
