#pragma once

#include <optional>
#include <string>

namespace muster::shim {

// The file of `--settings`, as it was at one time.
struct SettingsFile {
  std::string text = "{}";  // As JSON that keeps the file's lines.
  // What the program has to know of it. The rest is for the module to judge.
  std::optional<bool> planning;
  bool preemption = false;
  bool has_queues = false;

  bool operator==(const SettingsFile&) const = default;
};

// Throws a Failure that names the file, and the line if one is to blame.
SettingsFile ReadSettingsFile(const std::string& path);

}  // namespace muster::shim
