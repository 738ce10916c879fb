#include "sim/fit/cluster_copy.h"

#include <utility>

#include "record/stored_state.h"

namespace muster::sim {
namespace {

ClusterCopy::Facts FactsOf(const Cache::State& cache) {
  ClusterCopy::Facts facts;
  for (const muster::Pod& pod : cache.pods) {
    facts.newest_pod = std::max(facts.newest_pod, pod.created);
    facts.pods.insert(pod.ref.name);
    if (!pod.finished() && !pod.membership.key.empty())
      facts.live_groups.insert(pod.membership.key);
  }
  std::set<Symbol> volumes;
  for (const OtherObject& object : cache.objects) {
    if (const auto* volume = std::get_if<Volume>(&object)) volumes.insert(volume->name.name);
  }
  for (const OtherObject& object : cache.objects) {
    const auto* claim = std::get_if<VolumeClaim>(&object);
    if (claim != nullptr && volumes.contains(claim->volume))
      facts.settled_claims.insert(claim->name);
  }
  return facts;
}

}  // namespace

void ClusterCopy::Restore(std::string_view snapshot) {
  std::string data;
  while (!snapshot.empty()) {
    json::Reader line(protocol::TakeLine(snapshot));
    line.Member("state", [&] {
      const std::string_view page = line.Skip();
      Send(Concat(R"({"op":"restore","state":)", page, "}"));
      json::Reader in(page);
      in.Member("data", [&] { data += in.String(); });
    });
  }
  const auto state = ParseState(kStateVersion, data);
  if (state) facts_ = FactsOf(state->cache);
  else error_ = state.error().Message();
}

void ClusterCopy::Configure(std::string_view settings) {
  Send(Concat(R"({"op":"configure","config":)", settings, "}"));
}

void ClusterCopy::Send(std::string_view messages) {
  for (std::string_view output = module_.Call(messages); !output.empty();) {
    auto line = protocol::ParseLine(protocol::TakeLine(output)).value_or(protocol::Line{});
    if (const auto* wake = std::get_if<protocol::Wake>(&line)) wake_ = wake->at.value_or(kNever);
    if (const auto* request = std::get_if<protocol::Request>(&line))
      requests_.push_back(request->number);
    if (auto* reply = std::get_if<protocol::Reply<>>(&line)) reply_ = std::move(reply->value.text);
    if (auto* news = std::get_if<protocol::JobNews>(&line)) news_.push_back(std::move(*news));
    if (const auto* error = std::get_if<protocol::Error>(&line); error != nullptr && error_.empty())
      error_ = error->message;
  }
}

// Time has to move a little, for work that is spread over ticks. It stops well before a plan that
// no scheduler follows would be given up.
void ClusterCopy::Decide(Millis now) {
  const Millis end = now + kSecond;
  do {
    Send(Concat(R"({"op":"tick","now":)", now, "}"));
    for (const std::int64_t request : std::exchange(requests_, {}))
      Send(Concat(R"({"op":"response","status":200,"request":)", request, "}"));
    now = std::max(now, wake_);
  } while (now <= end);
}

}  // namespace muster::sim
