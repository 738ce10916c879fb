#pragma once

#include <cstdint>
#include <functional>

#include "base/error.h"
#include "files/text_file.h"
#include "files/text_reader.h"

namespace muster::shim {

// Hears of a YAML document that is refused. A part of it may have been passed on already.
using BadDocumentHandler = std::function<void(const Error& error, std::int64_t line)>;

// Passes JSON on as it is, and YAML as one JSON value for each document, with every key and scalar
// on the line where it was, so that later errors point into the user's file.
void PassOnAsJson(TextReader& text, const BytesHandler& on_json,
                  const BadDocumentHandler& on_bad_document);

}  // namespace muster::shim
