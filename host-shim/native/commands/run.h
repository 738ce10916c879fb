#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "cluster/kubeconfig.h"
#include "cluster/watcher.h"
#include "runtime/recorder.h"
#include "runtime/sandbox.h"

namespace muster::shim {

struct RunOptions {
  KubeconfigChoice kubeconfig;
  std::string listen;
  std::string metrics_listen;
  bool stdio = false;
  bool dry_run = false;
  Recorder::Options recording;
  Millis drain_timeout = 20 * kSecond;
  Millis watch_timeout = kDefaultWatchTimeout;

  std::string lease;  // NAMESPACE/NAME.
  std::string lease_holder;

  std::string load_watcher;  // A URL.
  bool metrics_server = false;
  Millis load_interval = 30 * kSecond;
  bool publish_load = false;

  // The module's settings. The flags override the file.
  std::string settings_file;
  bool no_planning = false;
  bool preemption = false;
  bool direct_bind = false;
  std::optional<Millis> gang_timeout;
  std::optional<double> qps;
  std::optional<std::int32_t> burst;
  std::vector<std::string> scheduler_names;
};

// `muster run`: hosts the module against a cluster until it is told to stop.
void Run(const Sandbox& sandbox, const RunOptions& options);

}  // namespace muster::shim
