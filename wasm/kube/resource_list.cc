#include "kube/resource_list.h"

#include "base/text.h"
#include "kube/fields.h"

namespace muster {
namespace {

// Where the entry of that name is, or belongs.
auto PlaceOf(auto& entries, std::string_view name) {
  return std::ranges::lower_bound(entries, name, {},
                                  [](const auto& entry) { return entry.name.view(); });
}

}  // namespace

void ResourceList::SetOther(std::string_view name, Amount amount) {
  const auto place = PlaceOf(others_, name);
  if (place != others_.end() && place->name == name) place->amount = amount;
  else others_.insert(place, {Symbol(name), IsExtendedResource(name), amount});
}

std::optional<Amount> ResourceList::FindAmongMany(std::string_view name) const {
  const auto place = PlaceOf(others_, name);
  return place != others_.end() && place->name == name ? std::optional(place->amount)
                                                       : std::nullopt;
}

Amount ResourceList::Extended() const {
  Amount sum = 0;
  for (const auto& [name, is_extended, amount] : others_) {
    if (is_extended) sum = AddAmounts(sum, std::max<Amount>(amount, 0));
  }
  return sum;
}

void ResourceList::Merge(const ResourceList& other, auto&& combine) {
  if (other.cpu_) cpu_ = combine(cpu_, *other.cpu_);
  if (other.memory_) memory_ = combine(memory_, *other.memory_);
  auto place = others_.begin();  // Mostly both have the same names.
  for (const auto& [name, is_extended, amount] : other.others_) {
    if (place != others_.end() && place->name != name) place = PlaceOf(others_, name);
    if (place != others_.end() && place->name == name) {
      place->amount = combine(std::optional(place->amount), amount);
    } else {
      place = others_.insert(place, {name, is_extended, combine(std::optional<Amount>(), amount)});
    }
    ++place;
  }
}

void ResourceList::Add(const ResourceList& more) {
  Merge(more, [](auto mine, Amount theirs) { return AddAmounts(mine.value_or(0), theirs); });
}

void ResourceList::RaiseTo(const ResourceList& other) {
  Merge(other, [](auto mine, Amount theirs) { return std::max(mine.value_or(0), theirs); });
}

void ResourceList::FillFrom(const ResourceList& defaults) {
  Merge(defaults, [](auto mine, Amount theirs) { return mine.value_or(theirs); });
}

void ResourceList::Count(const ResourceList& list, std::int64_t times) {
  Merge(list, [times](auto total, Amount amount) {
    using Wrapping = std::uint64_t;
    return static_cast<Amount>(static_cast<Wrapping>(total.value_or(0)) +
                               static_cast<Wrapping>(times) * static_cast<Wrapping>(amount));
  });
  if (!list.others_.empty())
    std::erase_if(others_, [](const Entry& entry) { return entry.amount == 0; });
}

std::string FormatAmount(std::string_view resource, Amount amount) {
  if (resource == kCpu) return amount % 1000 == 0 ? Concat(amount / 1000) : Concat(amount, "m");
  static constexpr auto kSuffixes = Names("", "Ki", "Mi", "Gi", "Ti", "Pi");
  std::size_t power = 0;
  for (; amount != 0 && amount % 1024 == 0 && !IsExtendedResource(resource); amount /= 1024)
    ++power;
  return Concat(amount, kSuffixes[power]);
}

ResourceList ReadResourceList(json::Reader& in) {
  ResourceList list;
  in.Object([&](std::string_view name) {
    list.Set(name, ReadQuantity(in, ScaleOf(name)));
    if (list.has_others()) RequireFewResources(in, list);
  });
  return list;
}

void WriteResourceList(json::Writer& out, const ResourceList& list) {
  out.Object([&] {
    list.Each([&](std::string_view name, Amount amount) {
      out.Field(name, Concat(amount, name == kCpu ? "m" : ""));
    });
  });
}

void RequireFewResources(json::Reader& in, const ResourceList& list) {
  if (list.size() <= ResourceList::kMostNames) return;
  in.Fail(Concat("a pod or a node may name ", ResourceList::kMostNames, " resources"), {},
          ErrorCode::kLimit);
}

}  // namespace muster
