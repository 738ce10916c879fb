#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "engine/output.h"
#include "protocol/digest.h"

namespace muster {

// What one call adds to a recording: its messages, reduced, and a hash of its output.
class RecordEntry {
 public:
  // Stand-ins with the same effect as a message that is left out. Any operation ends a source's
  // label, and under a label it matters whether a refused message was JSON.
  static constexpr std::string_view kIdleOperation = R"({"op":"clock","now":0})";
  static constexpr std::string_view kRefusedObject = R"({"kind":false})";
  static constexpr std::string_view kNotJson = "false";

  explicit RecordEntry(Output& output) : output_(output) {}

  void Add(std::string_view message) {
    if (!messages_.empty()) messages_ += ',';
    messages_ += message;
  }

  // Keeps what `reply` writes out of the hash.
  auto Unhashed(auto&& reply) {
    HashOutput();
    auto result = reply();
    hashed_ = output_.text().size();
    return result;
  }

  void Write() {
    HashOutput();
    output_.Record(messages_, digest_.Hex());
  }

 private:
  void HashOutput() {
    digest_.AddOutput(output_.text().substr(std::exchange(hashed_, output_.text().size())));
  }

  Output& output_;
  std::string messages_;
  Digest digest_;
  std::size_t hashed_ = 0;
};

}  // namespace muster
