//! Prints the verdict on a few responses, and what was taken from each side.

use textgauge_answers::{Result, judge};

fn main() -> Result<()> {
    for (response, reference) in [
        ("Nine eggs at $2 each bring in $18.00 a day.", "9 * 2 = 18\n#### 18"),
        (r"The roots are $\boxed{1 \pm \sqrt{2}}$.", r"1-\sqrt2, 1+\sqrt2"),
        ("The answer is (A). Wait, the answer is (C).", "C"),
        ("答案可能是B或者C。", "B"),
        ("We first work out the", "7"),
    ] {
        let judgement = judge(response, reference)?;
        let extracted = judgement.extracted.unwrap_or_default();
        println!("{:10}{extracted:16}{}", judgement.verdict.to_string(), judgement.expected);
    }
    Ok(())
}
