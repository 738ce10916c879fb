#include "net/standard_streams.h"

#include <poll.h>

#include <utility>

#include "stream/files.h"

namespace muster::shim {

StandardStreams::StandardStreams(EventLoop& loop)
    : loop_(loop), writer_([this](const std::stop_token& stop) { WriteOutput(stop); }) {}

StandardStreams::~StandardStreams() = default;

void StandardStreams::StartReading(std::function<void(std::string_view)> on_bytes) {
  on_bytes_ = std::move(on_bytes);
  reader_ = std::jthread([this](const std::stop_token& stop) { ReadInput(stop); });
}

void StandardStreams::Write(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  unwritten_ += text;
  changed_.notify_all();
}

void StandardStreams::ReadInput(const std::stop_token& stop) {
  constexpr std::size_t kMostUnwritten = std::size_t{64} << 20;
  constexpr int kStopCheckMillis = 100;
  for (bool open = true; open && !stop.stop_requested();) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    if (::poll(&input, 1, kStopCheckMillis) <= 0) continue;
    std::string bytes(std::size_t{256} << 10, '\0');
    const ssize_t size = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    open = size > 0;
    bytes.resize(open ? static_cast<std::size_t>(size) : 0);

    std::unique_lock lock(mutex_);
    input_pending_ = true;
    loop_.Post([this, bytes = std::move(bytes)] {
      on_bytes_(bytes);
      const std::scoped_lock handled(mutex_);
      input_pending_ = false;
      changed_.notify_all();
    });
    changed_.wait(lock, stop,
                  [&] { return !input_pending_ && unwritten_.size() < kMostUnwritten; });
  }
}

// If the reader of our output has gone, the writes that it asked for still go through.
void StandardStreams::WriteOutput(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !unwritten_.empty(); })) {
    const std::string text = std::exchange(unwritten_, {});
    changed_.notify_all();
    lock.unlock();
    WriteAll(STDOUT_FILENO, text);
    lock.lock();
  }
}

}  // namespace muster::shim
