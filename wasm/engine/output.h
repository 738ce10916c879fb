#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "calls/call.h"
#include "calls/http.h"
#include "json/writer.h"
#include "routing/work_queue.h"
#include "watch/sources.h"

namespace muster {

// Where in the input an error lies.
struct Place {
  std::string_view file;
  std::int64_t line = 1;
  std::optional<std::int64_t> index;
};

// The JSON Lines that one call returns.
class Output {
 public:
  void Request(std::int64_t number, const Request& request);
  void Finished(const Symbol& id, const Ending& ending);
  void Cursor(ApiResource resource, const Source& source, Millis now);
  void Reconcile(const ReconcileKey& key, bool satisfied);
  void Wake(Millis at);
  // `messages` is JSON values with commas between them.
  void Record(std::string_view messages, std::string_view hash);
  void Error(const Error& error, const Place& place, std::string_view id = {});

  // `write_value(writer)` writes exactly one value.
  void Reply(const Symbol& id, auto&& write_value) {
    Line("reply", [&](json::Writer& out) {
      out.Field("id", id);
      write_value(out.Key("value"));
    });
  }

  void Clear();
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::int32_t errors() const { return errors_; }

 private:
  void Line(std::string_view kind, auto&& write_fields) {
    json::Writer out(text_);
    out.Object([&] {
      out.Field("out", kind);
      write_fields(out);
    });
    text_ += '\n';
  }

  std::string text_;
  std::int32_t errors_ = 0;
};

}  // namespace muster
