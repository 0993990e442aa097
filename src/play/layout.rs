//! Tells a paragraph that was wrapped by hand from lines that were laid out: a menu, verse, a title
//! or a drawing. A screen can then fill the first anew, and leave the others alone.

use itertools::Itertools;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Nobody wraps prose narrower than this, and few write verse wider than that.
const NARROWEST_PROSE: usize = 36;
const WIDEST_VERSE: usize = 56;

/// The lines of `text`, joined wherever only the margin parted them.
pub(crate) fn unwrapped(text: &str) -> Vec<String> {
    let (lines, mut joined) = (text.split('\n').collect_vec(), Vec::<String>::new());
    for paragraph in lines.chunk_by(|above, below| !above.is_empty() && !below.is_empty()) {
        let measure = paragraph.iter().map(|line| line.width()).max().unwrap_or(0);
        let is_verse = measure < WIDEST_VERSE && paragraph.iter().all(|line| opens_verse(line));
        joined.push(paragraph[0].into());
        for (&above, &below) in paragraph.iter().tuple_windows() {
            match joined.last_mut().filter(|_| !is_verse && runs_on(above, below, measure)) {
                Some(line) => line.extend([joint(above, below), below.trim_start()]),
                None => joined.push(below.into()),
            }
        }
    }
    joined
}

/// It is more strokes and gaps than words, so its columns matter.
pub(crate) fn is_drawing(line: &str) -> bool {
    let is_stroke = |c: &char| "|\\/_-=+*#~^<>[]".contains(*c) || ('─'..='◿').contains(c);
    let (strokes, letters) = (
        line.chars().filter(is_stroke).count(),
        line.chars().filter(|c| c.is_alphabetic()).count(),
    );
    let is_framed = line.trim().starts_with(['|', '│', '║']);
    strokes > letters / 2 || is_framed || line.trim().contains("    ")
}

fn opens_verse(line: &str) -> bool {
    let first = line.chars().find(|c| c.is_alphabetic());
    first.is_some_and(char::is_uppercase) && line.chars().any(char::is_lowercase)
}

/// "1.", "b)", "(3)", "-", "・"
fn is_item(line: &str) -> bool {
    let marker = line.split_whitespace().next().unwrap_or_default();
    let label = marker.trim_start_matches(['(', '[']).trim_end_matches(['.', ')', ']', ':']);
    let is_label = label.chars().count() == 1 || label.chars().all(char::is_numeric);
    let is_numbered = line.trim_start().starts_with(|c: char| c.is_numeric() && !c.is_ascii());
    matches!(marker, "-" | "*" | ">")
        || marker.starts_with(['•', '・'])
        || is_numbered
        || (is_label && label.len() < marker.len())
}

fn runs_on(above: &str, below: &str, measure: usize) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_title = !above.contains(char::is_lowercase)
        && above.contains(char::is_uppercase)
        && below.contains(char::is_lowercase);
    if is_drawing(above) || is_drawing(below) || is_item(below) || is_title {
        return false;
    }
    if indent(below) > indent(above) {
        return is_item(above) && above.width() >= NARROWEST_PROSE;
    }
    let word = below.split_whitespace().next().unwrap_or_default();
    let needed = above.width() + 1 + if word.starts_with(is_unspaced) { 2 } else { word.width() };
    let is_mid_sentence =
        above.ends_with(char::is_alphabetic) && word.starts_with(char::is_lowercase);
    needed > NARROWEST_PROSE.max(measure * 3 / 4) || (is_mid_sentence && needed > measure / 2 + 10)
}

/// Chinese, Japanese, Thai and their neighbours put no space between words. Korean does.
fn is_unspaced(c: char) -> bool {
    let is_korean = matches!(c, '\u{1100}'..='\u{11ff}' | '\u{3130}'..='\u{318f}' | '가'..='힣');
    let is_wide = c.width() == Some(2) && !is_korean && !('\u{1f000}'..'\u{20000}').contains(&c);
    is_wide || matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

fn joint(above: &str, below: &str) -> &'static str {
    let is_closed_up = above.ends_with(['。', '、', '，', '」'])
        || (above.ends_with(is_unspaced) && below.trim_start().starts_with(is_unspaced));
    if is_closed_up { "" } else { " " }
}

#[cfg(test)]
mod tests {
    use super::unwrapped;

    #[test]
    fn what_is_laid_out_keeps_its_lines() {
        for text in [
            "The innkeeper wipes a glass and waits for your order.\n1. Ale\n2. Bread\n- or leave",
            "The tide goes out, the tide comes in again,\nAnd all the boats lean over in the mud;\nThe gulls know why",
            "THE LONG AND DREADFUL NIGHT OF THE KEEPER\nIt begins at dusk.",
            "   /\\\n  /  \\\n /____\\\n| door |",
            "Chapter One\nYou wake on a cold floor, with no notion of how you came there.",
            "古池や\n蛙飛び込む\n水の音",
        ] {
            assert_eq!(unwrapped(text).join("\n"), text);
        }
    }

    #[test]
    fn what_was_wrapped_is_joined_in_the_way_of_its_script() {
        let english =
            "Weeds grow between the cobbles. A shed leans against the\nwest wall.\n\nNo gate.";
        assert_eq!(unwrapped(english).join("\n"), english.replacen('\n', " ", 1));
        let japanese = "あなたは小さなれんが造りの建物の前に立ってい\nます。";
        assert_eq!(unwrapped(japanese), [japanese.replace('\n', "")]);
        let korean = "당신은 작은 벽돌 건물 앞 길의 끝에 조용히\n서 있습니다.";
        assert_eq!(unwrapped(korean), [korean.replace('\n', " ")]);
    }
}
