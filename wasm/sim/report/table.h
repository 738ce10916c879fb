#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace muster::sim {

// Text in columns, each as wide as its widest cell.
class Table {
 public:
  Table& StartRow(std::string_view first_cell);
  Table& Add(std::string_view cell) { return AddAcross(1, cell); }
  Table& AddAcross(std::size_t columns, std::string_view cell);

  [[nodiscard]] std::string Text() const;

 private:
  struct Cell {
    std::string text;
    std::size_t first_column = 0;
    std::size_t next_column = 0;
  };

  std::vector<std::vector<Cell>> rows_;
};

}  // namespace muster::sim
