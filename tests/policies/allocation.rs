//! Rounds allocate nothing, so memory is flat in the horizon.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use banditcheck::numeric::Key;
use banditcheck::sim::Game;

use crate::{papers_policies, params, random_instance};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn no_policy_allocates_once_its_buffers_have_grown() {
    let (instance, params) = (random_instance(300, 6, 0.0), params("noise=0.2"));
    for spec in papers_policies() {
        let (before, mut warm) = (ALLOCATIONS.get(), 0);
        let game = Game::new(&instance, &params, 50_000);
        game.watch(spec.make().as_mut(), Key::new(0), |round, _| {
            if round.number == 10_000 {
                warm = ALLOCATIONS.get();
            }
            Ok(())
        })
        .unwrap();
        assert!(warm > before, "the counter is not counting");
        assert_eq!(ALLOCATIONS.get(), warm, "{}", spec.id());
    }
}
