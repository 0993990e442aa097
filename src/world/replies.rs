//! The game's own sentences. A story can replace each with `reply KEY: "text"`.

use rustc_hash::FxHashMap;

use crate::text;

macro_rules! replies {
    ($($name:ident $key:literal $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Reply { $($name),* }

        impl Reply {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn key(self) -> &'static str {
                match self { $(Self::$name => $key),* }
            }

            pub(crate) fn standard(self) -> &'static str {
                match self { $(Self::$name => $text),* }
            }
        }
    };
}

replies! {
    By "by" "by {author}",
    Won "won" "*** You have won. ***",
    Lost "lost" "*** You have lost. ***",
    Over "over" "*** The game is over. ***",
    PlayOn "play-on" "Type UNDO, RESTART or RESTORE to play on; anything else leaves.",
    Quit "quit" "Are you sure you want to quit (yes/no)?",
    Help "help" "Type a direction, or a word or two that a description suggests.
  LOOK (L), EXAMINE (X) thing, INVENTORY (I)
  TAKE (GET) thing, DROP thing, TAKE ALL, DROP ALL
  EXITS, BACK, GO TO room name
  AGAIN (G), UNDO, RESTART, SAVE [name], RESTORE [name]
  HINT, RPSLS [throw], HELP, QUIT
Directions shorten to N, S, E, W, NE, NW, SE, SW, U and D.
Join commands with a comma or a full stop.",
    Score "score" "Your score is {score} out of {most}.",
    FinalScore "final-score" "You scored {score} out of {most}.",
    NoScore "no-score" "This story keeps no score.",
    ScoreUp "score-up" "[Your score has gone up by {points}.]",
    ScoreDown "score-down" "[Your score has gone down by {points}.]",
    Here "here" "There is {thing} here.",
    HerePlural "here-plural" "There are {things} here.",
    PersonHere "person-here" "{thing} is here.",
    Heads "heads" "{who} head{s} {way}.",
    Leaves "leaves" "{who} leave{s}.",
    ArrivesFrom "arrives-from" "{who} arrive{s} from the {way}.",
    Comes "comes" "{who} come{s} {way}.",
    Arrives "arrives" "{who} arrive{s}.",
    Follows "follows" "{who} follow{s} you.",
    Seated "seated" "You sit on {thing}.",
    AlreadySeated "already-seated" "You are sitting on {thing} already.",
    StoodUp "stood-up" "You get up from {thing}.",
    FirstStanding "first-standing" "(first getting up from {thing})",
    OnSeat "on-seat" "{room} (on {thing})",
    Boarded "boarded" "You get into {thing}.",
    AlreadyAboard "already-aboard" "You are in {thing} already.",
    Alighted "alighted" "You get out of {thing}.",
    NotAboard "not-aboard" "You are not in {thing}.",
    AlightFirst "alight-first" "You would have to get out of {thing} first.",
    InVehicle "in-vehicle" "{room} (in {thing})",
    InIt "in-it" "In {holder} you see {things}.",
    OnIt "on-it" "On {holder} you see {things}.",
    The "the" "the {noun}",
    BeingWorn "being-worn" "{thing} (worn)",
    Carrying "carrying" "You are carrying:",
    EmptyHanded "empty-handed" "You are empty-handed.",
    Taken "taken" "Taken.",
    Dropped "dropped" "Dropped.",
    PutIn "put-in" "You put {thing} in {holder}.",
    PutOnto "put-onto" "You put {thing} on {holder}.",
    NotInThere "not-in-there" "You don't see that there.",
    Empty "empty" "You find nothing in {holder}.",
    Opened "opened" "You open {thing}.",
    AlreadyOpen "already-open" "That is open already.",
    NowClosed "now-closed" "You close {thing}.",
    AlreadyClosed "already-closed" "That is closed already.",
    Closed "closed" "You would have to open {thing} first.",
    Locked "locked" "You find {thing} locked.",
    Unlocked "unlocked" "You unlock {thing}.",
    UnlockedAndOpened "unlocked-and-opened" "You unlock {thing}, and open it.",
    NotLocked "not-locked" "That is not locked.",
    NowLocked "now-locked" "You lock {thing}.",
    AlreadyLocked "already-locked" "That is locked already.",
    CloseFirst "close-first" "You would have to close {thing} first.",
    NoKey "no-key" "You have nothing that fits the lock.",
    FirstOpening "first-opening" "(first opening {thing})",
    FirstUnlocking "first-unlocking" "(first unlocking {thing})",
    FirstTaking "first-taking" "(first taking {thing})",
    TurnedOn "turned-on" "You turn {thing} on.",
    AlreadyOn "already-on" "That is on already.",
    TurnedOff "turned-off" "You turn {thing} off.",
    AlreadyOff "already-off" "That is off already.",
    PutOn "put-on" "You put on {thing}.",
    AlreadyWorn "already-worn" "You are wearing that already.",
    TakenOff "taken-off" "You take off {thing}.",
    NotWorn "not-worn" "You are not wearing that.",
    Eaten "eaten" "You eat {thing}.",
    Topics "topics" "You could ask about {topics}.",
    TopicsOf "topics-of" "You could ask {person} about {topics}.",
    NoTopics "no-topics" "You can think of nothing to ask about.",
    Nobody "nobody" "There is nobody here to ask.",
    Waited "waited" "Time passes.",
    NotHere "not-here" "You don't see that here.",
    NotHeld "not-held" "You are not carrying that.",
    AlreadyHeld "already-held" "You are already carrying that.",
    HandsFull "hands-full" "Your hands are full. Put something down first.",
    Fixed "fixed" "That is not something you can carry.",
    TooDark "too-dark" "It is too dark to see.",
    NothingToTake "nothing-to-take" "There is nothing here to take.",
    TakeWhat "take-what" "Take what?",
    DropWhat "drop-what" "Drop what?",
    What "what" "{verb} what?",
    ToWhom "to-whom" "To whom?",
    Which "which" "Which {noun}: {things}?",
    WhichCommand "which-command" "Do you mean {commands}?",
    Understood "understood" "[{command}]",
    Near "near" "That is close to something that would work. Try another way of doing it.",
    Halted "halted" "[The rest of that line was not carried out.]",
    NothingToCorrect "nothing-to-correct" "There is no word to correct.",
    Or "or" "or",
    And "and" "and",
    NoIt "no-it" "It is not clear what \"{word}\" refers to.",
    ItIs "it-is" "It is {thing}.",
    TheyAre "they-are" "They are {things}.",
    NothingSpecial "nothing-special" "You see nothing special.",
    Unimportant "unimportant" "That is only part of the scene.",
    UnknownWord "unknown-word" "This story does not know the word \"{word}\".",
    DidYouMean "did-you-mean" "Did you mean {word}?",
    NoWay "no-way" "There is no way to move in that direction.",
    NoEffect "no-effect" "That does nothing here.",
    NoVerb "no-verb" "What do you want to do with that?",
    Me "me" "You look much as you always do.",
    Open "open" "That is not something you can open.",
    Close "close" "That is not something you can close.",
    Lock "lock" "You find no lock there to work.",
    Push "push" "It does not budge.",
    Eat "eat" "That is not for eating.",
    Drink "drink" "That is not for drinking.",
    Read "read" "There is nothing there to read.",
    Wear "wear" "That is not something to wear.",
    Light "light" "That is not something to light or put out.",
    Search "search" "You find nothing more.",
    Touch "touch" "You feel nothing unexpected.",
    Attack "attack" "Force will not help here.",
    Climb "climb" "There is nothing to gain by climbing that.",
    Give "give" "Nobody here wants that.",
    Put "put" "That does not go there.",
    Use "use" "Say how: what would you do with it?",
    Talk "talk" "There is no answer.",
    Listen "listen" "You hear nothing unexpected.",
    Smell "smell" "You smell nothing unexpected.",
    Jump "jump" "You jump, and land where you were.",
    Sleep "sleep" "This is no time to sleep.",
    Unlock "unlock" "You find no lock there to undo.",
    Force "force" "There is nothing there to prise loose.",
    Pull "pull" "You pull, and it stays where it is.",
    Lift "lift" "You cannot lift that.",
    Turn "turn" "It does not turn.",
    Type "type" "There is nowhere here to enter that.",
    Start "start" "That is not something you can start.",
    Stop "stop" "That is not something you can stop or put out.",
    Doff "doff" "That is nothing that you have on.",
    Undress "undress" "You would rather keep your clothes on.",
    Join "join" "You see no use in fastening that.",
    Untie "untie" "You find nothing there to undo.",
    Mix "mix" "You see no use in mixing that.",
    Swap "swap" "Nobody is offering an exchange.",
    Show "show" "There is nobody here to show it to.",
    Buy "buy" "That is not for sale.",
    Sell "sell" "Nobody here is buying that.",
    Fill "fill" "You see no way to fill that.",
    Pour "pour" "You think better of pouring anything out.",
    Apply "apply" "You see nothing to gain by applying that.",
    Unfold "unfold" "That does not unfold.",
    Launch "launch" "That is not something you can launch.",
    Phone "phone" "You cannot get through to anybody that way.",
    Oil "oil" "That needs no oiling.",
    Cut "cut" "Cutting that would not help.",
    Break "break" "You would only be sorry to have broken it.",
    Shoot "shoot" "This is no time for shooting.",
    Throw "throw" "Throwing that would not help.",
    Dig "dig" "Digging would turn up nothing here.",
    Fish "fish" "You would catch nothing that way.",
    Mend "mend" "You see nothing there that you could mend.",
    Clean "clean" "It is as clean as it needs to be.",
    Taste "taste" "You would rather not taste that.",
    Cook "cook" "That is not for cooking.",
    Play "play" "You get nothing out of it.",
    Wave "wave" "You wave, and nothing comes of it.",
    Wake "wake" "Nobody needs waking.",
    Knock "knock" "You knock. Nothing stirs.",
    Ride "ride" "That is not something you can get into or onto.",
    Leave "leave" "You will have to say which way.",
    Go "go" "You see no way to get there from here.",
    Swim "swim" "This is no place for a swim.",
    Sit "sit" "You are better off on your feet.",
    Stand "stand" "You are on your feet already.",
    Hide "hide" "You have nothing to hide.",
    Send "send" "Nobody here takes your orders.",
    Ask "ask" "There is nobody like that here to ask.",
    Tell "tell" "There is nobody like that here to tell.",
    Say "say" "You say it, and nothing comes of it.",
    Bye "bye" "You are not going yet.",
    Yes "yes" "Nobody has asked you a question.",
    Thank "thank" "There is nobody here to thank.",
    Sorry "sorry" "There is nothing to forgive.",
    Kiss "kiss" "You keep your affection to yourself.",
    Sing "sing" "You sing a bar or two.",
    Dance "dance" "You try a step or two.",
    Pray "pray" "You feel a little better for it.",
    Think "think" "If you are stuck, HINT may help.",
    Refrain "refrain" "Say what you do want to do.",
    NotAVerb "not-a-verb" "That is nothing that you can do here.",
    NoAnswer "no-answer" "{person} has nothing to say to that.",
    Unwanted "unwanted" "{person} does not want that.",
    Unimpressed "unimpressed" "{person} takes little interest in that.",
    Unwelcome "unwelcome" "{person} would not care for that.",
    Thanked "thanked" "You thank {person}.",
    RightHere "right-here" "{thing} is right here.",
    Handled "handled" "You move {thing} about, to no purpose.",
    WrongKey "wrong-key" "You cannot work the lock with {thing}.",
    WrongTool "wrong-tool" "You will get no further with {thing}.",
    AlreadyThat "already-that" "It is there already.",
    BrokenWay "broken-way" "That way is broken: it leads to no room. You stay where you are.",
    Endless "endless" "That would start a loop of forced moves that never ends, so it is taken back.",
    TooManyMoves "too-many-moves" "That would start more forced moves than the limit of a million, so it is taken back.",
    TooLong "too-long" "That line is longer than the limit of 4 KiB (too-large), and was ignored.",
    NothingToRepeat "nothing-to-repeat" "There is nothing to repeat.",
    NothingToUndo "nothing-to-undo" "There is nothing to undo.",
    Undone "undone" "Undone: {command}.",
    Exits "exits" "Exits: {exits}.",
    NoExits "no-exits" "There are no obvious exits.",
    NotMoved "not-moved" "You have not come from anywhere yet.",
    NoWayBack "no-way-back" "You know of no way back from here.",
    GoWhere "go-where" "Go to which room?",
    WhichRoom "which-room" "That fits {rooms}. Which one?",
    AlreadyThere "already-there" "You are already there.",
    UnknownRoom "unknown-room" "You have not seen a room of that name.",
    NoRoute "no-route" "You do not know the way there from here.",
    Stopped "stopped" "That did not go as it did before, so you stop here.",
    Saved "saved" "Saved as \"{name}\".",
    SavedOver "saved-over" "Saved as \"{name}\". The save before it is now \"{previous}\".",
    NotSaved "not-saved" "The game was not saved: {why}.",
    Restored "restored" "Restored \"{name}\".",
    NotRestored "not-restored" "Nothing was restored: {why}.",
    Backup "backup" "The save before it may be sound: try RESTORE {previous}.",
    WorldChanged "world-changed" "The world has changed, and no longer has {things}.",
    Displaced "displaced" "The world has changed: {thing} no longer fits where it was, and is beside {holder}.",
    Doomed "doomed" "[The game can no longer be won. UNDO takes back your last move.]",
    MercyOn "mercy-on" "Mercy is on: you will be told when a move is proved to have lost the game.",
    MercyOff "mercy-off" "Mercy is off.",
    Release "release" "Release {release}",
    MadeWith "made-with" "Made with advc.",
    Verbose "verbose" "Rooms will be described in full each time.",
    Brief "brief" "Rooms will be described in full only the first time.",
    ScriptOn "script-on" "A transcript is being kept. A line that starts with * is a comment.",
    ScriptOff "script-off" "The transcript is closed.",
    Noted "noted" "Noted.",
    HintNoGoal "hint-no-goal" "This world has no goal to hint at. Name one with `--goal ROOM`.",
    HintDone "hint-done" "You have already reached the goal.",
    HintTooHard "hint-too-hard" "No way to win is known, from here or from any earlier moment. There may be one.",
    HintMayBeLost "hint-may-be-lost" "No way to win from here is known, so the game may be lost. One is known from {undos} back.",
    HintLostSomehow "hint-lost-somehow" "The game can no longer be won, and no way to win is known from any earlier moment.",
    HintRewind "hint-rewind" "REWIND goes there in one step: to just before {command}, {place}.",
    Rewound "rewound" "Rewound to just before {command}. UNDO takes this back.",
    NoNeedToRewind "no-need-to-rewind" "There is no need: the game is not lost.",
    NoRewind "no-rewind" "No earlier moment is known from which the game can be won.",
    LongWait "long-wait" "You can wait from 1 to 1000 turns.",
    StoppedWaiting "stopped-waiting" "[You stop waiting after {turns}.]",
    HintLost "hint-lost" "The game can no longer be won. {undos} will take you back to where it can.",
    HintHopeless "hint-hopeless" "This game cannot be won, from here or from its start.",
    HintMore "hint-more" "{hint} (HINT again for more.)",
    HintType "hint-type" "Type: {command}",
    HintHere "hint-here" "here",
    HintAt "hint-at" "at \"{room}\"",
    HintFurther "hint-further" "further on",
    HintTake "hint-take" "Something that you will need is still lying about.",
    HintTakeThis "hint-take-this" "You need {thing}, {place}.",
    HintDrop "hint-drop" "Something that you carry will be in the way.",
    HintDropThis "hint-drop-this" "Put down {thing}, {place}.",
    HintUse "hint-use" "One of your things has a use.",
    HintUseThis "hint-use-this" "Having {thing} matters {place}.",
    HintWait "hint-wait" "Some things come with time.",
    HintWaitThere "hint-wait-there" "Let time pass {place}.",
    HintGame "hint-game" "Someone is waiting for a game.",
    HintGameThere "hint-game-there" "Play RPSLS {place}.",
    HintExplore "hint-explore" "There is more to do or to explore.",
    HintExploreThere "hint-explore-there" "The way forward is {place}.",
    HintUnexplored "hint-unexplored" "You have not explored every way that begins {place}.",
    HintThatWay "hint-that-way" "The way {direction} {place} is worth following.",
    HintLookAgain "hint-look-again" "There is more {place} than you have found.",
    HintLookClosely "hint-look-closely" "Look closely at everything {place}.",
    HintWorthHaving "hint-worth-having" "You have seen something {place} that is worth having.",
    HintFetch "hint-fetch" "You will need {thing} {place}.",
    HintInHand "hint-in-hand" "Something that you carry is no use where it is.",
    HintTakeOut "hint-take-out" "You will need {thing} in your hand.",
    HintBetterOff "hint-better-off" "There is a better place for {thing} than your hand.",
    HintStow "hint-stow" "Put {thing} {preposition} {holder}.",
    HintWants "hint-wants" "Think what {person} might want.",
    HintWouldSee "hint-would-see" "Think what {person} might like to see.",
    HintBring "hint-bring" "Take {thing} to {person}.",
    HintKnows "hint-knows" "{person} has more to say.",
    HintAskAbout "hint-ask-about" "Ask {person} about something that was mentioned {source}.",
    HintTalk "hint-talk" "Have a word with {person}, {place}.",
    HintThinkOf "hint-think-of" "Think about {thing} {place}.",
    HintTryOn "hint-try-on" "Try {tool} on {thing}.",
    HintVerb "hint-verb" "Try to {verb} {thing}.",
    HintJustDo "hint-just-do" "You could {verb} {place}.",
    HintWhatFor "hint-what-for" "Think what {tool} could be for.",
    HintTryThere "hint-try-there" "Do something with {tool} {place}.",
    HintRecall "hint-recall" "Think back to what you read or heard {source}.",
    HintWordsThere "hint-words-there" "A word that you came across {source} is wanted {place}.",
    HintChoose "hint-choose" "One of the choices before you matters.",
    HintWaitFor "hint-wait-for" "You must wait {place} for {thing}.",
    HintWaitToGo "hint-wait-to-go" "You must wait {place} for the moment to go {direction}.",
    HintWaitToAct "hint-wait-to-act" "You must wait {place} until the time is right.",
    RpslsRules "rpsls-rules" "Welcome to the game of Rock Paper Scissors Lizard Spock
Here are the rules:
{rules}
Ready? Then let's begin!",
    RpslsLeave "rpsls-leave" "Type QUIT to leave the match.",
    RpslsThrows "rpsls-throws" "OK, you chose {yours}
Player 2 (computer) chooses {theirs}",
    RpslsWon "rpsls-won" "{rule}; Player 1 wins",
    RpslsLost "rpsls-lost" "{rule}; Player 2 wins",
    RpslsDraw "rpsls-draw" "It's a draw",
    RpslsInvalid "rpsls-invalid" "Invalid choice \"{word}\"; try again.",
    RpslsForfeit "rpsls-forfeit" "Invalid choice \"{word}\"; Player 2 wins",
}

impl Reply {
    /// `NOT_HERE` and `not-here` are one key.
    pub(crate) fn keyed(key: &str) -> Option<Self> {
        let key = key.to_lowercase().replace('_', "-");
        Self::ALL.iter().copied().find(|reply| reply.key() == key)
    }

    /// The wider reply that covers this one too.
    fn broader(self) -> Option<Self> {
        Some(match self {
            Self::PersonHere => Self::Here,
            Self::Unlock | Self::WrongKey => Self::Lock,
            Self::Pull | Self::Lift | Self::Turn | Self::Handled => Self::Push,
            Self::Taste => Self::Eat,
            Self::Doff | Self::Undress => Self::Wear,
            Self::Stop => Self::Light,
            Self::Cut | Self::Break => Self::Attack,
            Self::Show | Self::Unwanted | Self::Unimpressed => Self::Give,
            Self::Join => Self::Put,
            Self::Ask | Self::Tell | Self::Say | Self::Knock | Self::NoAnswer => Self::Talk,
            Self::Go | Self::Ride | Self::Leave => Self::NoWay,
            Self::AlreadyThat => Self::NotHeld,
            Self::RightHere => Self::AlreadyThere,
            _ if (Self::Unlock as usize..=Self::WrongTool as usize).contains(&(self as usize)) => {
                Self::NoEffect
            }
            _ => return None,
        })
    }

    /// The refusals of the families of verbs, and those that know the things that were named.
    pub(crate) fn for_verbs() -> &'static [Self] {
        &Self::ALL[Self::Open as usize..=Self::AlreadyThat as usize]
    }

    /// Then it needs a capital letter.
    pub(crate) fn opens_with_a_thing(self) -> bool {
        ["{thing} is", "{person}", "{who}"].iter().any(|blank| self.standard().starts_with(blank))
    }

    /// The names of its blanks, in order.
    pub(crate) fn blanks(self) -> impl Iterator<Item = &'static str> {
        placeholders(self.standard())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Replies(FxHashMap<Reply, String>);

impl Replies {
    pub(super) fn replace(&mut self, reply: Reply, text: String) {
        self.0.insert(reply, text);
    }

    pub(crate) fn is_replaced(&self, reply: Reply) -> bool {
        self.0.contains_key(&reply)
    }

    /// A story that has its own words for a wider reply, perhaps in another language, is answered in those.
    pub(crate) fn in_place_of(&self, reply: Reply) -> Reply {
        reply
            .broader()
            .filter(|&it| self.is_replaced(it) && !self.is_replaced(reply))
            .unwrap_or(reply)
    }

    pub(crate) fn replacements(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(String::as_str)
    }

    /// With its blanks still in it.
    pub(crate) fn text(&self, reply: Reply) -> &str {
        self.0.get(&reply).map_or(reply.standard(), String::as_str)
    }

    pub(crate) fn word(&self, reply: Reply, values: &[&str]) -> String {
        reply.filled(self.text(reply), values, |_| None)
    }
}

impl Reply {
    /// `values` fill the blanks of `text`, in their standard order; `other` may fill any other.
    pub(crate) fn filled(
        self,
        text: &str,
        values: &[&str],
        other: impl Fn(&str) -> Option<String>,
    ) -> String {
        fill(text, |name| {
            let blank = self.blanks().position(|blank| blank.eq_ignore_ascii_case(name));
            blank.and_then(|at| values.get(at)).map(|&value| value.into()).or_else(|| other(name))
        })
    }
}

/// The one-word names that stand between braces, as slices of `text`.
pub(crate) fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split('{').skip(1).filter_map(|after| Some(after.split_once('}')?.0));
    names.filter(|name| !name.is_empty() && !name.contains(text::is_space) && !name.contains('|'))
}

/// Puts a value in the place of each `{NAME}` that has one. A value is not searched again.
pub(crate) fn fill(text: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = text.split('{');
    let mut filled = parts.next().unwrap_or_default().to_string();
    for part in parts {
        match part.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => filled.extend([&*value, rest]),
            None => filled.extend(["{", part]),
        }
    }
    filled
}
