#pragma once

#include <memory>
#include <string>

#include "engine/engine.h"

namespace muster {

// Moves the engine's state out and in, in pages that each fit a buffer.
class Snapshots {
 public:
  // The first page is of the state as it is now. The others are of that same instant.
  Status Take(const op::Snapshot& op, const Engine& engine, Output& output);
  // Replaces the engine at the last page.
  Status Restore(const op::Restore& op, std::unique_ptr<Engine>& engine, Output& output);

 private:
  std::string outgoing_;
  std::string outgoing_checksum_;
  std::string incoming_;
  std::int32_t incoming_pages_ = 0;
};

}  // namespace muster
