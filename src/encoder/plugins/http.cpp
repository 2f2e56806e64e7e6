#include "encoder/http.h"

#include <curl/curl.h>

#include <exception>
#include <memory>
#include <new>

namespace fstore::encoding {

namespace {

struct Transfer {
  const Request& request;
  Response& response;
  CURL* curl;
  std::exception_ptr thrown;

  /// Exceptions must not pass through libcurl, so one is kept for later. False if there was one.
  template <class Work>
  bool attempt(Work work) {
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    return !thrown;
  }
};

std::size_t on_header(char* bytes, std::size_t, std::size_t size, Transfer* transfer) {
  const bool done = transfer->attempt([&] {
    const std::string_view line(bytes, size);
    const std::size_t colon = line.find(':');
    if (colon == line.npos) return;
    std::string name(line.substr(0, colon)), value(line.substr(colon + 1));
    for (char& letter : name) letter |= letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
    value.erase(value.find_last_not_of(" \t\r\n") + 1).erase(0, value.find_first_not_of(" \t"));
    transfer->response.headers[name] = value;
  });
  return done ? size : 0;
}

std::size_t on_body(char* bytes, std::size_t, std::size_t size, Transfer* transfer) {
  Response& response = transfer->response;
  curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &response.status);
  if (response.status != 200) return size;
  return transfer->attempt([&] { transfer->request.receive({bytes, size}); }) ? size : 0;
}

int on_progress(Transfer* transfer, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return transfer->attempt([&] { transfer->request.poll(); }) ? 0 : 1;
}

}  // namespace

void fstore_http_send(const Request& request, Response& response) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!curl) throw std::bad_alloc();
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  Transfer transfer{request, response, curl.get()};
  char failure[CURL_ERROR_SIZE] = "";

  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_NOBODY, request.receive ? 0L : 1L);
  set(CURLOPT_FOLLOWLOCATION, request.follows_redirects ? 1L : 0L);
  set(CURLOPT_MAXREDIRS, 10L);
  set(CURLOPT_USERAGENT, "fstore");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, request.timeout_seconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, request.timeout_seconds);
  if (!request.certificates.empty()) set(CURLOPT_CAINFO, request.certificates.c_str());
  if (!request.token.empty()) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    set(CURLOPT_XOAUTH2_BEARER, request.token.c_str());
  }
  set(CURLOPT_ERRORBUFFER, failure);
  set(CURLOPT_HEADERFUNCTION, on_header);
  set(CURLOPT_HEADERDATA, &transfer);
  set(CURLOPT_WRITEFUNCTION, on_body);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_XFERINFOFUNCTION, on_progress);
  set(CURLOPT_XFERINFODATA, &transfer);
  set(CURLOPT_NOPROGRESS, 0L);

  const CURLcode result = curl_easy_perform(curl.get());
  set(CURLOPT_NOPROGRESS, 1L);
  set(CURLOPT_ERRORBUFFER, static_cast<char*>(nullptr));
  if (transfer.thrown) std::rethrow_exception(transfer.thrown);
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &response.status);
  if (result != CURLE_OK) response.failure = failure[0] ? failure : curl_easy_strerror(result);
}

}  // namespace fstore::encoding
