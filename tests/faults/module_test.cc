// Faults of the module itself.
#include "faults/rig.h"
#include "faults/tripwire.h"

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
  rig.HoldGang();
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

}  // namespace
}  // namespace muster::test
