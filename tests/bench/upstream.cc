#include "bench/upstream.h"

#include <sys/stat.h>

#include <memory>

#include "base/text.h"
#include "support/failure.h"

namespace muster::bench {

std::string Upstream::NewFifo(const test::Scratch& folder) {
  std::string path = folder.Path("answers");
  if (::mkfifo(path.c_str(), S_IRUSR | S_IWUSR) != 0) throw shim::Failure("cannot make ", path);
  return path;
}

std::string Upstream::Ask(const std::string& verb, int number, const std::string& text) {
  process_.Write(Concat(verb, " ", number, " ", text, "\n"));
  std::string answer;
  if (!std::getline(answers_, answer)) throw shim::Failure("upstream ended: ", process_.Err());
  return answer;
}

Contender InGo(const std::string& name, const std::string& verb, int number,
               const std::string& text, const std::string& program) {
  return {name, [=, go = std::make_shared<Upstream>(program)] {
            return std::stod(go->Ask(verb, number, text));
          }};
}

}  // namespace muster::bench
