#include "commands/mirror.h"

#include <utility>

#include "base/names.h"
#include "commands/progress.h"

namespace muster::shim {

std::string ViewOptions::Namespace(const ApiServer& server) const {
  const std::string& chosen = ns.empty() ? server.default_namespace : ns;
  if (!IsDnsLabel(chosen)) throw Failure(Quote(chosen), " is not a namespace's name");
  return chosen;
}

Mirror::Mirror(const Sandbox& sandbox, const Endpoint& server, Listing::Scope scope)
    : api_(loop_, server),
      host_(loop_, [&sandbox] { return sandbox.Instantiate(); }),
      listing_(loop_, host_, api_, std::move(scope)) {
  host_.OnLost([] { throw Failure("the module stopped while it read the cluster"); });
}

std::vector<std::string> Mirror::List() {
  const Progress progress("listing pods");
  return listing_.Run();
}

}  // namespace muster::shim
