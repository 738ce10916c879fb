#pragma once

#include <yaml.h>

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/error.h"
#include "files/text_reader.h"

namespace muster::shim {

// Why one document is refused.
struct BadYaml : std::runtime_error {
  BadYaml(std::int64_t at_line, const std::string& cause, ErrorCode kind = ErrorCode::kSyntax)
      : std::runtime_error(cause), line(at_line), code(kind) {}

  std::int64_t line;
  ErrorCode code;
};

struct YamlEvent {
  yaml_event_type_t type = YAML_NO_EVENT;
  std::int64_t line = 0;
  std::string anchor;  // That it defines, or for an alias, that it uses.
  std::string text;
  bool is_text = true;  // False for a scalar that may be a number, a boolean or null.
};

// libyaml, of which kubectl's parser is a port. Like kubectl, it cuts the file at each line that
// starts with "---" and parses each part alone, so a fault in one part does not reach the next.
class YamlParser {
 public:
  explicit YamlParser(TextReader& text) : text_(text) {}
  ~YamlParser() { yaml_parser_delete(&parser_); }
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;

  // Drops what is left of the current part. Returns false at the end of the file.
  bool StartNextPart();
  // Throws BadYaml.
  YamlEvent Next();

  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  static int Read(void* self, unsigned char* buffer, std::size_t capacity, std::size_t* size);
  // Up to the end of a line. Empty at the end of the part.
  std::string_view Take(std::size_t most);
  [[nodiscard]] std::int64_t LineOf(const yaml_mark_t& mark) const;
  [[nodiscard]] BadYaml Problem() const;

  TextReader& text_;
  yaml_parser_t parser_{};
  std::exception_ptr read_failure_;
  std::uint64_t bytes_read_ = 0;
  std::uint64_t part_start_ = 0;  // In bytes, like the next two.
  std::uint64_t event_start_ = 0;
  std::uint64_t line_start_ = 0;
  std::int64_t line_ = 0;  // Of what was taken last.
  std::int64_t first_line_ = 0;
  bool at_line_start_ = true;
  bool awaits_separator_ = false;  // Then the next "---" belongs to this part.
};

}  // namespace muster::shim
