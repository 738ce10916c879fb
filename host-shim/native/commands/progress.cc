#include "commands/progress.h"

#include <chrono>
#include <condition_variable>
#include <utility>

#include "base/text.h"
#include "files/text_file.h"
#include "stream/files.h"

namespace muster::shim {
namespace {

// Leaves the cursor at the start of the line, where any other output overwrites it.
void Draw(std::string_view text) { WriteAll(STDERR_FILENO, Concat("\r", text, "\x1b[K\r")); }

}  // namespace

bool CanDrawProgress() { return ::isatty(STDERR_FILENO) != 0 && Environment("TERM") != "dumb"; }

Progress::Progress(std::string activity) : activity_(std::move(activity)) {
  if (CanDrawProgress())
    thread_ = std::jthread([this](const std::stop_token& stop) { Show(stop); });
}

void Progress::Set(std::string amount) {
  const std::scoped_lock lock(mutex_);
  amount_ = std::move(amount);
}

void Progress::Show(const std::stop_token& stop) {
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex_);
  Millis elapsed = 0;
  while (!stopped.wait_for(lock, stop, std::chrono::seconds(1),
                           [&] { return stop.stop_requested(); })) {
    elapsed += kSecond;
    Draw(Concat(activity_, ": ", amount_, amount_.empty() ? "" : ", ", FormatDuration(elapsed)));
  }
  if (elapsed > 0) Draw("");
}

}  // namespace muster::shim
