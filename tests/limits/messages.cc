#include "limits/messages.h"

#include <ranges>
#include <vector>

namespace muster::test {

std::string Repeat(std::string_view pattern, std::int64_t count, std::string_view separator,
                   std::int64_t first) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(pattern, '#')) parts.emplace_back(part);
  std::string text;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::string number = parts.size() > 1 ? std::to_string(first + i) : "";
    if (i > 0) text += separator;
    text += parts.front();
    for (std::size_t part = 1; part < parts.size(); ++part) text.append(number).append(parts[part]);
  }
  return text;
}

std::string RefOf(std::string_view pod) {
  return Concat(R"({"namespace":"ml","name":")", pod, R"(","uid":")", pod, R"("})");
}

std::string PodLine(std::string_view name, std::string_view metadata, std::string_view spec,
                    std::string_view status) {
  std::string ref = RefOf(name);
  ref.insert(ref.size() - 1, Concat(metadata.empty() ? "" : ",", metadata));
  return Concat(R"({"apiVersion":"v1","kind":"Pod","metadata":)", ref,
                R"(,"spec":{"schedulerName":"muster")", spec.empty() ? "" : ",", spec, "}",
                status.empty() ? "" : Concat(R"(,"status":{)", status, "}"), "}\n");
}

std::string MemberLine(std::string_view name, std::string_view gang, std::int64_t minimum,
                       std::string_view spec, std::string_view status) {
  return PodLine(name,
                 Concat(R"("labels":{"muster.sched/group":")", gang,
                        R"("},"annotations":{"muster.sched/min-count":")", minimum, R"("})"),
                 spec, status);
}

std::string NodeLine(std::string_view name) {
  return Concat(R"({"apiVersion":"v1","kind":"Node","metadata":{"name":")", name,
                R"("},"status":{"capacity":{"cpu":"64"}}})", "\n");
}

std::string PodGroupLine(std::string_view name, std::int64_t minimum) {
  return Concat(R"({"apiVersion":"scheduling.volcano.sh/v1beta1","kind":"PodGroup","metadata":)",
                RefOf(name), R"(,"spec":{"minMember":)", minimum, "}}\n");
}

std::string DeletionLine(std::string_view object_line) {
  object_line.remove_suffix(1);
  return Concat(R"({"type":"DELETED","object":)", object_line, "}\n");
}

std::string PatchLine(std::string_view id, std::string_view pod, std::string_view condition) {
  return Concat(R"({"op":"enqueue","id":")", id, R"(","call":{"type":"pod_status_patch","pod":)",
                RefOf(pod), R"(,"conditions":[{"status":"True",)", condition, "}]}}\n");
}

std::string ReserveLine(std::string_view pod, std::string_view node) {
  return Concat(R"({"op":"reserve","id":"r-)", pod, R"(","pod":)", RefOf(pod), R"(,"node":")", node,
                "\"}\n");
}

std::string TickLine(std::string_view now) { return Concat(R"({"op":"tick","now":)", now, "}\n"); }

std::string ConfigureLine(std::string_view members) {
  return Concat(R"({"op":"configure","config":{)", members, "}}\n");
}

}  // namespace muster::test
