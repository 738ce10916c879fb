#pragma once

#include <wasmtime/wat.h>

#include <catch2/catch_test_macros.hpp>
#include <string>
#include <string_view>

namespace muster::test {

// A module's bytes, from WebAssembly's text format.
inline std::string Assemble(std::string_view text) {
  wasm_byte_vec_t wasm{};
  REQUIRE(wasmtime_wat2wasm(text.data(), text.size(), &wasm) == nullptr);
  std::string bytes(wasm.data, wasm.size);
  wasm_byte_vec_delete(&wasm);
  return bytes;
}

}  // namespace muster::test
