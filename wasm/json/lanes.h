#pragma once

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
  explicit Lanes(const char* bytes) { std::memcpy(&bytes_, bytes, kSize); }

  [[nodiscard]] std::uint32_t Equal(char c) const { return Bits(Is(c)); }

  // Whether `c` is among the bytes of four Lanes in a row.
  static bool AnyOfFourHas(const char* bytes, char c) {
    const auto in = [&](std::size_t n) { return Lanes(bytes + n * kSize).Is(c); };
    return Bits(in(0) | in(1) | in(2) | in(3)) != 0;
  }

  // Where `first` stands before `second`. `shifted` starts one byte later than this.
  [[nodiscard]] std::uint32_t Pair(char first, const Lanes& shifted, char second) const {
    return Bits(Is(first) & shifted.Is(second));
  }

  // Square and curly, opening and closing.
  [[nodiscard]] std::uint32_t Brackets() const {
    return Bits(Is('{') | Is('}') | Is('[') | Is(']'));
  }

  // Quotes, backslashes, control characters and anything outside ASCII.
  [[nodiscard]] std::uint32_t NotPlainText() const {
    return Bits((bytes_ < 0x20) | Is('"') | Is('\\'));
  }

 private:
  // Clang makes of these what the processor has.
  using Bytes = signed char __attribute__((ext_vector_type(kSize)));
  using Test = decltype(Bytes() == Bytes());
  using Flags = bool __attribute__((ext_vector_type(kSize)));

  [[nodiscard]] Test Is(char c) const { return bytes_ == static_cast<signed char>(c); }
  static std::uint32_t Bits(Test test) {
    return __builtin_bit_cast(std::uint16_t, __builtin_convertvector(test, Flags));
  }

  Bytes bytes_{};
#endif
};

}  // namespace muster::json
