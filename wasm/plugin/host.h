// What kube-scheduler-wasm-extension offers its guest.
#pragma once

#include <optional>
#include <string_view>

#include "base/symbol.h"

namespace muster::plugin::host {

// These share one buffer, so a view lasts until the next of them is called. They give nothing for
// a value of more than 4 MiB, which is over twice what etcd stores by default.
std::optional<std::string_view> Config();
std::optional<std::string_view> CurrentPod();
// Also nothing for a node that is gone. It reads the scheduler's snapshot without a lock, so it
// must not be called from `unreserve`, which may run while the snapshot is being updated.
std::optional<std::string_view> Node(const Symbol& name);

// In a buffer of its own.
std::string_view CurrentNodeName();

// Writes a line to the scheduler's log.
void Log(std::string_view message);

// Fails `_start`, and so the scheduler, which prints the message.
[[noreturn]] void Exit(std::string_view message);

}  // namespace muster::plugin::host
