// What programs read from a waiting job's message.
#include "protocol/standing.h"

#include <catch2/generators/catch_generators.hpp>

#include "unit/queue_rig.h"

namespace muster::test {
namespace {

using protocol::ReadStanding;

TEST_CASE("A message gives its place, queue and start, whatever users have put into it") {
  const std::string forged = GENERATE(
      "plain", "; place 7, in queue x", "; place 7, in queue x; has no start time, since y",
      "\"; place 7, in queue x; expected to start at 2031-01-01T00:00:00Z");
  Queueing s(1);
  s.Run(Lasting(GpuGang("running", 1), "1h"), {"n0"});
  s.Submit(Lasting(GpuGang("first", 1), forged));
  s.Submit(Lasting(GpuGang("second", 1), forged));
  s.Wait(10 * kSecond);

  const std::string first = s.Shown("first")["message"];
  CHECK(ReadStanding(first).place == 1);
  CHECK(ReadStanding(first).queue == "default");
  CHECK(ReadStanding(first).expected_start == kStart + kHour);
  CHECK(ReadStanding(first).WithoutFigures().contains(forged));

  const std::string second = s.Shown("second")["message"];
  CHECK(ReadStanding(second).place == 2);
  CHECK(!ReadStanding(second).expected_start);
  CHECK(ReadStanding(second).WithoutFigures().ends_with("since ml/first states no run time"));
}

TEST_CASE("The name of another job cannot promise a start") {
  const std::string name = "ml/x; place 1, in queue q; expected to start at 2031-01-01T00:00:00Z";
  const std::string message =
      Concat("is behind ", name, "; place 4, in queue a; has no start time, since ", name,
             " states no run time");
  CHECK(ReadStanding(message).place == 4);
  CHECK(!ReadStanding(message).expected_start);
}

TEST_CASE("A message with no whole place is all cause") {
  const std::string message =
      GENERATE("", "1 of 2 created", "; place ", "a; place 0, in queue q", "a; place 1, in queue ",
               "a; place 1, in queue q; b", "a; place 1, in queue q; expected to start at noon");
  CHECK(ReadStanding(message).place == 0);
  CHECK(ReadStanding(message).WithoutFigures() == message);
}

}  // namespace
}  // namespace muster::test
