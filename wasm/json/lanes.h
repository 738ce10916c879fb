#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

namespace muster::json {

// Sixteen bytes, compared at once. Each test returns one bit a byte, the first byte lowest. This
// is all that differs between the SIMD128 reader and its portable twin.
class Lanes {
 public:
  static constexpr std::size_t kSize = 16;

#ifdef __wasm_simd128__
  explicit Lanes(const char* bytes) : bytes_(wasm_v128_load(bytes)) {}

  [[nodiscard]] std::uint32_t Equal(char c) const { return wasm_i8x16_bitmask(Is(bytes_, c)); }

  static bool AnyOfFourHas(const char* bytes, char c) {
    const auto in = [&](std::size_t n) { return Is(wasm_v128_load(bytes + n * kSize), c); };
    return wasm_v128_any_true(wasm_v128_or(wasm_v128_or(in(0), in(1)), wasm_v128_or(in(2), in(3))));
  }

  [[nodiscard]] std::uint32_t Pair(char first, const Lanes& shifted, char second) const {
    return wasm_i8x16_bitmask(wasm_v128_and(Is(bytes_, first), Is(shifted.bytes_, second)));
  }

  [[nodiscard]] std::uint32_t Brackets() const {
    const v128_t curly = wasm_v128_or(bytes_, wasm_i8x16_splat(0x20));
    return wasm_i8x16_bitmask(wasm_v128_or(Is(curly, '{'), Is(curly, '}')));
  }

  [[nodiscard]] std::uint32_t NotPlainText() const {
    const v128_t control_or_high = wasm_i8x16_lt(bytes_, wasm_i8x16_splat(0x20));
    const v128_t special = wasm_v128_or(Is(bytes_, '"'), Is(bytes_, '\\'));
    return wasm_i8x16_bitmask(wasm_v128_or(control_or_high, special));
  }

 private:
  static v128_t Is(v128_t bytes, char c) { return wasm_i8x16_eq(bytes, wasm_i8x16_splat(c)); }

  v128_t bytes_;
#else
  explicit Lanes(const char* bytes) { std::memcpy(bytes_.data(), bytes, kSize); }

  [[nodiscard]] std::uint32_t Equal(char c) const {
    return Where([c](signed char byte) { return byte == c; });
  }

  // Whether `c` is among the bytes of four Lanes in a row.
  static bool AnyOfFourHas(const char* bytes, char c) {
    return std::memchr(bytes, c, 4 * kSize) != nullptr;
  }

  // Where `first` stands before `second`. `shifted` starts one byte later than this.
  [[nodiscard]] std::uint32_t Pair(char first, const Lanes& shifted, char second) const {
    return Equal(first) & shifted.Equal(second);
  }

  // Square and curly, opening and closing.
  [[nodiscard]] std::uint32_t Brackets() const {
    return Where([](signed char c) { return c == '{' || c == '}' || c == '[' || c == ']'; });
  }

  // Quotes, backslashes, control characters and anything outside ASCII.
  [[nodiscard]] std::uint32_t NotPlainText() const {
    return Where([](signed char c) { return c < 0x20 || c == '"' || c == '\\'; });
  }

 private:
  [[nodiscard]] std::uint32_t Where(auto test) const {
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < kSize; ++i) bits |= (test(bytes_[i]) ? 1U : 0U) << i;
    return bits;
  }

  std::array<signed char, kSize> bytes_{};
#endif
};

}  // namespace muster::json
