// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//! Panics at each of many calls whose landing pads are alike, and checks the drops.

use std::cell::RefCell;
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};

type Log = RefCell<String>;

struct Guard<'a>(char, &'a Log);

impl Drop for Guard<'_> {
    #[inline(never)]
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

#[inline(never)]
fn step(number: u32, fail_at: u32) {
    if number == fail_at {
        panic::panic_any(number);
    }
}

#[inline(never)]
fn work(log: &Log, fail_at: u32, left: bool) {
    let _outer = Guard('o', log);
    step(0, fail_at);
    if left {
        let _guard = Guard('l', log);
        step(1, fail_at);
        step(2, fail_at);
    } else {
        let _guards = vec![Guard('r', log), Guard('s', log)];
        step(1, fail_at);
        let _boxed = Box::new(Guard('b', log));
        step(2, fail_at);
    }
    for (number, name) in [(3, 'x'), (4, 'y')] {
        let _guard = Guard(name, log);
        step(number, fail_at);
    }
}

fn drops(fail_at: u32, left: bool) -> String {
    let log = Log::default();
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        work(&log, black_box(fail_at), black_box(left))
    }));
    let thrown = outcome.err().map(|payload| *payload.downcast::<u32>().unwrap());
    assert_eq!(thrown, (fail_at < 5).then_some(fail_at));
    log.into_inner()
}

fn main() {
    panic::set_hook(Box::new(|_| {}));
    for left in [true, false] {
        let all: Vec<_> = (0..6).map(|fail_at| drops(fail_at, left)).collect();
        println!("{}", all.join(" "));
    }
}

#[test]
fn drops_run_in_order_while_unwinding() {
    assert_eq!(drops(2, false), "brso");
}

#[test]
#[should_panic(expected = "out of bounds")]
fn indexing_panics() {
    black_box(vec![1, 2][black_box(2)]);
}
