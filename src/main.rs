//! The `specmine` binary. It chooses tree-sitter's allocator, which a library must not.

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

fn main() -> std::process::ExitCode {
    // Syntax trees get a heap of their own. Among the facts that outlive them, their nodes would
    // be scattered over small holes, which slows parsing more and more as a large run goes on.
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
