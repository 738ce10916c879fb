#include "files/yaml_parser.h"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include "base/text.h"
#include "json/scan.h"

namespace muster::shim {
namespace {

// libyaml holds a scalar whole, and it is copied twice on its way to JSON.
constexpr std::uint64_t kLongestScalar = std::uint64_t{63} << 20;

std::string_view View(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool IsText(std::string_view tag, yaml_scalar_style_t style) {
  if (tag.empty()) return style != YAML_PLAIN_SCALAR_STYLE;
  return tag != YAML_INT_TAG && tag != YAML_FLOAT_TAG && tag != YAML_BOOL_TAG &&
         tag != YAML_NULL_TAG;
}

}  // namespace

bool YamlParser::StartNextPart() {
  while (first_line_ != 0 && !Take(SIZE_MAX).empty()) continue;
  yaml_parser_delete(&parser_);
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
  yaml_parser_set_input(&parser_, Read, this);
  first_line_ = line_ + 1;
  part_start_ = bytes_read_;
  awaits_separator_ = true;
  return !text_.Peek().empty();
}

YamlEvent YamlParser::Next() {
  yaml_event_t raw;
  event_start_ = bytes_read_;
  if (yaml_parser_parse(&parser_, &raw) == 0) {
    if (read_failure_) std::rethrow_exception(std::exchange(read_failure_, {}));
    throw Problem();
  }
  const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> owner(&raw, yaml_event_delete);
  YamlEvent event{raw.type, LineOf(raw.start_mark)};
  if (raw.type == YAML_SCALAR_EVENT) {
    const auto& scalar = raw.data.scalar;
    event.anchor = View(scalar.anchor);
    event.text.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
    event.is_text = IsText(View(scalar.tag), scalar.style);
    // Text that is pasted from a web page has them, and would lose its structure in silence.
    if (!event.is_text && (event.text.starts_with("\u00A0") || event.text.contains(":\u00A0")))
      throw BadYaml(event.line, "a no-break space stands where a plain space belongs");
  } else if (raw.type == YAML_ALIAS_EVENT) {
    event.anchor = View(raw.data.alias.anchor);
  } else if (raw.type == YAML_MAPPING_START_EVENT) {
    event.anchor = View(raw.data.mapping_start.anchor);
  } else if (raw.type == YAML_SEQUENCE_START_EVENT) {
    event.anchor = View(raw.data.sequence_start.anchor);
  }
  return event;
}

// An exception may not pass through libyaml.
int YamlParser::Read(void* self, unsigned char* buffer, std::size_t capacity, std::size_t* size) {
  auto& parser = *static_cast<YamlParser*>(self);
  try {
    if (parser.bytes_read_ - parser.event_start_ > kLongestScalar)
      throw BadYaml(parser.line_, "a value is larger than 63 MiB", ErrorCode::kLimit);
    *size = parser.Take(capacity).copy(reinterpret_cast<char*>(buffer), capacity);
    return 1;
  } catch (...) {
    parser.read_failure_ = std::current_exception();
    return 0;
  }
}

std::string_view YamlParser::Take(std::size_t most) {
  constexpr std::size_t kSeparatorSize = 4;
  std::string_view ahead = text_.Peek(at_line_start_ ? kSeparatorSize : 1);
  // Files that were joined each bring their mark.
  while (at_line_start_ && ahead.starts_with(json::kByteOrderMark)) {
    text_.Skip(json::kByteOrderMark.size());
    ahead = text_.Peek(kSeparatorSize);
  }
  if (ahead.empty()) return {};
  if (at_line_start_) {
    const bool separates = ahead.starts_with("---") && (ahead == "---" || json::IsSpace(ahead[3]));
    if (separates && !awaits_separator_) return {};
    awaits_separator_ = ahead.starts_with("%YAM") || ahead.starts_with("%TAG");
    ++line_;
    line_start_ = bytes_read_;
  }
  ahead = ahead.substr(0, most);
  ahead = ahead.substr(0, std::min(ahead.find('\n'), ahead.size()) + 1);
  at_line_start_ = ahead.ends_with('\n');
  bytes_read_ += ahead.size();
  text_.Skip(ahead.size());
  return ahead;
}

std::int64_t YamlParser::LineOf(const yaml_mark_t& mark) const {
  return first_line_ + static_cast<std::int64_t>(mark.line);
}

BadYaml YamlParser::Problem() const {
  if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  if (parser_.error == YAML_READER_ERROR) {
    // It may have read on, for the rest of a character at the end of a line.
    const bool read_on = part_start_ + parser_.problem_offset < line_start_;
    return {line_ - (read_on ? 1 : 0), Concat("this is not UTF-8 text: ", parser_.problem)};
  }
  const std::int64_t line = LineOf(parser_.problem_mark);
  if (parser_.error == YAML_SCANNER_ERROR && *parser_.buffer.pointer == '\t')
    return {line, "YAML is indented with spaces, and this line has a tab"};
  const std::int64_t began = parser_.context != nullptr ? LineOf(parser_.context_mark) : line;
  return {line, Concat("this is not valid YAML: ", parser_.problem,
                       began == line ? "" : Concat(" ", parser_.context, " from line ", began))};
}

}  // namespace muster::shim
