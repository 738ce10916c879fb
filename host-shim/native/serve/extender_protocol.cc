#include "serve/extender_protocol.h"

#include <algorithm>
#include <unordered_set>

#include "json/reader.h"
#include "json/writer.h"
#include "runtime/embedding.h"

namespace muster::shim {
namespace {

std::string ReadNodeName(json::Reader& in) {
  std::string name;
  in.Member("metadata", [&] { in.Member("name", [&] { name = in.String(); }); });
  in.Require(!name.empty(), "metadata.name");
  return name;
}

// Those of the request that are kept, in the form in which they came.
void WriteNodes(json::Writer& out, const NodesRequest& request, const std::vector<Symbol>& kept) {
  const std::unordered_set<std::string_view> names(kept.begin(), kept.end());
  out.Array([&] {
    for (std::size_t i = 0; i < request.node_texts.size(); ++i) {
      if (names.contains(request.node_names[i])) out.Raw(request.node_texts[i]);
    }
  });
}

template <typename T>
Result<T> Finish(json::Reader& in, T request) {
  in.ExpectEnd();
  if (in.failed()) return std::unexpected(in.error());
  return request;
}

}  // namespace

Result<NodesRequest> ParseNodesRequest(std::string_view body) {
  constexpr std::size_t kLargestPod = std::size_t{8} << 20;
  NodesRequest request;
  json::Reader in(body);
  const auto read_nodes = [&](const auto& read_name) {
    request.node_names.clear();
    request.node_texts = in.List([&](json::Reader& node) {
      const char* start = node.position();
      request.node_names.emplace_back(read_name(node));
      return std::string_view(start, node.position());
    });
  };
  in.Object([&](std::string_view key) {
    const char* start = in.position();
    if (key == "Pod") {
      request.pod = Embeddable(in.Skip()).value_or("");
      if (request.pod.size() > kLargestPod) in.Fail("is larger than 8 MiB");
    } else if (key == "NodeNames") {
      read_nodes([](json::Reader& name) { return name.String(); });
      request.nodes_field = "NodeNames";
      request.nodes_json = {start, in.position()};
    } else if (key == "Nodes") {
      in.Member("items", [&] { read_nodes(ReadNodeName); });
      request.nodes_field = "Nodes";
      request.nodes_json = {start, in.position()};
    }
  });
  in.Require(!request.pod.empty(), "Pod");
  in.Require(!request.nodes_field.empty(), "NodeNames");
  return Finish(in, std::move(request));
}

Result<BindRequest> ParseBindRequest(std::string_view body) {
  BindRequest request;
  json::Reader in(body);
  in.Object([&](std::string_view key) {
    if (key == "PodNamespace") request.ns = in.String();
    else if (key == "PodName") request.name = in.String();
    else if (key == "PodUID") request.uid = in.String();
    else if (key == "Node") request.node = in.String();
  });
  in.Require(!request.ns.empty(), "PodNamespace");
  in.Require(!request.name.empty(), "PodName");
  in.Require(!request.uid.empty(), "PodUID");
  in.Require(!request.node.empty(), "Node");
  return Finish(in, std::move(request));
}

std::string FilterResult(const NodesRequest& request, const protocol::Admission& admission) {
  return json::ObjectText([&](json::Writer& out) {
    out.Key(request.nodes_field);
    if (admission.ok && !admission.nodes) return out.Raw(request.nodes_json);
    const std::vector<Symbol> kept = admission.nodes.value_or(std::vector<Symbol>());
    if (request.nodes_field == "Nodes")
      out.Object([&] { WriteNodes(out.Key("items"), request, kept); });
    else WriteNodes(out, request, kept);
    if (admission.ok) return;
    // Unresolvable, because evicting other pods would not help.
    out.Key("FailedAndUnresolvableNodes").Object([&] {
      for (const std::string& node : request.node_names) out.Field(node, admission.message);
    });
  });
}

std::string PriorityList(const protocol::Scores& reply) {
  std::string text;
  json::Writer out(text);
  out.Array([&] {
    for (const auto& [node, score] : reply.scores) {
      out.Object([&] {
        out.Field("Host", node);
        out.Field("Score", std::clamp(score, 0, 100));
      });
    }
  });
  return text;
}

std::string ErrorResult(std::string_view error) {
  return json::ObjectText([&](json::Writer& out) { out.Field("Error", error); });
}

}  // namespace muster::shim
