#pragma once

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace muster::test {

using Json = nlohmann::json;
using Lines = std::vector<Json>;
using namespace nlohmann::literals;

// Parses each complete line.
Lines ParseLines(std::string_view text);

// What is wrong with a message according to abi/schemas, or an empty string.
std::string InputSchemaErrors(const Json& message);
std::string OutputSchemaErrors(const Json& message);

}  // namespace muster::test

template <>
struct Catch::StringMaker<muster::test::Json> {
  // NOLINTNEXTLINE(readability-identifier-naming)
  static std::string convert(const muster::test::Json& value) { return value.dump(); }
};
