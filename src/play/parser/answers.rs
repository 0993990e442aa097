//! What a player types after a question.

use super::lists::is_every;
use super::nouns::Mention;
use super::words::Words;
use super::{Meaning, Question, Scene};
use crate::text;
use crate::world::vocabulary::is_article;

/// The command that a question and its answer make together.
pub(in crate::play) enum Answer {
    /// As if this had been typed.
    Typed(String),
    /// With its things under their own names.
    Plain(Words),
    Room,
    /// A narrower question, or every thing that was asked about.
    Meaning(Meaning),
}

impl Scene<'_> {
    /// None if `typed` is no answer, and so a new command.
    pub(in crate::play) fn answer(&self, question: Question, typed: &str) -> Option<Answer> {
        let mut answer = text::folded_words(typed);
        answer.retain(|word| !is_article(word));
        let choice: Words = answer.iter().filter(|word| *word != "ONE").cloned().collect();
        let ask_again = |question| Some(Answer::Meaning(Meaning::Question(question)));
        match question {
            Question::Room => {
                let is_a_command = !answer.is_empty() && !self.sketch(&answer).families.is_empty();
                (!is_a_command || !self.rooms_called(typed).is_empty()).then_some(Answer::Room)
            }
            Question::What(start) => self
                .could_be_noun(&answer)
                .then(|| Answer::Typed(format!("{} {typed}", start.join(" ")))),
            Question::Between(mut commands) => {
                commands.retain(|command| {
                    let spoken = self.as_spoken(command);
                    !choice.is_empty()
                        && choice.iter().all(|word| command.contains(word) || spoken.contains(word))
                });
                if commands.len() > 1 {
                    ask_again(Question::Between(commands))
                } else {
                    commands.pop().map(Answer::Plain)
                }
            }
            Question::Which(words, things) if self.world.is_story() && is_every(&answer) => {
                Some(Answer::Meaning(self.list_of(&words, things)))
            }
            Question::Which(mut words, Mention { run, objects }) => {
                match self.narrowed(&choice, objects) {
                    objects if objects.len() > 1 => {
                        ask_again(Question::Which(words, Mention { run, objects }))
                    }
                    objects => {
                        words.splice(run, self.name_words(*objects.first()?));
                        Some(Answer::Plain(words))
                    }
                }
            }
        }
    }

    /// What would answer the question that the last command left open.
    pub(in crate::play) fn answers(&self) -> Vec<String> {
        match &self.context.question {
            Some(Question::Which(_, things)) => {
                things.objects.iter().map(|&it| self.lexicon.spoken_name(it)).collect()
            }
            Some(Question::Between(commands)) => {
                commands.iter().map(|it| self.as_spoken(it).join(" ")).collect()
            }
            _ => Vec::new(),
        }
    }
}
