#include "support/session.h"

namespace muster::test {

Session::Session(const Json& config) {
  SendAll({{{"op", "clock"}, {"now", now_}}, {{"op", "configure"}, {"config", config}}});
}

Lines Session::SendAll(const Lines& messages) {
  std::string text;
  for (const Json& message : messages) {
    if (const auto errors = check_schemas_ ? InputSchemaErrors(message) : ""; !errors.empty())
      FAIL(errors);
    text += message.dump() + "\n";
  }
  Lines output = SendText(text);
  for (const Json& line : output) {
    if (line["out"] == "error") FAIL(line.dump() << " after " << text);
  }
  return output;
}

Lines Session::SendText(std::string_view text) {
  Lines output;
  for (Json& line : ParseLines(instance_.Call(text))) {
    if (const auto errors = check_schemas_ ? OutputSchemaErrors(line) : ""; !errors.empty())
      FAIL(errors);
    if (line["out"] == "wake") {
      wake_ = line["at"].is_null() ? kNever : line["at"].get<Millis>();
      continue;
    }
    if (line["out"] == "job") {
      news_.push_back(std::move(line));
      continue;
    }
    if (line["out"] == "finished" && !finished_.emplace(line["id"], line).second)
      FAIL("a second result: " << line.dump());
    output.push_back(std::move(line));
  }
  return output;
}

Json Session::Refused(const Json& message) {
  const Lines output = SendText(message.dump());
  REQUIRE(output.size() == 1);
  REQUIRE(output[0]["out"] == "error");
  return output[0];
}

void Session::Add(const std::vector<TestPod>& pods) {
  for (const TestPod& pod : pods) Add(pod);
}

void Session::Event(const std::string& type, const Json& object) {
  Send({{"type", type}, {"object", object}});
}

void Session::Enqueue(const std::string& id, const TestPod& pod, const std::string& type,
                      Json call) {
  call["type"] = type;
  call["pod"] = pod.Ref();
  Send({{"op", "enqueue"}, {"id", id}, {"call", call}});
}

void Session::Patch(const std::string& id, const TestPod& pod, const Json& fields) {
  Enqueue(id, pod, "pod_status_patch", fields);
}

void Session::SetCondition(const std::string& id, const TestPod& pod, const Json& condition) {
  Patch(id, pod, {{"conditions", Json::array({condition})}});
}

void Session::Nominate(const std::string& id, const TestPod& pod, const std::string& node) {
  Patch(id, pod, {{"nominatedNodeName", node}});
}

void Session::Bind(const std::string& id, const TestPod& pod, const std::string& node) {
  Enqueue(id, pod, "pod_binding", {{"node", node}});
}

void Session::Do(const std::string& op, const TestPod& pod, const std::string& node) {
  Json message = {{"op", op}, {"pod", pod.Ref()}};
  if (!node.empty()) message["node"] = node;
  Send(message);
}

void Session::Reserve(const TestPod& pod, const std::string& node) {
  finished_.erase(pod.name());
  Send({{"op", "reserve"}, {"id", pod.name()}, {"pod", pod.Ref()}, {"node", node}});
}

Json Session::Ask(Json operation) {
  operation["id"] = "question";
  return Send(operation).at(0).at("value");
}

Json Session::Admit(const TestPod& pod) { return Ask({{"op", "admit"}, {"pod", pod.Ref()}}); }
Json Session::Group(const TestPod& member) {
  return Ask({{"op", "query"}, {"what", "group"}, {"pod", member.Ref()}});
}
Json Session::Stats() { return Ask({{"op", "query"}, {"what", "stats"}}); }

Lines Session::Tick(Millis pause, const std::string& kind) {
  now_ += pause;
  Lines output = Send({{"op", "tick"}, {"now", now_}});
  std::erase_if(output, [&](const Json& line) { return line["out"] != kind; });
  return output;
}

Json Session::NextRequest(Millis pause) {
  const Lines requests = Tick(pause);
  REQUIRE(requests.size() == 1);
  return requests[0];
}

Lines Session::RunFor(Millis duration) {
  Lines requests;
  const Millis end = now_ + duration;
  while (now_ < end || wake_ <= end) {
    for (const Json& request : Tick(std::clamp(wake_, now_, end) - now_)) {
      Answer(request, 200);
      requests.push_back(request);
    }
  }
  return requests;
}

void Session::Answer(const Json& request, int status, const Json& body) {
  Send({{"op", "response"},
        {"request", request["request"]},
        {"status", status},
        {"body", body.dump()}});
}

void Session::Answer(const Json& request, const std::string& error) {
  Send({{"op", "response"}, {"request", request["request"]}, {"error", error}});
}

Json Session::Finished(const std::string& id) const {
  const auto found = finished_.find(id);
  return found != finished_.end() ? found->second : Json();
}

std::string Session::Result(const std::string& id) const {
  return finished_.contains(id) ? Finished(id).value("result", "") : "";
}
std::string Session::Code(const std::string& id) const {
  return finished_.contains(id) ? Finished(id).value("code", "") : "";
}

std::string NamesIn(const Json& refs) {
  std::string names;
  for (const Json& ref : refs) names += (names.empty() ? "" : " ") + ref["name"].get<std::string>();
  return names;
}

}  // namespace muster::test
