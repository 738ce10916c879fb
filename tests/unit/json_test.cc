#include "support/json.h"

#include <random>

#include "json/reader.h"
#include "json/writer.h"

namespace muster::test {
namespace {

// Recursive, but the documents are at most five deep.
Json ReadWhole(json::Reader& in) {
  Json value;
  switch (in.Peek()) {
    case '{':
      value = Json::object();
      in.Object([&](std::string_view key) { value[std::string(key)] = ReadWhole(in); });
      return value;
    case '[':
      value = Json::array();
      in.Array([&] { value.push_back(ReadWhole(in)); });
      return value;
    case '"': return in.String();
    case 't':
    case 'f': return in.Bool();
    case 'n': in.Skip(); return value;
    default: return in.Number(-1.8e307 * 9, 1.8e307 * 9);
  }
}

// Documents full of what could mislead a scanner: quotes, runs of backslashes, brackets in strings.
class Documents {
 public:
  Json Value(int depth) {
    const std::size_t kind = Below(depth == 0 ? 3 : 6);
    if (kind == 0) return Text();
    if (kind == 1) return static_cast<double>(Below(2000)) / 8 - 100;
    if (kind == 2) return Below(2) == 0;
    Json nested = kind == 3 ? Json::array() : Json::object();
    for (std::size_t left = Below(5); left > 0; --left) {
      (kind == 3 ? nested.emplace_back() : nested[Text()]) = Value(depth - 1);
    }
    return nested;
  }

  std::string Text() {
    static const std::vector<std::string> parts = {
        "\\",   "\\\\\\", "\"", "{",      "]",  "\n",
        "\x01", "<",      "é",  "\u2028", "😀", "plain text, long enough for a block"};
    std::string text;
    for (std::size_t left = Below(6); left > 0; --left) text += parts[Below(parts.size())];
    return text;
  }

  std::string Dump(const Json& value) {
    return value.dump(Below(2) == 0 ? -1 : 1, ' ', Below(2) == 0);
  }
  std::size_t Below(std::size_t bound) { return random_() % bound; }

 private:
  std::mt19937 random_{1};
};

TEST_CASE(
    "The reader agrees with nlohmann/json on what it reads, and on where a skipped value ends") {
  Documents documents;
  for (int i = 0; i < 1500; ++i) {
    const Json value = documents.Value(4);
    const std::string text = documents.Dump(value);
    CAPTURE(text);
    json::Reader in(text);
    REQUIRE(ReadWhole(in) == value);
    REQUIRE(in.ok());
    const std::string followed = text + R"( ,"]}\"" )";
    REQUIRE(json::Reader(followed).Skip() == text);
  }
}

TEST_CASE("The reader refuses exactly the damaged documents that nlohmann/json refuses") {
  Documents documents;
  constexpr std::string_view kDamage = "\"\\{}[],:0-.eEud \n\x80\xC0\xED\xF4";
  for (int i = 0; i < 3000; ++i) {
    std::string text = documents.Dump(documents.Value(2));
    text[documents.Below(text.size())] = kDamage[documents.Below(kDamage.size())];
    CAPTURE(text);
    json::Reader in(text);
    ReadWhole(in);
    in.ExpectEnd();
    REQUIRE(in.ok() == Json::accept(text));
  }
}

TEST_CASE("A run of backslashes is followed across a block's edge") {
  for (std::size_t padding = 50; padding < 70; ++padding) {
    for (std::size_t run = 0; run < 70; ++run) {
      const std::string text =
          Json::array(
              {std::string(padding, 'x') + std::string(run, '\\') + "\"]", std::string(run, '\\')})
              .dump();
      REQUIRE(json::Reader(text + "]").Skip().size() == text.size());
    }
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
