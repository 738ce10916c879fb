#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "bench/upstream.h"
#include "runtime/sandbox.h"
#include "support/json.h"

namespace muster::bench {

using test::Json;

inline std::string Event(std::string_view type, std::string_view object) {
  return Concat(R"({"type":")", type, R"(","object":)", object, "}\n");
}

using Messages = std::vector<std::string>;

// muster.wasm in the program's own sandbox, an hour after the pods of Upstream have started.
class Guest {
 public:
  static constexpr Millis kNow = 1'700'003'600'000;

  explicit Guest(const Json& config = Json::object());

  // Fails on an error in the output.
  std::string_view Send(std::string_view message);
  void Send(const Messages& messages);
  // The nanoseconds for each message, sent in a call of its own. Each output must start with
  // `expected`, or be empty if that is.
  double TimeEach(const Messages& messages, std::string_view expected);

  // Each lists them in pages, as the program does.
  void ListNodes(int count);
  void ListPods(Upstream& upstream, const std::string& shape, int count);

  Json Stats();
  [[nodiscard]] std::size_t MemoryBytes() const { return module_->MemoryBytes(); }

 private:
  void List(const std::string& resource, int count, const std::function<std::string(int)>& item);

  std::unique_ptr<shim::Module> module_;
};

}  // namespace muster::bench
