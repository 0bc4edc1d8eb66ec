//! Which tables a ladder needs, and how each of its levels searches them.

use super::{
    key::{Field, Layout, Mask},
    neighbours::Neighbours,
    table::Table,
};
use crate::{Profile, Search};

/// A confidence level, ready to run.
#[derive(Clone, Debug)]
pub(crate) enum Rung {
    Match(Plan),
    Wait(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) table: usize,
    pub(crate) min_count: u32,
    /// Whether the table's search lets neighbours in.
    pub(crate) dynamic: bool,
    /// Whether the table finds more than the level matches, so that each node needs [`matches`](Self::matches).
    pub(crate) loose: bool,
    exact: Mask,
    near: Vec<Field>,
}

impl Plan {
    #[inline]
    pub(crate) fn matches(&self, stored: &[u64], current: &[u64], neighbours: &Neighbours) -> bool {
        let is_near =
            |field: &Field| neighbours.of(field.attribute, field.read(current)).contains(&field.read(stored));
        self.exact.agree(stored, current) && self.near.iter().all(is_near)
    }
}

/// A ladder with its empty tables.
pub(crate) struct Ladder {
    pub(crate) rungs: Vec<Rung>,
    pub(crate) tables: Vec<Table>,
    /// The table of every attribute, in which a node's steps can be found, if `repeats` asked for one.
    pub(crate) node_table: Option<usize>,
}

/// What the levels that share a table ask of it.
struct Need {
    attributes: Vec<usize>,
    chained: bool,
    dynamic: bool,
}

/// The place of the table that serves `need`, which is added or widened.
fn serve(needs: &mut Vec<Need>, need: Need) -> usize {
    // Few steps follow one node, so all chain levels share a table over the attributes that they have in common.
    let shares =
        |other: &Need| other.chained == need.chained && (need.chained || other.attributes == need.attributes);
    let Some(place) = needs.iter().position(shares) else {
        needs.push(need);
        return needs.len() - 1;
    };
    needs[place].attributes.retain(|attribute| need.attributes.contains(attribute));
    needs[place].dynamic |= need.dynamic;
    place
}

impl Ladder {
    pub(crate) fn new(profile: &Profile, layout: &Layout, neighbours: &Neighbours, repeats: bool) -> Self {
        let attributes = |level: usize| profile.abstractions()[level].attributes.clone();
        let split = |attributes: &[usize], dynamic: bool| -> (Vec<usize>, Vec<usize>) {
            attributes.iter().partition(|&&attribute| !(dynamic && neighbours.has_any(attribute)))
        };
        let mut needs = Vec::new();
        let rung = |level: &crate::Confidence| match level.search {
            Search::Wait { frames } => Rung::Wait(frames),
            Search::Match { abstraction, chain, dynamic, min_count } => {
                let (exact, near) = split(&attributes(abstraction), dynamic);
                let dynamic = !near.is_empty();
                let table =
                    serve(&mut needs, Need { attributes: attributes(abstraction), chained: chain, dynamic });
                let near = near.into_iter().map(|attribute| layout.fields[attribute]).collect();
                Rung::Match(Plan { table, min_count, dynamic, loose: chain, exact: layout.mask(exact), near })
            }
        };
        let mut rungs: Vec<Rung> = profile.confidence().iter().map(rung).collect();
        let node_table = repeats
            .then(|| serve(&mut needs, Need { attributes: attributes(0), chained: false, dynamic: false }));
        let parts: Vec<_> = needs.iter().map(|need| split(&need.attributes, need.dynamic)).collect();
        let table =
            |(need, (exact, near)): (&Need, &(Vec<_>, Vec<_>))| Table::new(layout, exact, near, need.chained);
        let tables: Vec<Table> = needs.iter().zip(&parts).map(table).collect();
        for rung in &mut rungs {
            if let Rung::Match(plan) = rung {
                plan.loose |= tables[plan.table].near_len() < parts[plan.table].1.len();
            }
        }
        Self { rungs, tables, node_table }
    }
}
