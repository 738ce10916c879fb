#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "sim/command.h"

namespace muster::sim {

// Says on standard error how far a long run has come: in a line now and then, or on a terminal in
// one line that is drawn anew.
class Progress {
 public:
  Progress(const Console& console, bool redraws)
      : console_(console), redraws_(redraws), due_(console.clock() + (redraws ? 1 : 2) * kSecond) {}

  void Show(std::string_view text) {
    const Millis now = console_.clock();
    if (now < due_) return;
    due_ = now + (redraws_ ? kSecond / 10 : 2 * kSecond);
    is_drawn_ = redraws_;
    console_.err(redraws_ ? Concat("\r", text, "\x1b[K\r") : Concat(text, "\n"));
  }

  void Show(std::int64_t done, std::int64_t all, std::string_view text) {
    constexpr std::int64_t kWidth = 30;
    std::string bar(static_cast<std::size_t>(done * kWidth / all), '#');
    bar.resize(kWidth, '.');
    Show(redraws_ ? Concat("[", bar, "] ", text) : Concat(text));
  }

  void Erase() {
    if (std::exchange(is_drawn_, false)) console_.err("\r\x1b[K");
  }

 private:
  const Console& console_;
  bool redraws_;
  Millis due_;
  bool is_drawn_ = false;
};

}  // namespace muster::sim
