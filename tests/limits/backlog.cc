#include "limits/backlog.h"

#include <catch2/catch_test_macros.hpp>
#include <string>
#include <utility>

#include "limits/messages.h"
#include "stream/stream.h"
#include "support/json.h"

namespace muster::test {
namespace {

std::string WholeNode(int millicores = 1) {
  return Concat(R"("containers":[{"resources":{"requests":{"nvidia.com/gpu":"8","cpu":")",
                millicores, R"(m"}}}])");
}

std::string OccupantOf(int node) {
  return PodLine(Concat("running", node), "", Concat(WholeNode(), R"(,"nodeName":"n)", node, "\""));
}

std::string AdmitLine(std::string_view pod, std::string_view nodes) {
  return Concat(R"({"op":"admit","id":"a","pod":)", RefOf(pod), R"(,"nodes":[)", nodes, "]}");
}

}  // namespace

Backlog::Backlog(Call call, int nodes) : call_(std::move(call)), nodes_(nodes) {
  Send(ConfigureLine(R"("planning":true,"reconcile":"report")"));
  for (int i = 0; i < nodes; ++i) {
    Send(Concat(R"({"kind":"Node","metadata":{"name":"n)", i, R"(","labels":{"rack":"r)", i / 20,
                R"("}},"status":{"capacity":{"cpu":"64","pods":"110","nvidia.com/gpu":"8"}}})"));
  }
  Settle();
}

void Backlog::FillCluster() {
  for (int i = 0; i < nodes_; ++i) Send(OccupantOf(i));
}

void Backlog::QueueJobs(int count, Jobs jobs) {
  for (int i = 0; i < count; ++i) {
    const std::string spec = WholeNode(jobs == Jobs::kAlike ? 1 : 1 + i);
    for (const char* member : {"a", "b"})
      Send(MemberLine(Concat(member, i), Concat("g", i), 2, spec));
  }
  for (int i = 0; i < count; ++i)
    REQUIRE(Send(AdmitLine(Concat("a", i), R"("n0")")).contains(R"("ok":false)"));
  for (int i = 0; i < 5; ++i) {
    Send(DeletionLine(OccupantOf(i)));
    Settle();
  }
  REQUIRE(Send(AdmitLine("a0", R"("n0","n1")")).contains(R"("ok":true)"));
}

void Backlog::TrickleJobs(int count) {
  Send(ConfigureLine(R"("qps":1e6,"maxInFlight":100000)"));
  const std::string spec = Concat(WholeNode(), R"(,"activeDeadlineSeconds":3600)");
  for (int i = 0; i < count; ++i) {
    for (const char* member : {"a", "b"})
      Send(MemberLine(Concat(member, i), Concat("g", i), 2, spec));
    now_ += 100;
    Settle();
  }
  REQUIRE(Send(R"({"op":"query","id":"q","what":"queue","limit":1})")
              .contains(Concat(R"("total":)", count)));
}

int Backlog::Preempt(int size) {
  Send(ConfigureLine(R"("preemption":true,"qps":1e6,"maxInFlight":100000)"));
  for (int i = 0; i < 8 * nodes_; ++i) {
    Send(PodLine(
        Concat("low", i), "",
        Concat(R"("containers":[{"resources":{"requests":{"nvidia.com/gpu":"1"}}}],"nodeName":"n)",
               i % nodes_, "\"")));
  }
  for (int i = 0; i < size; ++i)
    Send(MemberLine(Concat("p", i), "urgent", size, WholeNode() + R"(,"priority":1)"));
  REQUIRE(Send(AdmitLine("p0", R"("n0")")).contains(R"("ok":false)"));
  Settle();
  return deletions_;
}

void Backlog::StartGang(int size) {
  const std::string metadata =
      Concat(R"("labels":{"muster.sched/group":"g"},"annotations":{"muster.sched/min-count":")",
             size, R"(","muster.sched/prefer-topology":"rack"})");
  for (int i = 0; i < size; ++i) Send(PodLine(Concat("p", i), metadata, WholeNode()));
  const std::string all_nodes = Repeat(R"("n#")", nodes_, ",");
  for (int i = 0; i < size; ++i) {
    const std::string pod = Concat("p", i);
    const Json reply = ParseLines(Send(AdmitLine(pod, all_nodes))).at(0);
    Send(ReserveLine(pod, reply.at("value").at("nodes").at(0).get<std::string>()));
  }
  REQUIRE(Send(TickLine(Concat(now_))).contains("/binding"));
}

std::string_view Backlog::Send(std::string_view message) {
  const std::string_view output = call_(message);
  if (HasError(output)) FAIL(output.substr(0, 500));
  return output;
}

void Backlog::Settle() {
  for (bool is_due = true; is_due;) {
    const std::string output(Send(TickLine(Concat(++now_))));
    is_due = output.contains(Concat(R"({"out":"wake","at":)", now_, "}"));
    for (const Json& line : ParseLines(output)) {
      if (line["out"] != "request") continue;
      if (line["method"] == "DELETE" && !line["body"].contains("dryRun")) ++deletions_;
      Send(Concat(R"({"op":"response","status":200,"request":)", line["request"].dump(), "}"));
      is_due = true;
    }
  }
}

}  // namespace muster::test
