//! In an agent's own recordings: whether it went round the same few situations far longer than its trainers.

use super::complaints::part;
use super::{Complaint, ComplaintKind, Remedy, share};
use crate::base::words;
use crate::design::change::Change;
use crate::design::loops::{patience, ruts};
use crate::model::knowledge::Knowledge;
use crate::play::replay::Replay;

/// The share of decisions in a loop above which it is worth a look.
const LOOPING: f64 = 0.02;

/// `None` unless one of the recordings is an agent's.
pub(super) fn complaint(knowledge: &Knowledge, replays: &[&Replay]) -> Option<Complaint> {
    let is_agents = |replay: &&&Replay| replay.script.moments.iter().any(|it| it.request.is_some());
    let replays = Some(Vec::from_iter(replays.iter().filter(is_agents))).filter(|own| !own.is_empty())?;
    let (profile, usual) = (knowledge.profile(), patience(knowledge, knowledge.profile()));
    let (mut decisions, mut looping, mut worst) = (0, 0, (0, 0));
    for replay in replays {
        let (script, places) = (&replay.script, &replay.attributes);
        let attributes = Vec::from_iter(profile.looked_at().into_iter().filter_map(|it| places[it]));
        let asked = Vec::from_iter(script.moments.iter().enumerate().filter(|(_, it)| it.request.is_some()));
        for take in asked.chunk_by(|a, b| a.1.take == b.1.take) {
            let ruts = ruts(take.iter().map(|&(moment, _)| script.situation(moment)), &attributes);
            for (rut, (_, moment)) in ruts.zip(take) {
                looping += usize::from(rut > usual);
                worst = worst.max((rut, moment.row));
            }
        }
        decisions += asked.len();
    }
    let mut figure = format!(
        "In {} it had gone round the same few situations far longer than its trainers do.",
        part(looping, decisions, "decision")
    );
    if looping > 0 {
        let (length, row) = (words::count(worst.0 as usize, "decision"), words::thousands(worst.1 as usize));
        figure += &format!(" The longest loop took {length}, up to row {row}.");
    }
    let is_too_patient = looping > 0 && profile.play.patience.is_none_or(|own| own > usual);
    let remedy =
        Remedy { label: format!("Set the patience to {usual}"), changes: vec![Change::Patience(usual)] };
    Some(Complaint {
        kind: ComplaintKind::Loops,
        share: share(looping, decisions),
        figure,
        judged: true,
        troubling: share(looping, decisions) > LOOPING,
        advice: vec![
            "Stop in the loop and ask why. Give a cost to whatever would tell the agent that it is getting nowhere.".to_owned(),
            "Record a player who gets out of that spot. With a `patience`, the agent tries what else was done there.".to_owned(),
        ],
        remedies: Vec::from_iter(is_too_patient.then_some(remedy)),
    })
}
