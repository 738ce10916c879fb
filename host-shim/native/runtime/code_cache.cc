#include "runtime/code_cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <utility>
#include <vector>

#include "base/text.h"
#include "files/descriptor.h"
#include "files/text_file.h"
#include "stream/files.h"

namespace muster::shim {
namespace {

namespace fs = std::filesystem;

bool IsPrivate(const Descriptor& file) {
  struct stat status{};
  return ::fstat(file.get(), &status) == 0 && status.st_uid == ::geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

Descriptor OpenFolder(const fs::path& folder) {
  return Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

// Each build of a module has its own entry, so old ones have to go.
void KeepNewest(const fs::path& folder) {
  constexpr std::size_t kEntries = 16;
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".cwasm")
      entries.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  std::ranges::sort(entries, std::greater());
  for (std::size_t i = kEntries; i < entries.size(); ++i) fs::remove(entries[i].second, ignored);
}

}  // namespace

CodeCache::CodeCache(std::string_view wasm) {
  fs::path root = Environment("XDG_CACHE_HOME");
  if (!root.is_absolute()) root = fs::path(Environment("HOME")) / ".cache";
  if (!root.is_absolute()) return;
  file_ = root / "muster" / Concat(std::hash<std::string_view>()(wasm), "-", wasm.size(), ".cwasm");
}

std::optional<std::string> CodeCache::Load() const {
  const Descriptor folder = OpenFolder(file_.parent_path());
  const Descriptor file(
      ::openat(folder.get(), file_.filename().c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
  std::string code;
  const bool loaded = IsPrivate(folder) && IsPrivate(file) &&
                      ReadAll(file.get(), [&](std::string_view bytes) { code += bytes; });
  return loaded ? std::optional(std::move(code)) : std::nullopt;
}

void CodeCache::Store(std::string_view code) const {
  const fs::path folder_path = file_.parent_path();
  std::error_code ignored;
  fs::create_directories(folder_path.parent_path(), ignored);
  ::mkdir(folder_path.c_str(), S_IRWXU);
  const Descriptor folder = OpenFolder(folder_path);
  if (!IsPrivate(folder)) return;

  // Renamed once it is whole and on disk, so that no reader meets half a file.
  const std::string partial = Concat(::getpid(), ".partial");
  const Descriptor file(::openat(folder.get(), partial.c_str(),
                                 O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!WriteAll(file.get(), code) || ::fsync(file.get()) != 0 ||
      ::renameat(folder.get(), partial.c_str(), folder.get(), file_.filename().c_str()) != 0) {
    ::unlinkat(folder.get(), partial.c_str(), 0);
  }
  KeepNewest(folder_path);
}

}  // namespace muster::shim
