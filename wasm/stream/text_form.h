// Tells the form of a file from how it starts.
#pragma once

#include <string>
#include <string_view>

namespace muster {

// "UTF-16LE", "UTF-16BE", or null. Text that starts with ASCII shows it even without a mark.
const char* Utf16Encoding(std::string_view bytes);

// Whether its first line is YAML and not JSON. Text that is neither is left for the JSON reader to
// report.
bool IsYaml(std::string_view text);

// What to tell someone who gave YAML or UTF-16 to a reader of UTF-8 JSON, or else an empty string.
// `command` is the one that reads them, though not where they follow JSON in one file.
std::string AdviceOnForm(std::string_view text, bool follows_json, std::string_view command);

// As a recording does, and a table does not.
bool StartsWithObject(std::string_view text);

}  // namespace muster
