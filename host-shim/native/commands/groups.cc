#include "commands/groups.h"

#include <algorithm>
#include <iostream>

#include "base/names.h"
#include "cluster/listing.h"
#include "commands/group_rows.h"
#include "commands/progress.h"
#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

using Cells = std::vector<std::string>;

std::size_t Width(std::string_view utf8) {
  return static_cast<std::size_t>(
      std::ranges::count_if(utf8, [](unsigned char c) { return (c & 0xC0) != 0x80; }));
}

// As kubectl aligns them.
std::string Align(const std::vector<Cells>& lines, std::size_t first_column) {
  constexpr std::size_t kGap = 3;
  std::vector<std::size_t> widths(lines.front().size());
  for (const Cells& cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], Width(cells[i]));
  }
  std::string text;
  for (const Cells& cells : lines) {
    for (std::size_t i = first_column; i + 1 < cells.size(); ++i)
      text += cells[i] + std::string(widths[i] - Width(cells[i]) + kGap, ' ');
    text += cells.back() + "\n";
  }
  return text;
}

std::string Table(const std::vector<GroupRow>& rows, bool with_namespace) {
  std::vector<Cells> lines = {
      {"NAMESPACE", "NAME", "SOURCE", "MIN", "PODS", "BOUND", "STATUS", "MESSAGE"}};
  for (const GroupRow& row : rows) {
    const std::string name = OneLine(row.key.DisplayName());
    const std::size_t slash = name.find('/');
    const std::string minimum = !row.minimum        ? "<unknown>"
                                : *row.minimum == 0 ? "<none>"
                                                    : Concat(*row.minimum);
    lines.push_back({name.substr(0, slash), name.substr(slash + 1), Concat(NameOf(row.key.source)),
                     minimum, Concat(row.pods), Concat(row.bound), OneLine(row.reason),
                     OneLine(row.message)});
  }
  return Align(lines, with_namespace ? 0 : 1);
}

std::string JsonList(const std::vector<GroupRow>& rows) {
  const auto write_row = [](json::Writer& out, const GroupRow& row) {
    protocol::Write(out.Key("key"), row.key);
    out.Key("minCount").Raw(row.minimum ? Concat(*row.minimum) : "null");
    out.Field("pods", row.pods);
    out.Field("bound", row.bound);
    out.Field("reason", row.reason);
    out.Field("message", row.message);
    out.Field("reported", row.reported);
  };
  return json::ObjectText([&](json::Writer& out) {
    out.Key("items").Array([&] {
      for (const GroupRow& row : rows) out.Object([&] { write_row(out, row); });
    });
  });
}

std::vector<GroupRow> Fetch(const Sandbox& sandbox, const Endpoint& server, const std::string& ns) {
  EventLoop loop;
  HttpClient api(loop, server);
  const Progress progress("listing pods");
  Host host(loop, [&] { return sandbox.Instantiate(); });
  host.OnLost([] { throw Failure("the module stopped before the pods were listed"); });
  const std::vector<std::string> gaps = ListOnce(loop, host, api, ns);
  std::vector<GroupRow> rows = ReadGroupRows(host, !gaps.empty());
  // Few may read every kind of group object, and it only matters if one is in use.
  if (std::ranges::any_of(rows, [](const GroupRow& row) { return !row.minimum; })) {
    for (const std::string& gap : gaps) std::cerr << "Warning: " << OneLine(gap) << '\n';
  }
  return rows;
}

}  // namespace

void PrintGroups(const Sandbox& sandbox, const GroupsOptions& options) {
  const ApiServer server = FindApiServer(options.kubeconfig);
  const std::string& chosen = options.ns.empty() ? server.default_namespace : options.ns;
  const std::string ns = options.all_namespaces ? "" : chosen;
  if (!ns.empty() && !IsDnsLabel(ns)) throw Failure(Quote(ns), " is not a namespace's name");

  const std::vector<GroupRow> rows = Fetch(sandbox, server, ns);
  if (options.json_output) std::cout << JsonList(rows) << '\n';
  else if (!rows.empty()) std::cout << Table(rows, options.all_namespaces);
  else if (ns.empty()) std::cerr << "No resources found\n";
  else std::cerr << "No resources found in " << ns << " namespace.\n";
}

}  // namespace muster::shim
