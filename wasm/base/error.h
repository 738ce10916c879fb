#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace muster {

enum class ErrorCode : std::uint8_t {
  kSyntax,
  kInvalidField,
  kUnknownOperation,
  kDuplicateId,
  kNotFound,
  kLimit,
  kClosed,
  kNotLeader,
};

// The name of `code` in the ABI.
constexpr std::string_view NameOf(ErrorCode code) {
  switch (code) {
    case ErrorCode::kSyntax: return "invalid_json";
    case ErrorCode::kInvalidField: return "invalid_field";
    case ErrorCode::kUnknownOperation: return "unknown_op";
    case ErrorCode::kDuplicateId: return "duplicate_id";
    case ErrorCode::kNotFound: return "not_found";
    case ErrorCode::kLimit: return "limit_exceeded";
    case ErrorCode::kClosed: return "closed";
    case ErrorCode::kNotLeader: return "not_leader";
  }
  std::unreachable();
}

// Why an input was refused. Whatever returns one has changed nothing.
struct Error {
  ErrorCode code = ErrorCode::kInvalidField;
  std::string cause;
  std::string field;  // A path such as "spec.containers[0].name", if one field is to blame.

  [[nodiscard]] std::string Message() const { return field.empty() ? cause : field + ": " + cause; }
};

template <typename T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

inline std::unexpected<Error> Refuse(ErrorCode code, std::string cause, std::string field = {}) {
  return std::unexpected(Error{code, std::move(cause), std::move(field)});
}

// The error for a stored state that the module cannot have written.
std::unexpected<Error> Inconsistent(const auto&... cause) {
  return Refuse(ErrorCode::kInvalidField, Concat(cause...));
}

// The error for one more of something than the setting `limits.<name>` allows.
inline std::unexpected<Error> OverLimit(std::string_view name, std::int64_t limit) {
  return Refuse(ErrorCode::kLimit,
                "limits." + std::string(name) + " (" + std::to_string(limit) + ") is reached");
}

}  // namespace muster
