#include "sim/scenario/selection.h"

#include <algorithm>
#include <ranges>

namespace muster::sim {
namespace {

using json::Reader;

// "a=b", "a==b", "a!=b", "a" or "!a".
Requirement ParseRequirement(std::string_view text) {
  const std::size_t sign = text.find_first_of("!=", 1);
  if (sign == std::string_view::npos) {
    const bool negated = text.starts_with('!');
    return {Symbol(text.substr(negated ? 1 : 0)),
            negated ? Operator::kDoesNotExist : Operator::kExists};
  }
  return {Symbol(text.substr(0, sign)),
          text[sign] == '!' ? Operator::kNotIn : Operator::kIn,
          {Symbol(text.substr(std::min(text.find_first_not_of("!=", sign), text.size())))}};
}

// Labels, or text as for `kubectl -l`.
void ReadSelector(Reader& in, Selection& selection) {
  std::string text;
  if (in.Peek() == '{') {
    for (const auto& [key, value] : ReadLabels(in))
      text += Concat(text.empty() ? "" : ",", key, "=", value);
  } else {
    text = in.String();
    std::erase(text, ' ');
  }
  for (const auto part : std::views::split(text, ','))
    selection.selector.push_back(ParseRequirement({part.begin(), part.end()}));
  if (selection.selector.empty() ||
      !std::ranges::all_of(selection.selector,
                           [](const Requirement& each) { return IsQualifiedName(each.key); }))
    in.Fail(Concat(Quote(text), " is not a selector such as pool=a,zone!=b"));
  selection.name.name = Symbol(text);
}

bool Has(const Selection& selection, const Pod& pod, std::string_view kind) {
  const auto& [scope, name, may_be_missing, selector] = selection;
  if (!scope) return true;
  if (scope == Scope::kSelector) return Matches(selector, pod.meta.labels);
  if (pod.meta.name.ns != name.ns) return false;
  if (scope == Scope::kGroup || scope == Scope::kPodGroup) return pod.group.name == name.name;
  const Owner& owner = pod.meta.controller;
  if (owner.name == name.name && (kind.empty() || owner.kind == kind)) return true;
  if (kind.empty() && pod.origin.workload == name.name) return true;
  return (kind.empty() || kind == "Deployment") && name.name == pod.Deployment();
}

}  // namespace

std::string Selection::WorkloadKind() const {
  if (!scope || *scope < Scope::kJob || *scope > Scope::kStatefulSet) return "";
  std::string kind(NameOf(*scope));
  kind.front() -= 'a' - 'A';
  return kind;
}

std::vector<const Pod*> Selection::Pods(const ApiServer& server) const {
  std::vector<const Pod*> pods;
  if (scope == Scope::kPod) {
    if (const Pod* pod = Find(server.pods(), name)) pods.push_back(pod);
    return pods;
  }
  const std::string kind = WorkloadKind();
  const std::vector<Symbol> nodes = scope == Scope::kNode ? std::vector{name.name} : Nodes(server);
  for (const auto& [pod_name, pod] : server.pods()) {
    if (IsOfNodes() ? std::ranges::binary_search(nodes, pod.node) : Has(*this, pod, kind))
      pods.push_back(&pod);
  }
  return pods;
}

std::vector<Symbol> Selection::Nodes(const ApiServer& server) const {
  if (scope == Scope::kNode && server.nodes().contains(name.name)) return {name.name};
  if (scope != Scope::kNodeSelector) return {};
  return SortedKeys(server.nodes(),
                    [&](const Node& node) { return Matches(selector, node.labels); });
}

std::string Selection::ToString() const {
  if (!scope) return "the cluster";
  if (scope == Scope::kSelector) return Concat("pod with ", name.name);
  if (scope == Scope::kNodeSelector) return Concat("node with ", name.name);
  return Concat(NameOf(*scope), " ", scope == Scope::kNode ? Concat(name.name) : name.ToString());
}

ObjectName ReadObjectName(Reader& in) {
  const std::string_view text = in.String();
  const auto slash = text.find('/');
  const bool has_namespace = slash != std::string_view::npos;
  ObjectName name{Symbol(has_namespace ? text.substr(0, slash) : "default"),
                  Symbol(has_namespace ? text.substr(slash + 1) : text)};
  if (!IsDnsLabel(name.ns) || name.name.empty())
    in.Fail(Concat(Quote(text), " is neither NAME nor NAMESPACE/NAME"));
  return name;
}

Selection ReadSelection(Reader& in, std::string_view other_fields,
                        const std::function<bool(std::string_view)>& read_other) {
  Selection selection;
  in.Object([&](std::string_view key) {
    if (const auto scope = FromName<Scope>(key)) {
      if (selection.scope) in.Fail(Concat("cannot be given with ", NameOf(*selection.scope)));
      selection.scope = scope;
      if (*scope >= Scope::kSelector) ReadSelector(in, selection);
      else selection.name = ReadObjectName(in);
    } else if (key == "ignoreNotFound") {
      selection.may_be_missing = in.Bool();
    } else if (!read_other(key)) {
      FailUnknown(in, Choices(kNamesOf<Scope>), other_fields.empty() ? "" : ", ", other_fields);
    }
  });
  return selection;
}

Status Missing(const Selection& selection, std::string_view what) {
  if (selection.may_be_missing) return {};
  return Refuse(ErrorCode::kNotFound, Concat("there is no ", what, selection.ToString()));
}

}  // namespace muster::sim
