// Faults of the module itself.
#include <csignal>

#include "faults/rig.h"
#include "faults/tripwire.h"
#include "files/text_file.h"

namespace muster::test {
namespace {

void Trip(const Muster& muster) {
  muster.Write(Json({{"kind", "Secret"}, {"data", std::string(kTrippingInput, 'x')}}).dump());
}

// Of the gang's bindings, three are answered, two are stored but not answered, and three are on
// their way when the module is lost.
void CheckLossWhileBinding(std::string_view instructions, const std::string& cause) {
  const Scratch scratch;
  Rig rig;
  rig.Start({"--module", scratch.Write("faulty.wasm", ModuleWithTripwire(instructions)),
             "--module-deadline", "2s"});
  rig.QueueGang();
  rig.proxy().Inject({.fault = Fault::kHoldRequest, .matching = kBindings, .times = 3, .after = 5});
  rig.proxy().Inject({.fault = Fault::kHoldReply, .matching = kBindings, .times = 2, .after = 3});
  rig.MakeRoom();
  REQUIRE(rig.proxy().Strikes(Fault::kHoldRequest, 3));
  REQUIRE(rig.proxy().Strikes(Fault::kHoldReply, 2));
  REQUIRE(rig.Bound("train") == 5);

  rig.muster().Write(
      Json({{"op", "reserve"}, {"id", "open"}, {"pod", TestPod("unseen").Ref()}, {"node", "main"}})
          .dump());
  Trip(rig.muster());
  CHECK(rig.muster().Answer("open")["code"] == "module_restarted");
  CHECK(rig.Logs(cause));
  rig.CheckGangRuns();
  CHECK(rig.proxy().Seen(kPodList).size() >= 2);
}

TEST_CASE("A gang that is half bound when the module traps is bound whole") {
  CheckLossWhileBinding(kTrap, "unreachable");
}

TEST_CASE("A gang that is half bound when the module overruns its deadline is bound whole") {
  CheckLossWhileBinding(kEndlessLoop, "it overran its deadline");
}

TEST_CASE("A failed check is logged with its place, and the module is started again") {
  const Scratch scratch;
  Rig rig;
  rig.Start({"--module", scratch.Write("faulty.wasm", ModuleThatCallsItself()), kNoPlanning});
  rig.HoldGang();
  const Json condition = ConditionOf("Long", "True", "", std::string(kTrippingInput, 'x'));
  rig.muster().Write(
      Json({{"op", "admit"}, {"id", "trip"}, {"pod", TestPod("long").Condition(condition).json}})
          .dump());
  CHECK(rig.muster().Answer("trip")["code"] == "module_restarted");
  CHECK(rig.Logs("the module is lost (a check failed at wasm/entry/reactor.cc:"));
  rig.MakeRoom();
  rig.CheckGangRuns();
}

TEST_CASE("muster eval and muster replay name the place of a failed check") {
  const Scratch scratch;
  const std::string module = scratch.Write("faulty.wasm", ModuleThatCallsItself());
  const Json pod = TestPod("long")
                       .Condition(ConditionOf("Long", "True", "", std::string(kTrippingInput, 'x')))
                       .json;
  const std::string recording = shim::ReadFile(SourcePath("tests/recordings/stuck-gang.v1.jsonl")) +
                                Json({{"in", Json::array({pod})}, {"hash", "0"}}).dump() + "\n";
  for (const Ran& ran : {Run({ProgramPath(), "eval", "--module", module}, pod.dump()),
                         Run({ProgramPath(), "replay", "--module", module, "-"}, recording)}) {
    CAPTURE(ran.err);
    CHECK(ran.err.contains("the module stopped: a check failed at wasm/entry/reactor.cc:"));
    CHECK(ran.exit_code == 1);
  }
}

TEST_CASE("Held bind calls are answered when Muster is stopped while its module keeps trapping") {
  const Scratch scratch;
  Rig rig;
  rig.StartMuster(
      {"--module", scratch.Write("faulty.wasm", ModuleWithTripwire(kTrap)), kNoPlanning});
  const Process scheduler = StartScheduler(rig, rig.muster());
  rig.HoldGang();
  // From now on, each list of the pods trips it.
  const std::string padding(kTrippingInput, 'x');
  rig.Create({IdlePods(1)[0].With("/spec/containers/0/args", Json::array({padding}))});
  REQUIRE(rig.Logs("starting it again in 3s"));
  rig.muster().Signal(SIGTERM);
  CHECK(rig.muster().Wait() == 0);
  // With no answer, the scheduler would report the end of the connection instead.
  CHECK(Eventually(
      [&] { return scheduler.Err().contains("err=\"muster.sched: Muster is stopping"); }));
  CHECK(rig.Bound("train") == 0);
}

}  // namespace
}  // namespace muster::test
