// What the plugin reads: protobuf, and its settings.
#include <algorithm>

#include "fuzz/expect.h"
#include "fuzz/respell.h"
#include "fuzz/seeds.h"
#include "fuzz/wire.h"
#include "load/scoring.h"
#include "objects/pod_json.h"
#include "objects/sample.h"
#include "plugin/config.h"
#include "plugin/objects.h"
#include "plugin/protobuf.h"

namespace muster::fuzz {
namespace {

using wire::Field;

std::string EncodeAmounts(json::Reader& in, std::uint64_t number) {
  std::string bytes;
  in.Object([&](std::string_view name) {
    const bool is_amount = in.Peek() == '"' || in.Peek() == '-' || IsDigit(in.Peek());
    if (!is_amount) return;
    std::string amount(in.StringOrNumber());
    std::erase(amount, ' ');
    bytes += wire::Entry(number, name, Field(1, amount));
  });
  return bytes;
}

std::string EncodeRequirements(json::Reader& in) {
  std::string bytes;
  in.Object([&](std::string_view key) {
    if (key == "limits") bytes += EncodeAmounts(in, 1);
    else if (key == "requests") bytes += EncodeAmounts(in, 2);
  });
  return bytes;
}

std::string EncodeContainers(json::Reader& in, std::uint64_t number) {
  std::string bytes;
  in.Array([&] {
    std::string container = Field(1, "main");
    in.Object([&](std::string_view key) {
      if (key == "resources") container += Field(8, EncodeRequirements(in));
      else if (key == "restartPolicy") container += Field(24, in.String());
    });
    bytes += Field(number, container);
  });
  return bytes;
}

// As the API server would, as far as the plugin looks.
std::string EncodePod(std::string_view text, const Pod& pod) {
  std::string spec;
  json::Reader in(text);
  in.Member("spec", [&] {
    in.Object([&](std::string_view key) {
      if (key == "containers") spec += EncodeContainers(in, 2);
      else if (key == "initContainers") spec += EncodeContainers(in, 20);
      else if (key == "overhead") spec += EncodeAmounts(in, 32);
      else if (key == "resources") spec += Field(40, EncodeRequirements(in));
      else if (key == "resourceClaims") in.Array([&] { spec += Field(39, ""); });
    });
  });
  const std::string created = wire::Integer(1, static_cast<std::uint64_t>(pod.created / kSecond));
  return Field(1, Field(5, pod.ref.uid), Field(8, created)) + Field(2, spec);
}

std::optional<Pod> ParsePod(std::string_view text) {
  json::Reader in(text);
  std::string_view version;
  Pod pod = ReadPod(in, version);
  return in.ok() ? std::optional(std::move(pod)) : std::nullopt;
}

// A pod means the same however it is spelt, and as protobuf.
void CheckPod(std::string_view text) {
  const auto pod = ParsePod(text);
  const auto respelt = Respelt(text);
  if (!respelt) return;
  const auto again = ParsePod(*respelt);
  Expect(pod.has_value() == again.has_value(), "only one spelling is accepted: ", *respelt);
  if (!pod || !again) return;
  Expect(pod->membership == again->membership, "it is in another group when spelt ", *respelt);

  const plugin::PodFields decoded = plugin::DecodePod(EncodePod(text, *pod));
  // The plugin has no use for ports, and never meets a resize.
  Demand scored = pod->demand();
  scored.host_ports.clear();
  Expect(
      *decoded.demand == scored || respelt->contains("tatuses") || respelt->contains("allocated"),
      "it asks for something else as protobuf");
  ExpectSame(decoded.uid, pod->ref.uid, "the UID");
  ExpectSame(decoded.created, pod->created / kSecond * kSecond, "the time of creation");
}

Texts Pods() {
  Texts pods = ValuesInSessions("object");
  std::erase_if(pods, [](const std::string& text) { return !ParsePod(text); });
  return pods;
}

const Registered kPod({.name = "pod", .check = CheckPod, .seeds = Pods, .longest_input = 1500});

Texts Strings(std::string_view bytes, std::uint32_t number) {
  Texts strings;
  protobuf::Message(bytes).ForEach(
      number, [&](protobuf::Message child) { strings.emplace_back(child.String(1)); });
  return strings;
}

void CheckScores(const ScoringSettings& settings, const Demand& pod, const ScoredNode& node) {
  const std::int32_t score = ScoreNode(settings, pod, &node, 0).value;
  Expect(score >= 0 && score <= 100, "a score of ", score);
}

void CheckProtobuf(std::string_view bytes) {
  const plugin::PodFields pod = plugin::DecodePod(bytes);
  const plugin::NodeFields node = plugin::DecodeNode(bytes);
  Expect(bytes.contains(node.load_annotation), "the annotation is not from the input");
  Expect(pod.created >= 0 && pod.created <= kLatestTime, "a time of ", pod.created);
  for (const Formula formula : AllOf<Formula>()) {
    CheckScores({.formula = formula}, *pod.demand, {node.capacity, node.allocatable, {}, {}});
  }

  // One unknown field of each wire type.
  const std::string later =
      Concat(wire::Integer(900, UINT64_MAX), Field(901, bytes), wire::Varint(902 << 3 | 1),
             "8 bytes.", wire::Varint(903 << 3 | 5), "four", bytes);
  Expect(plugin::DecodePod(later).demand == pod.demand && plugin::DecodePodUid(later) == pod.uid &&
             plugin::DecodeNode(later).allocatable == node.allocatable,
         "unknown fields change what is read");

  for (const std::uint32_t number : {1U, 2U, 3U}) {
    const Texts all = Strings(bytes, number);
    const Texts some = Strings(bytes.substr(0, bytes.size() * number / 4), number);
    Expect(std::ranges::mismatch(some, all).in1 == some.end(),
           "a message that is cut short has fields that the whole has not");
  }
}

Texts EncodedObjects() {
  const std::string amounts = wire::Entry(1, "cpu", Field(1, "4")) +
                              wire::Entry(2, "cpu", Field(1, "3500m")) +
                              wire::Entry(2, "memory", Field(1, "16Gi"));
  Texts objects = {Field(1, wire::Entry(12, kLoadAnnotation, "{}")) + Field(3, amounts)};
  for (const std::string& text : Pods()) {
    if (const auto pod = ParsePod(text)) objects.push_back(EncodePod(text, *pod));
  }
  return objects;
}

const Registered kProtobuf({.name = "protobuf",
                            .check = CheckProtobuf,
                            .seeds = EncodedObjects,
                            .longest_input = 300,
                            .is_json = false});

// Any settings that are accepted give scores that the scheduler accepts.
void CheckSettings(std::string_view text) {
  const auto settings = plugin::ParseGuestConfig(text);
  if (const auto respelt = Respelt(text)) {
    Expect(plugin::ParseGuestConfig(*respelt).has_value() == settings.has_value(),
           "only one spelling is accepted: ", *respelt);
  }
  if (!settings) return;
  const Demand pod{.cpu_requests_without_limit = {100}, .containers_without_cpu = 1};
  for (const double load : {0.0, 40.0, 100.0, kLargestPercent}) {
    ResourceList size;
    size.Set(kCpu, 4000);
    size.Set(kMemory, 1 << 30);
    CheckScores(*settings, pod, {size, size, {}, {Sample{.cpu = load, .cpu_deviation = load}}});
  }
}

const Registered kSettings({.name = "settings",
                            .check = CheckSettings,
                            .seeds = [] { return ValuesInSessions("scoring"); },
                            .longest_input = 400});

}  // namespace
}  // namespace muster::fuzz
