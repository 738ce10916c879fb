#include "sim/model/network.h"

#include "json/writer.h"

namespace muster::sim {
namespace {

std::string ResponseOperation(std::int64_t request, const Reply& reply, const RequestFault& fault) {
  return json::ObjectText([&](json::Writer& out) {
    out.Field("op", "response");
    out.Field("request", request);
    if (fault.lost != Loss::kNothing) return out.Field("error", "unknown");
    out.Field("status", reply.status);
    out.Field("body", reply.body);
    out.FieldIfSet("retryAfterMs", fault.retry_after);
  });
}

}  // namespace

void Network::Send(const PodRequest& request, std::function<void(std::string_view)> on_response) {
  ++sent_[request.verb];
  agenda_.After(kLatency, [this, request, on_response = std::move(on_response)] {
    const RequestFault fault = TakeFault(request);
    Reply reply = fault.TakesEffect() ? Serve(server_, request) : Reply{};
    if (fault.status != 0)
      reply = StatusReply(fault.status, Concat("the API server answered ", fault.status));
    agenda_.After(kLatency + fault.late,
                  [on_response, response = ResponseOperation(request.number, reply, fault)] {
                    on_response(response);
                  });
  });
}

// The default fault is a harmless one.
RequestFault Network::TakeFault(const PodRequest& request) {
  for (auto& [fault, place, ends, strikes] : faults_) {
    if (strikes == fault.times || agenda_.now() >= ends) continue;
    if (fault.verb.value_or(request.verb) != request.verb) continue;
    if (fault.pod && *fault.pod != request.pod) continue;
    ++strikes;
    const Pod* pod = Find(server_.pods(), request.pod);
    if (request.verb == Verb::kEvent)
      story_.TellOfJob(request.pod.ToString(), "had an Event that " + fault.Outcome());
    else if (pod != nullptr)
      story_.TellOfPod(*pod, Concat("had a ", NameOf(request.verb), " that ", fault.Outcome()));
    return fault;
  }
  return {};
}

void Network::Inject(const RequestFault& fault, const Place& place) {
  faults_.push_back({fault, place, agenda_.now() + fault.lasts});
}

void Network::EndFaults() {
  for (Injected& injected : faults_) injected.ends = 0;
}

void Network::NoteUnusedFaults(Notes& notes) const {
  for (const Injected& injected : faults_) {
    if (injected.strikes == 0) notes.Add(injected.place, "no request met this fault");
  }
}

}  // namespace muster::sim
