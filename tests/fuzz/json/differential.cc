#include "fuzz/json/differential.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "fuzz/expect.h"
#include "json/scan.h"
#include "runtime/sandbox.h"
#include "support/paths.h"

namespace muster::fuzz {
namespace {

using Json = nlohmann::json;

// The tokens that a reading should meet, by nlohmann/json's account.
class Reference final : public Json::json_sax_t {
 public:
  Reference(std::string_view text, bool partial) : partial_(partial) {
    // nlohmann/json passes over a byte-order mark, and takes a zero byte for the end.
    valid = !text.starts_with(json::kByteOrderMark) && !text.contains('\0') &&
            Json::sax_parse(text, this);
  }

  bool valid = false;
  std::size_t deepest = 0;
  Tokens tokens;

  bool null() override {
    key_.reset();
    return true;
  }
  bool boolean(bool value) override {
    if (BeginValue()) tokens.Mark(value ? "true" : "false");
    return true;
  }
  bool number_integer(std::int64_t value) override { return Number(value, value); }
  bool number_unsigned(std::uint64_t value) override {
    return Number(value, std::in_range<std::int64_t>(value) ? std::optional(value) : std::nullopt);
  }
  bool number_float(double value, const std::string& /*text*/) override {
    return Number(value, std::nullopt);
  }
  bool string(std::string& value) override {
    if (BeginValue()) tokens.String(value);
    return true;
  }
  bool key(std::string& name) override {
    key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return Open("{"); }
  bool end_object() override { return Close("}"); }
  bool start_array(std::size_t /*size*/) override { return Open("["); }
  bool end_array() override { return Close("]"); }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  // Returns whether the value is to be read.
  bool BeginValue() {
    const auto name = std::exchange(key_, std::nullopt);
    const bool read = (open_.empty() || open_.back()) && (!partial_ || !name || IsWanted(*name));
    if (read && name) tokens.Key(*name);
    return read;
  }
  bool Number(auto value, std::optional<std::int64_t> integer) {
    if (!BeginValue()) return true;
    if (integer) tokens.Integer(*integer);
    tokens.Number(static_cast<double>(value));
    return true;
  }
  bool Open(std::string_view mark) {
    open_.push_back(BeginValue());
    if (open_.back()) tokens.Mark(mark);
    deepest = std::max(deepest, open_.size());
    return deepest <= kDeepestRead;
  }
  bool Close(std::string_view mark) {
    if (open_.back()) tokens.Mark(mark);
    open_.pop_back();
    return true;
  }

  bool partial_;
  std::optional<std::string> key_;
  std::vector<bool> open_;  // For each enclosing value, whether it is being read.
};

std::string TokensIn(std::string_view text) {
  Reference reference(text, /*partial=*/false);
  Expect(reference.valid, "this is not JSON: ", text);
  return std::move(reference.tokens.text);
}

void CheckReading(std::string_view text, const Findings& findings) {
  const Reference whole(text, /*partial=*/false);
  Expect(findings.whole.error.empty() == whole.valid,
         whole.valid ? "JSON is refused: " : "what is not JSON is accepted", findings.whole.error);
  if (!whole.valid) return;
  ExpectSame(findings.whole.tokens.text, whole.tokens.text, "what is read");
  ExpectSame(TokensIn(findings.whole.copy), whole.tokens.text, "what is written");
  if (whole.deepest > json::kMaxDepth) return;

  ExpectSame(findings.skip.error, "", "skipping JSON");
  ExpectSame(findings.skip.end, text.find_last_not_of(" \t\r\n") + 1, "the end of a skipped value");
  const Reference partial(text, /*partial=*/true);
  ExpectSame(findings.partial.error, "", "reading JSON in part");
  ExpectSame(findings.partial.tokens.text, partial.tokens.text, "what is read in part");
  ExpectSame(TokensIn(findings.reduced), partial.tokens.text, "what a reduction leaves");
  Expect(!findings.reduced.contains('\n'), "a reduction has a line break");
}

constexpr std::size_t kRefused = 0;

// The promise for skipped text, a byte at a time: brackets pair up, and strings end on their line.
// Nothing is promised once there is a backslash outside a string.
std::optional<std::size_t> EndOfNested(std::string_view text, std::size_t at) {
  std::string closers;
  bool in_string = false;
  for (bool escaped = false; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      if (c == '\n') return kRefused;
      in_string = escaped || c != '"';
      escaped = !escaped && c == '\\';
    } else if (c == '\\') {
      return std::nullopt;
    } else if (c == '{' || c == '[') {
      closers += c == '{' ? '}' : ']';
      if (closers.size() > json::kMaxDepth) return kRefused;
    } else if (c == '}' || c == ']') {
      if (c != closers.back()) return kRefused;
      closers.pop_back();
      if (closers.empty()) return at + 1;
    } else {
      in_string = c == '"';
    }
  }
  return kRefused;
}

void CheckSkipping(std::string_view text, const Findings::Pass& skip) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || (text[start] != '{' && text[start] != '[')) return;
  if (const auto end = EndOfNested(text, start))
    ExpectSame(skip.error.empty() ? skip.end : kRefused, *end, "where skipping ends (0: refused)");
}

// Go, which the writer follows, replaces each byte of bad UTF-8, and nlohmann/json each sequence.
void CheckQuoting(std::string_view text, std::string_view quoted) {
  const Json read = Json::parse(quoted, nullptr, /*allow_exceptions=*/false);
  Expect(read.is_string(), "this is not a string: ", quoted);
  const auto sound_part = [](const Json& string) {
    std::string part = string.dump(-1, ' ', false, Json::error_handler_t::ignore);
    constexpr std::string_view kReplacement = "\uFFFD";
    for (std::size_t at = 0; (at = part.find(kReplacement, at)) != std::string::npos;)
      part.erase(at, kReplacement.size());
    return part;
  };
  ExpectSame(sound_part(read), sound_part(text), "a string that is written and read");
}

std::string_view ProbeWithSimd(std::string_view text) {
  static const shim::Sandbox sandbox(test::SourcePath("build/wasi/json-probe.wasm"),
                                     {.call_deadline = kHour});
  static const auto module = sandbox.Instantiate();
  const auto output = module->Call({text});
  if (!output) throw shim::Failure("the SIMD128 reader stopped: ", output.error());
  return *output;
}

}  // namespace

Findings CheckJson(std::string_view text) {
  // With nothing after it, not even a zero, so that the sanitizer sees any read past the end.
  std::vector<char> exact(text.begin(), text.end());
  Findings findings = Probe({exact.data(), exact.size()});
  ExpectSame(ProbeWithSimd(text), findings.Text(), "the SIMD128 reader and its portable twin");
  CheckReading(text, findings);
  CheckSkipping(text, findings.skip);
  CheckQuoting(text, findings.quoted);
  return findings;
}

}  // namespace muster::fuzz
