#pragma once

#include "model/model.h"

// A model as one string of bytes: "FSTM", then the version and the layout's size as little-endian
// 32-bit numbers, the layout (features/parts.h), each part in the layout's order, and last the
// XXH3 hash of all that. A store holds the same layout and parts, cut into chunks.

namespace fstore {

std::string to_bytes(const Model& model);

/// Copies what it needs. Throws if the bytes are damaged, or come from a newer version.
std::shared_ptr<Model> model_from_bytes(std::string_view bytes);

/// Brings all the parts into memory. Throws if the model was trained with another stemmer.
std::shared_ptr<Model> open_whole(Parts parts);

/// The same form for any parts, such as those of a vocabulary alone.
std::string to_bytes(const Parts& parts);
Parts parts_from_bytes(std::string_view bytes);

}  // namespace fstore
