//! The flags that say where a recording's rewards are, for `reinforce` and `practise`.

use ac_core::Reward;

// A doc comment here would become the help of each command that has these.
#[derive(clap::Args)]
#[group(id = "rewards", multiple = true)]
pub(crate) struct RewardFlags {
    /// A column, or arithmetic on columns, that holds the running total within a take, as it stands after the row
    #[arg(long, value_name = "COLUMN", allow_hyphen_values = true)]
    score: Option<String>,
    /// A column that holds each row's reward; below 0 is a punishment
    #[arg(long, value_name = "COL")]
    column: Vec<String>,
    /// Rows that earn a reward of 1
    #[arg(long, value_name = "SELECTOR")]
    reward: Vec<String>,
    /// Rows that earn a reward of -1
    #[arg(long, value_name = "SELECTOR")]
    punish: Vec<String>,
}

impl RewardFlags {
    pub(crate) fn rewards(self) -> Vec<Reward> {
        let when = |amount| move |condition| Reward::When { condition, amount };
        let columns =
            self.score.map(Reward::Score).into_iter().chain(self.column.into_iter().map(Reward::Column));
        columns
            .chain(self.reward.into_iter().map(when(1.0)))
            .chain(self.punish.into_iter().map(when(-1.0)))
            .collect()
    }
}
