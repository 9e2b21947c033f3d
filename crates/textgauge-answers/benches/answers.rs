//! One verdict, on responses with about the shape and length of each kind of benchmark.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use textgauge_answers::{AnswerConfig, TextConfig};

fn verdicts(criterion: &mut Criterion) {
    let metric = AnswerConfig::default().build().unwrap();
    let steps =
        "Each of the 12 crates holds 8 jars, and 12 * 8 = 96 jars are stacked.\n".repeat(10);
    let chinese_steps = "每箱有８瓶，１２箱一共有９６瓶，再把它们平均分开。\n".repeat(10);
    let cases = [
        ("last number", format!("{steps}That leaves $1,250.50 a day."), "1250.5"),
        ("choice", format!("{steps}The answer is (C)."), "C"),
        ("Chinese", format!("{chinese_steps}答：每份有２４瓶。"), "24"),
        ("fraction", format!(r"{steps}So it is $\boxed{{\frac{{3}}{{8}}}}$."), "0.375"),
        ("polynomial", format!(r"{steps}$\boxed{{x^3+3x^2+3x+1}}$"), "(x+1)^3"),
        ("tower", r"\boxed{9^{9^{9^9}}}".into(), "1"),
        ("nested braces", format!(r"\boxed{}1{}", "{".repeat(10_000), "}".repeat(10_000)), "1"),
    ];
    let mut group = criterion.benchmark_group("answer");
    for (name, response, reference) in cases {
        group.throughput(Throughput::Bytes(response.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| metric.judge(&response, &[reference]).unwrap());
        });
    }
}

criterion_group!(benches, verdicts);
criterion_main!(benches);
