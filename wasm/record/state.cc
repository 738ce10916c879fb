#include "record/state.h"

#include <utility>

#include "record/archive.h"
#include "record/consistency.h"
#include "record/state_format.h"

namespace muster {

void StateFormat::Save(json::Writer& out, const Engine& engine) {
  const CallQueue& calls = engine.cluster_.calls;
  archive::Save<StateFormat>(out.Key("engine"), engine);
  out.Key("pods").Array([&] {
    for (const auto& [name, pod] : engine.cluster_.pods.by_name())
      archive::Save<StateFormat>(out, *pod);
  });
  out.Key("podCalls").Array([&] {
    for (const auto& [uid, slot] : calls.slots_) archive::Save<StateFormat>(out, slot->calls);
  });
  EnumArray<CallType, std::vector<Symbol>> lanes;
  calls.lanes_.Each([&](CallType type, const auto& lane) {
    for (const auto* slot : lane) lanes[type].push_back(slot->calls.ref().uid);
  });
  archive::Save<StateFormat>(out.Key("lanes"), lanes);
}

void StateFormat::Load(json::Reader& in, Engine& engine) {
  Cluster& cluster = engine.cluster_;
  CallQueue& calls = cluster.calls;
  EnumArray<CallType, std::vector<Symbol>> lanes;
  const auto load_pod = [&] {
    Pod pod = archive::Loaded<StateFormat, Pod>(in);
    if (!IsValid(pod.ref)) return in.Fail("is not a valid pod");
    if (cluster.pods.ByUid(pod.ref.uid) != nullptr || cluster.pods.ByName(pod.ref.name) != nullptr)
      return in.Fail("is there twice");
    cluster.groups.OnPodChanged(nullptr, &cluster.pods.Insert(std::move(pod)));
  };
  const auto load_calls = [&] {
    PodCalls loaded({});
    archive::Load<StateFormat>(in, loaded);
    if (!IsValid(loaded.ref())) return in.Fail("is not a valid pod", "pod");
    CallQueue::Slot& slot = calls.SlotFor(loaded.ref());
    slot.calls = std::move(loaded);
  };
  in.Object([&](std::string_view key) {
    if (key == "engine") archive::Load<StateFormat>(in, engine);
    else if (key == "pods") in.Array(load_pod);
    else if (key == "podCalls") in.Array(load_calls);
    else if (key == "lanes") archive::Load<StateFormat>(in, lanes);
  });

  for (const auto& [uid, slot] : calls.slots_) slot->timer = calls.timers_.At(uid);
  lanes.Each([&](CallType type, const std::vector<Symbol>& uids) {
    for (const Symbol& uid : uids) {
      CallQueue::Slot* slot = calls.FindSlot(uid);
      if (slot != nullptr && slot->calls.NextRequest()) calls.MoveToLane(*slot, type);
      else in.Fail(Concat(Quote(uid), " has nothing to send"), "lanes");
    }
  });
  cluster.groups.changed_.clear();
  engine.announced_wake_.reset();  // Its host has not been told anything yet.

  in.ExpectEnd();
  const Status consistent = CheckConsistency({
      .cluster = cluster,
      .gangs = cluster.gangs.gangs_,
      .attempting = cluster.gangs.attempting_,
      .gang_wakes = cluster.gangs.wakes_,
      .reported = SortedKeys(engine.reporter_.schedule_.entries_),
      .reports_due = engine.reporter_.schedule_.due_,
      .reservations = engine.reservations_.by_uid_,
      .call_timers = calls.timers_,
  });
  if (!consistent) in.Fail(consistent.error().cause);
}

std::string SaveState(const Engine& engine) {
  return json::ObjectText([&](json::Writer& out) { StateFormat::Save(out, engine); });
}

Result<std::unique_ptr<Engine>> LoadState(std::string_view state, Output& output) {
  auto engine = std::make_unique<Engine>(output);
  json::Reader in(state);
  StateFormat::Load(in, *engine);
  if (in.failed()) return Refuse(ErrorCode::kInvalidField, in.error().Message(), "state.data");
  return engine;
}

}  // namespace muster
