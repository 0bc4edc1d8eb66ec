//! The columns that an agent's recording has besides the game's own.

/// The columns in which an agent's recording marks its requests, in the order written.
pub(crate) const MARK_COLUMNS: [&str; 12] = [
    CHOICE_COLUMN,
    LEVEL_COLUMN,
    SEED_COLUMN,
    REQUEST_COLUMN,
    WAIT_COLUMN,
    RESET_COLUMN,
    LEGAL_COLUMN,
    VERDICTS_COLUMN,
    REACTION_COLUMN,
    MISTAKE_COLUMN,
    CHARACTER_COLUMN,
    TAUGHT_COLUMN,
];
pub(crate) const CHOICE_COLUMN: &str = "ac_choice";
pub(crate) const LEVEL_COLUMN: &str = "ac_level";
pub(crate) const SEED_COLUMN: &str = "ac_seed";
pub(crate) const REQUEST_COLUMN: &str = "ac_request";
pub(crate) const WAIT_COLUMN: &str = "ac_wait";
pub(crate) const RESET_COLUMN: &str = "ac_reset";
pub(crate) const LEGAL_COLUMN: &str = "ac_legal";
pub(crate) const VERDICTS_COLUMN: &str = "ac_verdicts";
pub(crate) const REACTION_COLUMN: &str = "ac_reaction";
pub(crate) const MISTAKE_COLUMN: &str = "ac_mistake";
pub(crate) const CHARACTER_COLUMN: &str = "ac_character";
/// 1 where a person had taken over. A game may write it itself, in any log.
pub(crate) const TAUGHT_COLUMN: &str = "ac_taught";
/// Stands in place of the seed of an agent that draws nothing.
pub(crate) const HEAVIEST: &str = "heaviest";
