#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "net/event_loop.h"

namespace muster::shim {

// Standard input and output for the event loop. Each has a thread, because they may be files,
// which cannot be polled, and because a peer that is slow to read must not stall scheduling.
class StandardStreams {
 public:
  explicit StandardStreams(EventLoop& loop);
  // Waits until all output is written.
  ~StandardStreams();

  // Calls `on_bytes` on the loop for each read, and with nothing at the end of the input. Reading
  // pauses while much output is unwritten.
  void StartReading(std::function<void(std::string_view)> on_bytes);
  void Write(std::string_view text);

 private:
  void ReadInput(const std::stop_token& stop);
  void WriteOutput(const std::stop_token& stop);

  EventLoop& loop_;
  std::function<void(std::string_view)> on_bytes_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string unwritten_;
  bool input_pending_ = false;
  std::jthread writer_;
  std::jthread reader_;
};

}  // namespace muster::shim
