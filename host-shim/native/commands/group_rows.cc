#include "commands/group_rows.h"

#include <algorithm>
#include <map>
#include <utility>

#include "failure.h"
#include "gangs/report.h"
#include "json/reader.h"
#include "objects/pod_json.h"

namespace muster::shim {
namespace {

struct Said {
  std::string reason, message;
  auto operator<=>(const Said&) const = default;
};
// How many live members show each report. They differ while a new one is being written.
using Reports = std::map<Said, std::int32_t>;

bool IsOneOf(std::string_view reason, const auto&... reasons) {
  return ((reason == reasons) || ...);
}

// The module answers a query at once.
void ForEach(Host& host, std::string_view what,
             const std::function<void(json::Reader&)>& read_item) {
  constexpr std::int64_t kPage = 10'000;
  for (std::int64_t offset = 0, total = 1; offset < total; offset += kPage) {
    const auto query = [&](json::Writer& out) {
      out.Field("what", what);
      out.Field("offset", offset);
      out.Field("limit", kPage);
    };
    host.Ask("query", query, [&](const OutputLine& reply) {
      json::Reader in(reply.value);
      in.Object([&](std::string_view key) {
        if (key == "total") total = in.Integer(0, kNever);
        else if (key == "items") in.Array([&] { read_item(in); });
      });
      if (in.failed())
        throw Failure("cannot get the ", what, ": ",
                      reply.value.empty() ? reply.message : in.error().Message());
    });
  }
}

void ReadReportOfPod(json::Reader& in, std::map<GroupKey, Reports>& reports) {
  GroupKey group;
  bool live = false;
  Said said;
  const auto read_condition = [&] {
    Said condition;
    std::string_view type;
    in.Object([&](std::string_view key) {
      if (key == "type") type = in.String();
      else if (key == "reason") condition.reason = in.String();
      else if (key == "message") condition.message = in.String();
    });
    if (type == kGroupReady) said = std::move(condition);
  };
  in.Object([&](std::string_view key) {
    if (key == "group") group = ReadGroupKey(in);
    else if (key == "stage") live = IsLive(in.OneOf<Stage>());
    else if (key == "status") in.Member("conditions", [&] { in.Array(read_condition); });
  });
  if (live && !said.reason.empty()) ++reports[group][said];
}

GroupRow ReadRow(json::Reader& in) {
  GroupRow row;
  std::int32_t live = 0;
  const auto read_count = [&](std::string_view name) {
    const Stage stage = FromName<Stage>(name).value_or(Stage::kFailed);
    const std::int32_t count = in.Int32(0);
    row.pods += count;
    if (IsLive(stage)) live += count;
    if (stage == Stage::kBound) row.bound = count;
  };
  in.Object([&](std::string_view key) {
    if (key == "key") row.key = ReadGroupKey(in);
    else if (key == "minCount") row.minimum = in.Int32(0);
    else if (key == "counts") in.Object(read_count);
    else if (key == "reason") row.reason = in.String();
    else if (key == "message") row.message = in.String();
  });
  if (row.reason.empty()) {
    row.reason = live == 0 ? "Finished" : "NoGang";
    row.message = live == 0 ? "no member is waiting or running" : "each pod is placed on its own";
  }
  return row;
}

// A report can lag behind the cluster, so it counts only where the listed pods agree with it.
void TakeReport(GroupRow& row, const Reports& reports, bool objects_missing) {
  const auto most = std::ranges::max_element(reports, {}, &Reports::value_type::second);
  const Said said = most != reports.end() ? most->first : Said{};
  const bool placing = IsOneOf(row.reason, "Placing", "DoesNotFit");
  if (placing) {
    row.reported = IsOneOf(said.reason, "Placing", "DoesNotFit", "TimedOut", "WaitingForGang");
  } else if (IsOneOf(row.reason, "Partial", "Degraded")) {
    row.reported = said.reason == row.reason && said.message.contains(BoundSoFar(row.bound));
  } else {
    row.reported = row.reason == "UnknownMinimum" && objects_missing && !said.reason.empty();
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
  ForEach(host, "pods", [&](json::Reader& in) { ReadReportOfPod(in, reports); });
  std::vector<GroupRow> rows;
  ForEach(host, "groups", [&](json::Reader& in) { rows.push_back(ReadRow(in)); });
  for (GroupRow& row : rows) TakeReport(row, reports[row.key], objects_missing);
  return rows;
}

}  // namespace muster::shim
