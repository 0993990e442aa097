//! What a person can be asked about. `ABOUT BEES:` is the phrase `ASK NAN ABOUT BEES`, and this finds
//! it among the player's own words.

use itertools::Itertools;

use super::words::{ANYBODY, PERSONS_JUST_NAMED, SPEAKING, Words, is_particle, stems};
use super::{Meaning, Question, Scene, intent};
use crate::text;
use crate::world::command::Command;
use crate::world::{LineId, ObjectId, Owner, Trigger};

/// Longer commands are taken only at their word.
const MOST_WORDS: usize = 48;

struct Topic {
    words: Words,
    line: LineId,
}

/// Words that are put to a person.
struct Speech<'a> {
    /// Several, if the player has not said which.
    hearers: Vec<ObjectId>,
    /// The ABOUT, FOR or TO before the subject.
    links: &'a [String],
    /// It is empty in `TALK TO NAN`.
    subject: &'a [String],
}

impl Scene<'_> {
    fn asking(&self, person: ObjectId, subject: &[String]) -> Words {
        [&["ASK".into()], &*self.name_words(person), &["ABOUT".into()], subject].concat()
    }

    /// `ASK NAN ABOUT`, in the story's standard words.
    fn opening(&self, person: ObjectId) -> Words {
        let plain = self.asking(person, &[]);
        Command::read(self.world, &plain.join(" ")).map_or(plain, |it| it.words)
    }

    fn question_to(&self, person: ObjectId, subject: &[String]) -> Command {
        self.command(&[&self.opening(person), subject].concat())
    }

    /// In the order of their lines, whether or not they would be answered now.
    fn topics(&self, person: ObjectId) -> Vec<Topic> {
        let (world, opening) = (self.world, self.opening(person));
        let topic = |(trigger, line): (Trigger, LineId)| {
            let (Trigger::Phrase(id) | Trigger::Prefix(id)) = trigger else { return None };
            let words =
                text::folded_words(world.vocabulary.text(id)).strip_prefix(&opening[..])?.to_vec();
            (!words.is_empty()).then_some(Topic { words, line })
        };
        let lines = world.lines_of(Owner::Object(person));
        lines
            .flat_map(|line| world[line].triggers().map(move |it| (it, line)))
            .filter_map(topic)
            .collect()
    }

    fn is_answered(&self, topic: &Topic) -> bool {
        self.state.meets(self.world, &self.world[topic.line].needs)
    }

    /// The stems of `subject`, and of every name of each thing that it names, in sight or not.
    fn stems_about(&self, person: ObjectId, subject: &[String]) -> Words {
        let world = self.world;
        let standard = self.command(&self.asking(person, subject)).words;
        let standard = standard.into_iter().skip_while(|word| word != "ABOUT").join(" ");
        let said = stems(&format!("{} {standard}", subject.join(" ")));
        let names = |it: ObjectId| {
            let aliases = world[it].nature.aliases.iter().map(|alias| stems(&alias.join(" ")));
            aliases.chain([stems(world.vocabulary.noun(it))]).collect_vec()
        };
        let is_said = |name: &Words| !name.is_empty() && name.iter().all(|it| said.contains(it));
        let headed = said.iter().flat_map(|word| self.lexicon.headed_by(word)).copied();
        let is_the_only =
            |it: ObjectId| said.iter().any(|word| self.lexicon.headed_by(word) == [it]);
        let named = headed.filter(|&it| is_the_only(it) || names(it).iter().any(is_said));
        let described = (0..subject.len())
            .filter_map(|at| self.thing_at(subject, at))
            .flat_map(|it| it.objects);
        let others = named.chain(described).flat_map(names).concat();
        [said, others].concat()
    }

    fn speech<'a>(&self, words: &'a [String]) -> Option<Speech<'a>> {
        let persons = self.persons_in_sight();
        if persons.is_empty()
            || words.len() > MOST_WORDS
            || !self.sketch(&words[..1]).is_any(SPEAKING)
        {
            return None;
        }
        let from = 1 + words[1..].iter().take_while(|it| *it == "TO" || *it == "WITH").count();
        let among = |objects: Vec<ObjectId>| {
            objects.into_iter().filter(|it| persons.contains(it)).collect_vec()
        };
        let last_named = || self.person_meant().map(|name| among(self.things_called(&name)));
        let is_anybody =
            |word: &str| PERSONS_JUST_NAMED.has(word) || ANYBODY.has(word) || word == "THEM";
        let (hearers, rest) = match words.get(from).map(String::as_str) {
            None | Some("ABOUT" | "FOR") => {
                (last_named().filter(|it| !it.is_empty()).unwrap_or(persons.clone()), from)
            }
            Some(word)
                if is_anybody(word)
                    && among(self.things_called(&words[from..=from])).is_empty() =>
            {
                (last_named().unwrap_or(persons.clone()), from + 1)
            }
            Some(_) => self.thing_at(words, from).map(|it| (among(it.objects), it.run.end))?,
        };
        // In `TELL GROOM TO DOWN`, the last particle is all that is said.
        let links = words[rest..].iter().take_while(|word| is_particle(word)).count();
        let is_all_links = links > 1 && rest + links == words.len();
        let (links, subject) = words[rest..].split_at(links - usize::from(is_all_links));
        (!hearers.is_empty()).then_some(Speech { hearers, links, subject })
    }

    /// None unless the words are put to a person, and no line but a topic's has them.
    pub(super) fn conversation(&self, words: &[String], literal: &Command) -> Option<Meaning> {
        let Speech { hearers, links, subject } = self.speech(words)?;
        let subject = if subject == ["IT"] && !self.context.it.is_empty() {
            &self.context.it
        } else {
            subject
        };
        let [person] = hearers[..] else {
            let is_for_a_line =
                self.line_for(literal).is_some() || !intent::readings(self, words).is_empty();
            let to = |&person: &ObjectId| match subject {
                [] => [&["TALK".into(), "TO".into()], &*self.name_words(person)].concat(),
                _ => self.asking(person, subject),
            };
            let question = Question::Between(hearers.iter().map(to).collect());
            return (!is_for_a_line || (!subject.is_empty() && links == ["ABOUT"]))
                .then_some(Meaning::Question(question));
        };
        let (said, topics) = (self.stems_about(person, subject), self.topics(person));
        let is_raised = |topic: &&Topic| {
            let needed = stems(&topic.words.join(" "));
            !needed.is_empty() && needed.iter().all(|word| said.contains(word))
        };
        let raised = topics.iter().filter(is_raised).collect_vec();
        // Of equals, the last would be chosen.
        let chosen =
            raised.iter().rev().filter(|it| self.is_answered(it)).max_by_key(|it| it.words.len());
        let above = raised
            .iter()
            .map(|it| it.line)
            .take_while(|&line| chosen.is_none_or(|it| it.line != line));
        let mut meaning = match chosen {
            Some(topic) => Meaning::plainly(self.question_to(person, &topic.words)),
            None if self.is_for_another_line(person, &topics, words, literal) => return None,
            None if subject.is_empty() => Meaning::Topics(person),
            None => self.other_speech(person, links, subject),
        };
        if let Meaning::Command { passed_over, .. } = &mut meaning {
            passed_over.extend(above);
        }
        Some(meaning)
    }

    fn is_for_another_line(
        &self,
        person: ObjectId,
        topics: &[Topic],
        words: &[String],
        literal: &Command,
    ) -> bool {
        let catch_all = self.line_for(&self.question_to(person, &[]));
        let is_another =
            |line: LineId| Some(line) != catch_all && !topics.iter().any(|it| it.line == line);
        self.line_for(literal).is_some_and(|line| Some(line) != catch_all)
            || intent::readings(self, words).iter().filter_map(|it| it.line).any(is_another)
    }

    /// What is no topic may be something to buy, or something that a line waits to hear.
    fn other_speech(&self, person: ObjectId, links: &[String], subject: &[String]) -> Meaning {
        if let Some(purchase) =
            links.first().filter(|it| *it == "FOR").and_then(|_| self.purchase(subject))
        {
            return purchase;
        }
        let saying = self.command(&[&["SAY".into()], subject].concat());
        let is_awaited = links == ["TO"] && self.has_phrase(&saying);
        Meaning::plainly(if is_awaited { saying } else { self.question_to(person, subject) })
    }

    /// To ask for a thing that is for sale is to buy it.
    pub(super) fn purchase(&self, thing: &[String]) -> Option<Meaning> {
        let reading = intent::readings(self, &[&["BUY".into()], thing].concat())
            .into_iter()
            .exactly_one()
            .ok()?;
        (reading.is_obvious && !thing.is_empty())
            .then(|| Meaning::guessed(self.command(&reading.words)))
    }

    /// For each answer, its first topic whose words the player has read.
    pub(in crate::play) fn known_topics(&self, person: ObjectId) -> Vec<Words> {
        let listed = self.in_sight().iter().filter(|&&it| !self.world[it].is_scenery);
        let seen = listed.flat_map(|&it| stems(self.world.vocabulary.noun(it))).collect_vec();
        let is_read = |topic: &Topic| {
            let is_known = |it: &String| self.memory.topics.contains(it) || seen.contains(it);
            stems(&topic.words.join(" ")).iter().all(is_known)
        };
        let topics = self.topics(person).into_iter().filter(|it| self.is_answered(it));
        let topics = topics
            .unique_by(|topic| topic.words.clone())
            .filter(is_read)
            .unique_by(|topic| topic.line);
        topics
            .map(|topic| self.as_spoken(&[&["ABOUT".into()], &*topic.words].concat())[1..].into())
            .collect()
    }
}
