#include "released/comparison.h"

#include "base/text.h"

namespace muster::test {
namespace {

using Pointer = Json::json_pointer;

void Compare(const Json& released, const Json& now, const Pointer& at,
             std::vector<std::string>& departures) {
  if (released.is_object() && now.is_object()) {
    for (const auto& [key, member] : released.items()) {
      if (now.contains(key)) Compare(member, now[key], at / key, departures);
      else departures.push_back((at / key).to_string() + " is gone");
    }
  } else if (released.is_array() && now.is_array() && released.size() == now.size()) {
    for (std::size_t i = 0; i < released.size(); ++i)
      Compare(released[i], now[i], at / i, departures);
  } else if (released != now) {
    departures.push_back(Concat(at.to_string(), " was ", Shorten(released.dump(), 2000),
                                ", and is ", Shorten(now.dump(), 2000)));
  }
}

}  // namespace

std::vector<std::string> Departures(const Json& released, const Json& now) {
  std::vector<std::string> departures;
  Compare(released, now, Pointer(), departures);
  return departures;
}

std::vector<std::string> Departures(Json released, const Json& now, const Lines& corrections) {
  std::vector<std::string> departures;
  for (const Json& correction : corrections) {
    const std::string place = correction.at("at");
    const Pointer at(place);
    if (correction.value("reason", "").empty())
      departures.push_back(place + " is corrected without a reason");
    if (now.contains(at) && Departures(released.at(at), now.at(at)).empty()) {
      departures.push_back(place + " is as it was released, so its correction must go");
    } else if (correction.contains("now")) {
      released.at(at) = correction["now"];
    } else {
      released = released.patch(Json::array({{{"op", "remove"}, {"path", place}}}));
    }
  }
  Compare(released, now, Pointer(), departures);
  return departures;
}

}  // namespace muster::test
