//! Between an agent's state and the body of a snapshot. A field that the agent gains must go in a section.

use super::{State, v1, v2};
use crate::base::error::Result;
use crate::base::symbol::Symbol;
use crate::model::forming::{Ring, Stepper};
use crate::model::profile::Difficulty;
use crate::play::decide::agent::{Counters, Mode, Reply};
use crate::play::decide::chooser::{Detour, Used};
use crate::play::decide::difficulty::Sight;
use crate::play::decide::memory::Memory;
use crate::play::decide::rules::Legal;
use crate::play::decide::rut::Rut;
use crate::play::decide::steady::Steady;
use crate::play::index::NodeKey;

impl From<&State> for v1::State {
    fn from(state: &State) -> Self {
        let Counters { seed, mode, requests, waiting, asked, reset } = state.counters;
        let Stepper { context, started, last_time, steps, open, rows, numbers: _, scratch } = &state.stepper;
        let Reply {
            legal,
            mode: reply_mode,
            level,
            choice,
            parameters: _,
            reaction: _,
            character: _,
            detour: _,
        } = &state.reply;
        Self {
            shape: state.shape,
            counters: v1::Counters {
                seed,
                heaviest: mode == Mode::Heaviest,
                requests,
                waiting,
                asked,
                reset,
            },
            stepper: v1::Stepper {
                context: write_symbols(context),
                started: *started,
                last_time: *last_time,
                steps: write_ring(steps),
                open: *open,
                rows: write_ring(rows),
                scratch: write_symbols(scratch),
            },
            chain: state.memory.chain.map(|node| node.0),
            recent: state.memory.recent.iter().map(|node| node.0).collect(),
            waited: state.memory.waited,
            intent: state.intent.as_ref().map(write_used),
            now: write_symbols(&state.now),
            legal: write_legal(&state.legal),
            reply: v1::Reply {
                legal: write_legal(legal),
                heaviest: *reply_mode == Mode::Heaviest,
                level: *level,
                choice: choice.clone(),
            },
            credited: state.credited.iter().map(write_used).collect(),
        }
    }
}

impl From<v1::State> for State {
    fn from(body: v1::State) -> Self {
        let v1::Counters { seed, heaviest, requests, waiting, asked, reset } = body.counters;
        let v1::Stepper { context, started, last_time, steps, open, rows, scratch } = body.stepper;
        let v1::Reply { legal, heaviest: replied_heaviest, level, choice } = body.reply;
        let recent = body.recent.into_iter().map(NodeKey).collect();
        Self {
            shape: body.shape,
            counters: Counters { seed, mode: read_mode(heaviest), requests, waiting, asked, reset },
            stepper: Stepper {
                context: read_symbols(context),
                started,
                last_time,
                steps: read_ring(steps),
                open,
                rows: read_ring(rows),
                numbers: Ring::default(),
                scratch: read_symbols(scratch),
            },
            memory: Memory::new(body.chain.map(NodeKey), recent, body.waited),
            intent: body.intent.map(read_used),
            now: read_symbols(body.now),
            legal: read_legal(body.legal),
            reply: Reply {
                legal: read_legal(legal),
                mode: read_mode(replied_heaviest),
                level,
                choice,
                ..Reply::default()
            },
            difficulty: None,
            sight: Sight::default(),
            rut: Rut::default(),
            character: v2::Character::default(),
            credited: body.credited.into_iter().map(read_used).collect(),
        }
    }
}

impl State {
    /// What version 1 has no place for, if there is any.
    pub(super) fn motion(&self) -> Option<v2::Motion> {
        let (numbers, steady, parameters) =
            (&self.stepper.numbers, &self.memory.steady, &self.reply.parameters);
        let is_needed = numbers.capacity > 0 || *steady != Steady::default() || !parameters.is_empty();
        is_needed.then(|| v2::Motion {
            numbers: write_ring(numbers),
            held: steady.held.map(Symbol::bits),
            credits: steady.credits.iter().map(|&(action, credit)| (action.bits(), credit)).collect(),
            parameters: parameters.clone(),
        })
    }

    pub(super) fn set_motion(&mut self, v2::Motion { numbers, held, credits, parameters }: v2::Motion) {
        self.stepper.numbers = read_ring(numbers);
        self.memory.steady = Steady {
            held: held.map(Symbol::from_bits),
            credits: credits
                .into_iter()
                .map(|(action, credit)| (Symbol::from_bits(action), credit))
                .collect(),
        };
        self.reply.parameters = parameters;
    }

    pub(super) fn handicap(&self) -> Option<v2::Handicap> {
        let handicap = v2::Handicap {
            own: self.difficulty.map(|own| (own.reaction(), own.mistakes())),
            sight: self.sight.0.iter().map(|symbol| symbol.bits()).collect(),
            reaction: self.reply.reaction,
            errs: self.reply.detour == Some(Detour::Mistake),
        };
        (handicap != v2::Handicap::default()).then_some(handicap)
    }

    pub(super) fn set_handicap(
        &mut self,
        v2::Handicap { own, sight, reaction, errs }: v2::Handicap,
    ) -> Result<()> {
        self.difficulty = own.map(|(reaction, mistakes)| Difficulty::new(reaction, mistakes)).transpose()?;
        self.sight = Sight(read_symbols(sight).into());
        self.reply.reaction = Difficulty::new(reaction, 0.0)?.reaction();
        self.reply.detour = errs.then_some(Detour::Mistake);
        Ok(())
    }

    pub(super) fn looping(&self) -> Option<v2::Looping> {
        let (Rut { recent, length }, leaves) = (self.rut, self.reply.detour == Some(Detour::OutOfLoop));
        (self.rut != Rut::default() || leaves).then_some(v2::Looping { recent, length, leaves })
    }

    pub(super) fn set_looping(&mut self, v2::Looping { recent, length, leaves }: v2::Looping) {
        self.rut = Rut { recent, length };
        self.reply.detour = leaves.then_some(Detour::OutOfLoop).or(self.reply.detour);
    }
}

fn read_mode(heaviest: bool) -> Mode {
    if heaviest { Mode::Heaviest } else { Mode::Draw }
}

fn write_symbols(symbols: &[Symbol]) -> Vec<u64> {
    symbols.iter().map(|symbol| symbol.bits()).collect()
}

fn read_symbols(bits: Vec<u64>) -> Vec<Symbol> {
    bits.into_iter().map(Symbol::from_bits).collect()
}

fn write_ring(&Ring { ref values, width, capacity, len, newest }: &Ring) -> v1::Ring {
    v1::Ring { values: write_symbols(values), width, capacity, len, newest }
}

fn read_ring(v1::Ring { values, width, capacity, len, newest }: v1::Ring) -> Ring {
    Ring { values: read_symbols(values), width, capacity, len, newest }
}

fn write_used(&Used { key, action, position, lineage, node: _ }: &Used) -> v1::Used {
    v1::Used { key: key.0, action: action.bits(), position, lineage }
}

fn read_used(v1::Used { key, action, position, lineage }: v1::Used) -> Used {
    Used { key: NodeKey(key), action: Symbol::from_bits(action), position, lineage, node: Default::default() }
}

fn write_legal(legal: &Legal) -> v1::Legal {
    v1::Legal { symbols: write_symbols(&legal.symbols), mark: legal.mark.clone() }
}

fn read_legal(v1::Legal { symbols, mark }: v1::Legal) -> Legal {
    Legal { symbols: read_symbols(symbols), mark, scratch: String::new() }
}
