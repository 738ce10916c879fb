#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "calls/http.h"
#include "objects/pod.h"

namespace muster {

// The Events that the module posts about jobs. As is usual for Events, each is tried once, when no
// write to a pod is waiting.
class Events {
 public:
  struct Entry {
    Symbol ns;
    Owner about;
    bool is_warning = false;
    Symbol reason;
    std::string message;
    Millis at = 0;
  };
  using State = std::deque<Entry>;

  // On the controller of the first of a job's pods that has one, or else on its first pod.
  void Post(const std::vector<const Pod*>& pods, bool is_warning, std::string_view reason,
            std::string_view message, Millis now);
  std::optional<Request> TakeNext();
  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  void Cancel() { waiting_.clear(); }

  [[nodiscard]] const State& Save() const { return waiting_; }
  Status Restore(State state);

 private:
  State waiting_;
};

}  // namespace muster
