// The module as a whole: any calls, and any state that `restore` accepts.
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "fuzz/expect.h"
#include "fuzz/lines.h"
#include "fuzz/seeds.h"
#include "protocol/envelope.h"
#include "support/state.h"

namespace muster::fuzz {
namespace {

using Json = nlohmann::json;
using test::RestoreMessage;
using test::StateOf;

constexpr std::string_view kError = R"({"out":"error")";

// An instance whose every output is checked.
class Audited {
 public:
  // The call must be one line. Returns the output.
  std::string_view Call(std::string_view input) {
    CountIds(input);
    const std::string_view output = instance.Call(input);
    Expect(output.empty() || output.ends_with('\n'), "the last line is not ended: ", output);
    for (const std::string_view line : LinesOf(output)) CheckLine(line);
    return output;
  }

  // Closes the module and answers its requests, after which no id may be open.
  void Finish() {
    Call(R"({"op":"close"})");
    for (const std::int64_t request : std::set(requests_))
      Call(Concat(R"({"op":"response","error":"unknown","request":)", request, "}"));
    for (const auto& [id, count] : ids_)
      Expect(restored_ || count.answered >= count.owed, "no result for ", Quote(id));
  }

  Instance instance;

 private:
  // What is not JSON may yet be answered, but need not be.
  void CountIds(std::string_view input) {
    for (json::Reader in(input); in.Peek() != '\0';) {
      json::Reader ahead = in.Fork();
      const std::string_view op = ReadEnvelope(ahead).op;
      restored_ |= op == "restore";
      json::Reader members = in.Fork();
      std::vector<std::string_view> ids;
      members.Member("id", [&] { ids.push_back(members.String()); });
      for (const std::string_view id : ids) ++ids_[std::string(id)].mentioned;
      if (!Json::accept(in.Skip())) uncounted_ = true;
      const bool owed = !uncounted_ && !op.empty() && members.ok() && ids.size() == 1 &&
                        !ids[0].empty() && ids[0].size() <= 256;
      if (owed) ++ids_[std::string(ids[0])].owed;
      if (!input.starts_with('{') || (in.Peek() != '{' && in.Peek() != '\0')) uncounted_ = true;
    }
  }

  void CheckLine(std::string_view text) {
    const Json line = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    Expect(line.is_object() && line.contains("out"), "this is no line of output: ", text);
    if (line.at("out") == "request") {
      requests_.insert(line.at("request").get<std::int64_t>());
      const std::string path = line.at("path");
      const bool plain =
          path.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-./") == std::string::npos;
      Expect(plain && !path.contains("/.") && !path.contains("//"), "a bad path: ", text);
    }
    if (!line.contains("id")) return;
    Count& count = ids_[line.at("id")];
    Expect(++count.answered <= count.mentioned || restored_ || uncounted_,
           "one result too many: ", text);
  }

  struct Count {
    int mentioned = 0;
    int owed = 0;
    int answered = 0;
  };
  std::map<std::string, Count> ids_;
  std::set<std::int64_t> requests_;
  bool restored_ = false;  // That replaces the open ids.
  bool uncounted_ = false;
};

// Whether the call was one message, and it was refused as a whole.
bool WasRefused(std::string_view input, std::string_view output) {
  json::Reader in(input);
  in.Skip();
  in.ExpectEnd();
  const std::string_view line = output.substr(0, output.find('\n'));
  return in.ok() && line.starts_with(kError) && !line.contains(R"(,"index":)") &&
         !line.contains("limits.reconcileKeys");
}

// A follower starts from a snapshot taken halfway, and gets only the recorded entries of the calls
// that were not refused. Yet it must give the same output, and end in the same state.
void CheckSession(std::string_view session) {
  auto calls = LinesOf(session);
  std::erase_if(calls, [](std::string_view call) { return call.contains(R"("record")"); });
  Audited leader;
  const auto half = calls.begin() + std::ssize(calls) / 2;
  for (auto call = calls.begin(); call != half; ++call) leader.Call(*call);

  Instance follower;
  const std::string_view restored = follower.Call(RestoreMessage(StateOf(leader.instance)));
  Expect(!restored.starts_with(kError), "the module refuses its own snapshot: ", restored);
  leader.Call(R"({"op":"record","on":true})");
  for (auto call = half; call != calls.end(); ++call) {
    const std::string_view output = leader.Call(*call);
    std::string entry;
    std::string_view hash;
    json::Reader in(LinesOf(output).back());
    in.Member("value", [&] {
      in.Object([&](std::string_view key) {
        if (key == "in") in.Array([&] { entry += Concat(in.Skip(), "\n"); });
        else if (key == "hash") hash = in.String();
      });
    });
    if (WasRefused(*call, output)) entry.clear();
    const std::string_view followed = follower.Call(entry);
    Expect(Digest().AddOutput(followed).Hex() == hash, *call, "\ngave\n", output,
           "but the follower gave\n", followed);
  }
  ExpectSame(StateOf(leader.instance), StateOf(follower), "the leader's and the follower's state");
  leader.Finish();
}

const Registered kAbi(
    {.name = "abi", .check = CheckSession, .seeds = Sessions, .longest_input = 8000});

// Looks at everything, lets every timer run out, and then takes everything away.
void Exercise(Audited& module) {
  for (const std::string_view what : {"stats", "groups", "pods", "nodes", "calls"})
    module.instance.Call(Concat(R"({"op":"query","id":"?","what":")", what, "\"}"));
  module.Call(R"({"op":"score","id":"?","nodes":["n0","n1"],"explain":true,"pod":{"metadata":)"
              R"({"namespace":"ml","name":"new","uid":"new"},"spec":{"containers":[{}]}}})");
  for (const Millis now : {Millis{0}, 1'700'000'100'000, 1'700'003'000'000})
    module.Call(Concat(R"({"op":"tick","now":)", now, "}"));
  for (const std::string_view resource : {"nodes", "pods"}) {
    module.Call(Concat(R"({"op":"source","phase":"list","resource":")", resource,
                       R"("}{"kind":"List","items":[]})"));
  }
  module.Call(Concat(R"({"op":"tick","now":)", kLatestTime, "}"));
  module.Finish();
}

void CheckState(std::string_view state) {
  Audited module;
  module.Call(R"({"op":"clock","now":1})");
  static const std::string before = StateOf(module.instance);
  const std::int32_t version = state.contains(R"("engine":)") ? 1 : kStateVersion;
  if (module.Call(RestoreMessage(state, version)).starts_with(kError))
    return ExpectSame(StateOf(module.instance), before, "the state after a refusal");
  Exercise(module);
}

const Registered kSnapshot(
    {.name = "snapshot", .check = CheckState, .seeds = States, .longest_input = 20'000});

}  // namespace
}  // namespace muster::fuzz
