// What the C and C++ runtimes need in every WASI build.
#include <__verbose_abort>
#include <cstdint>

// NOLINTBEGIN(*-reserved-identifier,readability-identifier-naming): the runtimes chose these names.

// Debian's compiler builtins use the stack protector, which its wasi-libc lacks. These are weak, so
// that a libc which has them wins.
extern "C" {
[[gnu::weak]] std::uintptr_t __stack_chk_guard = 0x595E9FBD;
[[gnu::weak, noreturn]] void __stack_chk_fail() { __builtin_trap(); }
}

// The C++ runtime would print before it aborts. Trapping at once keeps stdio out of the modules, so
// muster.wasm imports nothing.
void std::__libcpp_verbose_abort(const char* /*format*/, ...) { __builtin_trap(); }
extern "C" [[noreturn]] void abort_message(const char* /*format*/, ...) { __builtin_trap(); }

// NOLINTEND(*-reserved-identifier,readability-identifier-naming)
