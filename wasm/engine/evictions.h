#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/deadlines.h"
#include "engine/components.h"

namespace muster {

// Evicts a job's victims, all or none. Each step is taken for all of them before the next:
//
//   1. A dry run of its deletion shows that the server would allow it.
//   2. It is marked with DisruptionTarget. From now on a successor would finish the work.
//   3. It is deleted, however long that takes.
//
// Until the last step a refusal, or the end of the preemptor's wait, calls it all off.
class Evictions {
 public:
  enum class Step : std::uint8_t { kTry, kMark, kDelete };
  struct Eviction {
    GroupKey preemptor;  // It has no name if a predecessor began the work.
    Step step = Step::kTry;
    std::set<Symbol> victims;
    std::map<Symbol, std::int32_t>
        pending;  // Those that have yet to pass the step, and their failures.
  };
  struct State {
    std::map<Symbol, Eviction> evictions;  // By the first victim.
    std::map<Symbol, Millis> due;          // Requests, by victim.
    std::set<Symbol> strays;               // Marked pods that are in no eviction.
    // Jobs whose deletion was refused, until when. A key with no name stands for its namespace.
    std::map<GroupKey, Millis> spared;
    bool lacks_right = false;  // As the host has been told.
  };
  struct Outgoing {
    Symbol uid;
    bool is_dry_run;
    Request request;
  };

  explicit Evictions(Components& parts) : parts_(parts) {}

  void Begin(const Lineup::Eviction& chosen);
  // The pod has changed or is gone, or one of its calls has ended.
  void Review(const Symbol& uid);
  // Takes over what a predecessor has marked.
  void AdoptStrays();
  [[nodiscard]] bool HasStrays() const { return !state_.strays.empty(); }
  // The module is no longer in charge. What is marked stays so.
  void CancelAll();

  // The next request, which is then in flight until OnResponse.
  std::optional<Outgoing> TakeNext();
  void OnResponse(const Symbol& uid, bool was_dry_run, const Response& response);
  [[nodiscard]] Millis NextDue() const { return due_.Next(); }
  [[nodiscard]] Millis SparedUntil(const GroupKey& job) const;

  [[nodiscard]] State Save() const;
  Status Restore(State state);

 private:
  void Add(Eviction eviction);
  [[nodiscard]] Eviction* EvictionOf(const Symbol& uid);
  Eviction Extract(const Eviction& eviction);
  void Take(Step step, Eviction& eviction);
  void Pass(Eviction& eviction, const Symbol& uid);
  void Refuse(Eviction& eviction, const Pod& victim, std::string_view why);
  void CallOff(const Eviction& eviction);
  void Patch(const Pod& pod, std::string_view status, std::string_view message);
  void Announce(const Eviction& eviction);
  [[nodiscard]] bool WillShowMark(const Pod& pod) const;
  // Null for one that needs no evicting any more.
  [[nodiscard]] const Pod* RunningPod(const Symbol& uid) const;

  Components& parts_;
  State state_;                            // But for `due`.
  HashMap<Symbol, Symbol> first_victims_;  // By victim.
  Deadlines<Symbol> due_;
};

constexpr auto EnumNames(Evictions::Step) { return Names("try", "mark", "delete"); }

}  // namespace muster
