#include "commands/group_rows.h"

#include <algorithm>
#include <map>
#include <utility>

#include "protocol/replies.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

using enum GroupReason;

// A running Muster may be of a later release, so its reason stays text.
struct Condition {
  std::string type, reason, message;

  auto operator<=>(const Condition&) const = default;
  void Fields(this auto& self, auto&& field) {
    field("type", self.type);
    field("reason", self.reason);
    field("message", self.message);
  }
};

struct PodStatus {
  std::vector<Condition> conditions;

  void Fields(this auto& self, auto&& field) { field("conditions", self.conditions); }
};

// How many live members show each report. They differ while a new one is being written.
using Reports = std::map<Condition, std::int32_t>;

bool IsOneOf(std::string_view reason, std::same_as<GroupReason> auto... reasons) {
  return ((reason == NameOf(reasons)) || ...);
}

template <typename Item>
void ForEach(Host& host, auto&& visit) {
  const Status read = host.ForEachItem<Item>([&](const Item& item) {
    visit(item);
    return true;
  });
  if (!read) throw Failure("cannot get the ", Item::kList, ": ", read.error().Message());
}

void CountReportOf(const protocol::PodView& pod, std::map<GroupKey, Reports>& reports) {
  const auto status = protocol::Parse<PodStatus>(pod.status.text);
  if (!status || !IsLive(pod.stage)) return;
  for (const Condition& condition : status->conditions) {
    if (condition.type == kGroupReady && !condition.reason.empty()) ++reports[pod.group][condition];
  }
}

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
  const auto most = std::ranges::max_element(reports, {}, &Reports::value_type::second);
  const Condition said = most != reports.end() ? most->first : Condition{};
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
  ForEach<protocol::PodView>(host, [&](const auto& pod) { CountReportOf(pod, reports); });
  std::vector<GroupRow> rows;
  ForEach<protocol::GroupView>(host, [&](const auto& group) { rows.push_back(RowOf(group)); });
  for (GroupRow& row : rows) TakeReport(row, reports[row.key], objects_missing);
  return rows;
}

}  // namespace muster::shim
