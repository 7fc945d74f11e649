//! The `specmine` binary. It chooses the allocator, which a library must not.

use mimalloc::MiMalloc;
use mimalloc::sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

// Syntax nodes, facts and terms are millions of small allocations.
#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

fn main() -> std::process::ExitCode {
    let allocator = tree_sitter::Allocator {
        malloc: mi_malloc,
        calloc: mi_calloc,
        realloc: mi_realloc,
        free: mi_free,
    };
    // SAFETY: there is no other thread and no tree-sitter object yet, and the four functions are
    // one family that stands in for libc's.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
    specmine::run()
}
