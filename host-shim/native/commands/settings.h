#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "base/names.h"
#include "commands/run.h"
#include "commands/settings_file.h"
#include "runtime/host.h"

namespace muster::shim {

// Gives the module the settings file, under what the flags set, and follows the file's changes.
class Settings {
 public:
  // Throws a Failure, with the line if the file is to blame. A later fault is only logged.
  Settings(EventLoop& loop, Host& host, const RunOptions& options);

  // As at the start, for good: the right to delete must not come with the edit of a file.
  [[nodiscard]] bool preempts() const { return preempts_; }

 private:
  // Or why the file cannot be used.
  using Reading = std::expected<SettingsFile, std::string>;

  void Poll();
  [[nodiscard]] Reading Read() const;
  void Reload(const SettingsFile& file);
  void WarnOfIdleSettings(const SettingsFile& file) const;
  [[nodiscard]] bool PlansByDefault() const;
  [[nodiscard]] std::string Blame(const protocol::Error& error) const;

  Host& host_;
  const RunOptions& options_;
  bool preempts_ = false;
  bool has_pinned_preemption_ = false;
  Host::Layer file_layer_ = 0;
  Reading last_read_;
  Reading last_judged_;
  Timer next_poll_;
};

// From "NAMESPACE/NAME"; empty if no Lease is named.
ObjectName LeaseName(std::string_view text);

}  // namespace muster::shim
