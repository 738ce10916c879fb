// How victims are evicted, and what happens at bad moments.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "unit/queue_rig.h"

namespace muster::test {
namespace {

// "try", "mark" or "delete", or else nothing.
std::string StepOf(const Json& request) {
  if (request["method"] == "DELETE") return request["body"].contains("dryRun") ? "try" : "delete";
  return request["body"].dump().contains("preempting to") ? "mark" : "";
}

bool Is(const Json& request, const std::string& step, const std::string& pod) {
  return StepOf(request) == step && request["path"].get<std::string>().contains("/" + pod);
}

// The gang "low" has both nodes.
struct Full : Queueing {
  Full() : Queueing(2, {{"preemption", true}}) { Run(GpuGang("low", 2), {"n0", "n1"}); }

  void SubmitUrgent() { Submit(AtPriority(100, GpuGang("urgent", 2))); }
  void Refuse(const std::string& step, const std::string& pod, int status,
              const std::string& message = "no") {
    intercept = [=, this](const Json& request) {
      if (Is(request, step, pod)) Answer(request, status, {{"message", message}});
      return Is(request, step, pod);
    };
  }
  void Relent() { Refuse("nothing", "", 0); }
  [[nodiscard]] std::string Steps() const {
    std::string steps;
    for (const Json& request : requests) {
      if (const std::string step = StepOf(request); !step.empty())
        steps += (steps.empty() ? "" : " ") + step;
    }
    return steps;
  }
};

TEST_CASE("Every victim is tried, and then marked, before any is deleted by its UID") {
  Full s;
  s.SubmitUrgent();
  CHECK(s.Steps() == "try try mark mark delete delete");
  for (const Json& request : s.requests) {
    if (Is(request, "delete", "low-1"))
      CHECK(request["body"]["preconditions"]["uid"] == "uid-low-1");
  }
}

TEST_CASE("A refusal before the first deletion leaves the gang whole, and is tried again later") {
  const std::string step = GENERATE("try", "mark");
  Full s;
  s.Refuse(step, "low-1", GENERATE(403, 500));
  s.SubmitUrgent();
  s.Wait(30 * kSecond);
  CHECK(s.Evicted().empty());
  CHECK(s.NewsOf("evictionRefused") == "low");
  CHECK(s.Shown("low-0", "DisruptionTarget").value("status", "False") == "False");
  CHECK(s.Group(s.pods.at("low-0"))["reason"] == "Complete");
  s.Relent();
  s.Wait(kMinute);
  CHECK(s.Evicted() == "low-0 low-1");
}

TEST_CASE("A deletion that fails once another has gone is tried until it works") {
  Full s;
  s.Refuse("delete", "low-1", 403);
  s.SubmitUrgent();
  s.Wait(10 * kMinute);
  CHECK(s.NewsOf("evictionRefused") == "low");
  s.Relent();
  s.Wait(kMinute);
  CHECK(s.Evicted() == "low-0 low-1");
}

TEST_CASE("Without the right to delete, the module says so once and goes on") {
  Full s;
  s.Refuse("try", "low", 403, R"(pods is forbidden: User "u" cannot delete resource "pods")");
  s.SubmitUrgent();
  s.Wait(10 * kMinute);
  CHECK(s.NewsOf("evictionRefused") == "low");
  CHECK_FALSE(s.Steps().contains("mark"));
  s.End("low");
  CHECK(s.Runs("urgent"));
}

TEST_CASE("If the preemptor is deleted before the first deletion, nobody is evicted") {
  const std::string step = GENERATE("try", "mark");
  Full s;
  s.intercept = [&](const Json& request) {
    if (Is(request, step, "low-1")) {
      for (const TestPod& pod : s.Named("urgent")) s.Delete(pod);
    }
    return false;
  };
  s.SubmitUrgent();
  s.Wait(kMinute);
  CHECK(s.Evicted().empty());
  CHECK(s.Shown("low-1", "DisruptionTarget").value("status", "False") == "False");
}

TEST_CASE("A victim's name that has come back with another UID is left alone") {
  Full s;
  s.Refuse("delete", "low-1", 409);
  s.SubmitUrgent();
  s.Wait(kMinute);
  CHECK(s.Steps() == "try try mark mark delete delete");
}

TEST_CASE("A successor finishes an eviction that was cut short, and chooses nobody else") {
  const std::string step = GENERATE("mark", "delete");
  Full s;
  s.AddNode("n2");
  s.Run(GpuGang("other", 1), {"n2"});
  s.intercept = [&](const Json& request) { return Is(request, step, "low-1"); };
  s.SubmitUrgent();

  Queueing successor(3, {{"preemption", true}});
  successor.Wait(s.now() - kStart);
  for (const auto& [name, pod] : s.pods) successor.Store(pod);
  successor.Wait(kSecond);
  CHECK(successor.Evicted() == (step == "mark" ? "low-0 low-1" : "low-1"));
  successor.End("low");
  CHECK(successor.Runs("urgent"));
}

}  // namespace
}  // namespace muster::test
