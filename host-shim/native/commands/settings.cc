#include "commands/settings.h"

#include <sys/utsname.h>

#include <algorithm>

#include "files/text_file.h"
#include "json/reader.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

// It must be one object, to go inside an operation. The program has to act on some settings too, so
// those follow from its flags.
void CheckSettings(const std::string& file, const std::string& text) {
  json::Reader in(text);
  in.Object([&](std::string_view key) {
    if (key == "lease") in.Fail("name the Lease with --lease, so that it is watched");
    else if (key == "publishLoad") in.Fail("use --publish-load");
    else if (key == "sources") in.Fail("is set by the program");
  });
  in.ExpectEnd();
  if (!in.failed()) return;
  throw Failure(file, ", line ", 1 + std::count(text.c_str(), in.position(), '\n'), ": ",
                in.error().Message());
}

// A dry run with nothing else to show shows what --listen would write.
bool WantsReports(const RunOptions& options) {
  return !options.listen.empty() || (options.dry_run && !options.stdio && !options.publish_load);
}

void ApplySettingsFile(Host& host, const std::string& file) {
  const std::string text = ReadObjectFile(file, "a settings file");
  if (text.empty()) return;
  CheckSettings(file, text);
  // The text keeps its lines, so that an error can point into the file.
  const std::string operation = Concat(R"({"op":"configure","config":)", text, "}");
  host.Send(operation, {}, [&](const protocol::Error& error) {
    throw Failure(file, ", line ", error.line, ": ", error.message);
  });
  host.RememberConfiguration(operation);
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

}  // namespace

ObjectName LeaseName(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return {};
  return {Symbol(text.substr(0, slash)), Symbol(text.substr(slash + 1))};
}

void Configure(Host& host, const RunOptions& options) {
  if (WantsReports(options))
    host.Configure([](json::Writer& out) { out.Field("reconcile", "report"); });
  // Only a scheduler that asks Muster can be steered.
  if (!options.listen.empty())
    host.Configure([](json::Writer& out) { out.Field("planning", true); });
  if (!options.settings_file.empty()) ApplySettingsFile(host, options.settings_file);
  host.Configure([&](json::Writer& out) {
    if (options.no_planning) out.Field("planning", false);
    out.FieldIfSet("gangTimeoutMs", options.gang_timeout);
    out.FieldIfSet("qps", options.qps);
    out.FieldIfSet("burst", options.burst);
    out.Field("publishLoad", options.publish_load);
    if (!options.lease.empty()) WriteLease(out.Key("lease"), options);
    if (options.scheduler_names.empty()) return;
    out.Key("schedulerNames").Array([&] {
      for (const std::string& name : options.scheduler_names) out.Value(name);
    });
  });
}

}  // namespace muster::shim
