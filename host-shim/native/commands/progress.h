#pragma once

#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

namespace muster::shim {

// Whether standard error is a terminal on which a line can be drawn anew.
bool CanDrawProgress();

// One line on standard error that says what takes so long. It appears after a second, only on a
// terminal, and is erased when this object goes. Keep it short, so that a log line covers it.
class Progress {
 public:
  explicit Progress(std::string activity);

  // Such as "12 MiB". It is shown after the activity.
  void Set(std::string amount);

 private:
  void Show(const std::stop_token& stop);

  std::string activity_;
  std::mutex mutex_;
  std::string amount_;
  std::jthread thread_;
};

}  // namespace muster::shim
