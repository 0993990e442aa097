//! Brings a story's phrases and its player's commands to the same standard words.

use crate::world::vocabulary::{DIRECTIONS, Vocabulary, direction, is_article};

/// The usual spellings of the built-in verbs.
const SPELLINGS: [(&[&str], &str); 13] = [
    (&["PICK", "UP"], "TAKE"),
    (&["GET"], "TAKE"),
    (&["PUT", "DOWN"], "DROP"),
    (&["LOOK", "AT"], "EXAMINE"),
    (&["L", "AT"], "EXAMINE"),
    (&["X"], "EXAMINE"),
    (&["L"], "LOOK"),
    (&["I"], "INVENTORY"),
    (&["INV"], "INVENTORY"),
    (&["Z"], "WAIT"),
    (&["G"], "AGAIN"),
    (&["Q"], "QUIT"),
    (&["HINTS"], "HINT"),
];

/// `PICK CUP UP`: the verb, the particle, and what they mean together.
const PARTED: [[&str; 3]; 2] = [["PICK", "UP", "TAKE"], ["PUT", "DOWN", "DROP"]];

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    /// An object's name, which nothing rewrites.
    Name(&'a [String]),
}

/// `words` are folded.
pub(in crate::world) fn standardize(vocabulary: &Vocabulary, words: &[String]) -> Vec<String> {
    with_full_names(vocabulary, &plain_words(vocabulary, words))
}

/// Every step but the last, so nouns are still as they were given.
pub(super) fn plain_words(vocabulary: &Vocabulary, words: &[String]) -> Vec<String> {
    let Some((verb, rest)) = words.split_first() else { return Vec::new() };
    // Every proof counts on these, so no synonym changes them.
    let handles =
        matches!(&**verb, "TAKE" | "DROP") && vocabulary.object(&rest.join(" ")).is_some();
    if handles || vocabulary.putting(words).is_some() {
        return words.into();
    }
    let words = with_synonyms(vocabulary, words);
    let mut tokens = tokens(vocabulary, &words);
    respell_verb(&mut tokens);
    let spell = |token| match token {
        Token::Name(name) => Vec::from(name),
        Token::Word(word) => vec![word.to_string()],
    };
    tokens.into_iter().flat_map(spell).collect()
}

/// `KEY` becomes `BRASS KEY`, if no other name ends in it.
pub(super) fn with_full_names(vocabulary: &Vocabulary, words: &[String]) -> Vec<String> {
    let Some((verb, rest)) = words.split_first() else { return Vec::new() };
    let is_named = vocabulary.object(&rest.join(" ")).is_some() && verb != "*" && rest != ["*"];
    if is_named || vocabulary.putting(words).is_some() {
        return words.into();
    }
    let (mut standard, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let name = name_at(vocabulary, words, at);
        match vocabulary.headed_by(&words[at]).filter(|_| name == 0 && at > 0 && words[at] != "*") {
            Some(object) => standard.extend(vocabulary.noun(object).split(' ').map(String::from)),
            None => standard.extend_from_slice(&words[at..at + name.max(1)]),
        }
        at += name.max(1);
    }
    standard
}

/// The longest run at `at` of which `find` knows.
fn longest<T>(
    vocabulary: &Vocabulary,
    words: &[String],
    at: usize,
    find: impl Fn(&str) -> Option<T>,
) -> Option<(usize, T)> {
    let free = words[at..].iter().take(vocabulary.longest_run).take_while(|word| *word != "*");
    (1..=free.count())
        .rev()
        .find_map(|length| Some((length, find(&words[at..at + length].join(" "))?)))
}

/// How many words at `at` are an object's name. A first word by itself is a verb.
fn name_at(vocabulary: &Vocabulary, words: &[String], at: usize) -> usize {
    let length = longest(vocabulary, words, at, |run| vocabulary.object(run)).map_or(0, |it| it.0);
    if at == 0 && length == 1 { 0 } else { length }
}

/// The length and the meaning of the synonym at `at`. A name is stronger.
fn synonym_at<'v>(
    vocabulary: &'v Vocabulary,
    words: &[String],
    at: usize,
) -> Option<(usize, &'v str)> {
    let synonym = longest(vocabulary, words, at, |run| vocabulary.meaning(run));
    synonym.filter(|&(length, _)| length > name_at(vocabulary, words, at))
}

pub(super) fn opening_synonym<'v>(
    vocabulary: &'v Vocabulary,
    words: &[String],
) -> Option<(usize, &'v str)> {
    synonym_at(vocabulary, words, 0)
}

fn with_synonyms(vocabulary: &Vocabulary, words: &[String]) -> Vec<String> {
    let (mut meant, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let name = name_at(vocabulary, words, at);
        match synonym_at(vocabulary, words, at) {
            Some((length, meaning)) => {
                meant.extend(meaning.split(' ').map(String::from));
                at += length;
            }
            _ => {
                meant.extend_from_slice(&words[at..at + name.max(1)]);
                at += name.max(1);
            }
        }
    }
    meant
}

fn tokens<'a>(vocabulary: &Vocabulary, words: &'a [String]) -> Vec<Token<'a>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let name = name_at(vocabulary, words, at);
        if name > 0 {
            tokens.push(Token::Name(&words[at..at + name]));
        } else if !(is_article(&words[at]) && at > 0 && at + 1 < words.len()) {
            tokens.push(Token::Word(&words[at]));
        }
        at += name.max(1);
    }
    tokens
}

fn respell_verb(tokens: &mut Vec<Token>) {
    if let [Token::Word("GO"), Token::Word(way), ..] = tokens[..]
        && direction(way).is_some()
    {
        tokens.remove(0);
    }
    let starts_with = |words: &[&str]| {
        words.len() <= tokens.len()
            && words.iter().zip(&*tokens).all(|(word, it)| *it == Token::Word(word))
    };
    let is_parted = |[verb, particle, _]: &[&str; 3]| {
        tokens.len() > 2 && starts_with(&[verb]) && tokens.last() == Some(&Token::Word(particle))
    };
    if let Some((words, verb)) = SPELLINGS.into_iter().find(|(words, _)| starts_with(words)) {
        tokens.splice(..words.len(), [Token::Word(verb)]);
    } else if let Some([_, _, verb]) = PARTED.into_iter().find(is_parted) {
        tokens.pop();
        tokens[0] = Token::Word(verb);
    } else if let Some((long, _)) = DIRECTIONS.into_iter().find(|(_, short)| starts_with(&[short]))
    {
        tokens[0] = Token::Word(long);
    }
}
