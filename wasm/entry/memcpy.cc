// These take the place of wasi-libc's slow loops, and of the bulk memory instructions. Under
// wasmtime those instructions leave the module, which costs more than a short copy. And they are
// not safe in kube-scheduler-wasm-extension: wazero before 1.9, built with Go 1.24 or later, loses
// a register in them on recent Intel processors.
#include <cstring>

#include "entry/bytes.h"

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" [[clang::no_builtin]] void* memmove(void* to, const void* from, std::size_t size) {
  muster::MoveBytes(static_cast<char*>(to), static_cast<const char*>(from), size);
  return to;
}

extern "C" [[gnu::alias("memmove")]] void* memcpy(void* to, const void* from, std::size_t size);

extern "C" [[clang::no_builtin]] void* memset(void* to, int byte, std::size_t size) {
  muster::FillBytes(static_cast<char*>(to), static_cast<char>(byte), size);
  return to;
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
