#pragma once

#include <stop_token>
#include <string_view>

#include "net/endpoint.h"

namespace muster::shim {

inline constexpr std::string_view kExecV1 = "client.authentication.k8s.io/v1";
inline constexpr std::string_view kExecV1Beta1 = "client.authentication.k8s.io/v1beta1";

// Runs the plugin to its end, and reads the ExecCredential that it prints. Throws a Failure that
// quotes none of that output. Unless the plugin's errors go to a terminal, it quotes their end.
Identity AskPlugin(const ExecPlugin& plugin, const std::stop_token& stop = {});

}  // namespace muster::shim
