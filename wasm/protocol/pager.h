#pragma once

#include <cstdint>
#include <utility>

#include "base/error.h"
#include "protocol/limits.h"
#include "protocol/replies.h"

namespace muster::protocol {

// Goes through the module's list of `Item`s, for as long as `visit(item)` returns true.
// `query(write_fields)` sends a `query` with those fields, and returns a Result<Page<Item>>.
template <typename Item>
Status ForEachItem(auto&& query, auto&& visit, std::int32_t page_size = kLargestPage) {
  for (std::int64_t offset = 0, total = 1; offset < total; offset += page_size) {
    Result<Page<Item>> page = query([&](json::Writer& out) {
      out.Field("what", Item::kList);
      out.Field("offset", offset);
      out.Field("limit", page_size);
    });
    if (!page) return std::unexpected(page.error());
    total = page->total;
    for (Item& item : page->items) {
      if (!visit(std::move(item))) return {};
    }
  }
  return {};
}

}  // namespace muster::protocol
