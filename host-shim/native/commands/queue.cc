#include "commands/queue.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <optional>

#include "base/some_of.h"
#include "commands/progress.h"
#include "commands/queue_rows.h"
#include "commands/table.h"

namespace muster::shim {
namespace {

constexpr const char* kNone = "<none>";
constexpr const char* kUnknown = "<unknown>";

// Its devices, or else its CPU.
std::string SizeOf(const QueueRow& row) {
  std::vector<std::string> parts;
  for (const auto& [resource, amount] : row.requests) {
    if (resource.view().contains('/') && amount > 0) parts.push_back(Concat(amount, " ", resource));
  }
  if (!parts.empty()) return SomeOf(parts);
  const auto cpu = row.requests.find(Symbol("cpu"));
  if (cpu == row.requests.end() || cpu->second == 0) return kNone;
  return cpu->second % 1000 == 0 ? Concat(cpu->second / 1000, " cpu")
                                 : Concat(cpu->second, "m cpu");
}

std::string Table(const std::vector<QueueRow>& rows, bool with_namespace, Millis now) {
  std::vector<Cells> lines = {
      {"NAMESPACE", "NAME", "PLACE", "QUEUE", "PODS", "SIZE", "AGE", "REASON", "START", "MESSAGE"}};
  for (const QueueRow& row : rows) {
    const bool is_answered = !row.reason.empty();
    const char* absent = is_answered ? kNone : kUnknown;
    const std::string start = row.expected_start ? "in " + FormatAge(*row.expected_start - now)
                              : row.is_overdue   ? "overdue"
                                                 : kUnknown;
    lines.push_back(
        RowFor(row.key, {row.place != 0 ? Concat(row.place) : absent,
                         row.place != 0 ? row.queue : absent, Concat(row.pods), SizeOf(row),
                         FormatAge(now - row.created), is_answered ? row.reason : kUnknown, start,
                         is_answered ? row.message : "no answer from Muster yet"}));
  }
  return Align(std::move(lines), with_namespace ? 0 : 1);
}

void WriteJob(json::Writer& out, const QueueRow& row) {
  protocol::Write(out.Key("key"), row.key);
  out.Field("pods", row.pods);
  out.Key("requests").Object([&] {
    for (const auto& [resource, amount] : row.requests) out.Field(resource, amount);
  });
  out.Field("priority", row.priority);
  out.Field("created", row.created);
  out.Field("answered", !row.reason.empty());
  out.FieldIfSet("reason", row.reason);
  out.FieldIfSet("message", row.message);
  if (row.place != 0) out.Field("place", row.place);
  out.FieldIfSet("queue", row.queue);
  out.FieldIfSet("expectedStart", row.expected_start);
  out.Field("overdue", row.is_overdue);
}

// Why the places that are shown are not 1, 2, 3 and so on.
void ExplainPlaces(const std::vector<QueueRow>& rows, const std::string& ns) {
  std::int32_t last = 0;
  bool has_gaps = false;
  bool is_stale = false;
  for (const QueueRow& row : rows) {
    if (row.place == 0) break;
    has_gaps = has_gaps || row.place > last + 1;
    is_stale = is_stale || row.place <= last;
    last = row.place;
  }
  if (has_gaps && !ns.empty())
    std::cerr << "Places count the jobs of other namespaces too, which are not shown.\n";
  if (is_stale || (has_gaps && ns.empty()))
    std::cerr << "Some places are out of date: Muster renews those at the front first.\n";
}

class QueueView {
 public:
  QueueView(const Sandbox& sandbox, const ViewOptions& view, const QueueOptions& options)
      : view_(view), options_(options) {
    const ApiServer server = FindApiServer(view.kubeconfig);
    try {
      List(sandbox, server, view.all_namespaces ? "" : view.Namespace(server));
    } catch (const Forbidden& refusal) {
      if (!view.all_namespaces) throw;
      List(sandbox, server, view.Namespace(server));
      Warn(Concat("only the namespace ", ns_, " is shown: ", refusal.what()));
    }
  }

  // Prints nothing if nothing has changed but the time, except where it can draw anew.
  void Print() {
    const Millis now = mirror_->loop().Now();
    const auto rows = ReadQueueRows(mirror_->host(), options_.scheduler_names, now);
    const std::string json = JsonList(rows, WriteJob);
    const std::string before = std::exchange(shown_, json);
    const bool redraws =
        options_.watch && !view_.json_output && ::isatty(STDOUT_FILENO) != 0 && CanDrawProgress();
    if (json == before && !redraws) return;

    if (redraws) std::cout << "\x1b[H\x1b[J";
    else if (!before.empty() && !view_.json_output) std::cout << '\n';
    if (view_.json_output) std::cout << json;
    else if (!rows.empty()) std::cout << Table(rows, view_.all_namespaces, now);
    if (!std::cout.flush()) throw Failure("cannot write the output: ", LastSystemError());
    if (view_.json_output) return;
    if (rows.empty()) TellOfNone("waiting jobs", ns_);
    ExplainPlaces(rows, ns_);
  }

  void Watch() {
    EventLoop& loop = mirror_->loop();
    Timer timer(loop);
    Action print_soon = [&] {
      timer.After(kSecond, [&] {
        Print();
        print_soon();
      });
    };
    loop.OnTermination([&] { loop.Stop(); });
    mirror_->WatchPods();
    print_soon();
    loop.Run();
  }

 private:
  void List(const Sandbox& sandbox, const Endpoint& server, std::string ns) {
    ns_ = std::move(ns);
    mirror_ = std::make_unique<Mirror>(sandbox, server,
                                       Listing::Scope{.ns = ns_, .only_unbound_pods = true});
    mirror_->List();
  }

  const ViewOptions& view_;
  const QueueOptions& options_;
  std::unique_ptr<Mirror> mirror_;
  std::string ns_;     // Empty for all.
  std::string shown_;  // The rows that were printed last, as JSON.
};

}  // namespace

void PrintQueue(const Sandbox& sandbox, const ViewOptions& view, const QueueOptions& options) {
  QueueView queue(sandbox, view, options);
  queue.Print();
  if (options.watch) queue.Watch();
}

}  // namespace muster::shim
