#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace muster::test {

inline std::filesystem::path SourcePath(std::string_view name) {
  return std::filesystem::path(MUSTER_SOURCE_DIR) / name;
}
inline std::filesystem::path ModulePath(std::string_view name) {
  return std::filesystem::path(MUSTER_DIST_DIR) / "share/muster" / name;
}
// The shim, built with sanitizers.
inline std::string ProgramPath() { return MUSTER_DIST_DIR "/bin/muster-sanitized"; }

// A temporary folder, removed with everything in it.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::string Path(std::string_view name = "") const { return folder_ / name; }
  // Returns the file's path.
  std::string Write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace muster::test
