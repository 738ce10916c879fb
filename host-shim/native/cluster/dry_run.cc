#include "cluster/dry_run.h"

#include <limits>

#include "base/text.h"
#include "base/timestamp.h"
#include "json/reader.h"
#include "protocol/calls.h"

namespace muster::shim {
namespace {

bool IsBinding(const protocol::Request& write) { return write.path.ends_with("/binding"); }

std::string WithoutTimes(std::string_view body) {
  static const std::string kWake = Concat(Quote(kWakeAnnotation), ":\"");
  constexpr std::size_t kTimestampSize = std::string_view("2006-01-02T15:04:05Z").size();
  std::string rest;
  while (!body.empty()) {
    if (IsDigit(body.front()) && ParseTimestamp(body.substr(0, kTimestampSize))) {
      body.remove_prefix(kTimestampSize);
      continue;
    }
    if (!IsDigit(body.front()) || !rest.ends_with(kWake)) rest += body.front();
    body.remove_prefix(1);
  }
  return rest;
}

// Empty if it is absent.
std::string_view MemberOf(const protocol::Request& write, std::string_view name) {
  json::Reader in(write.body.text);
  std::string_view member;
  in.Member(name, [&] { member = in.Skip(); });
  return member;
}

}  // namespace

HttpResponse DryRunAnswer(const protocol::Request& write) {
  if (IsBinding(write)) return {.status = 403, .body = "muster.sched: not bound, in a dry run"};
  // The module trusts its own write until the watch reaches this version, which it never will.
  return {.status = 200,
          .body = Concat(R"({"metadata":{"resourceVersion":")",
                         std::numeric_limits<std::int64_t>::max(), R"("}})")};
}

bool RepeatFilter::IsNew(const protocol::Request& write) {
  constexpr std::size_t kMostRemembered = 1'000'000;
  if (write.method == "DELETE" && !MemberOf(write, "dryRun").empty()) return false;
  if (seen_.size() == kMostRemembered) seen_.clear();
  const std::string gist = FreesDevices(write) ? ""
                           : IsBinding(write)  ? std::string(MemberOf(write, "metadata"))
                                               : WithoutTimes(write.body.text);
  return seen_.insert(std::hash<std::string>{}(write.path + gist)).second;
}

}  // namespace muster::shim
