#include "fuzz/json/differential.h"
#include "fuzz/json/documents.h"
#include "fuzz/target.h"

namespace muster::fuzz {
namespace {

Texts Seeds() {
  Documents documents;
  Texts seeds(60);
  for (std::string& seed : seeds) seed = documents.Value(2);
  return seeds;
}

const Registered kJson({.name = "json",
                        .check = [](std::string_view text) { CheckJson(text); },
                        .seeds = Seeds,
                        .longest_input = 400,
                        .is_json = false});

}  // namespace
}  // namespace muster::fuzz
