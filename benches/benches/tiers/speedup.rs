//! A ratio of two times as criterion's measurement. Taking the two in turn cancels the drift of a
//! shared machine, which is larger than the differences that tiering is allowed.

use cpu_time::ProcessTime;
use criterion::measurement::{Measurement, ValueFormatter};
use criterion::{Bencher, Throughput};

pub struct Speedup;

fn seconds(work: impl FnOnce()) -> f64 {
    let start = ProcessTime::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Measures how many times as fast as `base` the `rival` is. Each goes first as often as the other.
pub fn compare(bencher: &mut Bencher<'_, Speedup>, base: impl Fn(), rival: impl Fn()) {
    let ratio = || {
        let [first, second, third] = [seconds(&base), seconds(&rival), seconds(&rival)];
        (first + seconds(&base)) / (second + third)
    };
    bencher.iter_custom(|iterations| (0..iterations).map(|_| ratio()).sum());
}

impl Measurement for Speedup {
    type Intermediate = ();
    type Value = f64;

    fn start(&self) {}

    fn end(&self, (): ()) -> f64 {
        unreachable!("only `compare` measures")
    }

    fn add(&self, first: &f64, second: &f64) -> f64 {
        first + second
    }

    fn zero(&self) -> f64 {
        0.0
    }

    fn to_f64(&self, value: &f64) -> f64 {
        *value
    }

    fn formatter(&self) -> &dyn ValueFormatter {
        self
    }
}

impl ValueFormatter for Speedup {
    fn scale_values(&self, _: f64, _: &mut [f64]) -> &'static str {
        "x"
    }

    fn scale_throughputs(&self, _: f64, _: &Throughput, _: &mut [f64]) -> &'static str {
        "x"
    }

    fn scale_for_machines(&self, _: &mut [f64]) -> &'static str {
        "x"
    }
}
