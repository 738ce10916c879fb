// Output in the manner of kubectl.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "json/writer.h"
#include "protocol/group_key.h"

namespace muster::shim {

using Cells = std::vector<std::string>;

// Leaves out the columns before `first_column`. No cell can break a line or steer a terminal.
std::string Align(std::vector<Cells> lines, std::size_t first_column = 0);

// Its namespace and its name, and then the rest.
Cells RowFor(const GroupKey& key, const Cells& rest);

// "45s", "3m20s", "5h10m" or "2d3h".
std::string FormatAge(Millis age);

// `{"items":[...]}`, with the fields that `write_fields(out, row)` writes.
std::string JsonList(const auto& rows, auto&& write_fields) {
  return json::ObjectText([&](json::Writer& out) {
           out.Key("items").Array([&] {
             for (const auto& row : rows) out.Object([&] { write_fields(out, row); });
           });
         }) +
         "\n";
}

// Each goes to standard error. An empty `ns` stands for all.
void TellOfNone(std::string_view what, std::string_view ns);
void Warn(std::string_view warning);

}  // namespace muster::shim
