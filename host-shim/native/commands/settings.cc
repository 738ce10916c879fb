#include "commands/settings.h"

#include <sys/utsname.h>

#include <filesystem>
#include <utility>

#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

constexpr Millis kPollInterval = 500;

void LogBadFile(std::string_view problem) {
  Log(Level::kError, problem, "; the settings stay as they were");
}

// A dry run with nothing else to show shows what --listen would write.
bool WantsReports(const RunOptions& options) {
  return !options.listen.empty() || (options.dry_run && !options.stdio && !options.publish_load);
}

std::string HostName() {
  utsname system{};
  ::uname(&system);
  return system.nodename;
}

void WriteLease(json::Writer& out, const RunOptions& options) {
  const ObjectName lease = LeaseName(options.lease);
  out.Object([&] {
    out.Field("namespace", lease.ns);
    out.Field("name", lease.name);
    out.Field("holder", options.lease_holder.empty() ? HostName() : options.lease_holder);
  });
}

void WriteFlags(json::Writer& out, const RunOptions& options) {
  if (options.no_planning) out.Field("planning", false);
  if (options.direct_bind) out.Field("directBind", true);
  out.FieldIfSet("gangTimeoutMs", options.gang_timeout);
  out.FieldIfSet("qps", options.qps);
  out.FieldIfSet("burst", options.burst);
  out.Field("publishLoad", options.publish_load);
  if (!options.lease.empty()) WriteLease(out.Key("lease"), options);
  if (options.scheduler_names.empty()) return;
  out.Key("schedulerNames").Array([&] {
    for (const std::string& name : options.scheduler_names) out.Value(name);
  });
}

}  // namespace

ObjectName LeaseName(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return {};
  return {Symbol(text.substr(0, slash)), Symbol(text.substr(slash + 1))};
}

Settings::Settings(EventLoop& loop, Host& host, const RunOptions& options)
    : host_(host), options_(options), next_poll_(loop) {
  const std::string& path = options.settings_file;
  const SettingsFile file = path.empty() ? SettingsFile() : ReadSettingsFile(path);
  last_read_ = last_judged_ = file;
  preempts_ = options.preemption || file.preemption;

  host.Configure([&](json::Writer& out) {
    if (WantsReports(options)) out.Field("reconcile", "report");
    if (PlansByDefault()) out.Field("planning", true);
  });
  const Answer<Host::Layer> layer = host.AddLayer(file.text);
  if (!layer) throw Failure(Blame(layer.error()));
  file_layer_ = *layer;
  host.Configure([&](json::Writer& out) {
    WriteFlags(out, options);
    if (preempts_) out.Field("preemption", true);
  });
  WarnOfIdleSettings(file);
  // A pipe can be read only once.
  if (std::filesystem::is_regular_file(path)) Poll();
}

// It goes by the content, so it does not matter how the file was replaced. One that is being
// written may be empty or cut short, so the content counts once it has been read twice in a row.
void Settings::Poll() {
  next_poll_.After(kPollInterval, [this] { Poll(); });
  const Reading reading = Read();
  const bool is_steady = std::exchange(last_read_, reading) == reading;
  if (!is_steady || !host_.running() || std::exchange(last_judged_, reading) == reading) return;
  reading ? Reload(*reading) : LogBadFile(reading.error());
}

Settings::Reading Settings::Read() const {
  try {
    return ReadSettingsFile(options_.settings_file);
  } catch (const Failure& failure) {
    return std::unexpected(failure.what());
  }
}

void Settings::Reload(const SettingsFile& file) {
  const bool moves_preemption = !options_.preemption && file.preemption != preempts_;
  // Not at the start, because a module of ABI 1.0 lacks the setting.
  if (moves_preemption && !std::exchange(has_pinned_preemption_, true))
    host_.Configure([&](json::Writer& out) { out.Field("preemption", preempts_); });
  if (const Answer<void> taken = host_.ReplaceLayer(file_layer_, file.text); !taken)
    return LogBadFile(Blame(taken.error()));
  if (moves_preemption) {
    Log(Level::kWarn, options_.settings_file, ": preemption cannot change while Muster runs, and ",
        "stays ", preempts_ ? "on" : "off", " until it is restarted");
  }
  WarnOfIdleSettings(file);
  Log(Level::kInfo, "applied the changed settings of ", options_.settings_file);
}

void Settings::WarnOfIdleSettings(const SettingsFile& file) const {
  if (!options_.no_planning && file.planning.value_or(PlansByDefault())) return;
  const std::string_view cause = options_.no_planning ? "--no-planning turns off"
                                 : file.planning      ? "the settings turn off"
                                                      : "is off without --listen";
  if (file.has_queues)
    Log(Level::kWarn, "the queues have no effect without planning, which ", cause);
  if (preempts_) Log(Level::kWarn, "preemption has no effect without planning, which ", cause);
}

// Only a scheduler that asks Muster can be steered, but a dry run needs none to choose victims.
bool Settings::PlansByDefault() const {
  return !options_.listen.empty() || (options_.dry_run && preempts_);
}

std::string Settings::Blame(const protocol::Error& error) const {
  return Concat(options_.settings_file, error.line > 0 ? Concat(", line ", error.line) : "", ": ",
                error.message);
}

}  // namespace muster::shim
