//! What a column's name suggests. A name alone settles nothing: the callers check the values too.

use super::survey::Column;

/// Lists of words are written as one text, parted by spaces.
pub(super) fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

const OWNERS: &str = "self player p me my own hero agent human user expert bot ai car controller gamepad pad";
const RIVALS: &str = "opp opponent enemy foe rival other cpu computer teammate partner";
/// Words that add nothing to a control's name.
const FILLERS: &str = "id idx index name type code num number taken chosen selected current str text value val raw \
                       pressed press data";
const PAST: &str = "last prev previous prior old past lag before";
/// Words that make a name such as `action_count` something other than a control.
const ABOUT_CONTROLS: &str = "state frame frames count counter time timer duration mask legal valid available possible \
                              prob probs probability logits success result score cost has have can collected holding found carrying \
                              remaining cooldown delay is in next space history distance dist speed";

const ACTIONS: &str = "action actions act aktion accion acción acao ação azione";
const MOVES: &str = "move moves command commands cmd decision choice control controls";
const KEYS: &str = "input inputs key keys keypress keycode keyboard button buttons btn";
const LABELS: &str = "label class target event direction dir output movement play shot";

const DIRECTIONS: &str = "up down left right forward forwards backward backwards back";
const VERBS: &str = "jump fire shoot attack block dash punch kick space flap duck crouch boost thrust reload sprint \
                     click handbrake drift dodge";
const LETTERS: &str = "a b c d e l q r s w x y z start select shift";
const ANALOG: &str = "steer steering wheel throttle brake braking gas accelerator clutch stick cstick joystick joy \
                      thumbstick trigger mouse aileron elevator rudder lx ly rx ry";
/// These are controls only if they stay between -1 and 1.
const ANALOG_IF_SMALL: &str =
    "accel acceleration accelerate horizontal vertical turn axis move look aim thrust";
/// Words that may stand beside those.
const ANALOG_DETAILS: &str =
    "x y z dx dy h v l r c left right main angle axis pos position pedal delta amount analog";

/// How surely a name is that of the one column that holds the action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sureness {
    /// `action`.
    Certain,
    /// `move`, `command`, `key`.
    Likely,
    /// `label`, `type`, `paddle_move`.
    Possible,
}

/// How a name says that its column is one control among several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ControlName {
    /// `button_a`, `keys.left`, `action.0`.
    Marked,
    /// `steer`, `left_stick_x`.
    Analog,
    /// `jump`, `move_left`.
    Verb,
    /// `left` or `a`, which could as well be a sensor.
    Bare,
}

/// `player2` is `player`, and `3` is nothing.
fn stem(word: &str) -> &str {
    word.trim_end_matches(|last: char| last.is_ascii_digit())
}

impl Column {
    /// Whether a word of its name is in `list`.
    pub(super) fn says(&self, list: &str) -> bool {
        self.words.iter().any(|word| among(stem(word), list))
    }

    /// Likewise, but a word with a number is another word: `player2` is not `player`.
    pub(super) fn mentions(&self, list: &str) -> bool {
        self.words.iter().any(|word| among(word, list))
    }

    /// Whether the last word of its name, numbers aside, is in `list`.
    pub(super) fn ends_in(&self, list: &str) -> bool {
        self.words
            .iter()
            .map(|word| stem(word))
            .rfind(|word| !word.is_empty())
            .is_some_and(|last| among(last, list))
    }

    /// Whether its name is a word in `list`, perhaps with one such as `id` or `number`.
    pub(super) fn is_called(&self, list: &str) -> bool {
        const PLAIN: &str = "id uuid no nr num number index idx count name current s ms sec seconds is";
        let mut telling = self.words.iter().filter(|word| !among(word, PLAIN));
        telling.next().is_some_and(|word| among(word, list)) && telling.next().is_none()
    }

    pub(super) fn is_past(&self) -> bool {
        self.says(PAST)
    }

    /// Whether it belongs to someone other than the player: `opp_x`, `p2_x`, `player_2_x`.
    pub(super) fn is_rivals(&self) -> bool {
        let joined = self.words.concat();
        let after_owner = joined.strip_prefix("player").or(joined.strip_prefix('p')).unwrap_or_default();
        self.says(RIVALS)
            || after_owner.starts_with(|first| matches!(first, '2'..='9'))
            || after_owner.starts_with("two")
    }

    /// Its name without numbers, owners and fillers: `move` for `p1_move_id`.
    fn telling_words(&self) -> Vec<&str> {
        let stems = self.words.iter().map(|word| stem(word));
        stems
            .filter(|word| {
                !word.is_empty() && ![OWNERS, RIVALS, FILLERS].iter().any(|list| among(word, list))
            })
            .collect()
    }

    /// Whether its name ends in a number, as the elements of a list do.
    pub(super) fn is_numbered(&self) -> bool {
        self.words.last().is_some_and(|last| stem(last) != last && !among(stem(last), OWNERS))
    }

    /// Whether its name is that of the keys that are held, so that an empty cell means none.
    pub(super) fn names_keys(&self) -> bool {
        match self.telling_words()[..] {
            [word] => among(word, KEYS),
            [word, "down" | "held"] | ["held" | "active", word] => {
                among(word, "keys buttons inputs") && !self.is_flag()
            }
            _ => false,
        }
    }

    pub(super) fn action_name(&self) -> Option<Sureness> {
        if self.is_past() || self.is_numbered() {
            return None;
        }
        match self.telling_words()[..] {
            [word] | [word, "label"] if among(word, ACTIONS) => Some(Sureness::Certain),
            ["move"] if self.says("num number index idx") => None,
            [word] if among(word, MOVES) => Some(Sureness::Likely),
            _ if self.names_keys() => Some(Sureness::Likely),
            [word] if among(word, LABELS) || among(word, "playeraction keypressed") => {
                Some(Sureness::Possible)
            }
            [] if self.words[..].first().is_some_and(|first| first == "type") => Some(Sureness::Possible),
            [_, .., last]
                if among(last, "action move command decision choice") && !self.says(ABOUT_CONTROLS) =>
            {
                Some(Sureness::Possible)
            }
            _ => None,
        }
    }

    pub(super) fn control_name(&self) -> Option<ControlName> {
        let words = self.telling_words();
        // `is_pressed` and `key_space` are buttons, though `is_in_move` and `action_space` are not.
        let is_about =
            self.says(ABOUT_CONTROLS) && !self.says("pressed") && !(self.says(KEYS) && self.ends_in("space"));
        if self.is_past() || (is_about && words != ["space"]) {
            return None;
        }
        let has_detail = words.len() > 1 || self.is_numbered();
        let is_small = self.is_numeric() && self.present().all(|value| value.number.abs() <= 1.0);
        let mut others = words
            .iter()
            .filter(|word| ![ANALOG_DETAILS, ACTIONS, KEYS, MOVES].iter().any(|list| among(word, list)));
        let analog = others.next().filter(|_| others.next().is_none());
        if analog.is_some_and(|word| among(word, ANALOG)) {
            return Some(ControlName::Analog);
        }
        let first = words.first().copied().unwrap_or_default();
        // A key or an input with a position or a number may be a thing in the game, or what a network is fed.
        let is_marked = if self.is_flag() {
            self.says("pressed")
                || (has_detail
                    && (self.says(KEYS) || self.says(ACTIONS) || among(first, "cmd control controls")))
        } else {
            has_detail
                && (among(first, ACTIONS)
                    || among(first, "cmd control controls")
                    || (first == "move" && words.len() == 1)
                    || (among(first, "input inputs") && is_small && words.len() > 1))
        };
        match words[..] {
            _ if is_marked => Some(ControlName::Marked),
            [word] | [word, "x" | "y"] if is_small && !self.is_flag() && among(word, ANALOG_IF_SMALL) => {
                (words.len() == 1 || !word.starts_with("accel")).then_some(ControlName::Analog)
            }
            _ if !self.is_flag() => None,
            [word] if among(word, VERBS) || among(word, "accel accelerate") => Some(ControlName::Verb),
            ["move" | "turn" | "go" | "rotate" | "strafe", way] if among(way, DIRECTIONS) => {
                Some(ControlName::Verb)
            }
            [word] if among(word, DIRECTIONS) || among(word, LETTERS) => Some(ControlName::Bare),
            _ => None,
        }
    }
}
