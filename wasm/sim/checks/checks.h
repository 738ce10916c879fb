#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "sim/checks/shown.h"
#include "sim/cluster/api_server.h"
#include "sim/cluster/requests.h"

namespace muster::sim {

// The promises that the module keeps whatever the cluster does.
enum class Promise : std::uint8_t {
  kOneWrite,
  kOwnUid,
  kWholeGang,
  kOneResult,
  kTrueSuccess,
  kProtocol,
  kRoom,
  kTopology,
  kTrueVerdict,
  kNothingHeldInVain,
};
constexpr auto EnumNames(Promise) {
  return Names("one write at a time", "own UID", "whole gang", "one result", "true success",
               "protocol", "room", "topology", "true verdict", "nothing held in vain");
}

// Holds the module to its promises, from the messages that pass and from what the server stores.
// It shares no rule with the module, and allows for a watch that lags.
class Checks : public Watcher {
 public:
  Checks(const Agenda& agenda, ApiServer& server)
      : agenda_(agenda), server_(server), shown_(server) {
    server.AddWatcher(*this);
  }

  void OnPod(Change change, const Pod& pod) override;
  void OnListBegun(ApiResource resource) { shown_.Doubt(resource); }
  // The module has been shown these objects up to this version.
  void OnSeen(ApiResource resource, std::uint64_t version);

  void OnReserved(const Symbol& uid, const Symbol& node);
  void OnReservationEnded(const Symbol& uid, bool success);
  // The module gives a request up after `timeout`.
  void OnRequest(const PodRequest& request, Millis timeout);
  void OnResponse(const PodRequest& request);
  void OnRestart(bool plans);
  // From then on a binding needs no reservation.
  void AllowDirectBindings(bool allows) { allows_direct_ = allows_direct_ || allows; }

  // Empty unless the pod's reservation awaits its result.
  [[nodiscard]] Symbol ReservedNodeOf(const Symbol& uid) const;

  void Fail(Promise promise, std::string_view how);
  // The first promise that was broken.
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

 private:
  struct Gang {
    std::int32_t minimum = 0;  // The lowest that any member has stated.
    std::set<Symbol> placed;   // All that the module may take as reserved, bound or succeeded.
    std::set<Symbol> held;     // The reservations that have not yet seen the minimum reached.
  };

  struct Flight {
    std::int64_t number = 0;
    Millis until = 0;
  };

  // Kept after the pod is deleted.
  struct Record {
    ObjectName name;
    Gang* gang = nullptr;
    Symbol reserved_on;
    Flight write;
    // The changes to it that had been shown by then, or for a direct binding by the pod's creation.
    std::int64_t layout_at_release = 0;
    bool node_was_shown = false;  // When it was reserved.
    // A new instance that does not plan cannot tell whether its host is able to keep to a topology.
    bool is_taken_on_trust = false;
    bool was_bound = false;
    bool counts = false;
  };

  void Place(Gang& gang, const Symbol& uid);
  void CheckBinding(const PodRequest& request, const Record& pod);
  void CheckReservation(const PodRequest& request, const Record& pod);
  void ForgetFailedBindings();
  void CheckRoom(const Pod& pod, const Symbol& name, const Record& record);
  void CheckTopology(const Pod& pod, const Symbol& name, const Record& record);

  const Agenda& agenda_;
  const ApiServer& server_;
  Shown shown_;
  HashMap<Symbol, Record> pods_;
  std::map<GroupKey, Gang> gangs_;
  // Members that have ceased to count, by the version that tells the module so.
  std::deque<std::pair<std::uint64_t, Symbol>> departures_;
  bool allows_direct_ = false;
  std::set<Symbol> being_bound_;  // Of pods for which no reservation may tell of a failure.
  std::optional<std::string> failure_;
};

}  // namespace muster::sim
