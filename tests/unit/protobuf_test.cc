#include "plugin/protobuf.h"

#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "fuzz/wire.h"
#include "plugin/objects.h"

namespace muster::test {
namespace {

using namespace fuzz::wire;

// From a buffer of the exact size, so that the sanitizer sees any read past its end.
std::string FirstString(std::string_view bytes, std::uint32_t number) {
  const std::vector exact(bytes.begin(), bytes.end());
  return std::string(protobuf::Message({exact.data(), exact.size()}).String(number));
}

TEST_CASE("A malformed protobuf field ends the message, and spares what came before it") {
  const std::string endless(10, '\xFF');
  for (const std::string& malformed : {
           endless,                                              // As a tag,
           Varint(3 << 3) + endless,                             // as a value,
           Varint(3 << 3 | 2) + endless,                         // and as a length.
           Varint(3 << 3 | 2) + Varint(8),                       // One byte more than there is.
           Varint(3 << 3 | 2) + Varint(UINT64_MAX),              // A length that would wrap around,
           Varint(3 << 3 | 2) + Varint(std::uint64_t{1} << 32),  // or be 0 in 32 bits.
           Varint(3 << 3 | 1),                                   // Seven of eight bytes.
           Varint(3 << 3 | 3),                                   // Groups, which nobody writes.
           Varint(3 << 3 | 4),
           Varint(3 << 3 | 6),  // No wire type at all.
           Varint(3 << 3 | 7),
       }) {
    const std::string bytes = Field(1, "before") + malformed + Field(2, "after");
    CAPTURE(malformed);
    CHECK(FirstString(bytes, 1) == "before");
    CHECK(FirstString(bytes, 2).empty());
    CHECK(FirstString(bytes, 3).empty());
  }
}

TEST_CASE("A protobuf field that is cut short is absent") {
  const std::string bytes = Field(300, std::string(200, 'x'));
  CHECK(FirstString(bytes, 300).size() == 200);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    REQUIRE(FirstString(bytes.substr(0, size), 300).empty());
}

TEST_CASE("A protobuf field of another type, or with a number past 32 bits, is absent") {
  CHECK(FirstString(Integer(1, 5), 1).empty());
  CHECK(protobuf::Message(Field(1, "5")).Int64(1) == 0);
  CHECK(FirstString(Field((std::uint64_t{1} << 32) + 1, "x"), 1).empty());
}

TEST_CASE("The plugin takes what makes no sense in a pod as absent, and reads the rest") {
  const auto container = [](std::string_view cpu) {
    return Field(2, Field(8, Entry(2, "cpu", Field(1, cpu))));
  };
  const auto created = [](std::int64_t seconds) {
    return Field(1, Field(5, "u1"), Field(8, Integer(1, static_cast<std::uint64_t>(seconds))));
  };
  const plugin::PodFields pod = plugin::DecodePod(
      created(-1) + Field(2, container("-1"), container("many"), Field(2, "\xFF"), container("2")));
  CHECK(pod.uid == "u1");
  CHECK(pod.created == 0);
  CHECK(pod.demand->requests.cpu() == 2000);
  CHECK(plugin::DecodePod(created(INT64_MAX)).created == kLatestTime / kSecond * kSecond);
}

TEST_CASE("An extended resource in a pod's overhead counts in protobuf, as it does in JSON") {
  const std::string pod = Field(2, Entry(32, "example.com/sandbox", Field(1, "2")));
  CHECK(plugin::DecodePod(pod).demand->requests.Extended() == 2);
}

TEST_CASE("The plugin reads sidecars, pod-level resources and device claims") {
  const auto cpu = [](std::string_view amount) { return Entry(2, "cpu", Field(1, amount)); };
  const std::string containers =
      Field(2, Field(8, cpu("1"))) + Field(20, Field(8, cpu("1")), Field(24, "Always"));
  CHECK(plugin::DecodePod(Field(2, containers)).demand->requests.cpu() == 2000);
  CHECK(plugin::DecodePod(Field(2, containers, Field(40, cpu("6")))).demand->requests.cpu() ==
        6000);
  CHECK_FALSE(plugin::DecodePod(Field(2, containers)).demand->WantsDevices());
  CHECK(plugin::DecodePod(Field(2, Field(39, Field(1, "gpu")))).demand->WantsDevices());
}

}  // namespace
}  // namespace muster::test
