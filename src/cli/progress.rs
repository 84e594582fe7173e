//! Progress bars, on a terminal's stderr only, and only for jobs that last.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::work::Meter;

/// A job that ends sooner than this is never shown.
const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(250);

/// Jobs within jobs get a line each.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
/// Held while a bar is drawn or cleared, so that none appears after its job has ended.
static SCREEN: Mutex<()> = Mutex::new(());

struct Bar {
    bar: ProgressBar,
    /// Dropping it ends the thread that draws the bar.
    _running: Sender<()>,
}

impl Meter for Bar {
    fn advance(&self, units: u64) {
        self.bar.inc(units);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        let _screen = SCREEN.lock();
        self.bar.finish_and_clear();
    }
}

pub(super) fn bar(label: &str, units: u64) -> Box<dyn Meter> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::hidden()
        .with_style(style.expect("the template is well formed"))
        .with_message(label.replace(char::is_control, " "));
    bar.set_length(units);
    let (running, ended) = mpsc::channel();
    if std::io::stderr().is_terminal() {
        let bar = bar.clone();
        // Without the thread there is no bar, and the job is none the worse.
        let _ = std::thread::Builder::new().spawn(move || {
            let mut wait = PATIENCE;
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let _screen = SCREEN.lock();
                if wait == PATIENCE && !bar.is_finished() {
                    BARS.add(bar.clone());
                }
                bar.tick();
                wait = TICK;
            }
        });
    }
    Box::new(Bar { bar, _running: running })
}
