#include "json/scan.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include "base/text.h"

namespace muster::json {
namespace {

constexpr const char* kBrokenString = "a string has a line break or control character in it";

void AppendUtf8(std::uint32_t code, std::string& text) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<std::uint32_t, 4> kLead = {0x00, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(kLead[static_cast<std::size_t>(tail)] | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

// Consumes "\uXXXX".
std::optional<std::uint32_t> TakeCodeUnit(const char*& at, const char* end) {
  if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return std::nullopt;
  std::uint32_t unit = 0;
  if (std::from_chars(at + 2, at + 6, unit, 16).ptr != at + 6) return std::nullopt;
  at += 6;
  return unit;
}

bool DecodeEscape(const char*& at, const char* end, std::string& decoded) {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (end - at < 2) return false;
  if (const auto letter = kLetters.find(at[1]); letter != std::string_view::npos) {
    decoded += kMeanings[letter];
    at += 2;
    return true;
  }
  auto code = TakeCodeUnit(at, end);
  if (!code || (*code >= 0xDC00 && *code <= 0xDFFF)) return false;
  if (*code >= 0xD800 && *code <= 0xDBFF) {
    const auto low = TakeCodeUnit(at, end);
    if (!low || *low < 0xDC00 || *low > 0xDFFF) return false;
    code = 0x10000 + ((*code - 0xD800) << 10) + (*low - 0xDC00);
  }
  AppendUtf8(*code, decoded);
  return true;
}

constexpr std::size_t kBlockSize = 64;

// One bit for each byte of a block.
struct Block {
  std::uint64_t quotes = 0;
  std::uint64_t backslashes = 0;
  std::uint64_t brackets = 0;
  std::uint64_t empty_objects = 0;  // Their opening brackets.
  std::uint64_t line_breaks = 0;

  // Reads one byte past the block.
  [[gnu::always_inline]] explicit Block(const char* bytes) {
#pragma unroll
    for (std::size_t i = 0; i < kBlockSize; i += Lanes::kSize) {
      const Lanes lanes(bytes + i);
      quotes |= std::uint64_t{lanes.Equal('"')} << i;
      backslashes |= std::uint64_t{lanes.Equal('\\')} << i;
      brackets |= std::uint64_t{lanes.Brackets()} << i;
      empty_objects |= std::uint64_t{lanes.Pair('{', Lanes(bytes + i + 1), '}')} << i;
    }
    // The API server writes none.
    if (!Lanes::AnyOfFourHas(bytes, '\n')) return;
    for (std::size_t i = 0; i < kBlockSize; i += Lanes::kSize)
      line_breaks |= std::uint64_t{Lanes(bytes + i).Equal('\n')} << i;
  }
};

// Gives whole blocks, also at the end of the text.
class Padding {
 public:
  const char* BlockAt(const char* at, const char* end) {
    if (end - at > std::ptrdiff_t{kBlockSize}) [[likely]]
      return at;
    bytes_.fill(' ');
    std::copy(at, end, bytes_.begin());
    return bytes_.data();
  }

 private:
  std::array<char, kBlockSize + 1> bytes_;
};

// Follows strings from block to block.
class StringTracker {
 public:
  // The quotes of the next block that open or close a string.
  std::uint64_t Quotes(const Block& block) { return block.quotes & ~Escaped(block.backslashes); }

  // The bytes of the next block that lie within a string.
  std::uint64_t Inside(const Block& block) {
    // A byte is inside if an odd number of quotes precedes it: a prefix XOR.
    std::uint64_t inside = Quotes(block);
#pragma unroll
    for (int shift = 1; shift < 64; shift *= 2) inside ^= inside << shift;
    inside ^= still_inside_;
    still_inside_ = 0 - (inside >> 63);
    return inside;
  }

 private:
  // The bytes that follow an odd run of backslashes. Adding its first bit to a run carries to the
  // byte after it, and the run is odd if the two positions differ in parity.
  std::uint64_t Escaped(std::uint64_t backslashes) {
    constexpr std::uint64_t kEven = 0x5555555555555555;
    const std::uint64_t first = first_is_escaped_;
    backslashes &= ~first;
    const std::uint64_t starts = backslashes & ~(backslashes << 1);
    const std::uint64_t from_even = backslashes + (starts & kEven);
    const std::uint64_t from_odd = backslashes + (starts & ~kEven);
    first_is_escaped_ = from_odd < backslashes ? 1 : 0;
    return first | (((from_even & ~kEven) | (from_odd & kEven)) & ~backslashes);
  }

  std::uint64_t still_inside_ = 0;
  std::uint64_t first_is_escaped_ = 0;
};

}  // namespace

const char* SkipPlainText(const char* at, const char* end) {
  for (; end - at >= static_cast<std::ptrdiff_t>(Lanes::kSize); at += Lanes::kSize) {
    if (const auto stops = Lanes(at).NotPlainText()) return at + std::countr_zero(stops);
  }
  while (at != end && static_cast<signed char>(*at) >= 0x20 && *at != '"' && *at != '\\') ++at;
  return at;
}

std::size_t Utf8Length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const auto length = static_cast<std::size_t>(std::countl_one(byte(0)));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = byte(0) & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte(i) & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> kSmallest = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < kSmallest[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

Scanned DecodeString(const char* at, const char* end, std::string& decoded) {
  while (true) {
    const char* stop = SkipPlainText(at, end);
    decoded.append(at, static_cast<std::size_t>(stop - at));
    at = stop;
    if (at == end) return {at, kUnexpectedEnd};
    if (*at == '"') return {at + 1};
    if (*at == '\\') {
      if (!DecodeEscape(at, end, decoded)) return {at, "a string has an invalid escape"};
    } else if (static_cast<unsigned char>(*at) < 0x20) {
      return {at, kBrokenString};
    } else if (const std::size_t length = Utf8Length({at, end})) {
      decoded.append(at, length);
      at += length;
    } else {
      return {at, "a string is not valid UTF-8"};
    }
  }
}

[[gnu::noinline]] Scanned SkipString(const char* at, const char* end) {
  Padding padding;  // NOLINT(*-member-init): written before it is read.
  StringTracker strings;
  for (++at;; at += kBlockSize) {
    const Block block(padding.BlockAt(at, end));
    if (const std::uint64_t stops = strings.Quotes(block) | block.line_breaks) {
      const char* stop = at + std::countr_zero(stops);
      return *stop == '"' ? Scanned{stop + 1} : Scanned{stop, kBrokenString};
    }
    if (end - at <= std::ptrdiff_t{kBlockSize}) return {end, kUnexpectedEnd};
  }
}

Scanned SkipNumber(const char* at, const char* end) {
  const auto take = [&](char one, char other) {
    const bool found = at != end && (*at == one || *at == other);
    if (found) ++at;
    return found;
  };
  const auto take_digits = [&] {
    const char* first = at;
    while (at != end && IsDigit(*at)) ++at;
    return at != first;
  };
  take('-', '-');
  bool valid = take('0', '0') || take_digits();
  if (valid && take('.', '.')) valid = take_digits();
  if (valid && take('e', 'E')) {
    take('+', '-');
    valid = take_digits();
  }
  return {at, valid ? nullptr : at == end ? kUnexpectedEnd : "expected a value"};
}

[[gnu::noinline]] Scanned SkipNested(const char* at, const char* end) {
  // NOLINTBEGIN(*-member-init): written before they are read, and this function is hot.
  std::array<char, kMaxDepth + 2> closers;
  Padding padding;
  // NOLINTEND(*-member-init)
  closers[0] = 0;
  std::size_t depth = 0;
  StringTracker strings;
  for (;; at += kBlockSize) {
    const Block block(padding.BlockAt(at, end));
    const std::uint64_t inside = strings.Inside(block);
    const std::uint64_t broken = block.line_breaks & inside;
    const std::uint64_t before_break = (broken & (0 - broken)) - 1;
    std::uint64_t bits = block.brackets & ~inside & before_break;
    // Most brackets of managedFields are "{}", which changes nothing unless it is the whole value
    // or too deep.
    if (depth > 0 && depth <= kMaxDepth - kBlockSize) {
      const std::uint64_t closed_in_block = block.empty_objects << 1;
      bits &= ~(closed_in_block | closed_in_block >> 1);
    }
    // Without a branch on the kind of bracket, which no predictor could learn.
    for (; bits != 0; bits &= bits - 1) {
      const char* bracket = at + std::countr_zero(bits);
      const char c = *bracket;
      const auto opens = static_cast<std::size_t>(c & 2);  // 2 for [ and {, 0 for ] and }.
      const auto matches = static_cast<std::size_t>(closers[depth] == c);
      if ((opens | matches) == 0) return {bracket, "brackets do not pair up"};
      closers[depth + 1] = static_cast<char>(c + 2);
      depth += opens - 1;
      if (depth - 1 >= kMaxDepth) {
        return depth == 0 ? Scanned{bracket + 1} : Scanned{bracket, "nested more than 128 deep"};
      }
    }
    if (broken != 0) return {at + std::countr_zero(broken), kBrokenString};
    if (end - at <= std::ptrdiff_t{kBlockSize}) return {end, kUnexpectedEnd};
  }
}

}  // namespace muster::json
