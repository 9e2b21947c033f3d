//! A signature is refused, or prints as itself and builds a metric that scores text.
#![no_main]

use textgauge::{Batch, Settings, Signature, check_reproduced};
use textgauge_fuzz::{Input, check_text_metric, measure, stays_in_folder};

const TEXTS: [&str; 4] =
    ["The cats sat, sat on 1.5 mats.\n猫在垫子上。", "", "a cat sat\non the mat", "a"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut texts = Input::new(bytes, 5).texts(300);
    let Ok(signature) = texts.remove(0).parse::<Signature>() else { return };
    let printed = signature.to_string();
    assert_eq!(printed.parse::<Signature>().unwrap().to_string(), printed);

    let Some(settings) = settings_of(&signature).filter(|_| stays_in_folder(&signature)) else {
        return;
    };
    let Ok(mut metrics) = settings.build() else { return };
    let metric = metrics.remove(0);
    let _ = check_reproduced(&[signature], [metric.signature()].into_iter(), true);
    let texts: Vec<_> = texts.iter().map(String::as_str).chain(TEXTS).collect();
    let mut batch = Batch::new(1, 3);
    batch.push([texts[0]], texts[1..3].iter().copied());
    batch.push([texts[1]], [texts[3]]);
    batch.push([texts[2]], [texts[1]]);
    check_text_metric(&metric, &batch);

    // What a metric prints gives that metric again.
    let Ok(measured) = measure(&metric, &batch) else { return };
    let printed: Signature = measured.signature().to_string().parse().unwrap();
    let again = settings_of(&printed).unwrap().build().unwrap().remove(0);
    let again = measure(&again, &batch).unwrap();
    assert_eq!(again.signature().to_string(), printed.to_string());
    assert_eq!(again.value(0), measured.value(0));
});

fn settings_of(signature: &Signature) -> Option<Settings> {
    let mut settings = Settings::default();
    settings.reproduce(signature).ok().map(|()| settings)
}
