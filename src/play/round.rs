//! The dialogue of Rock Paper Scissors Lizard Spock.

use itertools::Itertools;

use super::{Dialogue, Game, Mode, Page, Passage};
use crate::game::rpsls::{self, Opponent, THROWS, Throw};
use crate::game::{self, Action};
use crate::text::{self, brief};
use crate::world::command::{Command, LIMIT, Verb};
use crate::world::replies::{Replies, Reply};

pub(super) const CHOICE_PROMPT: &str =
    "Player 1, enter your choice ( rock, paper, scissors, lizard, Spock ): ";
pub(super) const AGAIN_PROMPT: &str = "Play again (yes/no)? ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounds {
    Choosing,
    AskingAgain,
    Over,
}

impl Rounds {
    fn open(replies: &Replies, page: &mut Page) -> Self {
        let rules = rpsls::sentences().with_position().map(|(position, rule)| {
            let is_last = position == itertools::Position::Last;
            format!("{}{rule}", if is_last { "(and as it always has) " } else { "" })
        });
        page.note(replies.word(Reply::RpslsRules, &[&{ rules }.join("\n")]));
        Self::Choosing
    }

    pub(super) fn prompt(self) -> Option<&'static str> {
        match self {
            Self::Choosing => Some(CHOICE_PROMPT),
            Self::AskingAgain => Some(AGAIN_PROMPT),
            Self::Over => None,
        }
    }

    pub(super) fn offered(self) -> Vec<String> {
        match self {
            Self::Choosing => THROWS.iter().map(Throw::to_string).collect(),
            Self::AskingAgain | Self::Over => vec!["yes".into(), "no".into()],
        }
    }

    /// Returns whether the player won, if this answer decided a round.
    fn answer(
        &mut self,
        line: &str,
        opponent: &mut Opponent,
        forfeit: bool,
        replies: &Replies,
        page: &mut Page,
    ) -> Option<bool> {
        let line = text::trim(line);
        let mut say = |reply, values: &[&str]| page.note(replies.word(reply, values));
        if *self != Self::Choosing {
            *self = if line.eq_ignore_ascii_case("yes") { Self::Choosing } else { Self::Over };
            return None;
        }
        let Some(ours) = Throw::parse(line) else {
            say(if forfeit { Reply::RpslsForfeit } else { Reply::RpslsInvalid }, &[&brief(line)]);
            *self = if forfeit { Self::AskingAgain } else { Self::Choosing };
            return forfeit.then_some(false);
        };
        let theirs = opponent.throw();
        say(Reply::RpslsThrows, &[&ours.to_string(), &theirs.to_string()]);
        *self = Self::AskingAgain;
        let result = ours.against(theirs);
        match result {
            Some((won, rule)) => say(if won { Reply::RpslsWon } else { Reply::RpslsLost }, &[rule]),
            None => say(Reply::RpslsDraw, &[]),
        }
        result.map(|(won, _)| won)
    }
}

impl Game<'_> {
    pub(super) fn rpsls(&mut self, throw: &str) {
        if throw.is_empty() {
            self.mode = Mode::Rounds(Rounds::open(&self.world.story.replies, &mut self.page));
            if self.world.is_story() {
                self.reply(Reply::RpslsLeave, &[]);
            }
        } else {
            self.mode = Mode::Rounds(Rounds::Choosing);
            self.answer_round(throw);
            self.mode = Mode::Commands;
        }
    }

    pub(super) fn leaves_the_match(&self, line: &str) -> bool {
        let verb = Command::read(self.world, line).and_then(|command| command.verb);
        self.world.is_story() && matches!(verb, Some(Verb::Quit | Verb::Undo))
    }

    pub(super) fn answer_round(&mut self, line: &str) {
        let word = text::fold(text::trim(line));
        let is_yes = word == "Y" || self.world.vocabulary.meaning(&word) == Some("YES");
        let is_asked =
            self.world.is_story() && matches!(self.mode, Mode::Rounds(Rounds::AskingAgain));
        let line = if is_asked && is_yes { "yes" } else { line };
        let Mode::Rounds(rounds) = &mut self.mode else { return };
        let replies = &self.world.story.replies;
        let won =
            rounds.answer(line, &mut self.opponent, self.options.forfeit, replies, &mut self.page);
        let hook = won.and_then(|won| game::round_line(self.world, &self.state, won));
        if *rounds == Rounds::Over || hook.is_some() {
            self.mode = Mode::Commands;
        }
        if let Some(line) = hook {
            self.act(Action::Fire(line));
        }
    }
}

/// The minigame alone.
pub(crate) struct Match {
    rounds: Rounds,
    opponent: Opponent,
    forfeit: bool,
    page: Page,
}

impl Match {
    pub(crate) fn new(seed: u64, forfeit: bool) -> Self {
        let mut page = Page::default();
        let rounds = Rounds::open(&Replies::default(), &mut page);
        Self { rounds, opponent: Opponent::new(seed), forfeit, page }
    }
}

impl Dialogue for Match {
    fn prompt(&self) -> Option<&'static str> {
        self.rounds.prompt()
    }

    fn answer(&mut self, line: &str) {
        if line.len() > LIMIT {
            return self.page.note(Reply::TooLong.standard());
        }
        let replies = &Replies::default();
        self.rounds.answer(line, &mut self.opponent, self.forfeit, replies, &mut self.page);
    }

    fn passages(&mut self) -> Vec<Passage> {
        self.page.take()
    }

    fn offered(&self) -> Vec<String> {
        self.rounds.offered()
    }
}
