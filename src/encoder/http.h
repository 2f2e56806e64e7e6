#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

// One HTTP request. It is implemented in a plugin, as libcurl is slow to load.

namespace fstore::encoding {

struct Response {
  long status = 0;
  std::map<std::string, std::string> headers;  // by lower-case name; those of redirects are kept
  std::string failure;                         // why the transfer broke off, if it did
};

struct Request {
  std::string url;
  std::string token;         // sent to the first host alone, if not empty
  std::string certificates;  // a file to trust in place of the system's, if not empty
  long timeout_seconds = 0;  // for connecting, and for a transfer that stalls
  bool follows_redirects = true;

  /// Takes the body of a response whose status is 200, piece by piece. Without it, the request asks
  /// for the headers alone.
  std::function<void(std::string_view)> receive;

  /// Called about once a second or more often, even while nothing arrives.
  std::function<void()> poll;
};

/// Uses the proxy that the usual environment variables name. Either callback may throw.
extern "C" [[gnu::visibility("default")]] void fstore_http_send(const Request& request,
                                                                Response& response);

}  // namespace fstore::encoding
