#include "sim/workloads/json_merge.h"

#include <algorithm>
#include <map>
#include <vector>

#include "json/reader.h"
#include "json/writer.h"

namespace muster::sim {
namespace {

using Members = std::map<std::string, std::string>;

Members MembersOf(std::string_view object) {
  Members members;
  json::Reader in(object);
  in.Object([&](std::string_view key) { members[std::string(key)] = in.Skip(); });
  return members;
}

std::vector<std::string> ElementsOf(std::string_view array) {
  return json::Reader(array).List([](json::Reader& in) { return std::string(in.Skip()); });
}

std::string TextOf(const Members& members) {
  return json::ObjectText([&](json::Writer& out) {
    for (const auto& [key, value] : members) out.Key(key).Raw(value);
  });
}

std::string TextOf(const std::vector<std::string>& elements) {
  std::string text;
  json::Writer out(text);
  out.Array([&] {
    for (const std::string& element : elements) out.Raw(element);
  });
  return text;
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): the reader refuses values that are nested deeply.
std::string MergeJson(std::string_view base, std::string_view patch) {
  if (base.starts_with('{') && patch.starts_with('{')) {
    Members members = MembersOf(base);
    for (const auto& [key, value] : MembersOf(patch)) members[key] = MergeJson(members[key], value);
    return TextOf(members);
  }
  if (!base.starts_with('[') || !patch.starts_with('[')) return std::string(patch);
  std::vector<std::string> elements = ElementsOf(base);
  std::map<std::string, std::size_t> by_name;
  for (std::size_t i = 0; i < elements.size(); ++i) by_name[MembersOf(elements[i])["name"]] = i;
  for (const std::string& element : ElementsOf(patch)) {
    const std::string name = MembersOf(element)["name"];
    if (name.empty()) return std::string(patch);
    const auto [known, is_new] = by_name.try_emplace(name, elements.size());
    if (is_new) elements.emplace_back();
    elements[known->second] = MergeJson(elements[known->second], element);
  }
  return TextOf(elements);
}

// NOLINTNEXTLINE(misc-no-recursion)
std::string SortedJson(std::string_view value) {
  if (value.starts_with('{')) {
    Members members = MembersOf(value);
    for (auto& [key, member] : members) member = SortedJson(member);
    return TextOf(members);
  }
  if (!value.starts_with('[')) return std::string(value);
  std::vector<std::string> elements = ElementsOf(value);
  for (std::string& element : elements) element = SortedJson(element);
  return TextOf(elements);
}

}  // namespace muster::sim
