#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "files/descriptor.h"
#include "runtime/host.h"

namespace muster::shim {

// Writes the module's `record` lines to a file. A full file moves to F.1, that to F.2 and so on,
// and the next starts with a snapshot of its own. If writing fails, only the recording stops.
class Recorder {
 public:
  struct Options {
    std::filesystem::path file;
    std::size_t file_mebibytes = 64;
    std::int32_t files = 4;
  };

  // Throws a Failure if the file cannot be made.
  Recorder(EventLoop& loop, Host& host, Options options);

 private:
  void Start();
  void BeginFile();
  void OpenFile();
  void OnEntry(const std::string& entry);
  void Write(std::string_view text);
  void Stop(std::string_view cause);

  EventLoop& loop_;
  Host& host_;
  Options options_;
  Descriptor file_;
  std::size_t size_ = 0;
  std::size_t snapshot_size_ = 0;
  // Entries that must wait for the snapshot before them.
  std::optional<std::string> waiting_;
  bool rotating_ = false;
  bool stopped_ = false;
};

}  // namespace muster::shim
