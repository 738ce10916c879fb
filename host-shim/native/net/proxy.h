#pragma once

#include <string>

#include "net/url.h"

namespace muster::shim {

// The proxy for `server` as libcurl spells it, or empty for none. It is `configured`, or else the
// environment's by Go's rules, which are not libcurl's: upper case comes first, ALL_PROXY is not
// read, loopback is never proxied, and NO_PROXY may have ports and "*." but does not apply to a
// configured proxy. Throws a Failure that does not quote the URL, which may hold a password.
std::string ChooseProxy(const Url& server, const std::string& configured);

}  // namespace muster::shim
