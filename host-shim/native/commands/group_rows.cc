#include "commands/group_rows.h"

#include <map>

#include "commands/conditions.h"
#include "commands/mirror.h"

namespace muster::shim {
namespace {

using enum GroupReason;

GroupRow RowOf(const protocol::GroupView& group) {
  GroupRow row{.key = group.key,
               .minimum = group.min_count,
               .bound = group.counts[Stage::kBound],
               .message = group.message};
  std::int32_t live = 0;
  group.counts.Each([&](Stage stage, std::int32_t count) {
    row.pods += count;
    if (IsLive(stage)) live += count;
  });
  if (group.reason) {
    row.reason = NameOf(*group.reason);
  } else if (row.message.empty()) {
    row.reason = live == 0 ? "Finished" : NameOf(kNoGang);
    row.message = live == 0 ? "no member is waiting or running" : "each pod is placed on its own";
  }
  return row;
}

// A report can lag behind the cluster, so it counts only where the listed pods agree with it.
void TakeReport(GroupRow& row, const Reports& reports, bool objects_missing) {
  const Condition said = reports.MostCommon();
  const bool placing = IsOneOf(row.reason, kPlacing, kDoesNotFit);
  if (placing) {
    row.reported =
        IsOneOf(said.reason, kPlacing, kDoesNotFit, kNeverFits, kTimedOut, kWaitingForGang);
  } else if (IsOneOf(row.reason, kPartial, kDegraded)) {
    row.reported = said.reason == row.reason && said.message.contains(BoundSoFar(row.bound));
  } else {
    row.reported = IsOneOf(row.reason, kUnknownMinimum) && objects_missing && !said.reason.empty();
  }
  if (row.reported) {
    row.reason = said.reason;
    row.message = said.message;
  } else if (placing) {
    row.message += " (no report from Muster on the pods)";
  }
}

}  // namespace

std::vector<GroupRow> ReadGroupRows(Host& host, bool objects_missing) {
  std::map<GroupKey, Reports> reports;
  ForEach<protocol::PodView>(host, [&](const auto& pod) {
    if (IsLive(pod.stage)) reports[pod.group].Count(pod);
  });
  std::vector<GroupRow> rows;
  ForEach<protocol::GroupView>(host, [&](const auto& group) { rows.push_back(RowOf(group)); });
  for (GroupRow& row : rows) TakeReport(row, reports[row.key], objects_missing);
  return rows;
}

}  // namespace muster::shim
