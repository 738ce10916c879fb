#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "calls/call.h"
#include "calls/http.h"
#include "protocol/output.h"
#include "routing/work_queue.h"
#include "watch/cursor.h"

namespace muster {

// The JSON Lines that one call returns.
class Output {
 public:
  void Request(std::int64_t number, Request request);
  void Finished(const Symbol& id, const Ending& ending);
  void Cursor(ApiResource resource, const WatchCursor& cursor, Millis now);
  void Reconcile(const ReconcileKey& key, bool satisfied);
  void Job(const protocol::JobNews& news) { protocol::AppendLine(text_, news); }
  void Wake(Millis at);
  // `messages` is JSON values with commas between them.
  void Record(std::string_view messages, std::string_view hash);
  void Error(const Error& error, const protocol::Place& place, std::string_view id = {});

  // `value` is one of protocol/replies.h, or a function that writes exactly one value.
  template <typename Value>
  void Reply(const Symbol& id, Value value) {
    protocol::AppendLine(text_, protocol::Reply<Value>{id, std::move(value)});
  }

  void Clear();
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::int32_t errors() const { return errors_; }

 private:
  std::string text_;
  std::int32_t errors_ = 0;
};

}  // namespace muster
