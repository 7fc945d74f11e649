//! Prints what each stage cost when `SPECMINE_TIMINGS` is set. It never affects a result.

use cpu_time::ProcessTime;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

/// The CPU and wall clocks at the end of the last stage.
static LAST: LazyLock<Option<Mutex<(Duration, Instant)>>> = LazyLock::new(|| {
    std::env::var_os("SPECMINE_TIMINGS").map(|_| Mutex::new((Duration::ZERO, Instant::now())))
});

/// Ends a stage: all that any thread did since the last call is put down to it.
pub fn lap(stage: &str) {
    let Some(Ok(mut last)) = LAST.as_ref().map(Mutex::lock) else { return };
    let Ok(cpu) = ProcessTime::try_now().map(|now| now.as_duration()) else { return };
    let (used, waited) = ((cpu - last.0).as_secs_f64(), last.1.elapsed().as_secs_f64());
    eprintln!("timing {stage} {used:.3} {waited:.3}");
    *last = (cpu, Instant::now());
}

/// Ends the stage that made `result`.
pub fn after<T>(stage: &str, result: T) -> T {
    lap(stage);
    result
}
