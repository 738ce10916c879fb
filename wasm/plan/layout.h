#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "cache/cache.h"
#include "plan/search/problem.h"

namespace muster {

// The node labels by which the known providers describe their networks, each widest first.
const std::vector<Symbol>& ProviderTopologyKeys();

// The nodes as a tree, whose levels are node labels. A domain is named by its path, so two blocks
// may each have a rack r1.
class Layout {
 public:
  // `keys` are widest first. One that no node has gives no level.
  Layout(const Cache& cache, const std::vector<Symbol>& keys);

  // By domain, and then by name. Numbers count as numbers: r2 comes before r10.
  [[nodiscard]] const std::vector<Symbol>& nodes() const { return nodes_; }
  // For each level, the domains of those nodes.
  [[nodiscard]] const std::vector<plan::Problem::Domains>& levels() const { return levels_; }
  [[nodiscard]] const std::vector<Symbol>& keys() const { return keys_; }
  [[nodiscard]] std::optional<std::size_t> LevelOf(const Symbol& key) const;

  // Whether both nodes are known and lie in one domain of the level. By default that is the
  // narrowest, and with no levels any two nodes do.
  [[nodiscard]] bool AreTogether(const Symbol& node, const Symbol& other,
                                 std::optional<std::size_t> level = {}) const;

 private:
  std::vector<Symbol> keys_;
  std::vector<Symbol> nodes_;
  std::vector<plan::Problem::Domains> levels_;
  HashMap<Symbol, std::size_t> places_;  // In `nodes_`.
};

}  // namespace muster
