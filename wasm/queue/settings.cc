#include "queue/settings.h"

#include <algorithm>

#include "base/names.h"
#include "kube/fields.h"

namespace muster {
namespace {

bool MatchesPattern(std::string_view pattern, std::string_view text) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  for (;;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return text.ends_with(pattern);
    const std::size_t at = text.find(pattern.substr(0, star));
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + star);
  }
}

Symbol ReadPattern(json::Reader& in) {
  const std::string_view pattern = in.String();
  std::string example(pattern);
  std::ranges::replace(example, '*', 'x');
  if (!IsDnsLabel(example))
    in.Fail(Concat(Quote(pattern), " is not a namespace, or a pattern such as \"vision-*\""));
  return Symbol(pattern);
}

// A limit on a misspelt resource would limit nothing.
ResourceList ReadQuota(json::Reader& in) {
  const ResourceList quota = ReadResourceList(in);
  quota.Each([&](std::string_view name, Amount /*amount*/) {
    const bool is_native = name == kCpu || name == kMemory || name == kPods ||
                           name == "ephemeral-storage" || name.starts_with("hugepages-");
    if (!is_native && !(name.contains('/') && IsQualifiedName(name)))
      in.Fail(Concat(Quote(name), " is not a resource such as cpu, memory or nvidia.com/gpu"));
    else if (name.starts_with("requests.") || name.starts_with("limits."))
      in.Fail(Concat(Quote(name), " is a ResourceQuota's name: give the resource alone"));
  });
  return quota;
}

Queue ReadQueue(json::Reader& in) {
  Queue queue;
  in.Object([&](std::string_view key) {
    if (key == "name") queue.name = ReadIdentifier(in);
    else if (key == "namespaces") queue.namespaces = in.List(ReadPattern);
    else if (key == "guaranteed") queue.guaranteed = ReadQuota(in);
    else if (key == "limit") queue.limit = ReadQuota(in);
    else if (key == "weight") queue.weight = in.Number(Queue::kLeastWeight, 1e6);
    else in.FailUnknownField();
  });
  in.Require(!queue.name.empty(), "name");
  if (!IsQualifiedName(queue.name) || queue.name.view().contains('/'))
    in.Fail(Concat(Quote(queue.name), " cannot be the value of a label"), "name");
  in.Require(!queue.namespaces.empty() || queue.name == kDefaultQueue, "namespaces");
  queue.limit.Each([&](std::string_view resource, Amount limit) {
    if (queue.guaranteed.Get(resource) > limit)
      in.Fail(Concat("has less ", resource, " than the queue is guaranteed"), "limit");
  });
  return queue;
}

}  // namespace

std::vector<Symbol> QueueSettings::QueuesOf(const Symbol& ns) const {
  std::vector<Symbol> names;
  const auto matches = [&](const Symbol& pattern) { return MatchesPattern(pattern, ns); };
  for (const Queue& queue : queues) {
    if (std::ranges::any_of(queue.namespaces, matches)) names.push_back(queue.name);
  }
  if (names.empty()) names.emplace_back(kDefaultQueue);
  return names;
}

std::vector<Queue> ReadQueues(json::Reader& in) {
  constexpr std::size_t kMostQueues = 1000;
  std::vector<Queue> queues;
  in.Array([&] {
    Queue queue = ReadQueue(in);
    if (std::ranges::count(queues, queue.name, &Queue::name) != 0)
      in.Fail(Concat(Quote(queue.name), " is there twice"), "name");
    else if (queues.size() == kMostQueues)
      in.Fail("there may be 1000 queues", {}, ErrorCode::kLimit);
    queues.push_back(std::move(queue));
  });
  return queues;
}

}  // namespace muster
