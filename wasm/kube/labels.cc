#include "kube/labels.h"

#include <algorithm>
#include <map>
#include <utility>

namespace muster {

Labels::Labels(std::vector<Entry> entries) : entries_(std::move(entries)) {
  // The API server writes them in order.
  const auto is_out_of_order = [](const Entry& one, const Entry& next) {
    return one.key >= next.key;
  };
  if (std::ranges::adjacent_find(entries_, is_out_of_order) != entries_.end()) {
    std::map<Symbol, Symbol> sorted;
    for (const auto& [key, value] : entries_) sorted[key] = value;
    entries_.clear();
    for (const auto& [key, value] : sorted) entries_.push_back({key, value});
  }
  entries_.shrink_to_fit();
}

void Labels::Set(const Symbol& key, Symbol value) {
  auto place = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
  if (place == entries_.end() || place->key != key) place = entries_.insert(place, {key});
  place->value = std::move(value);
}

Labels ReadLabels(json::Reader& in) {
  std::vector<Labels::Entry> entries;
  in.Object([&](std::string_view key) { entries.push_back({Symbol(key), Symbol(in.String())}); });
  return Labels(std::move(entries));
}

void WriteLabels(json::Writer& out, const Labels& labels) {
  out.Object([&] {
    for (const auto& [key, value] : labels) out.Field(key, value);
  });
}

}  // namespace muster
