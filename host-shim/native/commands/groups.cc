#include "commands/groups.h"

#include <algorithm>
#include <iostream>

#include "commands/group_rows.h"
#include "commands/table.h"

namespace muster::shim {
namespace {

std::string Table(const std::vector<GroupRow>& rows, bool with_namespace) {
  std::vector<Cells> lines = {
      {"NAMESPACE", "NAME", "SOURCE", "MIN", "PODS", "BOUND", "STATUS", "MESSAGE"}};
  for (const GroupRow& row : rows) {
    const std::string minimum = !row.minimum        ? "<unknown>"
                                : *row.minimum == 0 ? "<none>"
                                                    : Concat(*row.minimum);
    lines.push_back(RowFor(row.key, {Concat(NameOf(row.key.source)), minimum, Concat(row.pods),
                                     Concat(row.bound), row.reason, row.message}));
  }
  return Align(std::move(lines), with_namespace ? 0 : 1);
}

void WriteGroup(json::Writer& out, const GroupRow& row) {
  protocol::Write(out.Key("key"), row.key);
  out.Key("minCount").Raw(row.minimum ? Concat(*row.minimum) : "null");
  out.Field("pods", row.pods);
  out.Field("bound", row.bound);
  out.Field("reason", row.reason);
  out.Field("message", row.message);
  out.Field("reported", row.reported);
}

bool BearsOnGroups(ApiResource resource) {
  return IsOptional(resource) && !IsClaimOrVolume(resource) &&
         resource != ApiResource::kKueueWorkloads && resource != ApiResource::kDisruptionBudgets;
}

}  // namespace

void PrintGroups(const Sandbox& sandbox, const ViewOptions& options) {
  const ApiServer server = FindApiServer(options.kubeconfig);
  const std::string ns = options.all_namespaces ? "" : options.Namespace(server);
  Mirror mirror(sandbox, server, {.ns = ns, .includes = BearsOnGroups});
  const std::vector<std::string> gaps = mirror.List();
  const std::vector<GroupRow> rows = ReadGroupRows(mirror.host(), !gaps.empty());
  // Few may read every kind of group object, and it only matters if one is in use.
  if (std::ranges::any_of(rows, [](const GroupRow& row) { return !row.minimum; }))
    std::ranges::for_each(gaps, Warn);

  if (options.json_output) std::cout << JsonList(rows, WriteGroup);
  else if (!rows.empty()) std::cout << Table(rows, options.all_namespaces);
  else TellOfNone("resources", ns);
}

}  // namespace muster::shim
