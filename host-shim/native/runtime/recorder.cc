#include "runtime/recorder.h"

#include <fcntl.h>

#include <utility>

#include "runtime/snapshot.h"
#include "stream/files.h"
#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {

namespace fs = std::filesystem;

Recorder::Recorder(EventLoop& loop, Host& host, Options options)
    : loop_(loop), host_(host), options_(std::move(options)) {
  OpenFile();
  host_.Subscribe<protocol::Record<>>(
      [this](const auto& record) { OnEntry(record.value.text + "\n"); });
  host_.OnRestarted([this] { Start(); });
  Start();
}

void Recorder::Start() {
  if (stopped_) return;
  host_.Send(Operation("record", [](json::Writer& out) { out.Field("on", true); }));
  BeginFile();
}

void Recorder::BeginFile() {
  rotating_ = true;
  const auto on_done = [this](const std::string& snapshot) {
    rotating_ = false;
    const std::string entries = std::exchange(waiting_, std::nullopt).value_or("");
    if (snapshot.empty() || stopped_) return;
    try {
      if (size_ > 0) OpenFile();
    } catch (const Failure& failure) {
      return Stop(failure.what());
    }
    snapshot_size_ = snapshot.size();
    Write(snapshot);
    Write(entries);
  };
  TakeSnapshot(host_, loop_.Now(),
               {.on_instant = [this] { waiting_.emplace(); }, .on_done = on_done});
}

// Only regular files are moved, so that a pipe or a device can take a recording too.
void Recorder::OpenFile() {
  const auto numbered = [&](std::int32_t age) {
    return age == 0 ? options_.file : fs::path(Concat(options_.file.string(), ".", age));
  };
  std::error_code error;
  if (fs::is_regular_file(options_.file, error) && fs::file_size(options_.file, error) > 0) {
    for (std::int32_t age = options_.files - 1; age > 0; --age) {
      fs::rename(numbered(age - 1), numbered(age), error);
    }
    if (error) throw Failure("cannot move ", options_.file.string(), " aside: ", error.message());
  }
  file_ = Descriptor(
      ::open(options_.file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (file_.get() < 0)
    throw Failure("cannot write ", options_.file.string(), ": ", LastSystemError());
  size_ = 0;
}

void Recorder::OnEntry(const std::string& entry) {
  if (waiting_) {
    *waiting_ += entry;
    return;
  }
  Write(entry);
  // A little early, since entries go on until the snapshot. A snapshot that alone fills most of
  // the cap gets as much again in entries, or nothing but snapshots would be written.
  const std::size_t cap = options_.file_mebibytes << 20;
  if (!stopped_ && !rotating_ && size_ > std::max(cap - cap / 4, 2 * snapshot_size_)) BeginFile();
}

void Recorder::Write(std::string_view text) {
  if (stopped_) return;
  size_ += text.size();
  if (!WriteAll(file_.get(), text))
    Stop(Concat("cannot write ", options_.file.string(), ": ", LastSystemError()));
}

void Recorder::Stop(std::string_view cause) {
  stopped_ = true;
  file_ = Descriptor();
  Log(Level::kError, "the recording has stopped, and scheduling goes on: ", cause);
  host_.Send(Operation("record", [](json::Writer& out) { out.Field("on", false); }));
}

}  // namespace muster::shim
