//! Progress bars, on a terminal's stderr only.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::work::Meter;

impl Meter for ProgressBar {
    fn advance(&self, units: u64) {
        self.inc(units);
    }
}

pub(super) fn bar(label: &str, units: u64) -> Box<dyn Meter> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::new(units)
        .with_style(style.expect("the template is well formed"))
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    Box::new(bar)
}
