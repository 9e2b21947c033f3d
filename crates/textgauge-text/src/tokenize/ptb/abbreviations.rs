//! The words that keep a full stop, found by trying short words on the reference tool.

/// When a listed word keeps its full stop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keeps {
    /// Always, unless a word is glued to it.
    Always,
    /// Also when a single letter is glued to it.
    Firmly,
    /// As [`Firmly`](Self::Firmly), if it has a capital: "Mass." is a state and "mass." is not.
    IfCapitalized,
    /// Before a number, as in "no. 5".
    BeforeNumber,
}

pub(super) fn is_listed(word: &str) -> bool {
    keeps(word).is_some()
}

#[rustfmt::skip]
pub(super) fn keeps(word: &str) -> Option<Keeps> {
    let mut buffer = [0; 7];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    Some(match str::from_utf8(lower).ok()? {
        "adj" | "adm" | "adv" | "alex" | "assoc" | "asst" | "atty" | "attys" | "ave" | "brig"
        | "capt" | "cf" | "cie" | "cmdr" | "col" | "comdr" | "cpl" | "dept" | "det" | "dr" | "drs"
        | "elec" | "ens" | "ft" | "gen" | "gov" | "govs" | "hon" | "insp" | "invt" | "jos"
        | "lieut" | "lt" | "maj" | "messrs" | "mfg" | "mlle" | "mme" | "mr" | "mrs" | "ms" | "msgr"
        | "mt" | "mtg" | "natl" | "pfc" | "ph" | "pres" | "prof" | "profs" | "pvt" | "rep" | "reps"
        | "rev" | "sen" | "sens" | "sfc" | "sgt" | "spc" | "st" | "ste" | "supt" | "supts"
        | "treas" | "vs" | "wm" => Keeps::Always,
        "al" | "ala" | "apr" | "ariz" | "assn" | "aug" | "bancorp" | "bhd" | "bldg" | "blvd"
        | "bros" | "calif" | "co" | "colo" | "conn" | "corp" | "cos" | "ct" | "dak" | "dec"
        | "ed.d" | "esq" | "est" | "etc" | "ext" | "feb" | "fla" | "fri" | "ga" | "inc" | "ind"
        | "intl" | "jan" | "jr" | "jul" | "jun" | "kan" | "kans" | "ky" | "ltd" | "mar" | "md"
        | "mich" | "minn" | "mo" | "mon" | "mont" | "neb" | "nev" | "nov" | "oct" | "okla" | "penn"
        | "ph.d" | "plc" | "pte" | "pty" | "rd" | "rt" | "sep" | "sept" | "seq" | "sq" | "sr"
        | "sys" | "tel" | "tenn" | "thu" | "thurs" | "tue" | "tues" | "univ" | "va" | "vt" | "wed"
        | "wis" | "wisc" | "wyo" => Keeps::Firmly,
        "ark" | "az" | "del" | "ill" | "la" | "mass" | "miss" | "ore" | "pa" | "tex" | "wash" => {
            Keeps::IfCapitalized
        }
        "art" | "ca" | "fig" | "figs" | "no" | "nos" | "op" | "pp" | "prop" => Keeps::BeforeNumber,
        _ => return None,
    })
}

/// Capitalized, these show that a single letter before them ended a sentence and is no initial.
const SENTENCE_STARTS: &str = "a about according additionally after an as at but earlier he her \
    here however if in it last many more mr. ms. now once one other our she since so some such \
    that the their then there these they this we what when while yet you";

pub(super) fn starts_sentence(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && SENTENCE_STARTS.split(' ').any(|start| start.eq_ignore_ascii_case(word))
}
