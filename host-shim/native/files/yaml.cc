#include "files/yaml.h"

#include <yaml-cpp/yaml.h>

#include <set>
#include <string_view>

#include "failure.h"
#include "json/reader.h"
#include "json/writer.h"

namespace muster::shim {
namespace {

class Converter {
 public:
  // Aliases can make a small file huge, so the output may only be so much larger than the input.
  explicit Converter(std::size_t input_size) : budget_(input_size * 10 + (std::size_t{16} << 20)) {}

  void Document(const YAML::Node& node) {
    if (node.IsNull()) return;
    MoveTo(node, "");
    Value(node, 0);
  }

  std::string Take() { return std::move(json_); }

 private:
  // Recursive, but Enter bounds the depth.
  void Value(const YAML::Node& node, std::size_t depth) {
    Enter(node, depth);
    if (node.IsMap()) {
      std::set<std::string> written;
      json_ += '{';
      Members(node, written, depth);
      json_ += '}';
    } else if (node.IsSequence()) {
      json_ += '[';
      for (const YAML::Node& element : node) {
        if (json_.back() != '[') json_ += ',';
        MoveTo(element, " ");
        Value(element, depth + 1);
      }
      json_ += ']';
    } else {
      Scalar(node);
    }
  }

  // A map's own members, then those that it merges in with "<<" and does not override.
  void Members(const YAML::Node& map, std::set<std::string>& written, std::size_t depth) {
    Enter(map, depth);
    if (!map.IsMap()) throw YAML::Exception(map.Mark(), "only maps can be merged with <<");
    std::set<std::string> own;
    for (const auto& member : map) {
      Enter(member.first, depth);
      const std::string& key = member.first.Scalar();
      if (!own.insert(key).second)
        throw YAML::Exception(member.first.Mark(),
                              Concat("the key ", Quote(key), " is given twice"));
      if (key == "<<" || !written.insert(key).second) continue;
      if (written.size() > 1) json_ += ',';
      MoveTo(member.first, " ");
      json::Writer(json_).Key(key);
      Value(member.second, depth + 1);
    }
    if (!own.contains("<<")) return;
    const YAML::Node merged = map["<<"];
    if (!merged.IsSequence()) return Members(merged, written, depth + 1);
    for (const YAML::Node& each : merged) Members(each, written, depth + 1);
  }

  void Scalar(const YAML::Node& node) {
    json::Writer out(json_);
    if (node.IsNull()) return out.Value(nullptr);
    const std::string& text = node.Scalar();
    const bool plain = node.Tag() == "?";
    if (plain && (text == "true" || text == "True" || text == "TRUE")) return out.Value(true);
    if (plain && (text == "false" || text == "False" || text == "FALSE")) return out.Value(false);
    if (plain && json::ParseNumber(text)) return out.Raw(text);
    out.Value(text);
  }

  void Enter(const YAML::Node& node, std::size_t depth) {
    if (depth > json::kMaxDepth) throw YAML::Exception(node.Mark(), "nested more than 128 deep");
    if (json_.size() + ++visits_ > budget_)
      throw YAML::Exception(node.Mark(),
                            "aliases expand to more than ten times the file and 16 MiB");
  }

  // Only a document may start in column 0, where reading resumes after an error.
  void MoveTo(const YAML::Node& node, std::string_view indent) {
    if (node.Mark().line <= line_) return;
    json_.append(static_cast<std::size_t>(node.Mark().line - line_), '\n');
    json_ += indent;
    line_ = node.Mark().line;
  }

  std::string json_;
  std::size_t budget_;
  std::size_t visits_ = 0;
  int line_ = 0;
};

}  // namespace

std::string YamlToJson(const std::string& yaml, const std::string& file) {
  try {
    Converter converter(yaml.size());
    for (const YAML::Node& document : YAML::LoadAll(yaml)) converter.Document(document);
    return converter.Take() + "\n";
  } catch (const YAML::Exception& error) {
    throw Failure(file, ", line ", error.mark.line + 1, ": ", error.msg);
  }
}

}  // namespace muster::shim
