#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/time.h"
#include "module/instance.h"
#include "support/objects.h"

namespace muster::test {

inline constexpr Millis kStart = 1'700'000'000'000;

// Drives the native core through the ABI, from the time kStart. It fails the test on a message
// that breaks the schemas, on an unexpected error, and on a second result for one id.
class Session {
 public:
  explicit Session(const Json& config = Json::object());

  // For tests with thousands of messages of the same few shapes.
  void SkipSchemas() { check_schemas_ = false; }

  // Each returns the output without its `wake` and `job` lines.
  Lines Send(const Json& message) { return SendAll({message}); }
  Lines SendAll(const Lines& messages);
  Lines SendText(std::string_view text);
  // The one error that the message must cause.
  Json Refused(const Json& message);

  void Add(const TestPod& pod) { Event("ADDED", pod.json); }
  void Add(const std::vector<TestPod>& pods);
  void Update(const TestPod& pod) { Event("MODIFIED", pod.json); }
  void Delete(const TestPod& pod) { Event("DELETED", pod.json); }
  void Event(const std::string& type, const Json& object);

  void Patch(const std::string& id, const TestPod& pod, const Json& fields);
  void SetCondition(const std::string& id, const TestPod& pod, const Json& condition);
  void Nominate(const std::string& id, const TestPod& pod, const std::string& node);
  void Bind(const std::string& id, const TestPod& pod, const std::string& node);
  // An operation on a pod, with a node if one is given.
  void Do(const std::string& op, const TestPod& pod, const std::string& node = "");
  // Its id is the pod's name.
  void Reserve(const TestPod& pod, const std::string& node = "n1");
  Json Ask(Json operation);
  Json Admit(const TestPod& pod);
  Json Group(const TestPod& member);
  Json Stats();

  // Moves the clock on and ticks. Returns the lines of that kind.
  Lines Tick(Millis pause = 0, const std::string& kind = "request");
  // The one request that the tick must give.
  Json NextRequest(Millis pause = 0);
  // Ticks at each `wake` for this long, answers each request with 200, and returns them.
  Lines RunFor(Millis duration);
  void Answer(const Json& request, int status, const Json& body = Json::object());
  void Answer(const Json& request, const std::string& error);

  // The `finished` line of an id, or null; its result, or ""; and its code.
  [[nodiscard]] Json Finished(const std::string& id) const;
  [[nodiscard]] std::string Result(const std::string& id) const;
  [[nodiscard]] std::string Code(const std::string& id) const;
  // The `job` lines so far.
  [[nodiscard]] const Lines& news() const { return news_; }
  [[nodiscard]] Millis now() const { return now_; }
  [[nodiscard]] Millis wake() const { return wake_; }

 private:
  void Enqueue(const std::string& id, const TestPod& pod, const std::string& type, Json call);

  Instance instance_;
  bool check_schemas_ = true;
  Millis now_ = kStart;
  Millis wake_ = kNever;
  std::map<std::string, Json> finished_;
  Lines news_;
};

// The names in a list of pod references, joined by spaces.
std::string NamesIn(const Json& refs);

}  // namespace muster::test
