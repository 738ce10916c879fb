// Reads a pod's spec: what it asks for, where it may go, and what of that the model leaves out.
#include <algorithm>
#include <limits>

#include "kube/fields.h"
#include "sim/cluster/manifests.h"
#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

using json::Reader;

// Any field that is neither read nor listed here is named, so that a new or misspelt constraint
// cannot pass unseen.
constexpr auto kNoConstraints = Names(
    "activeDeadlineSeconds", "automountServiceAccountToken", "dnsConfig", "dnsPolicy",
    "enableServiceLinks", "ephemeralContainers", "hostAliases", "hostIPC", "hostPID", "hostUsers",
    "hostname", "hostnameOverride", "imagePullSecrets", "os", "preemptionPolicy", "readinessGates",
    "restartPolicy", "securityContext", "serviceAccount", "serviceAccountName", "setHostnameAsFQDN",
    "shareProcessNamespace", "subdomain", "terminationGracePeriodSeconds");

enum class TolerationOperator : std::uint8_t { kUnset, kEqual, kExists };
constexpr auto EnumNames(TolerationOperator) { return Names("", "Equal", "Exists"); }

struct Container {
  Symbol name;
  Amounts requests;
  Amounts limits;
  bool keeps_running = false;
};

void RaiseTo(Amounts& most, const Amounts& other) {
  for (const auto& [name, amount] : other.entries) most[name] = std::max(most.Get(name), amount);
}

Requirement ReadRequirement(Reader& in) {
  Requirement requirement;
  bool has_operator = false;
  in.Object([&](std::string_view key) {
    has_operator = has_operator || key == "operator";
    if (key == "key") requirement.key = Symbol(in.String());
    else if (key == "operator") requirement.op = in.OneOf<Operator>();
    else if (key == "values")
      requirement.values = in.List([](Reader& value) { return Symbol(value.String()); });
    else in.FailUnknownField();
  });
  in.Require(!requirement.key.empty(), "key");
  in.Require(has_operator, "operator");
  if (requirement.op != Operator::kExists && requirement.op != Operator::kDoesNotExist)
    in.Require(!requirement.values.empty(), "values");
  return requirement;
}

AffinityTerm ReadTerm(Reader& in) {
  AffinityTerm term;
  in.Object([&](std::string_view key) {
    if (key != "matchExpressions" && key != "matchFields") return in.FailUnknownField();
    in.Array([&] { term.emplace_back(ReadRequirement(in)).on_name = key == "matchFields"; });
  });
  return term;
}

Toleration ReadToleration(Reader& in) {
  Toleration toleration;
  in.Object([&](std::string_view key) {
    if (key == "key") toleration.taint.key = Symbol(in.String());
    else if (key == "value") toleration.taint.value = Symbol(in.String());
    else if (key == "effect") toleration.taint.effect = in.OneOf<Effect>();
    else if (key == "operator")
      toleration.any_value = in.OneOf<TolerationOperator>() == TolerationOperator::kExists;
    else if (key != "tolerationSeconds") in.FailUnknownField();
  });
  return toleration;
}

class SpecReader {
 public:
  SpecReader(Reader& in, Pod& pod) : in_(in), pod_(pod) {}

  void Read(Findings& findings) {
    std::string text;
    json::Writer out(text);
    out.Object([&] {
      in_.Object([&](std::string_view key) {
        const char* start = in_.position();
        if (ReadKeptMember(key)) out.Key(key).Raw(Compact({start, in_.position()}));
        else ReadOtherMember(key);
      });
      WriteContainers(out, "initContainers", init_containers_);
      WriteContainers(out, "containers", containers_);
    });
    in_.Require(!containers_.empty(), "containers");
    spec_.json = Symbol(text);
    if (in_.ok()) spec_.requests = TotalRequests();
    pod_.spec = std::make_shared<const PodSpec>(std::move(spec_));

    if (host_network_ && has_ports_) unmodelled_.emplace_back("hostNetwork with ports");
    // A pod that has its node only matters by keeping others away.
    if (pod_.bound()) unmodelled_.clear();
    if (pod_.bound() && repels_) findings.NotModelled("the podAntiAffinity of a bound pod");
    for (const std::string& what : unmodelled_) findings.NotModelled(what);
  }

 private:
  // Reads a member that is written back as it is, and returns false for any other.
  bool ReadKeptMember(std::string_view key) {
    if (key == "nodeSelector") spec_.node_selector = ReadLabels(in_);
    else if (key == "affinity") in_.Object([&](std::string_view kind) { ReadAffinity(kind); });
    else if (key == "tolerations") spec_.tolerations = in_.List(ReadToleration);
    else if (key == "overhead") overhead_ = ReadAmounts(in_);
    else if (key == "resources") ReadResources(whole_pod_);
    else if (key == "priorityClassName") spec_.priority_class = ReadName(in_);
    else if (key == "schedulingGates") in_.Array([&] { spec_.gated = true; });
    else if (key == "workloadRef" || key == "schedulingGroup") ReadLabels(in_);
    else return false;
    return true;
  }

  void ReadOtherMember(std::string_view key) {
    if (key == "containers") in_.Array([&] { containers_.push_back(ReadContainer()); });
    else if (key == "initContainers")
      in_.Array([&] { init_containers_.push_back(ReadContainer()); });
    else if (key == "nodeName") pod_.node = ReadName(in_);
    else if (key == "schedulerName") pod_.scheduler = ReadIdentifier(in_);
    else if (key == "priority") pod_.priority = in_.Int32(std::numeric_limits<std::int32_t>::min());
    else if (key == "hostNetwork") host_network_ = in_.Bool();
    else if (key == "volumes") in_.Array([&] { ReadVolume(); });
    else if (std::ranges::count(kNoConstraints, key) == 0)
      unmodelled_.push_back(Concat("spec.", Shorten(key, 80)));
  }

  void ReadAffinity(std::string_view kind) {
    in_.Object([&](std::string_view strength) {
      const bool required = strength == "requiredDuringSchedulingIgnoredDuringExecution";
      repels_ = repels_ || (required && kind == "podAntiAffinity");
      if (!required || kind != "nodeAffinity")
        return unmodelled_.push_back(Concat("spec.affinity.", kind, ".", strength));
      in_.Member("nodeSelectorTerms", [&] { spec_.node_affinity = in_.List(ReadTerm); });
      in_.Require(spec_.node_affinity.has_value(), "nodeSelectorTerms");
    });
  }

  void ReadVolume() {
    in_.Object([&](std::string_view key) {
      if (key == "persistentVolumeClaim" || key == "ephemeral")
        unmodelled_.push_back(Concat("spec.volumes[].", key));
    });
  }

  void ReadPort() {
    has_ports_ = true;
    in_.Member("hostPort", [&] { unmodelled_.emplace_back("spec.containers[].ports[].hostPort"); });
  }

  // As on the API server, a limit without a request is the request.
  void ReadResources(Container& container) {
    in_.Object([&](std::string_view key) {
      if (key == "requests") container.requests = ReadAmounts(in_);
      else if (key == "limits") container.limits = ReadAmounts(in_);
      else if (key != "claims") in_.FailUnknownField();
    });
    for (const auto& [name, limit] : container.limits.entries) {
      if (container.requests.Find(name) == nullptr) container.requests[name] = limit;
    }
    named_ += container.requests;
    RequireFewResources(in_, named_);
  }

  Container ReadContainer() {
    Container container;
    in_.Object([&](std::string_view key) {
      if (key == "name") container.name = Symbol(in_.String());
      else if (key == "resources") ReadResources(container);
      else if (key == "restartPolicy") container.keeps_running = in_.String() == "Always";
      else if (key == "ports") in_.Array([&] { ReadPort(); });
      else if (key == "requests" || key == "limits") in_.Fail("belongs under resources");
    });
    return container;
  }

  // The most that the pod needs at any time. A sidecar runs beside all that start after it.
  [[nodiscard]] Amounts TotalRequests() const {
    Amounts running;
    Amounts total;
    for (const Container& container : init_containers_) {
      Amounts starting = running;
      starting += container.requests;
      RaiseTo(total, starting);
      if (container.keeps_running) running = starting;
    }
    for (const Container& container : containers_) running += container.requests;
    RaiseTo(total, running);
    RaiseTo(total, whole_pod_.requests);
    total += overhead_;
    total[Symbol("pods")] = 1;
    std::erase_if(total.entries, [](const auto& entry) { return entry.second == 0; });
    return total;
  }

  static void WriteContainers(json::Writer& out, std::string_view key,
                              const std::vector<Container>& containers) {
    if (containers.empty()) return;
    out.Key(key).Array([&] {
      for (const Container& container : containers) {
        out.Object([&] {
          out.Field("name", container.name);
          if (container.keeps_running) out.Field("restartPolicy", "Always");
          out.Key("resources").Object([&] {
            WriteAmounts(out, "limits", container.limits);
            WriteAmounts(out, "requests", container.requests);
          });
        });
      }
    });
  }

  Reader& in_;
  Pod& pod_;
  PodSpec spec_;
  std::vector<Container> containers_;
  std::vector<Container> init_containers_;
  Container whole_pod_;
  Amounts overhead_;
  Amounts named_;  // Has each resource that a container names.
  std::vector<std::string> unmodelled_;
  bool host_network_ = false;
  bool has_ports_ = false;
  bool repels_ = false;
};

}  // namespace

void ReadPodSpec(Reader& in, Pod& pod, Findings& findings) { SpecReader(in, pod).Read(findings); }

}  // namespace muster::sim
