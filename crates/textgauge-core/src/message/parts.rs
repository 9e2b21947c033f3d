//! A message as text and options, and how one is put together.

use std::cell::RefCell;
use std::fmt::{self, Display, Write};

use serde::{Serialize, Serializer};

use super::Mention;

/// What an error, a warning or a note says. The options that it names stay apart from its text, so that
/// each interface can spell them as its users type them. It displays in plain words.
///
/// ```
/// use textgauge_core::message;
/// use textgauge_core::message::set_to;
///
/// let count = 2;
/// let advice = message!("{count} texts have no spaces; set {}", set_to("tokenize", "auto"));
/// assert_eq!(advice.to_string(), "2 texts have no spaces; set tokenize to auto");
/// assert!(advice.worded(|option| Some(option.flag())).ends_with("set --tokenize auto"));
/// assert!(advice.worded(|option| Some(option.keyword())).ends_with(r#"set tokenize="auto""#));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Option(Mention),
}

/// Builds a [`Message`](crate::Message) as `format!` builds a string.
///
/// Each argument after the text is anything that converts into a message: text, a count, an option, an
/// error or another message. A name inside braces is only displayed, so options in it turn to text.
#[macro_export]
macro_rules! message {
    ($text:literal $(, $part:expr)* $(,)?) => {{
        let draft = $crate::message::MessageBuilder::default();
        draft.write(format_args!($text $(, draft.slot($part))*));
        draft.finish()
    }};
}

impl Message {
    /// The text, with each option as `spell` gives it, or in plain words where that gives nothing.
    pub fn worded(&self, spell: impl Fn(&Mention) -> Option<String>) -> String {
        let mut worded = String::new();
        let mut previous = None;
        for part in &self.0 {
            match part {
                Part::Text(text) => worded += text,
                Part::Option(option) => {
                    worded += &spell(option).unwrap_or_else(|| option.plainly(previous));
                    previous = Some(option);
                }
            }
        }
        worded
    }

    /// Adds `more` at the end.
    pub fn push(&mut self, more: impl Into<Self>) {
        for part in more.into().0 {
            // Adjacent texts are joined, so that messages which read the same are equal.
            match (self.0.last_mut(), part) {
                (Some(Part::Text(text)), Part::Text(more)) => *text += &more,
                (_, part) => self.0.push(part),
            }
        }
    }
}

impl Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.worded(|_| None))
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(Vec::from_iter((!text.is_empty()).then_some(Part::Text(text))))
    }
}

macro_rules! from_text_of {
    ($($shown:ty),*) => {$(
        impl From<$shown> for Message {
            fn from(shown: $shown) -> Self {
                shown.to_string().into()
            }
        }
    )*};
}

from_text_of!(&str, u32, u64, usize);

impl From<Mention> for Message {
    fn from(option: Mention) -> Self {
        Self(vec![Part::Option(option)])
    }
}

impl<T: Clone + Into<Message>> From<&T> for Message {
    fn from(part: &T) -> Self {
        part.clone().into()
    }
}

/// The message that [`message!`] is writing.
///
/// `format_args!` writes its pieces in order. Text arrives here through [`Write`], while a slot
/// writes nothing and adds its parts directly. So no text, whatever it holds, can pass for an option.
#[doc(hidden)]
#[derive(Default)]
pub struct MessageBuilder(RefCell<Message>);

struct Slot<'a>(&'a MessageBuilder, Message);

impl MessageBuilder {
    pub fn slot(&self, part: impl Into<Message>) -> impl Display {
        Slot(self, part.into())
    }

    pub fn write(mut self: &Self, text: fmt::Arguments) {
        self.write_fmt(text).expect("a draft takes any text");
    }

    pub fn finish(self) -> Message {
        self.0.into_inner()
    }
}

impl Write for &MessageBuilder {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.borrow_mut().push(text);
        Ok(())
    }
}

impl Display for Slot<'_> {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        let Self(MessageBuilder(message), part) = self;
        message.borrow_mut().push(part);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::message::{choice, option, set_to, switch};
    use crate::{Error, Message};

    fn wordings(message: &Message) -> [String; 3] {
        let flags = message.worded(|option| Some(option.flag()));
        [message.to_string(), flags, message.worded(|option| Some(option.keyword()))]
    }

    #[test]
    fn each_kind_of_mention_has_three_wordings() {
        let all = message!("{}, {}, {}", option("a_b"), switch("c"), choice("d", "e f"));
        assert_eq!(
            wordings(&all),
            [r#"a_b, c, d "e f""#, r#"--a-b, --c, --d "e f""#, r#"a_b=, c=True, d="e f""#]
        );
        let [_, flag, keyword] = wordings(&choice("a.b", "c").into());
        assert_eq!(flag, "--set a.b=c");
        assert_eq!(keyword, r#"a={"b": "c"}"#);
        let twice = message!("set {}, or {}", set_to("a", "b"), set_to("a", "c"));
        assert_eq!(
            wordings(&twice),
            ["set a to b, or to c", "set --a b, or --a c", r#"set a="b", or a="c""#]
        );
    }

    #[test]
    fn options_survive_nested_errors() {
        let cause = Error::input(message!("add {}", switch("a"))).in_segment(2);
        let [_, flags, _] = wordings(&Error::file("f", 3, cause).into());
        assert_eq!(flags, "f, line 3: segment at index 2: add --a");
    }

    #[test]
    fn text_is_never_taken_for_an_option() {
        let text = "{} --missing empty missing=";
        assert_eq!(wordings(&message!("{text}{}", text)), [(); 3].map(|()| text.repeat(2)));
        assert_eq!(message!("a{}", "b"), "ab".into());
    }
}
