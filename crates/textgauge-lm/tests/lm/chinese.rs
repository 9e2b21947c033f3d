//! Training and scoring agree on how text without spaces is cut.

use textgauge_lm::{NgramModel, PerplexityConfig, Scorer, Threads, Tokenize, TrainConfig};

use crate::{from_arpa, to_arpa, train, words};

const UNSEGMENTED: [&str; 2] = ["今天的会议推迟到下午三点。", "渡轮已经离开港口。"];
const SEGMENTED: [&str; 2] = ["今天 的 会议 推迟 到 下午 三点 。", "渡轮 已经 离开 港口 。"];

fn cutting(tokenize: Tokenize) -> PerplexityConfig {
    PerplexityConfig { tokenize, ..PerplexityConfig::default() }
}

#[cfg(feature = "jieba")]
#[test]
fn unsegmented_text_is_cut_by_jieba_and_the_file_records_it() {
    let model = NgramModel::train(&UNSEGMENTED, 2).unwrap();
    assert_eq!(model.hash(), NgramModel::train(&SEGMENTED, 2).unwrap().hash());
    let text = to_arpa(&model);
    assert!(text.starts_with("# textgauge format=1 tokenize=jieba\n\\data\\\n"), "{text}");
    let loaded = from_arpa(text).unwrap();
    assert_eq!(words(&loaded, &cutting(Tokenize::Auto), "会议<unk>"), ["会议", "<unk>", "</s>"]);
    assert!(Scorer::new(&loaded, &cutting(Tokenize::Char)).is_err());
}

#[cfg(not(feature = "jieba"))]
#[test]
fn without_jieba_unsegmented_text_is_an_error_and_no_fallback() {
    // Another crate of the same build may have turned the tokenizer on.
    let available = textgauge_text::Tokenizer::Jieba.check_available().is_ok();
    let tokenize = NgramModel::train(&UNSEGMENTED, 2).ok().map(|model| model.tokenize());
    assert_eq!(tokenize, available.then_some(Some(Tokenize::Jieba)));
}

#[test]
fn characters_come_on_request_and_for_scripts_that_jieba_does_not_know() {
    let config = TrainConfig { tokenize: Tokenize::Char, ..TrainConfig::default() };
    let model = from_arpa(to_arpa(&train(&UNSEGMENTED, &config))).unwrap();
    assert_eq!(
        words(&model, &cutting(Tokenize::Auto), "会 议<<unk>"),
        ["会", "议", "<", "<unk>", "</s>"]
    );
    let japanese = NgramModel::train(&["今日は駅の近くで食べました。"], 2).unwrap();
    assert_eq!(japanese.tokenize(), Some(Tokenize::Char));
}

#[test]
fn tibetan_is_cut_into_syllables_and_the_file_records_it() {
    let model = NgramModel::train(&["ང་ཁྲོམ་ལ་འགྲོ།", "དེ་རིང་གནམ་གཤིས་ཡག་པོ་འདུག"], 2).unwrap();
    let loaded = from_arpa(to_arpa(&model)).unwrap();
    assert_eq!(words(&loaded, &cutting(Tokenize::Auto), "དེ་རིང་འགྲོ།"), ["དེ", "རིང", "འགྲོ།", "</s>"]);
}

#[test]
fn the_whole_text_decides_and_not_its_beginning() {
    let text = [vec![UNSEGMENTED[0]; 1200], vec![SEGMENTED[0]; 9000]].concat();
    assert_eq!(NgramModel::train(&text, 1).unwrap().tokenize(), Some(Tokenize::Whitespace));
}

#[test]
fn unsegmented_text_against_a_model_of_words_asks_for_a_tokenizer() {
    let ours = NgramModel::train(&SEGMENTED, 2).unwrap();
    let foreign = from_arpa(to_arpa(&ours).split_once('\n').unwrap().1).unwrap();
    assert_eq!((ours.tokenize(), foreign.tokenize()), (Some(Tokenize::Whitespace), None));
    for model in [ours, foreign] {
        let error = model.perplexity(&UNSEGMENTED).unwrap_err().to_string();
        assert!(error.contains("set tokenize to jieba"), "{error}");
        let error = model.perplexity(&["渡轮离开", "的会议"]).unwrap_err().to_string();
        assert!(error.contains("set tokenize to jieba"), "{error}");
        // Known words, and an unknown character, are words.
        assert!(model.perplexity(&["渡轮", "港口", "猫"]).is_ok());
        for tokenize in [Tokenize::Whitespace, Tokenize::Char] {
            let scorer = Scorer::new(&model, &cutting(tokenize)).unwrap();
            assert!(scorer.map(&UNSEGMENTED, Threads::ONE, |_| ()).is_ok());
        }
        let mixed = model.perplexity(&[SEGMENTED[0], SEGMENTED[1], UNSEGMENTED[1]]).unwrap();
        assert!(
            mixed["perplexity"].warnings[0].to_string().contains("no spaces between its words"),
            "{mixed:?}"
        );
    }
}
