#include "support/paths.h"

#include <cstdlib>
#include <fstream>

#include "support/failure.h"

namespace muster::test {

std::filesystem::path SourcePath(std::string_view name) {
  return std::filesystem::path(MUSTER_SOURCE_DIR) / name;
}

std::filesystem::path ModulePath(std::string_view name) {
  return std::filesystem::path(MUSTER_DIST_DIR) / "share/muster" / name;
}

std::string ProgramPath() {
  return __has_feature(address_sanitizer) ? MUSTER_DIST_DIR "/bin/muster-sanitized"
                                          : MUSTER_DIST_DIR "/bin/muster";
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "muster-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr)
    throw shim::Failure("mkdtemp: ", shim::LastSystemError());
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::Write(std::string_view name, std::string_view content) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << content;
  return Path(name);
}

}  // namespace muster::test
