#include "sim/history/csv.h"

// The modules are built without type information.
#define BOOST_SPIRIT_X3_NO_RTTI

#include <algorithm>
#include <boost/spirit/home/x3.hpp>

#include "base/text.h"

namespace muster::sim::csv {
namespace {

namespace x3 = boost::spirit::x3;

bool WouldBeMisread(std::string_view text) {
  constexpr std::size_t kExactDigits = 15;
  if (text.empty()) return false;
  if (std::string_view("=+-@\t\r\n").contains(text.front())) return true;
  if (std::ranges::all_of(text, IsDigit))
    return text.size() > kExactDigits || (text.size() > 1 && text.front() == '0');
  return std::ranges::any_of(text, IsDigit) &&
         text.find_first_not_of("0123456789.,:/-+%eE ") == std::string_view::npos;
}

}  // namespace

std::optional<Row> TakeRow(std::string_view& text, char separator) {
  using x3::standard::char_;
  // As bytes, which Spirit's classes of characters take only without a sign.
  const auto* const start = reinterpret_cast<const unsigned char*>(text.data());
  const auto* const end = start + text.size();
  const auto* at = start;

  Row row(1);
  const auto keep = [&](auto& context) { row.back() += static_cast<char>(x3::_attr(context)); };
  const auto next_cell = [&] { row.emplace_back(); };
  const auto padding = *x3::lit(' ');
  const auto quoted = '"' >> *((~char_('"'))[keep] | '"' >> char_('"')[keep]) >> '"';
  const auto plain = !(padding >> '"') >> *(char_ - separator - x3::eol)[keep];
  const auto cell = padding >> quoted >> padding | plain;
  const auto line_end = x3::eol | x3::eoi;

  const bool is_row = x3::parse(at, end, cell % x3::lit(separator)[next_cell] >> line_end);
  if (!is_row) x3::parse(at = start, end, *(char_ - x3::eol) >> line_end);
  text.remove_prefix(static_cast<std::size_t>(at - start));
  return is_row ? std::optional(std::move(row)) : std::nullopt;
}

std::string TextCell(std::string_view text) {
  std::string cell = WouldBeMisread(text) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  const bool needs_quotes = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  return needs_quotes ? Concat("\"", cell, "\"") : cell;
}

std::string_view TextOfCell(std::string_view cell) {
  return cell.starts_with('\'') && WouldBeMisread(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace muster::sim::csv
