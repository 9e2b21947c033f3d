//! The English and Chinese that extraction knows.
//!
//! Phrases are in lower case, and match whole words in any case. In each list the first that fits
//! counts, so a phrase stands before any that it starts with.

pub(crate) type Phrases = &'static [&'static str];

// Statements, such as "the answer to the question is therefore".

/// What makes an answer the final one.
pub(crate) const FINAL: Phrases = &["final ", "final_", "final", "最终", "最終", "最后"];

/// What shows that a sentence is about an answer, and does not give one: "this answer is".
pub(crate) const DISOWNING: Phrases =
    &["wrong", "incorrect", "previous", "this", "your", "each", "错误", "错误的", "这个"];

/// What makes an option the answer: "the best option is".
pub(crate) const PRAISE: Phrases = &[
    "correct", "right", "best", "closest", "appropriate", "accurate", "suitable", "likely",
    "final", "my", "正确", "正确的", "正確", "正確的", "最佳", "合适的",
];

/// What may stand between "answer" and its verb.
pub(crate) const QUALIFIERS: Phrases = &[
    "choice", "option", "here", "(s)", "to this question", "to the question", "to your question",
    "to this problem", "to the problem",
];

pub(crate) const VERBS: Phrases = &[
    "is", "are", "=", "should be", "must be", "will be", "has to be", "seems to be", "appears to be",
    "remains", "是", "为", "為", "就是", "即为", "等于", "应该是", "應該是", "应该为", "应为", "應為",
    "应是", "应选", "应该选", "选择", "选", "選",
];

pub(crate) const TENTATIVE_VERBS: Phrases =
    &["would be", "could be", "might be", "may be", "can be", "可能是", "可能为"];

/// What may stand between the verb and the answer.
pub(crate) const ADVERBS: Phrases = &[
    "therefore", "thus", "then", "indeed", "actually", "still", "simply", "just", "clearly",
    "definitely", "probably", "most likely", "likely", "either", "both", "approximately", "about",
    "exactly", "equal to", "to be", "between", "us", "usd", "rs.", "大约", "约为", "约",
];

/// What makes a statement hold only for the sake of argument.
pub(crate) const CONDITIONS: Phrases =
    &["if", "whether", "suppose", "assume", "assuming", "如果", "假设", "若"];

/// What denies the word after it: "not 4", 不选A.
pub(crate) const NEGATIONS: Phrases = &[
    "not", "cannot", "can't", "rather than", "instead of",
    "不是", "而非", "不", "不能", "不应", "不应该", "误", "错", "排除",
];

/// What makes the number after it a bound, and no result.
pub(crate) const BOUNDS: Phrases =
    &["more than", "greater than", "larger than", "less than", "fewer than", "smaller than"];

/// What shows that the writer does not stand by the claim after it.
pub(crate) const DISBELIEF: Phrases = &[
    "not think", "don't think", "not believe", "don't believe", "might think", "may think", "nor",
    "whether", "不认为", "误以为",
];

/// What may stand between that and the claim.
pub(crate) const BEFORE_CLAIM: Phrases = &["answer", "option", "correct", "the", "that", "it"];

/// What makes the number after it negative.
pub(crate) const MINUS: Phrases = &["minus ", "negative ", "负", "負"];

/// What shows that a calculation goes on.
pub(crate) const CONCLUSIONS: Phrases =
    &["=", "therefore", "thus", "hence", "so", "total", "所以", "因此", "共"];

/// What starts a heading of the working.
pub(crate) const STEPS: Phrases = &["step", "步骤"];

// Between two answers.

/// What lists answers, all of which are meant.
pub(crate) const AND: Phrases = &["and", "&", "和", "与", "與", "以及", "及"];

/// What lists answers, or leaves open which one is meant.
pub(crate) const OR: Phrases = &["or", "或者", "或是", "或", "还是", "還是"];

/// What joins the ends of a range.
pub(crate) const RANGES: Phrases = &["to", "~", "到", "至"];

/// What else offers another answer without giving up the first.
pub(crate) const DOUBTS: Phrases = &[
    "maybe", "perhaps", "possibly", "alternatively", "otherwise", "could also", "might also",
    "may also", "can also", "could be", "might be", "also possible", "another possible",
    "another answer", "也可能", "也可以", "也许", "也許", "可能",
];

/// What may stand around a doubt.
pub(crate) const FILLERS: Phrases = &[
    "the", "answer", "it's", "it", "is", "be", "but", "though", "although", "else", "even",
    "答案", "是", "为", "但是", "但", "选",
];

/// What introduces an answer, and says nothing more.
pub(crate) const INTRODUCTIONS: Phrases = &["the", "answer is", "answer", "答案是", "答案为", "答案"];

/// What takes back the last thing that was said.
pub(crate) const RETRACTIONS: Phrases = &[
    "wait", "but wait", "oh wait", "actually", "sorry", "oops", "correction", "or rather", "no,",
    "i mean", "i meant", "i made a mistake", "my mistake", "on second thought", "scratch that",
    "不对", "不對", "等等", "更正", "纠正", "抱歉", "算错", "我算错", "我错了", "不,",
];

/// What gives up an answer for certain, where "wait" may only start a check.
pub(crate) const ADMISSIONS: Phrases = &[
    "i forgot", "i made a mistake", "i made an error", "i miscalculated", "i misread", "my mistake",
    "that's wrong", "that is wrong", "correction:", "不对", "不對", "我算错", "我错了", "更正",
];

/// What else shows that a later answer replaces an earlier one.
pub(crate) const CORRECTIONS: Phrases = &[
    "wrong", "incorrect", "error", "mistake", "rather",  "instead", "corrected", "reconsider", "recheck", "rechecking",
    "final answer", "错误", "错了",  "有误", "重新", "其实", "实际上", "最终答案",
];

/// What leads to the new answer after a retraction.
pub(crate) const REVISIONS: Phrases = &[
    "it's", "it is", "that's", "should be", "make that", "i mean", "i meant", "rather", "actually",
    "correction", "wait", "no,", "sorry", "应该是", "應該是", "应为", "应该选", "是", "更正",
];

// Options.

/// What may stand before a letter, beside brackets and quotes.
pub(crate) const BEFORE_LETTER: Phrases = &[
    "\\(", "\\[", "\\boxed", "\\textbf", "\\text", "\\mathbf", "\\mathrm",
    "options", "option", "choices", "choice", "letter", "选项", "選項",
];

/// What may close a letter, beside brackets and quotes.
pub(crate) const AFTER_LETTER: Phrases = &["\\)", "\\]", "选项", "项", "項"];

/// What shows that the A or the I before it is an option, and no article or pronoun.
pub(crate) const AFTER_OPTION: Phrases =
    &["and", "or", "is", "because", "since", "as", "which", "given", "based", "for", "with"];

/// Who chooses an option. "We choose A" is more often a step of a proof.
pub(crate) const CHOOSERS: Phrases = &["i ", "i would ", "i'd ", "i will ", "i'll "];

/// What makes the letter at the end of a response a choice.
pub(crate) const CHOOSING: Phrases = &[
    "is", "be", "it's", "think", "choose", "pick", "select", "say", "guess", "go with", "option",
    "choice", "so", "therefore", "thus", "是", "为", "為", "选项", "选", "選", "所以",
];

// Answers in words.

/// The answers to a question of yes or no.
pub(crate) const POLAR: Phrases = &[
    "yes", "no", "true", "false", "valid", "invalid",
    "不是", "不正确", "不对", "是的", "是", "否", "正确", "错误", "对", "错",
];

/// Those of them that mean the same.
pub(crate) const POLAR_SYNONYMS: [Phrases; 2] =
    [&["是", "是的", "正确", "对"], &["否", "不是", "错误", "错", "不正确", "不对"]];

/// What opens the sentence that sums up.
pub(crate) const SUMMING_UP: Phrases = &["so", "therefore", "thus", "hence", "所以", "因此"];

/// What else makes the yes or no at the end of a response its verdict.
pub(crate) const BEFORE_POLAR: Phrases =
    &["is", "is deductively", "is logically", "evaluates to", "=", "是"];

/// What starts the reason that follows an answer.
pub(crate) const REASONS: Phrases = &["because", "since", ", as", ", which", "因为", "因為"];

/// What follows "the answer is" in a remark about the answer.
pub(crate) const REMARKS: Phrases = &["correct", "based on", "consistent with", "as follows"];
