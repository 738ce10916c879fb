#include "stream/stream.h"

#include "base/text.h"
#include "module/instance.h"
#include "support/objects.h"

namespace muster::test {
namespace {

Lines Streamed(std::string_view input, std::size_t read_size,
               Splitter::Sizes sizes = Stream::kSizes) {
  Instance instance;
  std::string output;
  Stream stream(
      {.input =
           [&](const Stream::Message& m) { output += instance.Call(Concat(m.labels, m.text)); },
       .output = [&](std::string_view text) { output += text; }},
      sizes);
  for (std::size_t at = 0; at < input.size(); at += read_size)
    stream.Feed(input.substr(at, read_size));
  stream.Finish();
  return ParseLines(output);
}

constexpr std::string_view kListPods = R"({"op":"query","id":"q","what":"pods"})";

Json ListOf(int count) {
  Json list = {{"apiVersion", "v1"}, {"kind", "List"}, {"metadata", {{"resourceVersion", "7"}}}};
  for (const TestPod& pod : GangOf("g", count, 1)) list["items"].push_back(pod.json);
  return list;
}

TEST_CASE("The output does not depend on how the reads fell, and lines count from the start") {
  const std::string input =
      Concat("\xEF\xBB\xBF", TestPod("a").json.dump(0), "\r\n\n", R"({"op":"tick","now":)", "\n",
             TestPod("b").json.dump(), TestPod("c").json.dump(), "\ngarbage {\n",
             R"({"op":"cut \"short)", "\n", kListPods, "\n{");
  const Lines whole = Streamed(input, input.size());
  const auto first = std::ranges::count(TestPod("a").json.dump(0), '\n') + 3;
  REQUIRE(whole.size() == 5);
  CHECK(whole[0]["line"] == first);
  CHECK(whole[1]["line"] == first + 2);
  CHECK(whole[2]["line"] == first + 3);
  CHECK(whole[3]["value"]["total"] == 3);
  CHECK(whole[4]["line"] == first + 5);
  for (const std::size_t read_size : {1U, 2U, 7U, 64U}) CHECK(Streamed(input, read_size) == whole);
}

TEST_CASE("A line that is cut short does not hold up the next") {
  std::vector<std::string> pieces;
  Splitter splitter(Stream::kSizes,
                    [&](const Splitter::Piece& piece) { pieces.emplace_back(piece.text); });
  splitter.Feed("{\"a\":{\"b\":1\n{\"op\":\"close\"}");
  CHECK(pieces == std::vector<std::string>{"{\"a\":{\"b\":1\n", R"({"op":"close"})"});
}

TEST_CASE("A source labels each value up to the next operation") {
  const auto event = [](int version) {
    return Json({{"type", "ADDED"}, {"object", TestPod("a").Version(version).json}}).dump();
  };
  const Lines output =
      Streamed(Concat(R"({"op":"source","resource":"pods","phase":"watch"})", event(1), event(2),
                      R"({"op":"clock","now":1})", event(3),
                      R"({"op":"source","resource":"pods","phase":"watch","status":410})"),
               100);
  REQUIRE(output.size() == 3);
  CHECK(output[0]["resourceVersion"] == "1");
  CHECK(output[1]["resourceVersion"] == "2");
  CHECK(output[2]["next"] == "relist");
}

TEST_CASE("A big list is cut into pages that keep its lines, its indexes and its deletions") {
  Json list = ListOf(30);
  list["items"][25]["spec"] = "wrong";
  const std::string input =
      Concat(TestPod("stale").json.dump(), R"({"op":"source","resource":"pods","phase":"list"})",
             list.dump(2), kListPods);
  Lines paged = Streamed(input, 100, {.page = 2000, .value = 4000});
  CHECK(std::erase_if(paged, [](const Json& line) { return line.contains("continue"); }) > 2);
  const Lines whole = Streamed(input, 100);
  CHECK(paged == whole);
  CHECK(whole.at(0)["index"] == 25);
  CHECK(whole.back()["value"]["total"] == 29);
}

TEST_CASE("A big list is read whole if what its items are is said only after them") {
  const std::string item =
      R"({"apiVersion":"scheduling.volcano.sh/v1beta1","kind":"PodGroup","metadata":{"namespace":"ml","name":"g)";
  std::string list = R"({"kind":"PodGroupList","items":[)";
  for (int i = 0; i < 30; ++i) list += Concat(i > 0 ? "," : "", item, i, "\"}}");
  list +=
      R"(],"apiVersion":"scheduling.volcano.sh/v1beta1"}{"op":"query","id":"q","what":"stats"})";
  CHECK(Streamed(list, 100, {.page = 500, .value = 9000}).at(0)["value"]["groupObjects"] == 30);
}

TEST_CASE("YAML after JSON is named as such, and the JSON after it is served") {
  const Lines output =
      Streamed(Concat(TestPod("a").json.dump(), "\n---\nkind: Pod\n", kListPods), 9);
  REQUIRE(output.size() == 2);
  CHECK(output[0].value("message", "").starts_with("this is YAML, in a file that starts as JSON"));
  CHECK(output[1]["value"]["total"] == 1);
}

TEST_CASE("A value past the size limit is refused, and the next is served") {
  const Lines output = Streamed(
      Concat(R"({"op":"query","id":"big","x":")", std::string(5000, 'x'), "\"}\n", kListPods), 100,
      {.page = 2000, .value = 4000});
  REQUIRE(output.size() == 2);
  CHECK(
      output[0] ==
      R"({"out":"error","id":"big","code":"limit_exceeded","message":"the message is larger than 4000 bytes","line":1})"_json);
  CHECK(output[1]["id"] == "q");
}

}  // namespace
}  // namespace muster::test
