#include "files/yaml.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "base/text.h"
#include "files/yaml_parser.h"
#include "files/yaml_scalar.h"
#include "json/reader.h"
#include "json/writer.h"
#include "stream/text_form.h"

namespace muster::shim {
namespace {

constexpr std::string_view kMergeKey = R"("\u003c\u003c")";  // "<<", as the writer spells it.

// Calls `on_member(key, value)`, both in JSON, for the map or the list of maps that "<<" names.
void ForEachMerged(std::string_view maps, std::int64_t line, const auto& on_member) {
  json::Reader in(maps);
  const auto read_map = [&] {
    in.Object([&](std::string_view name) {
      std::string key;
      json::Writer(key).Value(name);
      on_member(key, in.Skip());
    });
  };
  if (in.Peek() == '[') in.Array(read_map);
  else read_map();
  if (in.failed()) throw BadYaml(line, "only maps can be merged with <<");
}

class Converter {
 public:
  Converter(TextReader& text, const BytesHandler& on_json) : parser_(text), on_json_(on_json) {}

  void Run(const BadDocumentHandler& on_bad_document) {
    while (parser_.StartNextPart()) {
      try {
        for (auto event = parser_.Next(); event.type != YAML_STREAM_END_EVENT;
             event = parser_.Next()) {
          if (event.type == YAML_DOCUMENT_START_EVENT) Document();
        }
      } catch (const BadYaml& bad) {
        json_.clear();
        line_ = line_passed_on_;
        on_bad_document({bad.code, bad.what()}, bad.line);
      }
    }
  }

 private:
  void Document() {
    anchors_.clear();
    captures_ = 0;
    const YamlEvent root = parser_.Next();
    if (!root.is_text && JsonLiteral(root.text) == "null") return;
    MoveTo(root, "");
    Value(root, 0);
    PassOn();
  }

  // Recursive, but it bounds the depth.
  void Value(const YamlEvent& event, std::size_t depth) {
    constexpr std::size_t kPartSize = std::size_t{64} << 10;
    if (captures_ == 0 && json_.size() >= kPartSize) PassOn();
    if (event.type == YAML_ALIAS_EVENT) return Alias(event);
    if (event.anchor.empty()) return Content(event, depth);
    std::string json = Capture([&] { Content(event, depth); });
    Spend(json.size(), event);
    json_ += json;
    std::ranges::replace(json, '\n', ' ');
    anchors_[event.anchor] = std::move(json);
  }

  void Alias(const YamlEvent& event) {
    const auto anchor = anchors_.find(event.anchor);
    if (anchor == anchors_.end())
      throw BadYaml(event.line, "this alias has no anchor before it in its document");
    Spend(anchor->second.size(), event);
    json_ += anchor->second;
  }

  void Content(const YamlEvent& event, std::size_t depth) {
    if (event.type == YAML_SCALAR_EVENT) {
      const auto literal = event.is_text ? std::nullopt : JsonLiteral(event.text);
      if (literal) json_ += *literal;
      else json::Writer(json_).Value(event.text);
    } else if (depth == json::kMaxDepth) {
      throw BadYaml(event.line, "nested more than 128 deep", ErrorCode::kLimit);
    } else if (event.type == YAML_MAPPING_START_EVENT) {
      Map(depth + 1);
    } else {
      Sequence(depth + 1);
    }
  }

  void Sequence(std::size_t depth) {
    json_ += '[';
    std::string_view comma;
    for (auto item = parser_.Next(); item.type != YAML_SEQUENCE_END_EVENT; item = parser_.Next()) {
      json_ += std::exchange(comma, ",");
      MoveTo(item, " ");
      Value(item, depth);
    }
    json_ += ']';
  }

  // A map's own members, then those that it merges in with "<<" and does not override.
  void Map(std::size_t depth) {
    json_ += '{';
    std::string_view comma;
    std::set<std::string> keys;
    std::string merged = "{}";
    for (auto event = parser_.Next(); event.type != YAML_MAPPING_END_EVENT;
         event = parser_.Next()) {
      const std::string key = Key(event, depth);
      if (!keys.insert(key).second) {
        throw BadYaml(event.line, Concat("the key ", Quote(event.text), " is given twice",
                                         depth == 1 ? "; is a \"---\" missing?" : ""));
      }
      if (key == kMergeKey && !event.is_text) {
        merged = Merged(keys, event.line, depth);
        continue;
      }
      json_ += std::exchange(comma, ",");
      MoveTo(event, " ");
      json_ += key + ":";
      Value(parser_.Next(), depth);
    }
    ForEachMerged(merged, line_, [&](const std::string& key, std::string_view value) {
      if (keys.insert(key).second) json_ += Concat(std::exchange(comma, ","), key, ":", value);
    });
    json_ += '}';
  }

  // In JSON.
  std::string Key(const YamlEvent& event, std::size_t depth) {
    const std::string key = CaptureOnOneLine(event, depth);
    if (key.starts_with('{') || key.starts_with('[') || key == "null")
      throw BadYaml(event.line, "a key must be text, not a map, a list or null");
    return key.starts_with('"') ? key : Concat("\"", key, "\"");
  }

  std::string Merged(const std::set<std::string>& earlier, std::int64_t line, std::size_t depth) {
    std::string maps = CaptureOnOneLine(parser_.Next(), depth);
    ForEachMerged(maps, line, [&](const std::string& key, std::string_view /*value*/) {
      if (!earlier.contains(key)) return;
      throw BadYaml(line, Concat("<< merges in the key ", Shorten(key, 80),
                                 " after the map's own, and tools differ on which counts; put << "
                                 "first"));
    });
    return maps;
  }

  // Returns what `write` writes, instead of passing it on.
  std::string Capture(const auto& write) {
    const std::size_t start = json_.size();
    ++captures_;
    write();
    --captures_;
    std::string json = json_.substr(start);
    json_.resize(start);
    return json;
  }

  std::string CaptureOnOneLine(const YamlEvent& event, std::size_t depth) {
    const std::int64_t line = line_;
    std::string json = Capture([&] { Value(event, depth); });
    line_ = line;
    std::ranges::replace(json, '\n', ' ');
    return json;
  }

  // Aliases can make a small file huge.
  void Spend(std::size_t bytes, const YamlEvent& event) {
    if (copied_ + bytes > 10 * parser_.bytes_read() + (std::uint64_t{16} << 20)) {
      throw BadYaml(event.line, "aliases expand to more than ten times the file and 16 MiB",
                    ErrorCode::kLimit);
    }
    copied_ += bytes;
  }

  // Only a document may start in column 0, where reading resumes after an error.
  void MoveTo(const YamlEvent& event, std::string_view indent) {
    if (event.line <= line_) return;
    json_.append(static_cast<std::size_t>(event.line - line_), '\n');
    json_ += indent;
    line_ = event.line;
  }

  void PassOn() {
    on_json_(json_);
    json_.clear();
    line_passed_on_ = line_;
  }

  YamlParser parser_;
  const BytesHandler& on_json_;
  std::string json_;
  std::int64_t line_ = 1;
  std::int64_t line_passed_on_ = 1;
  std::map<std::string, std::string> anchors_;
  std::int32_t captures_ = 0;  // While there are any, `json_` is not passed on.
  std::uint64_t copied_ = 0;
};

// Enough to tell YAML from JSON, and no more: the writer of a pipe may be waiting for an answer.
std::string_view StartOf(TextReader& text) {
  constexpr std::size_t kLongestKey = 1024;
  std::size_t first = 0;
  for (std::size_t wanted = 1;;) {
    const std::string_view start = text.Peek(wanted);
    first = std::min(start.find_first_not_of(" \t\n{", first), start.size());
    const std::string_view line = start.substr(first);
    if (start.size() < wanted || line.contains('\n') || line.size() > kLongestKey ||
        (line.starts_with('"') && start.substr(0, first).contains('{'))) {
      return start;
    }
    wanted = start.size() + 1;
  }
}

}  // namespace

void PassOnAsJson(TextReader& text, const BytesHandler& on_json,
                  const BadDocumentHandler& on_bad_document) {
  if (IsYaml(StartOf(text))) return Converter(text, on_json).Run(on_bad_document);
  for (std::string_view part = text.Peek(); !part.empty(); part = text.Peek()) {
    on_json(part);
    text.Skip(part.size());
  }
}

}  // namespace muster::shim
