// Reads a pod's spec as it was typed: refuses slips, fills in the API server's defaults, keeps what
// scheduling depends on, and says what of that the model leaves out.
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
constexpr auto kNoConstraints =
    Names("automountServiceAccountToken", "dnsConfig", "dnsPolicy", "enableServiceLinks",
          "ephemeralContainers", "hostAliases", "hostIPC", "hostPID", "hostUsers", "hostname",
          "hostnameOverride", "imagePullSecrets", "os", "readinessGates", "restartPolicy",
          "securityContext", "serviceAccount", "serviceAccountName", "setHostnameAsFQDN",
          "shareProcessNamespace", "subdomain");

struct Port {
  std::int32_t of_container = 0;
  std::int32_t of_host = 0;
  std::string_view protocol;
  std::string_view address;
};

struct Container {
  std::string_view name;
  ResourceList requests;
  ResourceList limits;
  bool keeps_running = false;
  std::vector<Port> ports;
};

Port ReadPort(Reader& in) {
  Port port;
  in.Object([&](std::string_view key) {
    if (key == "containerPort") port.of_container = in.Int32(0, 65'535);
    else if (key == "hostPort") port.of_host = in.Int32(0, 65'535);
    else if (key == "protocol") port.protocol = in.String();
    else if (key == "hostIP") port.address = in.String();
  });
  return port;
}

// On the host's network, each port is a host port.
void WriteHostPorts(json::Writer& out, std::vector<Port> ports, bool host_network) {
  for (Port& port : ports) {
    if (host_network && port.of_host == 0) port.of_host = port.of_container;
  }
  std::erase_if(ports, [](const Port& port) { return port.of_host == 0; });
  if (ports.empty()) return;
  out.Key("ports").Array([&] {
    for (const Port& port : ports) {
      out.Object([&] {
        out.Field("containerPort", port.of_container);
        out.Field("hostPort", port.of_host);
        out.FieldIfSet("protocol", port.protocol);
        out.FieldIfSet("hostIP", port.address);
      });
    }
  });
}

// Copies a member of the status of a pod or of a container, if it is what the kubelet has granted.
void CopyGranted(Reader& in, std::string_view key, json::Writer& out) {
  if (key == "allocatedResources") {
    WriteResourceList(out.Key(key), ReadResourceList(in));
  } else if (key == "resources") {
    ResourceList requests;
    in.Member("requests", [&] { requests = ReadResourceList(in); });
    out.Key(key).Object([&] { WriteResourcesIfAny(out, "requests", requests); });
  }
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
    for (const std::string& what : unmodelled_) spec_.unmodelled.emplace_back(what);
    pod_.spec = std::make_shared<const PodSpec>(std::move(spec_));

    // A pod that has its node only matters by keeping others away.
    if (pod_.bound()) unmodelled_.clear();
    if (pod_.bound() && repels_) findings.NotModelled("the podAntiAffinity of a bound pod");
    for (const std::string& what : unmodelled_) findings.NotModelled(what);
  }

 private:
  // Reads a member that is written back as it is, and returns false for any other.
  bool ReadKeptMember(std::string_view key) {
    if (key == "affinity") NoteAffinities(in_.Fork());
    if (key == "topologySpreadConstraints") unmodelled_.push_back(Concat("spec.", key));
    if (Constraints checked; ReadConstraint(in_, key, Strictness::kAsTyped, checked)) return true;
    if (key == "overhead") ReadList();
    else if (key == "resources") ReadResources(whole_pod_);
    else if (key == "resourceClaims") ReadDeviceClaims();
    else if (key == "priorityClassName") spec_.priority_class = ReadName(in_);
    else if (key == "schedulingGates") in_.Array([&] { spec_.gated = true; });
    else if (key == "activeDeadlineSeconds") in_.Integer(1, kLatestTime / kSecond);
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
    else if (key == "preemptionPolicy") spec_.never_preempts = ReadNeverPreempts(in_);
    else if (key == "terminationGracePeriodSeconds") spec_.grace = in_.Int32(0) * kSecond;
    else if (key == "hostNetwork") host_network_ = in_.Bool();
    else if (key == "volumes") ReadVolumes();
    else if (std::ranges::count(kNoConstraints, key) == 0)
      unmodelled_.push_back(Concat("spec.", Shorten(key, 80)));
  }

  void NoteAffinities(Reader in) {
    in.Object([&](std::string_view kind) {
      in.Object([&](std::string_view strength) {
        const bool required = strength == "requiredDuringSchedulingIgnoredDuringExecution";
        repels_ = repels_ || (required && kind == "podAntiAffinity");
        if (!required || kind != "nodeAffinity")
          unmodelled_.push_back(Concat("spec.affinity.", kind, ".", strength));
      });
    });
  }

  void ReadDeviceClaims() {
    in_.Array([] {});
    unmodelled_.emplace_back("spec.resourceClaims");
  }

  void ReadVolumes() {
    const char* start = in_.position();
    const std::size_t before = unmodelled_.size();
    in_.Array([&] {
      in_.Object([&](std::string_view key) {
        if (key == "persistentVolumeClaim" || key == "ephemeral")
          unmodelled_.push_back(Concat("spec.volumes[].", key));
      });
    });
    if (unmodelled_.size() > before) spec_.volumes = Symbol(Compact({start, in_.position()}));
  }

  ResourceList ReadList() {
    ResourceList list = ReadResourceList(in_);
    named_.FillFrom(list);
    RequireFewResources(in_, named_);
    return list;
  }

  // As on the API server, a limit without a request is the request.
  void ReadResources(Container& container) {
    in_.Object([&](std::string_view key) {
      if (key == "requests") container.requests = ReadList();
      else if (key == "limits") container.limits = ReadList();
      else if (key != "claims") in_.FailUnknownField();
    });
    container.requests.FillFrom(container.limits);
  }

  Container ReadContainer() {
    Container container;
    in_.Object([&](std::string_view key) {
      if (key == "name") container.name = in_.String();
      else if (key == "resources") ReadResources(container);
      else if (key == "restartPolicy") container.keeps_running = in_.String() == "Always";
      else if (key == "ports") container.ports = in_.List(ReadPort);
      else if (key == "requests" || key == "limits") in_.Fail("belongs under resources");
    });
    return container;
  }

  void WriteContainers(json::Writer& out, std::string_view key,
                       const std::vector<Container>& containers) const {
    if (containers.empty()) return;
    out.Key(key).Array([&] {
      for (const Container& container : containers) {
        out.Object([&] {
          out.Field("name", container.name);
          if (container.keeps_running) out.Field("restartPolicy", "Always");
          out.Key("resources").Object([&] {
            WriteResourcesIfAny(out, "limits", container.limits);
            WriteResourcesIfAny(out, "requests", container.requests);
          });
          WriteHostPorts(out, container.ports, host_network_);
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
  ResourceList named_;  // Has each resource that has come up.
  std::vector<std::string> unmodelled_;
  bool host_network_ = false;
  bool repels_ = false;
};

}  // namespace

void ReadPodSpec(Reader& in, Pod& pod, Findings& findings) { SpecReader(in, pod).Read(findings); }

void CopyResizeStatus(Reader& in, std::string_view key, json::Writer& out) {
  if (key != "containerStatuses" && key != "initContainerStatuses")
    return CopyGranted(in, key, out);
  std::vector<std::string> statuses = in.List([](Reader& status) {
    return json::ObjectText([&](json::Writer& copy) {
      status.Object([&](std::string_view field) {
        if (field == "name") copy.Field(field, status.String());
        else CopyGranted(status, field, copy);
      });
    });
  });
  std::erase_if(statuses,
                [](const std::string& text) { return !text.contains(R"("resources":)"); });
  if (statuses.empty()) return;
  out.Key(key).Array([&] {
    for (const std::string& status : statuses) out.Raw(status);
  });
}

}  // namespace muster::sim
