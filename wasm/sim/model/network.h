#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sim/model/faults.h"
#include "sim/model/story.h"

namespace muster::sim {

// Carries the module's requests to the API server and the answers back, and lets faults strike.
class Network {
 public:
  Network(Agenda& agenda, ApiServer& server, Story& story)
      : agenda_(agenda), server_(server), story_(story) {}

  // `on_response` gets the `response` operation for the module.
  void Send(const PodRequest& request, std::function<void(std::string_view)> on_response);

  // Of the faults that match a request, the earliest strikes.
  void Inject(const RequestFault& fault, const Place& place);
  void EndFaults();
  // A scenario whose fault never struck has not tested what it was written for.
  void NoteUnusedFaults(Notes& notes) const;

  [[nodiscard]] std::int64_t sent(Verb verb) const { return sent_[verb]; }

 private:
  struct Injected {
    RequestFault fault;
    Place place;
    Millis ends = 0;
    std::int64_t strikes = 0;
  };

  RequestFault TakeFault(const PodRequest& request);

  Agenda& agenda_;
  ApiServer& server_;
  Story& story_;
  std::vector<Injected> faults_;
  EnumArray<Verb, std::int64_t> sent_;
};

}  // namespace muster::sim
