#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "net/endpoint.h"

namespace muster::test {

enum class Fault : std::uint8_t {
  // These strike a request, which then does not reach the server.
  kHoldRequest,  // Until Heal.
  kAnswer,       // With the rule's status and body.
  // These strike the next bytes of a reply, also of a watch that is already open.
  kHoldReply,  // Until Heal.
  kSilence,    // The connection stays open, and never carries another byte.
  kDropReply,  // The connection is closed instead.
  kCutLine,    // The connection is closed in the middle of a line.
  kEndInLine,  // The same, after a proper end of the response.
};

struct Rule {
  Fault fault;
  std::string matching;  // A part of the request line.
  int times = std::numeric_limits<int>::max();
  int after = 0;  // Lets this many pass first.
  std::int32_t status = 0;
  std::string body;
};

// A request that came to the proxy, and what became of it.
struct Passage {
  std::string request;  // Its first line.
  Millis asked = 0;
  std::int32_t status = 0;  // The server's, once its reply has ended.
  Millis answered = 0;
  std::optional<Millis> retry_after;
  std::string reply;
};

// Stands between Muster and a real server, as plain HTTP on loopback, and breaks what it is told
// to.
class Proxy {
 public:
  explicit Proxy(const shim::Endpoint& server);
  ~Proxy();

  // The first rule that applies wins.
  void Inject(Rule rule);
  // Makes it the only one, with no request in between.
  void Replace(Rule rule);
  // Drops all rules, and lets go of what they hold.
  void Heal();
  // The same for the rules of one fault.
  void Heal(Fault fault);

  // Waits until the fault has struck that often since the start.
  [[nodiscard]] bool Strikes(Fault fault, int times = 1) const;
  [[nodiscard]] std::vector<Passage> Seen(const std::string& matching) const;
  [[nodiscard]] std::string url() const;

 private:
  class Relay;
  std::unique_ptr<Relay> relay_;
};

}  // namespace muster::test
