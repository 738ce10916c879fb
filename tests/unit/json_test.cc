#include <catch2/catch_test_macros.hpp>

#include "fuzz/json/differential.h"
#include "fuzz/json/documents.h"
#include "json/scan.h"
#include "json/writer.h"

namespace muster::test {
namespace {

// Two blocks of skipping, and a little more.
constexpr std::size_t kShifts = 130;

fuzz::Findings Checked(const std::string& text) {
  CAPTURE(text);
  fuzz::Findings findings;
  REQUIRE_NOTHROW(findings = fuzz::CheckJson(text));
  return findings;
}

TEST_CASE("Both readers read what nlohmann/json reads", "[json]") {
  fuzz::Documents documents;
  for (int i = 0; i < 600; ++i) REQUIRE(Checked(documents.Value(3)).whole.error.empty());
}

TEST_CASE("Both readers refuse the damaged documents that nlohmann/json refuses", "[json]") {
  fuzz::Documents documents;
  int refused = 0;
  for (int i = 0; i < 2000; ++i)
    refused += Checked(documents.Damaged(documents.Value(2))).whole.error.empty() ? 0 : 1;
  CHECK(refused > 1000);
  CHECK(refused < 1900);
}

TEST_CASE("Both readers skip a value to its end, however it lies in the blocks", "[json]") {
  fuzz::Documents documents;
  for (int i = 0; i < 8; ++i) {
    const std::string value = documents.Value(2);
    for (std::size_t shift = 0; shift < kShifts; ++shift) {
      const std::string text =
          Concat(std::string(shift % 17, ' '), "[", std::string(shift, ' '), value, R"(,"\"]"])");
      const auto skip = Checked(text + (shift % 2 == 0 ? "" : R"(,"]}\"" ])")).skip;
      REQUIRE(skip.error.empty());
      REQUIRE(skip.end == text.size());
    }
  }
}

TEST_CASE("Both readers follow a run of backslashes across a block's edge", "[json]") {
  for (std::size_t shift = 0; shift < kShifts; ++shift) {
    for (const std::size_t run : {1U, 2U, 3U, 4U, 15U, 16U, 63U, 64U, 65U, 128U, 129U}) {
      // An odd run escapes the quote, so that the first bracket is within the string.
      const std::string start = Concat("[\"", std::string(shift, 'x'), std::string(run, '\\'));
      const auto skip = Checked(start + R"("]"])").skip;
      REQUIRE(skip.error.empty());
      REQUIRE(skip.end == start.size() + (run % 2 == 0 ? 2 : 4));
    }
  }
}

TEST_CASE("Both readers find what ends a string's plain text, at any place", "[json]") {
  for (std::size_t shift = 0; shift < 70; ++shift) {
    const std::string start = '"' + std::string(shift, 'x');
    for (const char* rest : {"\"", "\\n\"", "é and some more plain text\""})
      REQUIRE(Checked(start + rest).whole.error.empty());
    for (const char* rest : {"", "\\", "\x1F and some more plain text\"", "\x80\"", "\xC3"})
      REQUIRE_FALSE(Checked(start + rest).whole.error.empty());
  }
}

TEST_CASE("Both readers refuse to skip what is not balanced", "[json]") {
  for (std::size_t shift = 0; shift < kShifts; ++shift) {
    for (const char* rest : {"", "}", "[]", "{]}", "[}]", "\"]", R"("\"])", "\"\n\"]", "\"\\\n\"]"})
      REQUIRE_FALSE(Checked("[" + std::string(shift, ' ') + rest).skip.error.empty());
  }
  const auto nested = [](std::size_t n) { return std::string(n, '[') + std::string(n, ']'); };
  CHECK(Checked(nested(json::kMaxDepth)).skip.error.empty());
  CHECK_FALSE(Checked(nested(json::kMaxDepth + 1)).skip.error.empty());
}

TEST_CASE("Both readers take no other byte for a bracket, a quote or white space", "[json]") {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string one(1, static_cast<char>(byte));
    for (const std::string& text : {"[" + one + "]", "[\"" + one + "\"]"})
      Checked(text + std::string(64, ' '));
  }
}

TEST_CASE("The writer escapes as Go does") {
  const auto written = [](auto value) {
    std::string text;
    json::Writer(text).Value(value);
    return text;
  };
  CHECK(written("<a>&\"\\\n\x01") == R"("\u003ca\u003e\u0026\"\\\n\u0001")");
  CHECK(written("é\u2028\u2029") == "\"é\\u2028\\u2029\"");
  CHECK(written("a\xFF\xC3") == R"("a\ufffd\ufffd")");
  CHECK(written(2.0 / 3) == "0.666667");
  CHECK(written(-0.0000001) == "0");
  CHECK(written(41.9999999) == "42");
}

}  // namespace
}  // namespace muster::test
