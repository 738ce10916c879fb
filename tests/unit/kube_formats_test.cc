#include <catch2/catch_test_macros.hpp>
#include <limits>

#include "base/names.h"
#include "base/timestamp.h"
#include "kube/quantity.h"

namespace muster {
namespace {

auto Whole(std::string_view text) { return ParseQuantity(text, Scale::kWhole); }
auto Milli(std::string_view text) { return ParseQuantity(text, Scale::kMilli); }

TEST_CASE("Quantities take every suffix and exponent") {
  CHECK(Milli("250m") == 250);
  CHECK(Milli("1.5") == 1500);
  CHECK(Milli(".5") == 500);
  CHECK(Milli("2.") == 2000);
  CHECK(Milli("+1k") == 1'000'000);
  CHECK(Milli("-3m") == -3);
  CHECK(Milli("2000000n") == 2);
  CHECK(Milli("3000u") == 3);
  CHECK(Whole("1.5Gi") == 1'610'612'736);
  CHECK(Whole("1Ei") == std::int64_t{1} << 60);
  CHECK(Whole("1E") == 1'000'000'000'000'000'000);
  CHECK(Whole("12e6") == 12'000'000);
  CHECK(Whole("12E+2") == 1200);
  CHECK(Milli("5e-3") == 5);
  CHECK(Whole("0000.000e999999") == 0);
}

TEST_CASE("Quantities round up, exactly, and saturate") {
  CHECK(Milli("1n") == 1);
  CHECK(Milli("0.1") == 100);
  CHECK(Milli("1.0000000000000000000000001") == 1001);
  CHECK(Whole("0.001Ki") == 2);
  CHECK(Whole("1e-999999") == 1);
  CHECK(Whole("9223372036854775806") == std::numeric_limits<std::int64_t>::max() - 1);
  CHECK(Whole("9Ei") == std::numeric_limits<std::int64_t>::max());
  CHECK(Whole("1e999999") == std::numeric_limits<std::int64_t>::max());
}

TEST_CASE("Malformed quantities are refused") {
  for (const char* text :
       {"", "m", ".", "1K", "1ki", "1 ", " 1", "1.2.3", "1e", "1e1.5", "1GB", "--1"}) {
    CAPTURE(text);
    CHECK_FALSE(Whole(text));
  }
}

TEST_CASE("Timestamps take offsets and fractions, and are written in whole UTC seconds") {
  CHECK(ParseTimestamp("2023-11-14T22:13:20Z") == 1'700'000'000'000);
  CHECK(ParseTimestamp("2023-11-14T23:43:20.123456+01:30") == 1'700'000'000'123);
  CHECK(ParseTimestamp("2024-02-29T00:00:00-00:01") == 1'709'164'860'000);
  CHECK(FormatTimestamp(1'700'000'000'999) == "2023-11-14T22:13:20Z");
  CHECK(FormatTimestamp(kLatestTime) == "9999-12-31T23:59:59Z");
  for (const char* text :
       {"", "2023-02-29T00:00:00Z", "2023-11-14 22:13:20Z", "2023-11-14T24:00:00Z",
        "2023-11-14T22:13:20", "2023-11-14T22:13:20.Z", "2023-11-14T22:13:20Zx"}) {
    CAPTURE(text);
    CHECK_FALSE(ParseTimestamp(text));
  }
}

TEST_CASE("Only valid Kubernetes names pass") {
  CHECK(IsDnsSubdomain("a-0.b"));
  CHECK(IsDnsSubdomain(std::string(253, 'a')));
  CHECK_FALSE(IsDnsSubdomain(std::string(254, 'a')));
  for (const char* name :
       {"", "A", "-a", "a-", "a..b", "a.-b", "a-.b", "..", "a/b", "a?b", "a%2f"}) {
    CAPTURE(name);
    CHECK_FALSE(IsDnsSubdomain(name));
  }
  CHECK_FALSE(IsDnsLabel("a.b"));
  CHECK(IsQualifiedName("example.com/Ready_1"));
  CHECK_FALSE(IsQualifiedName("a/b/c"));
}

}  // namespace
}  // namespace muster
