//! The body of a knowledge file, as version 1 laid it out. Released files depend on it: never change these types.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Contents<'a> {
    pub(super) profile: &'a str,
    pub(super) bans: Vec<&'a str>,
    pub(super) actions: Vec<&'a str>,
    /// For each attribute. Empty for bins, which the profile names.
    pub(super) values: Vec<Vec<&'a str>>,
    pub(super) tracks: Vec<StoredTrack<'a>>,
}

/// Each step is stored as its difference from the one before it, since most of it is the same.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct StoredTrack<'a> {
    pub(super) trainer: &'a str,
    pub(super) recording: &'a str,
    pub(super) hash: u64,
    pub(super) view: &'a str,
    pub(super) rows: u32,
    pub(super) authored: bool,
    pub(super) steps: Vec<StoredStep>,
    /// These three have an entry for each step whose flag says so.
    pub(super) takes: Vec<u32>,
    pub(super) weights: Vec<u64>,
    pub(super) times: Vec<f64>,
    /// For each situation, a bit for each attribute that differs from the situation before.
    #[serde(borrow)]
    pub(super) changed: Cow<'a, [u8]>,
    /// A code for each of those bits.
    pub(super) codes: Vec<u16>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredStep {
    pub(super) flags: u8,
    pub(super) action: u16,
    pub(super) duration: u32,
    pub(super) rows_on: u32,
}

pub(super) const FOLLOWS: u8 = 1;
pub(super) const ENDS_TAKE: u8 = 2;
pub(super) const NEW_TAKE: u8 = 4;
pub(super) const NEW_WEIGHT: u8 = 8;
pub(super) const OWN_TIME: u8 = 16;
