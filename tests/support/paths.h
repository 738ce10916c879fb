#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace muster::test {

std::filesystem::path SourcePath(std::string_view name);
std::filesystem::path ModulePath(std::string_view name);
// The shim, built as this program is: with sanitizers for a test, and without for a benchmark.
std::string ProgramPath();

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
