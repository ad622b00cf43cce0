#pragma once

#include "status/protocol/messages.hpp"

namespace podproof::protocol {

std::string_view callName(Call::Kind kind);

/// One line of JSON, without its end.
std::string encode(const Call& call);
std::string encode(const Response& response);
std::string encodeError(const std::string& message);

/// These throw InputError, naming the field. So does a response that reports an error.
Call decodeCall(std::string_view line);
Response decodeResponse(std::string_view line);

}  // namespace podproof::protocol
