#pragma once

#include <set>
#include <string>

#include "net/standard_streams.h"
#include "runtime/host.h"
#include "stream/stream.h"

namespace muster::shim {

// `--stdio`: operations from standard input, and their results, replies, errors and reconcile keys
// to standard output. Each id gets its one answer, also if the module is lost.
class StdioBridge {
 public:
  StdioBridge(EventLoop& loop, Host& host);

  void Start(Action on_end);
  // Input from now on is not read.
  void Drain() { draining_ = true; }
  void Print(const std::string& line) { streams_.Write(line + "\n"); }

 private:
  void PrintAnswer(std::string_view id, const std::string& line);
  void Submit(const Stream::Message& message);

  Host& host_;
  StandardStreams streams_;
  Stream stream_;
  std::multiset<std::string> open_ids_;
  bool draining_ = false;
};

}  // namespace muster::shim
