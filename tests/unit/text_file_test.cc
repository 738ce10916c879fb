#include "files/text_file.h"

#include <sys/socket.h>

#include <array>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <thread>

#include "base/text.h"
#include "stream/files.h"
#include "support/json.h"
#include "support/process.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using namespace std::string_literals;

std::string AsJson(std::string_view content) {
  return shim::ReadWholeAsJson(Scratch().Write("file", content));
}

// From standard input, on which each read gets one byte.
std::string AsJsonByteByByte(std::string_view content) {
  std::array<int, 2> ends{};
  REQUIRE(::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) == 0);
  const shim::Descriptor original(::dup(STDIN_FILENO));
  ::dup2(shim::Descriptor(ends[0]).get(), STDIN_FILENO);
  const std::jthread writer([content, end = shim::Descriptor(ends[1])]() mutable {
    for (const char& byte : content) WriteAll(end.get(), {&byte, 1});
    end = shim::Descriptor();
  });
  std::string json = shim::ReadWholeAsJson("-");
  ::dup2(original.get(), STDIN_FILENO);
  return json;
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8})
      bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

TEST_CASE("YAML is read as kubectl reads it, and refused where that would surprise") {
  const Json cases = Json::parse(shim::ReadFile(SourcePath("tests/files/yaml-cases.json")));
  for (const Json& each : cases["read"])
    CHECK(Json::parse(AsJson("---\n" + each[0].get<std::string>())) == each[1]);
  for (const Json& each : cases["refused"])
    CHECK_THROWS_WITH(AsJson(each[0].get<std::string>()), ContainsSubstring(each[1]));
}

TEST_CASE("Encodings and line ends change nothing, however the reads fall") {
  const std::string expected = "\n{\"a\":\"é😀\\n\",\n \"b\":1}";
  for (const std::string& bytes :
       {"\na: \"é😀\\n\"\nb: 1"s, "\xEF\xBB\xBF\r\na: \"é😀\\n\"\r\nb: 1\r\n"s,
        "\ra: \"é😀\\n\"\rb: 1\r"s, "\r{\"a\":\"é😀\\n\",\r\n \"b\":1}"s,
        Utf16(u"\uFEFF\r\na: \"é😀\\n\"\r\nb: 1\r\n", false),
        Utf16(u"\uFEFF\na: \"é😀\\n\"\nb: 1\n", true), Utf16(u"\na: \"é😀\\n\"\nb: 1", false),
        Utf16(u"\r\n{\"a\":\"é😀\\n\",\r\n \"b\":1}", true)}) {
    CHECK(AsJson(bytes) == expected);
    CHECK(AsJsonByteByByte(bytes) == expected);
  }
}

TEST_CASE("YAML is told from JSON however it starts") {
  for (const char* yaml : {"a-b: 1", "\"a-b\": 1", "'a-b' : 1", "{a-b: 1}", "{ # c\n a-b: 1}",
                           "\n\n  a-b:\n    1", "--- {a-b: 1}\n...\n", "%YAML 1.2\n---\na-b: 1",
                           "# c\n---\n---\n\xEF\xBB\xBF---\na-b: 1\n---\n# c"}) {
    CAPTURE(yaml);
    CHECK(Json::parse(AsJson(yaml)) == R"({"a-b":1})"_json);
  }
  for (const char* other : {R"({"a": yes})", "{]", "[1,\n2]", "NAME READY\n", ""})
    CHECK(AsJson(other) == other);
}

TEST_CASE("What is wrong with a text file is named") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a:\n\tb: 1\n", "line 2: YAML is indented with spaces, and this line has a tab"},
      {"a: 1\n---\nb: 1\nc: caf\xE9\nd: 1\n", "line 4: this is not UTF-8 text"},
      {"{\r\n\"skipped\": \"caf\xE9\"}", "line 2: this is not UTF-8 text"},
      {"a: 'open\nb: 1\n---\nc: 1\n", "while scanning a quoted scalar from line 1"},
      {"\xFF\xFE{\0\0\xDC}\0"s, "line 1: this is not UTF-16LE text"},
      {"\xFF\xFE{\0}"s, "line 1: this is not UTF-16LE text"},
      {"\xFF\xFE\0\0{\0\0\0"s, "is neither UTF-8 nor UTF-16"},
  };
  for (const auto& [bytes, cause] : cases)
    CHECK_THROWS_WITH(AsJson(bytes), ContainsSubstring(cause));
}

TEST_CASE("muster eval answers each YAML document of a pipe, and goes on after a bad one") {
  Process eval({ProgramPath(), "eval"});
  // So long that a part of it has been passed on when its fault is found.
  eval.Write(Concat("kind: Pod\nlong: ", std::string(100'000, 'x'), "\nmore: 1\nkind: Pod\n---\n",
                    "op: tick\nnow: soon\n---\n{op: query, id: q, what: pods}\n---\n"));
  REQUIRE(Eventually([&] { return ParseLines(eval.Out()).size() == 3; }));
  const Lines output = ParseLines(eval.Out());
  CHECK(OutputSchemaErrors(output[0]).empty());
  CHECK(output[0]["line"] == 4);
  CHECK(output[1]["line"] == 7);
  CHECK(output[2]["value"]["total"] == 0);
  eval.CloseInput();
  CHECK(eval.Wait() == 1);
}

}  // namespace
}  // namespace muster::test
