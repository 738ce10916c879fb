// Readers for the kinds of field that all Kubernetes objects share.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/symbol.h"
#include "base/time.h"
#include "json/reader.h"
#include "kube/quantity.h"

namespace muster {

// These three let an empty string through, for the caller to take as absent.
Symbol ReadName(json::Reader& in);
Symbol ReadNamespace(json::Reader& in);
// A UID, an id or a token: any text of up to 256 bytes.
Symbol ReadIdentifier(json::Reader& in);

// An RFC 3339 time. Like an absent one, a time before 1970 gives 0.
Millis ReadTimestamp(json::Reader& in);
// Unix milliseconds, or a duration.
inline Millis ReadMillis(json::Reader& in) { return in.Integer(0, kLatestTime); }

// A quantity that is not negative, written as a string or a number.
std::int64_t ReadQuantity(json::Reader& in, Scale scale);

// A resourceVersion as a number, for telling which of two states of one object is newer. It is 0,
// which means unknown, for a server whose versions are not decimal.
std::uint64_t ParseVersion(std::string_view resource_version);

// The owner reference with `controller: true`, if an object has one.
struct Controller {
  std::string_view api_version;
  std::string_view kind;
  std::string_view name;
  std::string_view uid;
};
Controller ReadController(json::Reader& in);

}  // namespace muster
