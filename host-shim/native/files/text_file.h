// Reading what users give us. Each function throws a Failure that names the file.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace muster::shim {

using BytesHandler = std::function<void(std::string_view)>;

std::string ReadFile(const std::filesystem::path& path);

// The whole file as UTF-8 with LF and without a byte-order mark, whether it is UTF-8 or UTF-16.
std::string ReadText(const std::filesystem::path& path);

// Passes on a file of JSON or YAML, or standard input for "-", as it arrives: as UTF-8 JSON in
// which each value keeps its line. YAML is checked, and JSON is not.
void ReadAsJson(const std::string& path, const BytesHandler& on_bytes);

// The same, all at once.
std::string ReadWholeAsJson(const std::string& path);

// The same, for a file that is blank, which gives "", or starts with an object. `kind` is what it
// should be, such as "a kubeconfig".
std::string ReadObjectFile(const std::string& path, std::string_view kind);

// Empty if the variable is not set.
std::string Environment(const char* name);

}  // namespace muster::shim
