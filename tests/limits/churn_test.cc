// Nothing is left behind by names that come and go.
#include <algorithm>
#include <map>
#include <vector>

#include "limits/messages.h"
#include "limits/metered.h"
#include "stream/stream.h"
#include "support/json.h"

namespace muster::test {
namespace {

constexpr std::int64_t kLanes = 8;
constexpr std::int64_t kLifetime = 12;  // In rounds, which take a second each.
constexpr std::size_t kDigits = 7;

// In one round each lane starts a node, a gang that binds, a gang that misses its deadline, and a
// pod of Kueue's. A name has the lane, and a round: this one, the one before last, or an old one.
constexpr std::string_view kNew = "#-NNNNNNN", kRecent = "#-RRRRRRR", kOld = "#-OOOOOOO";

std::string VolcanoPod(std::string_view name, std::string_view n, std::string_view spec = "") {
  return PodLine(Concat(name, n),
                 Concat(R"("annotations":{"scheduling.k8s.io/group-name":"g)", n, "\"}"), spec);
}

std::vector<std::string> Objects(std::string_view n) {
  return {
      NodeLine(Concat("n", n)),
      PodGroupLine(Concat("g", n), 2),
      VolcanoPod("a", n),
      VolcanoPod("b", n),
      MemberLine(Concat("c", n), Concat("h", n), 2),
      MemberLine(Concat("d", n), Concat("h", n), 2),
      PodLine(Concat("e", n), Concat(R"("labels":{"kueue.x-k8s.io/pod-group-name":"k)", n, "\"}"))};
}

std::string Lane() {
  const auto named = [](std::string_view name) { return Concat(name, kNew); };
  std::string text;
  for (const std::string& object : Objects(kNew)) text += object;
  for (const char* pod : {"a", "b", "c"}) text += ReserveLine(named(pod), named("n"));
  for (const char* id : {"x", "y"})
    text += PatchLine(named(id), named("e"), Concat(R"("type":"T)", kNew, "\""));
  text += Concat(R"({"op":"expect","namespace":"ml","name":"k)", kNew, R"(","uids":["e)", kNew,
                 "\"]}\n");
  // The scheduler may ask for a pod that the watch never shows.
  text += ReserveLine(named("f"), named("n"));
  for (const char* pod : {"a", "b"})
    text += VolcanoPod(pod, kRecent, Concat(R"("nodeName":"n)", kRecent, "\""));
  for (const std::string& object : Objects(kOld)) text += DeletionLine(object);
  return text;
}

// The messages of one round, whose numbers are written in place.
class Round {
 public:
  Round() {
    text_ = Concat(
        Repeat(Lane(), kLanes, ""),
        R"({"op":"metrics","data":{"window":{"end":NNNNNNN},"data":{"NodeMetricsMap":{)",
        Repeat(Concat("\"n", kNew, R"(":{"metrics":[{"type":"CPU","operator":"AVG","value":#}]})"),
               kLanes, ","),
        "}}}}\n", TickLine("NNNNNNN000"));
    for (const auto& [mark, age] : {std::pair('N', 0L), {'R', 2}, {'O', kLifetime}}) {
      const std::string blank(kDigits, mark);
      for (auto at = text_.find(blank); at != std::string::npos; at = text_.find(blank, at + 1))
        blanks_[age].push_back(at);
    }
    messages_ = std::ranges::count(text_, '\n');
  }

  std::string_view Text(std::int64_t round) {
    for (const auto& [age, places] : blanks_) {
      const std::string number = std::to_string(1'000'000 + round - age + kLifetime);
      char* text = text_.data();
      for (const std::size_t at : places) number.copy(text + at, kDigits);
    }
    return text_;
  }
  [[nodiscard]] std::int64_t messages() const { return messages_; }

 private:
  std::string text_;
  std::map<std::int64_t, std::vector<std::size_t>> blanks_;
  std::int64_t messages_ = 0;
};

// Answers what the output asks for. One request in 7 fails, and one in 50 is never answered.
class Answers {
 public:
  std::string To(std::string_view output) {
    constexpr std::string_view kRequest = R"({"out":"request",)", kKey = R"({"out":"reconcile",)";
    std::string text;
    for (std::size_t end = 0; !output.empty(); output.remove_prefix(end + 1)) {
      end = output.find('\n');
      if (output.starts_with(kKey)) {
        const std::string_view key =
            output.substr(0, output.find(R"("satisfied")")).substr(kKey.size());
        text.append(R"({"op":"reconciled",)").append(key).append("\"ok\":true}\n");
        ++count_;
      } else if (output.starts_with(kRequest) && ++requests_ % 50 != 0) {
        text.append(R"({"op":"response","request":)").append(std::to_string(requests_));
        text.append(requests_ % 7 == 0 ? ",\"status\":500}\n" : ",\"status\":200}\n");
        ++count_;
      }
    }
    return text;
  }
  [[nodiscard]] std::int64_t count() const { return count_; }

 private:
  std::int64_t requests_ = 0;
  std::int64_t count_ = 0;
};

TEST_CASE("Ten million events of churn leave the module's memory flat") {
  MeteredModule module;
  module.Call(ConfigureLine(R"("qps":1e6,"burst":10000,"maxInFlight":10000,"gangTimeoutMs":5000,
                               "requestTimeoutMs":3000,"publishLoad":true)"));
  Round round;
  Answers answers;
  std::int64_t rounds = 0;
  const auto call = [&](std::string_view input) {
    const std::string_view output = module.Call(input);
    if (HasError(output)) FAIL(output);
    return output;
  };
  const auto memory_after = [&](std::int64_t events) {
    for (; rounds * round.messages() + answers.count() < events; ++rounds) {
      if (rounds % 100 == 0)
        call(
            ConfigureLine(rounds % 200 == 0 ? R"("reconcile":"host")" : R"("reconcile":"report")"));
      call(answers.To(call(round.Text(rounds))));
    }
    return module.cost().memory;
  };
  const std::uint64_t warm = memory_after(1'000'000);
  // Less than a byte for each gang that has come and gone since.
  CHECK(memory_after(10'000'000) <= warm + (256 << 10));

  const Json stats = ParseLines(call(kStatsLine)).at(0)["value"];
  CAPTURE(stats);
  CHECK(stats["pods"] < 6 * kLanes * kLifetime);
  for (const char* result : {"success", "overwritten"}) CHECK(stats["results"][result] > 200'000);
  CHECK(stats["retries"] > 10'000);
}

}  // namespace
}  // namespace muster::test
