#include "released/comparison.h"

namespace muster::test {
namespace {

using Texts = std::vector<std::string>;

const Json kReleased = R"({"pods":[{"node":"n1","ready":true}]})"_json;

TEST_CASE("A released result may gain fields, and change in no other way") {
  CHECK(Departures(kReleased, R"({"pods":[{"node":"n1","ready":true,"new":1}]})"_json).empty());
  CHECK(Departures(kReleased, R"({"pods":[{"node":"n2"}]})"_json) ==
        Texts{R"(/pods/0/node was "n1", and is "n2")", "/pods/0/ready is gone"});
  CHECK(Departures(kReleased, R"({"pods":[{"node":"n1","ready":true},{}]})"_json).size() == 1);
}

TEST_CASE("A correction allows one result, needs a reason, and must go when it is not needed") {
  const Json moved = R"({"pods":[{"node":"n2","ready":true}]})"_json;
  Json correction = R"({"at":"/pods/0/node","now":"n2","reason":"n1 is full"})"_json;
  CHECK(Departures(kReleased, moved, Lines(1, correction)).empty());
  CHECK(Departures(kReleased, R"({"pods":[{"node":"n3","ready":true}]})"_json,
                   Lines(1, correction)) == Texts{R"(/pods/0/node was "n2", and is "n3")"});
  CHECK(Departures(kReleased, kReleased, Lines(1, correction)) ==
        Texts{"/pods/0/node is as it was released, so its correction must go"});
  correction.erase("now");
  CHECK(Departures(kReleased, R"({"pods":[{"ready":true}]})"_json, Lines(1, correction)).empty());
  correction.erase("reason");
  CHECK(Departures(kReleased, R"({"pods":[{"ready":true}]})"_json, Lines(1, correction)) ==
        Texts{"/pods/0/node is corrected without a reason"});
}

}  // namespace
}  // namespace muster::test
