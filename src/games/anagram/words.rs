//! A word list, indexed by each word's letters in any order.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::model::mix;
use crate::runtime::text;

/// A word's length fills the top byte of its key.
pub const LONGEST_WORD: usize = 255;
const SYSTEM_LISTS: [&str; 2] = ["/usr/share/dict/words", "/usr/dict/words"];

/// Appends `text` in lower case, without accents or ligatures.
pub fn fold_into(text: &str, folded: &mut Vec<char>) {
    for letter in text.chars() {
        if letter.is_ascii() {
            folded.push(letter.to_ascii_lowercase());
            continue;
        }
        decompose_compatible(letter, |part| {
            for part in part.to_lowercase().filter(|&part| !is_combining_mark(part)) {
                // Unicode takes these for letters in their own right.
                match part {
                    'œ' => folded.extend(['o', 'e']),
                    'æ' => folded.extend(['a', 'e']),
                    'ß' => folded.extend(['s', 's']),
                    'ø' => folded.push('o'),
                    'ł' => folded.push('l'),
                    'đ' => folded.push('d'),
                    'ı' => folded.push('i'),
                    'ς' => folded.push('σ'),
                    _ => folded.push(part),
                }
            }
        });
    }
}

pub fn fold(text: &str) -> Vec<char> {
    let mut folded = Vec::new();
    fold_into(text, &mut folded);
    folded
}

/// A hash that all anagrams of a word share. Its top byte is the length, so sorted keys group words by length.
fn key(word: &[char]) -> u64 {
    (word.len() as u64) << 56 | word.iter().fold(0u64, |sum, &letter| sum.wrapping_add(mix(letter.into()))) >> 8
}

fn sorted(word: &[char]) -> Vec<char> {
    let mut letters = word.to_vec();
    letters.sort_unstable();
    letters
}

/// Where a word starts among the list's letters.
pub type Word = u32;

#[derive(Default)]
pub struct WordList {
    path: PathBuf,
    letters: Vec<char>,
    /// Each word with its key, sorted by key.
    words: Vec<(u64, Word)>,
}

impl WordList {
    pub fn load(path: &Path) -> Result<Self, String> {
        // Opening a pipe could block for ever.
        if !path.metadata().map_err(|error| error.to_string())?.is_file() {
            return Err("it is not a plain file".into());
        }
        let text = text::read_file(path).map_err(|error| error.to_string())?;
        let list = Self { path: path.into(), ..Self::parse(&text) };
        if list.words.is_empty() { Err("it holds no words".into()) } else { Ok(list) }
    }

    /// Tells the user which list this is, and how to choose another.
    pub fn description(&self) -> String {
        let path = self.path.display().to_string().replace(char::is_control, " ");
        format!("the word list is {path}, with {} words; WordList or --word-list names another", self.words.len())
    }

    /// The system's list, which is read once.
    pub fn system() -> Result<Arc<Self>, String> {
        static LIST: OnceLock<Result<Arc<WordList>, String>> = OnceLock::new();
        LIST.get_or_init(|| Self::first_of(&SYSTEM_LISTS.map(PathBuf::from))).clone()
    }

    fn first_of(paths: &[PathBuf]) -> Result<Arc<Self>, String> {
        let advice = "this system has no word list; name a file with one word a line, by \
                      'setoption name WordList value FILE' or by --word-list FILE";
        paths.iter().find_map(|path| Self::load(path).ok()).map(Arc::new).ok_or(advice.into())
    }

    fn parse(text: &str) -> Self {
        let (mut list, mut word) = (Self::default(), Vec::new());
        for line in text.lines() {
            // Spelling dictionaries put flags after the word, and crossword lists a score.
            let entry = line.split(['/', ';', ',', '\t']).find(|field| !field.is_empty()).unwrap_or(line).trim();
            word.clear();
            fold_into(entry.trim_matches('"'), &mut word);
            let is_possessive = matches!(word[..], [.., '\'' | '’', 's']);
            word.retain(|letter| !matches!(letter, '-' | '\'' | '’' | ' '));
            let is_word = (2..=LONGEST_WORD).contains(&word.len()) && word.iter().all(|letter| letter.is_alphabetic());
            if is_word && !is_possessive {
                list.words.push((key(&word), list.letters.len() as Word));
                list.letters.extend(&word);
            }
        }
        let spelling = |&(key, word): &(u64, Word)| &list.letters[word as usize..][..(key >> 56) as usize];
        list.words.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| spelling(a).cmp(spelling(b))));
        list.words.dedup_by(|a, b| a.0 == b.0 && spelling(a) == spelling(b));
        list
    }

    pub fn spelling(&self, word: Word, length: usize) -> &[char] {
        &self.letters[word as usize..][..length]
    }

    pub fn count_of_length(&self, length: usize) -> usize {
        let shorter_than = |length: usize| self.words.partition_point(|&(key, _)| ((key >> 56) as usize) < length);
        shorter_than(length + 1) - shorter_than(length)
    }

    /// The words that have the letters of `pattern` in their places, and are anagrams of `clue`.
    pub fn matching(&self, pattern: &[Option<char>], clue: Option<&[char]>) -> Vec<Word> {
        let shortest = (pattern.len() as u64) << 56;
        let (lowest, highest) = clue.map_or((shortest, shortest | u64::MAX >> 8), |clue| (key(clue), key(clue)));
        let letters = clue.map(sorted);
        let fits = |&word: &Word| {
            let spelling = self.spelling(word, pattern.len());
            pattern.iter().zip(spelling).all(|(given, &letter)| given.is_none_or(|given| given == letter))
                && letters.as_ref().is_none_or(|letters| *letters == sorted(spelling))
        };
        let from_lowest = self.words[self.words.partition_point(|&(key, _)| key < lowest)..].iter();
        from_lowest.take_while(|&&(key, _)| key <= highest).map(|&(_, word)| word).filter(fits).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_folded_and_counted_once() {
        let list = WordList::parse("Côte\ncôté\nco\u{302}te/S\nŒil;50\n# note\nAl's\nà-pic\nR2D2\n\n");
        let mut words: Vec<String> =
            list.matching(&[None; 4], None).into_iter().map(|word| list.spelling(word, 4).iter().collect()).collect();
        words.sort();
        assert_eq!(words, ["apic", "cote", "oeil"]);
        assert_eq!(list.words.len(), 3);
    }

    #[test]
    fn without_a_list_the_error_says_how_to_name_one() {
        let folder = tempfile::tempdir().unwrap();
        let error = WordList::first_of(&[folder.path().join("words")]).err().unwrap();
        assert!(error.contains("setoption name WordList") && error.contains("--word-list"));
    }
}
