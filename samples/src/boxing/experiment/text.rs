//! An experiment's report as tables, in Markdown that also reads well in a terminal.

use std::fmt::{self, Display, Formatter};

use super::{Minute, Pupil, Report};
use crate::boxing::{Tally, game::Verdict};

/// What "Building a Believable Agent for a 3D Boxing Simulation Game" reports of each human trainer and its agent.
const PAPER: [[&str; 2]; 3] = [
    ["lost in 180-220 s", "lost 10 of 10, in 150-200 s"],
    ["stood 713 and 805 s", "never stood 600 s"],
    ["won in 85-150 s", "won 7 of 10, matches of 47-355 s"],
];
const PAPER_NULL: &str = "lost in 50-100 s";

type Line = Vec<String>;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (settings, forgetting) = (self.settings, &self.forgetting);
        writeln!(
            f,
            "Seed {}; {} minutes of training; the trainers are scripts.",
            settings.seed, settings.minutes
        )?;
        let matches = ac_core::words::thousands(settings.matches as usize);
        table(
            f,
            &format!("Matches against builtin, {matches} each. Times are the median, and the range."),
            self.skill(),
        )?;
        table(f, "Style: the cosine between counts of successive action pairs.", self.style())?;
        table(f, "Share of the agents' decisions at each confidence level, in percent.", self.levels())?;
        table(f, "Other profiles on the same steps: wins, and similarity to the trainer.", self.variants())?;
        let title = format!(
            "Forgetting: similarity to the new style (and to the old) after {} minutes of weak turn into average.",
            forgetting.style_minutes
        );
        table(f, &title, self.following())?;
        let title =
            format!("Reward: the average agent, and {} minutes of practice.", self.reward.practice_minutes);
        table(f, &title, self.rewarded())
    }
}

impl Report {
    fn skill(&self) -> Vec<Line> {
        let result = |name: String, steps: String, tally: &Tally, paper: &str| {
            let times = |verdict| tally.times(verdict).map_or("-".into(), |times| times.to_string());
            let [wins, losses] = [tally.wins, tally.losses].map(|count| count.to_string());
            vec![name, steps, wins, losses, times(Verdict::Win), times(Verdict::Loss), paper.into()]
        };
        let mut lines = vec![
            line("Boxer", ["Steps", "Wins", "Losses", "Won in", "Lost in", "The paper, with human trainers"]),
            result("null".into(), String::new(), &self.null, PAPER_NULL),
        ];
        for (pupil, [trainer, agent]) in self.pupils.iter().zip(PAPER) {
            let steps = ac_core::words::thousands(pupil.steps);
            lines.push(result(format!("{} (scripted)", pupil.name), String::new(), &pupil.trainer, trainer));
            lines.push(result(agent_name(pupil), steps, &pupil.agent, agent));
        }
        lines
    }

    fn style(&self) -> Vec<Line> {
        let head = line("Similarity to", self.pupils[0].similarity.iter().map(|(name, _)| name));
        let figures = |pupil: &Pupil| {
            line(agent_name(pupil), pupil.similarity.iter().map(|(_, cosine)| format!("{cosine:.2}")))
        };
        [head].into_iter().chain(self.pupils.iter().map(figures)).collect()
    }

    fn levels(&self) -> Vec<Line> {
        let profile = crate::boxing::profile();
        let shares = |count: &dyn Fn(&Tally) -> u64| -> Vec<String> {
            let share = |tally: &Tally| 100.0 * count(tally) as f64 / tally.decisions.total().max(1) as f64;
            self.pupils.iter().map(|pupil| format!("{:.1}", share(&pupil.agent))).collect()
        };
        let mut lines = vec![line("Level", self.pupils.iter().map(agent_name))];
        for (at, level) in profile.confidence.iter().enumerate() {
            let name = format!("{} ({})", at + 1, describe(&level.search));
            lines.push(line(name, shares(&|tally| tally.decisions.by_level.get(at).copied().unwrap_or(0))));
        }
        lines.push(line("no answer", shares(&|tally| tally.decisions.no_answer)));
        lines
    }

    fn variants(&self) -> Vec<Line> {
        let cell = |tally: &Tally, similarity: f64| format!("{}, {similarity:.2}", tally.wins);
        let whole =
            self.pupils.iter().enumerate().map(|(at, pupil)| cell(&pupil.agent, pupil.similarity[at].1));
        let mut lines = vec![line("Profile", self.pupils.iter().map(agent_name)), line("as shipped", whole)];
        for (at, variant) in self.pupils[0].variants.iter().enumerate() {
            let variants = self.pupils.iter().map(|pupil| &pupil.variants[at]);
            lines.push(line(variant.name, variants.map(|variant| cell(&variant.agent, variant.similarity))));
        }
        lines
    }

    fn following(&self) -> Vec<Line> {
        let forgetting = &self.forgetting;
        let cell = |minute: &Minute| format!("{:.2} ({:.2})", minute.new, minute.old);
        let forgets = format!("Forgets after {} minutes", forgetting.window_minutes);
        let minutes = (1..).zip(forgetting.forgets.iter().zip(&forgetting.keeps));
        let lines = minutes.map(|(minute, (forgets, keeps))| line(minute, [cell(forgets), cell(keeps)]));
        [line("Minute", [forgets.as_str(), "Keeps everything"])].into_iter().chain(lines).collect()
    }

    fn rewarded(&self) -> Vec<Line> {
        let figures = |name: &str, tally: &Tally, similarity: f64| {
            line(name, [tally.wins.to_string(), format!("{similarity:.2}")])
        };
        vec![
            line("Agent", ["Wins", "Similarity to the trainer"]),
            figures("as learned", &self.pupils[1].agent, self.pupils[1].similarity[1].1),
            figures("rewarded", &self.reward.agent, self.reward.similarity),
        ]
    }
}

fn describe(search: &ac_core::Search) -> String {
    match search {
        ac_core::Search::Match { abstraction, chain, dynamic, .. } => {
            let flags =
                [(dynamic, ", dynamic"), (chain, ", chain")].map(|(on, word)| if *on { word } else { "" });
            format!("abstraction {abstraction}{}", flags.concat())
        }
        _ => "wait".into(),
    }
}

fn agent_name(pupil: &Pupil) -> String {
    format!("{} agent", pupil.name)
}

fn line(first: impl ToString, rest: impl IntoIterator<Item = impl ToString>) -> Line {
    [first.to_string()].into_iter().chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}

/// The first line is the head.
fn table(f: &mut Formatter<'_>, title: &str, mut lines: Vec<Line>) -> fmt::Result {
    let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
    lines.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
    writeln!(f, "\n{title}\n")?;
    for line in lines {
        for (cell, width) in line.iter().zip(&widths) {
            write!(f, "| {cell:width$} ")?;
        }
        writeln!(f, "|")?;
    }
    Ok(())
}
