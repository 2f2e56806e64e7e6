#pragma once

#include <memory>
#include <string>

#include "encoder/source.h"

namespace fstore::encoding {

/// A model in the cache that the huggingface_hub package also uses. If `download` is set, a file
/// that the cache lacks is fetched when it is asked for. The name "english" stands for
/// all-MiniLM-L6-v2, and "multilingual" for paraphrase-multilingual-MiniLM-L12-v2.
///
/// These variables apply: HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME, HF_HUB_OFFLINE, HF_ENDPOINT,
/// HF_TOKEN, HF_TOKEN_PATH, HF_HUB_DOWNLOAD_TIMEOUT, SSL_CERT_FILE, https_proxy and no_proxy.
std::shared_ptr<Source> hub_source(const std::string& name, bool download);

}  // namespace fstore::encoding
