// The settings file changes, and breaks, while `muster run` follows it.
#include <filesystem>

#include "cluster/control_plane.h"
#include "faults/tripwire.h"

namespace muster::test {
namespace {

struct Following {
  Json Ask(const std::string& what) {
    return muster.Ask({{"op", "query"}, {"what", what}})["value"];
  }
  int Timeout() { return Ask("settings")["requestTimeoutMs"]; }
  bool Plans() { return Ask("queues")["total"] > 0; }

  void Change(std::string_view text) {
    scratch.Write("settings.yaml", text);
    ++changes;
    REQUIRE(Eventually([&] { return muster.TimesLogged("applied the changed") == changes; }));
  }

  ControlPlane cluster;
  Scratch scratch;
  Muster muster{cluster,
                {"--stdio", "--no-planning", "--settings",
                 scratch.Write("settings.yaml", "requestTimeoutMs: 1000\n"), "--module",
                 scratch.Write("faulty.wasm", ModuleWithTripwire(kTrap))}};
  std::size_t changes = 0;
};

void CheckBadFilesChangeNothing(Following& run) {
  const int before = run.Timeout();
  run.scratch.Write("settings.yaml", "requestTimeoutMs: 3000\nqsp: 5\n");
  CHECK(run.muster.Logs("settings.yaml, line 2: config.qsp: "));
  run.scratch.Write("settings.yaml", "requestTimeoutMs: 3000\n\nqueues: [\n");
  CHECK(Eventually([&] { return run.muster.TimesLogged("the settings stay as they were") == 2; }));
  std::filesystem::remove(run.scratch.Path("settings.yaml"));
  CHECK(run.muster.Logs("No such file or directory; the settings stay as they were"));
  CHECK(run.Timeout() == before);
}

TEST_CASE("A changed settings file replaces the old one, under the flags, also for a new module") {
  Following run;
  CHECK(run.Timeout() == 1000);
  run.Change("requestTimeoutMs: 2000\nplanning: true\nqueues: [{name: a, namespaces: [a]}]\n");
  CHECK(run.Timeout() == 2000);
  CHECK_FALSE(run.Plans());
  CHECK(run.muster.Logs("warn the queues have no effect without planning, which --no-planning"));
  CheckBadFilesChangeNothing(run);

  run.Change("\xEF\xBB\xBFpreemption: true\r\n");
  CHECK(run.muster.Logs("preemption cannot change while Muster runs, and stays off"));
  CHECK(run.Timeout() == 30'000);
  run.muster.Write(Json({{"kind", "Secret"}, {"data", std::string(kTrippingInput, 'x')}}).dump());
  REQUIRE(run.muster.Logs("the module is lost"));
  REQUIRE(Eventually([&] { return run.Ask("stats")["ready"] == true; }));
  CHECK(run.Timeout() == 30'000);

  // What came over --stdio stays on top.
  run.muster.Write(R"({"op":"configure","config":{"requestTimeoutMs":4000}})");
  run.Change("requestTimeoutMs: 5000\n");
  CHECK(run.Timeout() == 4000);
  CHECK(run.muster.TimesLogged("the settings stay as they were") == 3);
}

}  // namespace
}  // namespace muster::test
